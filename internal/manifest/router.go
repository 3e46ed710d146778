package manifest

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// The cloud controller's annotations on a Service.
const (
	pinnedAddress    = "service.beta.kubernetes.io/azure-load-balancer-ipv4"
	pinnedPublicIP   = "service.beta.kubernetes.io/azure-pip-name"
	internalBalancer = "service.beta.kubernetes.io/azure-load-balancer-internal"
)

// routerService pins the router's address. The ingress operator adopts the Service by its owning label, and leaves the address alone.
func routerService(c Cluster) (*corev1.Service, error) {
	if c.NodeDNS.IngressAddress == "" {
		return nil, nil
	}
	port := func(name string, number int32) corev1.ServicePort {
		return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: number, TargetPort: intstr.FromString(name)}
	}
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      map[string]string{"app": "router", "ingresscontroller.operator.openshift.io/owning-ingresscontroller": kube.Router.Name},
			Annotations: routerPin(c),
		},
		Spec: corev1.ServiceSpec{
			Type:                  corev1.ServiceTypeLoadBalancer,
			ExternalTrafficPolicy: corev1.ServiceExternalTrafficPolicyLocal,
			Selector:              map[string]string{"ingresscontroller.operator.openshift.io/deployment-ingresscontroller": kube.Router.Name},
			Ports:                 []corev1.ServicePort{port("http", 80), port("https", 443)},
		},
	}, nil
}

// routerPin also clears the other kind of pin, since it is a merge patch. The controller takes an empty pin for none.
func routerPin(c Cluster) map[string]string {
	switch {
	case c.Internal:
		return map[string]string{pinnedAddress: c.NodeDNS.IngressAddress, internalBalancer: "true"}
	case c.RouterPublicIP != "":
		// Some cloud controllers refuse to look a public IP up by an address from a private range, as a stamp's may be.
		return map[string]string{pinnedPublicIP: c.RouterPublicIP, pinnedAddress: ""}
	}
	return map[string]string{pinnedAddress: c.NodeDNS.IngressAddress, pinnedPublicIP: ""}
}

// routerNamespace lets the Service be created before the ingress operator has run.
func routerNamespace(c Cluster) (*corev1.Namespace, error) {
	if c.NodeDNS.IngressAddress == "" {
		return nil, nil
	}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Annotations: map[string]string{"openshift.io/node-selector": ""},
		Labels: map[string]string{
			"name":                              kube.RouterService.Namespace,
			"network.openshift.io/policy-group": "ingress",
			"policy-group.network.openshift.io/ingress": "",
			"openshift.io/cluster-monitoring":           "true",
		},
	}}, nil
}
