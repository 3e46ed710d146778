package installer

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// operatorSecrets is where each operator looks for its credentials. A stamp
// allows only Manual mode, in which nothing else writes them.
var operatorSecrets = []struct{ namespace, name string }{
	{"openshift-cloud-controller-manager", "azure-cloud-credentials"},
	{"openshift-machine-api", "azure-cloud-credentials"},
	{"openshift-image-registry", "installer-cloud-credentials"},
	{"openshift-ingress-operator", "cloud-credentials"},
	{"openshift-cluster-csi-drivers", "azure-disk-credentials"},
	{"openshift-cluster-csi-drivers", "azure-file-credentials"},
	{"openshift-cloud-network-config-controller", "cloud-credentials"},
}

// OperatorSecrets returns the Secrets that let the operators sign in.
func (r Request) OperatorSecrets() (secrets []corev1.Secret) {
	for _, s := range operatorSecrets {
		secrets = append(secrets, corev1.Secret{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
			ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: s.name},
			Data: map[string][]byte{
				"azure_subscription_id": []byte(r.Principal.SubscriptionID),
				"azure_tenant_id":       []byte(r.Principal.TenantID),
				"azure_client_id":       []byte(r.Principal.ClientID),
				"azure_client_secret":   []byte(r.Principal.Secret),
				"azure_resource_prefix": []byte(r.InfraID),
				"azure_resourcegroup":   []byte(r.ResourceGroup),
				"azure_region":          []byte(r.Stamp.Region),
			},
		})
	}
	return secrets
}
