package spec

import "strings"

// Update names a release. Without an Image, the cluster must be offered the Version.
type Update struct {
	Version string `pulumi:"version"`
	Image   string `pulumi:"image"`
}

// UpdateTerms are what a cluster needs before it takes an update.
type UpdateTerms struct {
	// Channel, if set, is where the cluster looks for updates.
	Channel string `pulumi:"channel"`
	// Acknowledge lists the keys of the gates that the administrator has read.
	Acknowledge []string `pulumi:"acknowledge"`
	// Signatures holds releases' signatures in base64, under keys like sha256-<digest>-1.
	Signatures map[string]string `pulumi:"signatures"`
}

// SignaturePrefix starts the keys of an image's signatures.
func SignaturePrefix(image string) string {
	_, digest, _ := strings.Cut(image, "@sha256:")
	return "sha256-" + digest
}

// Signs reports whether one of the Signatures is for an image.
func (t UpdateTerms) Signs(image string) bool {
	for key := range t.Signatures {
		if strings.HasPrefix(key, SignaturePrefix(image)) {
			return true
		}
	}
	return false
}
