package guest

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

const routerService = "openshift-ingress/router-default"

const owningLabel = "ingresscontroller.operator.openshift.io/owning-ingresscontroller"

type ingressController struct {
	Spec struct {
		EndpointPublishingStrategy struct{ LoadBalancer struct{ Scope string } }
		NodePlacement              struct {
			NodeSelector struct{ MatchLabels map[string]string }
			Tolerations  []corev1.Toleration
		}
	}
}

var routerPorts = []int{80, 443}

func (c controllers) runIngress(on *Guest, grants []arm.Grant) error {
	const name = "openshift-ingress-operator/default"
	controller := load[ingressController](c.Cluster, "ingresscontrollers", name)
	if controller == nil {
		controller = &ingressController{}
		c.save("ingresscontrollers", name, named{})
	}
	if placement := controller.Spec.NodePlacement; c.schedule(placement.NodeSelector.MatchLabels, placement.Tolerations) == nil {
		return errors.New("the router has no node to run on")
	}
	internal := controller.Spec.EndpointPublishingStrategy.LoadBalancer.Scope == "Internal"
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
	return c.publishWildcard(grants, address)
}

// publishWildcard writes *.apps, again and again, in the zone that the DNS manifest names.
func (c controllers) publishWildcard(grants []arm.Grant, address string) error {
	zoneID := c.field("dnses", "cluster", "spec", "publicZone", "id")
	if zoneID == "" {
		return nil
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
