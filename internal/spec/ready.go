package spec

import "strings"

// ClusterReady waits for the ClusterVersion.
type ClusterReady struct {
	API     API       `pulumi:"api"`
	Masters []Machine `pulumi:"masters"`
	Timeout string    `pulumi:"timeout"`
	// Update, if it has a version, is the release to bring the cluster to.
	Update          Update      `pulumi:"update"`
	UpdateTerms     UpdateTerms `pulumi:"updateTerms"`
	Layout          Layout      `pulumi:"layout"`
	UpdateTimeout   string      `pulumi:"updateTimeout"`
	LoadBalancerSKU string      `pulumi:"loadBalancerSku"`
}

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

// ClusterReadyState describes an installed cluster.
type ClusterReadyState struct {
	Version        string `pulumi:"version"`
	IngressAddress string `pulumi:"ingressAddress"`
	// Kubeconfig also trusts the ingress CA, which `oc login` needs.
	Kubeconfig string `pulumi:"kubeconfig"`
}
