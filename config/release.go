package config

import (
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

var (
	releaseImage = regexp.MustCompile(`^\S+@sha256:[0-9a-f]{64}$`)
	channel      = regexp.MustCompile(`^[a-z0-9]+([-.][a-z0-9]+)+$`)
	// gateKey is the cluster version operator's pattern, within what a ConfigMap's key may hold.
	gateKey      = regexp.MustCompile(`^ack-\d+\.\d+-[\w.][-\w.]{0,230}$`)
	signatureKey = regexp.MustCompile(`^sha256-[0-9a-f]{64}[-\w.]{0,100}$`)
)

func (c *checker) release(cl *Cluster) {
	cl.Version = strings.TrimPrefix(cl.Version, "v")
	if cl.Version != "" && !release.Version(cl.Version).Valid() {
		c.failf("cluster.version", "is %.80q; give a whole version, such as 4.21.12", cl.Version)
	}
	switch {
	case cl.ReleaseImage == "":
	case !releaseImage.MatchString(cl.ReleaseImage):
		c.failf("cluster.releaseImage", "does not end in @sha256:<digest>, without which the cluster can neither verify nor mirror it")
	case cl.Version == "":
		c.failf("cluster.version", "is required with cluster.releaseImage, so that a downgrade can be refused")
	}

	cl.Channel = strings.ToLower(cl.Channel)
	if cl.Channel != "" && !channel.MatchString(cl.Channel) {
		c.failf("cluster.channel", "is %.80q; give a channel's whole name, such as stable-4.22", cl.Channel)
	}
	for i, key := range cl.Acknowledge {
		if !gateKey.MatchString(key) {
			c.failf(index("cluster.acknowledge", i), "is %.80q; give a gate's key as the preview lists it, such as ack-4.20-sigstore-in-4.21", key)
		}
	}
	slices.Sort(cl.Acknowledge)
	cl.Acknowledge = slices.Compact(cl.Acknowledge)
	c.releaseSignatures(cl)
}

func (c *checker) releaseSignatures(cl *Cluster) {
	const path = "cluster.releaseSignatureFile"
	if cl.ReleaseSignatureFile == "" {
		return
	}
	document, err := text.ReadFile(cl.ReleaseSignatureFile)
	if !c.ok(path, err) {
		return
	}
	cl.ReleaseSignatures, err = parseSignatures(document)
	if !c.ok(path, err) || !releaseImage.MatchString(cl.ReleaseImage) {
		return
	}
	if terms := (spec.UpdateTerms{Signatures: cl.ReleaseSignatures}); !terms.Signs(cl.ReleaseImage) {
		c.failf(path, "has no signature for the digest in cluster.releaseImage; give the file from the run of oc-mirror that mirrored that release")
	}
}

// parseSignatures reads the ConfigMap that oc-mirror and `oc adm release mirror` save, as YAML or JSON.
func parseSignatures(document string) (map[string]string, error) {
	var saved struct {
		Kind       string            `json:"kind"`
		BinaryData map[string][]byte `json:"binaryData"`
	}
	if yaml.Unmarshal([]byte(document), &saved) != nil || saved.Kind != "ConfigMap" {
		return nil, errors.New("is not a ConfigMap of signatures; give cluster-resources/signature-configmap.yaml from oc-mirror's working folder")
	}
	signatures := map[string]string{}
	for key, signature := range saved.BinaryData {
		if signatureKey.MatchString(key) && len(signature) > 0 {
			signatures[key] = base64.StdEncoding.EncodeToString(signature)
		}
	}
	if len(signatures) == 0 {
		return nil, errors.New("has no signature: none of its binaryData is under a key like sha256-<digest>-1")
	}
	return signatures, nil
}
