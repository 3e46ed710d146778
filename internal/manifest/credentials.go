package manifest

import (
	"cmp"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// operatorSecrets is where each operator looks for its credentials. A stamp
// allows only Manual mode, in which nothing else writes them.
var operatorSecrets = []struct{ operator, capability, namespace, name string }{
	{spec.OperatorCloudController, "", "openshift-cloud-controller-manager", "azure-cloud-credentials"},
	{spec.OperatorMachineAPI, spec.CapabilityMachineAPI, "openshift-machine-api", "azure-cloud-credentials"},
	{spec.OperatorRegistry, spec.CapabilityRegistry, "openshift-image-registry", "installer-cloud-credentials"},
	{spec.OperatorIngress, "", "openshift-ingress-operator", "cloud-credentials"},
	{spec.OperatorStorage, spec.CapabilityStorage, "openshift-cluster-csi-drivers", "azure-disk-credentials"},
	{spec.OperatorStorage, spec.CapabilityStorage, "openshift-cluster-csi-drivers", "azure-file-credentials"},
	{spec.OperatorNetwork, "", "openshift-cloud-network-config-controller", "cloud-credentials"},
}

func (c Cluster) addCredentials(b *batch) {
	byOperator := map[string]spec.Principal{}
	for _, p := range c.Principals {
		byOperator[p.Operator] = p
	}
	for _, s := range operatorSecrets {
		// A Secret whose namespace never appears would stop the bootstrap.
		if !c.Has(s.capability) {
			continue
		}
		p := cmp.Or(byOperator[s.operator], byOperator[""], spec.Principal{ClientID: c.Deployer.ClientID, ClientSecret: c.Deployer.Secret})
		if p.ClientSecret == "" && b.err == nil {
			b.err = fmt.Errorf("credentials.cluster: is required, since the %s operator needs a secret and the deployer has none", s.operator)
		}
		b.add("operator-secret", struct {
			Namespace, Name string
			Cluster         Cluster
			Principal       spec.Principal
		}{s.namespace, s.name, c, p})
	}
}

// ConfigServerSecret returns the machine config server's certificate.
func ConfigServerSecret(server spec.ConfigServer) ([]Object, error) {
	var b batch
	b.add("config-server-secret", server)
	return b.objects, b.err
}
