package guest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

// signatureLabel marks the ConfigMaps that hold signatures (library-go, pkg/verify/store/configmap).
const signatureLabel = "release.openshift.io/verification-signatures"

func releaseImage(version string) string {
	return fmt.Sprintf("%s/openshift-release-dev/ocp-release@sha256:%x", releaseRegistry, sha256.Sum256([]byte(version)))
}

// online reports whether the cluster reaches Red Hat's update service and signature stores.
func (c controllers) online() bool { return !c.stamp.Disconnected || c.proxies(releaseRegistry) }

// retrieveUpdates is the update service. It recommends the next patch release, and offers the one after with a risk.
// Like the real graph, it has the next minor only in that minor's channels, and nothing for a nightly.
func (c controllers) retrieveUpdates(channel string) (status versionStatus) {
	const retrieved = "RetrievedUpdates"
	minor := release.Of(c.Release)
	var channels []string
	for _, prefix := range []string{"candidate-", "fast-", "stable-", "eus-"} {
		channels = append(channels, prefix+minor.Name, prefix+minor.Next)
	}
	switch {
	case channel == "":
		status.Conditions = []condition{denied(retrieved, "NoChannel", "The update channel has not been configured.")}
	case !c.online():
		status.Conditions = []condition{denied(retrieved, "RemoteFailed", "Unable to retrieve available updates: i/o timeout")}
	case !slices.Contains(channels, channel) || strings.Contains(c.Release, "-"):
		message := fmt.Sprintf("Unable to retrieve available updates: currently reconciling cluster version %s not found in the %q channel", c.Release, channel)
		status.Conditions = []condition{denied(retrieved, "VersionNotFound", message)}
	default:
		_, _, patch := release.Parts(c.Release)
		status.Conditions = []condition{when(retrieved, true, "")}
		status.Desired.Channels = channels
		status.AvailableUpdates = []configv1.Release{offer(minor.Name, patch+1)}
		status.ConditionalUpdates = []configv1.ConditionalUpdate{risky(offer(minor.Name, patch+2))}
		if strings.HasSuffix(channel, "-"+minor.Next) {
			status.AvailableUpdates = slices.Insert(status.AvailableUpdates, 0, offer(minor.Next, 0))
		}
	}
	return status
}

func offer(minor string, patch int) configv1.Release {
	version := fmt.Sprintf("%s.%d", minor, patch)
	return configv1.Release{Version: version, Image: releaseImage(version)}
}

func risky(offered configv1.Release) configv1.ConditionalUpdate {
	risk := configv1.ConditionalUpdateRisk{
		Name:          "EmulatedRisk",
		Message:       "The emulator attaches this risk to every second patch release ahead.",
		URL:           "https://risks.example.test/EmulatedRisk",
		MatchingRules: []configv1.ClusterCondition{{Type: "Always"}},
	}
	return configv1.ConditionalUpdate{
		Release:    offered,
		Risks:      []configv1.ConditionalUpdateRisk{risk},
		Conditions: []metav1.Condition{{Type: "Recommended", Status: metav1.ConditionFalse, Reason: risk.Name, Message: risk.Message + " " + risk.URL}},
	}
}

// retrievePayload verifies a release and then pulls it (cluster-version-operator, pkg/cvo/updatepayload.go).
func (c controllers) retrievePayload(update configv1.Update) error {
	if !update.Force && !c.online() && !c.hasSignature(update.Image) {
		return errors.New("The update cannot be verified: unable to verify the digest against keyrings: verifier-public-key-redhat") //nolint:staticcheck // the operator's words
	}
	return c.pullRelease(c.host())
}

// hasSignature finds a signature as the operator does. It cannot check one, for want of Red Hat's private key.
func (c *Cluster) hasSignature(image string) bool {
	_, digest, pinned := strings.Cut(image, "@")
	for _, store := range list[corev1.ConfigMap](c, "configmaps") {
		if _, labelled := store.Labels[signatureLabel]; !labelled || store.Namespace != "openshift-config-managed" {
			continue
		}
		for key, signature := range store.BinaryData {
			if pinned && strings.HasPrefix(key, strings.Replace(digest, ":", "-", 1)) && len(signature) > 0 {
				return true
			}
		}
	}
	return false
}
