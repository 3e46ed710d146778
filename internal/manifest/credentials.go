package manifest

import (
	"cmp"
	"fmt"
	"path"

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

// Login is what an operator signs in with.
type Login struct {
	TenantID, ClientID, Secret string
}

// OperatorSecret is one of the Secrets that hold a Login.
type OperatorSecret struct {
	Operator, Namespace, Name string
	Login
	// Deployers says that the Login is the deployer's, since the operator has no principal of its own.
	Deployers bool
}

// Path returns where the API keeps the Secret.
func (s OperatorSecret) Path() string {
	return path.Join("/api/v1/namespaces", s.Namespace, "secrets", s.Name)
}

// OperatorSecrets lists those that the cluster's operators need.
func (c Cluster) OperatorSecrets() (secrets []OperatorSecret) {
	byOperator := map[string]spec.Principal{}
	for _, p := range c.Principals {
		byOperator[p.Operator] = p
	}
	for _, s := range operatorSecrets {
		// A Secret whose namespace never appears would stop the bootstrap.
		if !c.Has(s.capability) {
			continue
		}
		own := cmp.Or(byOperator[s.operator], byOperator[""])
		p := cmp.Or(own, spec.Principal{ClientID: c.Deployer.ClientID, ClientSecret: c.Deployer.Secret})
		secret := OperatorSecret{Operator: s.operator, Namespace: s.namespace, Name: s.name, Deployers: own == spec.Principal{}}
		secret.Login = cmp.Or(c.Logins[secret.Path()], Login{TenantID: c.Deployer.TenantID, ClientID: p.ClientID, Secret: p.ClientSecret})
		secrets = append(secrets, secret)
	}
	return secrets
}

// SecretDigest returns the digest that a Secret would have with a Login in it.
func (c Cluster) SecretDigest(s OperatorSecret, login Login) (string, error) {
	s.Login = login
	o, err := single("operator-secret", secretView{OperatorSecret: s, Cluster: c})
	return o.Digest(), err
}

type secretView struct {
	OperatorSecret
	Cluster Cluster
}

func (c Cluster) addCredentials(b *batch) {
	for _, s := range c.OperatorSecrets() {
		if s.Secret == "" && b.err == nil {
			b.err = fmt.Errorf("credentials.cluster: is required, since the %s operator needs a secret and the deployer has none", s.Operator)
		}
		b.add("operator-secret", secretView{OperatorSecret: s, Cluster: c})
	}
}

// ConfigServerSecret returns the machine config server's certificate.
func ConfigServerSecret(server spec.ConfigServer) ([]Object, error) {
	var b batch
	b.add("config-server-secret", server)
	return b.objects, b.err
}
