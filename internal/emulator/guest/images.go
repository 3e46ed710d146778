package guest

import (
	"errors"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

const pullSecret = "openshift-config/pull-secret"

func (c *Cluster) mirrors() (mirrors []configv1.ImageDigestMirrors) {
	for _, set := range list[configv1.ImageDigestMirrorSet](c, "imagedigestmirrorsets") {
		mirrors = append(mirrors, set.Spec.ImageDigestMirrors...)
	}
	return mirrors
}

// pullRelease is a node's pull of the release. The emulator's release has no
// repository of its own, so the first mirror of any source stands for its mirror.
func (c controllers) pullRelease(g *Guest) error {
	secret := load[corev1.Secret](c.Cluster, "secrets", pullSecret)
	if secret == nil || len(secret.Data[corev1.DockerConfigJsonKey]) == 0 {
		return errors.New("there is no pull secret")
	}
	repository := releaseRegistry
	for _, mirror := range c.mirrors() {
		if len(mirror.Mirrors) > 0 {
			repository = string(mirror.Mirrors[0])
			break
		}
	}
	// bootkube gives `oc adm release info` one file, by its name (openshift/installer, bootkube.sh.template).
	if g.Role == bootstrap && c.LacksMirrorFile {
		repository = releaseRegistry
	}
	registry, _, _ := strings.Cut(repository, "/")
	host, _, _ := strings.Cut(registry, ":")
	// A node's first pull comes before its own dnsmasq.
	if _, err := c.resolveInVNet(g, host); err != nil {
		return err
	}
	if host == MirrorHost && c.stamp.MirrorLacksSigstore && release.Of(c.Release).Sigstore {
		return errors.New("Source image rejected: A signature was required, but no signature exists") //nolint:staticcheck // CRI-O's words
	}
	return c.reachOut(g, host, c.nodeTrustBundle())
}
