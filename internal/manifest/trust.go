package manifest

import (
	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
)

// TrustBundle returns the ConfigMap that holds just these CAs.
func TrustBundle(certificates string) (Object, error) {
	return newObject(kube.TrustBundle, corev1.ConfigMap{Data: map[string]string{kube.CABundleKey: certificates}})
}

// Trusted returns every private CA that the cluster needs.
func (c Cluster) Trusted() string { return c.Stamp.CABundle + c.TrustBundle }

// OthersCAs returns those of a live bundle that neither this run nor an earlier one has put in it.
func (c Cluster) OthersCAs(live string, former []string) pki.Bundle {
	return pki.ParseBundle(live).Except(former).Without(pki.ParseBundle(c.Trusted()))
}

func fingerprints(c Cluster) []string { return pki.ParseBundle(c.Trusted()).Fingerprints() }

// trustBundle keeps the very text if the CAs come out the same, since any other is rolled out to every node.
func trustBundle(c Cluster, live corev1.ConfigMap, former []string) (*corev1.ConfigMap, []blank, error) {
	text := live.Data[kube.CABundleKey]
	has, wanted, others := pki.ParseBundle(text), pki.ParseBundle(c.Trusted()), c.OthersCAs(text, former)
	if len(has) == 0 || len(wanted.Without(has)) > 0 || len(has) != len(wanted)+len(others) {
		text = c.Trusted() + others.PEM()
	}
	if text == "" {
		return nil, nil, nil
	}
	return &corev1.ConfigMap{Data: map[string]string{kube.CABundleKey: text}}, nil, nil
}

var proxyFields = []blank{
	orEmpty("spec", "httpProxy"), orEmpty("spec", "httpsProxy"), orEmpty("spec", "noProxy"), orEmpty("spec", "trustedCA", "name"),
}

// proxy leaves the CAs to the administrator if we have none, unless it would then name a bundle that is gone.
func proxy(c Cluster, live configv1.Proxy, _ []string) (*configv1.Proxy, []blank, error) {
	wanted := configv1.ProxySpec{HTTPProxy: c.Proxy.HTTPProxy, HTTPSProxy: c.Proxy.HTTPSProxy, NoProxy: c.NoProxy()}
	switch {
	case c.Trusted() != "":
		wanted.TrustedCA.Name = kube.TrustBundle.Name
	case c.HasOthersCAs || live.Spec.TrustedCA.Name != kube.TrustBundle.Name:
		wanted.TrustedCA = live.Spec.TrustedCA
	}
	return &configv1.Proxy{Spec: wanted}, proxyFields, nil
}
