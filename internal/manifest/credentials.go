package manifest

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// credentialsRequest says where an operator looks for its credentials.
type credentialsRequest struct {
	operator, capability string
	secret               kube.Ref[corev1.Secret]
}

// credentialsRequests is the same in every release. A stamp allows only Manual mode, in which nothing else writes these Secrets.
var credentialsRequests = []credentialsRequest{
	{operator: spec.OperatorCloudController, secret: kube.Secrets.In("openshift-cloud-controller-manager").Named("azure-cloud-credentials")},
	{operator: spec.OperatorMachineAPI, capability: spec.CapabilityMachineAPI, secret: machineAPISecret},
	{operator: spec.OperatorRegistry, capability: spec.CapabilityRegistry, secret: kube.Secrets.In("openshift-image-registry").Named("installer-cloud-credentials")},
	{operator: spec.OperatorIngress, secret: kube.Secrets.In("openshift-ingress-operator").Named("cloud-credentials")},
	{operator: spec.OperatorStorage, capability: spec.CapabilityStorage, secret: kube.Secrets.In("openshift-cluster-csi-drivers").Named("azure-disk-credentials")},
	{operator: spec.OperatorStorage, capability: spec.CapabilityStorage, secret: kube.Secrets.In("openshift-cluster-csi-drivers").Named("azure-file-credentials")},
	{operator: spec.OperatorNetwork, secret: kube.Secrets.In("openshift-cloud-network-config-controller").Named("cloud-credentials")},
}

var (
	machineAPISecret         = kube.Secrets.In(kube.MachineAPINamespace).Named("azure-cloud-credentials")
	credentialOperatorConfig = kube.ConfigMaps.In("openshift-cloud-credential-operator").Named("cloud-credential-operator-config")
)

// The keys of a Login in an operator's Secret.
const (
	tenantKey = "azure_tenant_id"
	clientKey = "azure_client_id"
	secretKey = "azure_client_secret"
)

// Login is what an operator signs in with.
type Login struct {
	TenantID, ClientID, Secret string
}

// LoginIn reads an operator's Secret.
func LoginIn(secret corev1.Secret) Login {
	return Login{TenantID: string(secret.Data[tenantKey]), ClientID: string(secret.Data[clientKey]), Secret: string(secret.Data[secretKey])}
}

// OperatorSecret is one of the Secrets that hold a Login.
type OperatorSecret struct {
	kube.Ref[corev1.Secret]
	Operator string
	Login
	// Deployers says that the Login is the deployer's, since the operator has no principal of its own.
	Deployers bool
}

// OperatorSecrets lists those that the cluster's operators need.
func (c Cluster) OperatorSecrets() (secrets []OperatorSecret) {
	for _, request := range credentialsRequests {
		if c.Has(request.capability) {
			secrets = append(secrets, c.answer(request))
		}
	}
	return secrets
}

func (c Cluster) answer(request credentialsRequest) OperatorSecret {
	byOperator := map[string]spec.Principal{}
	for _, p := range c.Principals {
		byOperator[p.Operator] = p
	}
	own := cmp.Or(byOperator[request.operator], byOperator[""])
	p := cmp.Or(own, spec.Principal{ClientID: c.Deployer.ClientID, ClientSecret: c.Deployer.Secret})
	login := Login{TenantID: c.Deployer.TenantID, ClientID: p.ClientID, Secret: p.ClientSecret}
	return OperatorSecret{
		Ref:       request.secret,
		Operator:  request.operator,
		Login:     cmp.Or(c.Logins[request.secret.Path()], login),
		Deployers: own == spec.Principal{},
	}
}

// SecretDigest returns the digest that a Secret would have with a Login in it.
func (c Cluster) SecretDigest(s OperatorSecret, login Login) (string, error) {
	o, err := newObject(s.Ref, *c.secretWithLogin(login))
	return o.Digest(), err
}

func (c Cluster) secretWithLogin(login Login) *corev1.Secret {
	return secretWith(map[string]string{
		tenantKey:               login.TenantID,
		clientKey:               login.ClientID,
		secretKey:               login.Secret,
		"azure_subscription_id": c.Deployer.SubscriptionID,
		"azure_resource_prefix": c.InfraID,
		"azure_resourcegroup":   c.ResourceGroup,
		"azure_region":          c.Stamp.Region,
	})
}

func operatorSecretSettings() (rows []Setting) {
	for _, request := range credentialsRequests {
		build := func(c Cluster) (*corev1.Secret, error) {
			// A Secret whose namespace never appears would stop the bootstrap.
			if !c.Has(request.capability) {
				return nil, nil
			}
			login := c.answer(request).Login
			if login.Secret == "" {
				return nil, fmt.Errorf("credentials.cluster: is required, since the %s operator needs a secret and the deployer has none", request.operator)
			}
			return c.secretWithLogin(login), nil
		}
		rows = append(rows, Setting{recipe: built(request.secret, build), From: "credentials", When: InstallAndLater, Effect: RestartsConsumers})
	}
	return rows
}

func manualCredentials(Cluster) (*corev1.ConfigMap, error) {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"release.openshift.io/create-only": "true"}},
		Data:       map[string]string{"disabled": "true"},
	}, nil
}
