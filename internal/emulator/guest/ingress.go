package guest

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

const routerService = "openshift-ingress/router-default"

const owningLabel = "ingresscontroller.operator.openshift.io/owning-ingresscontroller"

var routerPorts = []int{80, 443}

func (c controllers) runIngress(on *Guest, grants []arm.Grant) error {
	const name = "openshift-ingress-operator/default"
	controller := load[operatorv1.IngressController](c.Cluster, "ingresscontrollers", name)
	if controller == nil {
		controller = &operatorv1.IngressController{}
		c.save("ingresscontrollers", name, named{})
	}
	strategy := controller.Spec.EndpointPublishingStrategy
	internal := strategy != nil && strategy.LoadBalancer != nil && strategy.LoadBalancer.Scope == operatorv1.InternalLoadBalancer
	router := load[corev1.Service](c.Cluster, "services", routerService)
	if router == nil {
		router = newRouterService(internal)
		c.save("services", routerService, router)
	}
	if router.Labels[owningLabel] != "default" {
		return errors.New("a conflicting router-default exists that the ingress controller does not own")
	}
	address, err := c.ensureBalancer(on, internal, router)
	if err != nil {
		return fmt.Errorf("the router's load balancer is pending: %w", err)
	}
	router.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: address}}
	c.save("services", routerService, router)
	if name := "openshift-config-managed/default-ingress-cert"; load[named](c.Cluster, "configmaps", name) == nil {
		authority := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("ingress-operator"), Lifetime: certs.TenYears})
		c.save("configmaps", name, corev1.ConfigMap{Data: map[string]string{"ca-bundle.crt": string(authority.Cert)}})
	}
	return cmp.Or(c.publishWildcard(grants, address), c.place("router-default", c.routers(controller.Spec.NodePlacement)))
}

// routers go on workers unless they are placed (cluster-ingress-operator, pkg/operator/controller/ingress/deployment.go).
func (c *Cluster) routers(placement *operatorv1.NodePlacement) deployment {
	routers := deployment{replicas: c.infraReplicas(), selector: map[string]string{roleLabel + worker: ""}}
	if placement == nil {
		return routers
	}
	routers.tolerations = placement.Tolerations
	if placement.NodeSelector != nil {
		routers.selector = placement.NodeSelector.MatchLabels
	}
	return routers
}

// publishWildcard writes *.apps, again and again, in the zone that the DNS manifest names.
func (c controllers) publishWildcard(grants []arm.Grant, address string) error {
	zoneID := c.field("dnses", "cluster", "spec", "publicZone", "id")
	if zoneID == "" {
		return nil
	}
	// ARM ignores letter case, but the operator does not (cluster-ingress-operator, pkg/dns/azure/client/client.go).
	segments := strings.Split(zoneID, "/")
	if len(segments) < 9 {
		return errors.New("invalid azure dns zone id")
	}
	if provider := segments[6] + "/" + segments[7]; provider != "Microsoft.Network/dnszones" {
		return fmt.Errorf("unsupported Zone provider %s", provider)
	}
	zone := arm.Get[*arm.Zone](c.stamp.Cloud, zoneID)
	if zone == nil {
		return fmt.Errorf("DNS zone %s not found", zoneID)
	}
	id := zone.ID + "/A/" + strings.TrimSuffix("*.apps."+c.Domain, "."+zone.Name)
	if arm.Get[*arm.Record](c.stamp.Cloud, id) != nil {
		return nil
	}
	record := &arm.Record{}
	record.Properties.TTL, record.Properties.Metadata = 30, c.ownedTag()
	record.Properties.ARecords = []arm.ARecord{{IPv4Address: address}}
	return c.write(grants, id, record)
}
