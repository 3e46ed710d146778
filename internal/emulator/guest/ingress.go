package guest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
	if load[named](c.Cluster, "namespaces", "openshift-ingress") == nil {
		c.save("namespaces", "openshift-ingress", corev1.Namespace{})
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
	if err := c.publishCertificate(controller.Spec.DefaultCertificate); err != nil {
		return err
	}
	return cmp.Or(c.publishWildcard(grants, address), c.place("router-default", c.routers(controller.Spec.NodePlacement)))
}

// publishCertificate follows cluster-ingress-operator, pkg/operator/controller/certificate-publisher/controller.go.
func (c controllers) publishCertificate(custom *corev1.LocalObjectReference) error {
	const published, own = "openshift-config-managed/default-ingress-cert", "openshift-ingress/router-certs-default"
	if load[named](c.Cluster, "secrets", own) == nil {
		// A cluster that an earlier release saved has only the published one.
		certificate := []byte(c.field("configmaps", published, "data", "ca-bundle.crt"))
		if len(certificate) == 0 {
			certificate = certs.Pair{}.Issue(certs.Request{Subject: certs.Named("ingress-operator"), Lifetime: certs.TenYears}).Cert
		}
		c.save("secrets", own, corev1.Secret{Data: map[string][]byte{corev1.TLSCertKey: certificate}})
	}
	certificate := load[corev1.Secret](c.Cluster, "secrets", own).Data[corev1.TLSCertKey]
	if custom != nil {
		pair, err := c.tlsSecret("openshift-ingress/" + custom.Name)
		if err != nil {
			return err
		}
		certificate = pair.Cert
	}
	c.save("configmaps", published, corev1.ConfigMap{Data: map[string]string{"ca-bundle.crt": string(certificate)}})
	return nil
}

// trustsRouter holds a custom certificate to the CAs that the Proxy names, as OpenShift's manual demands
// (openshift-docs, modules/customize-certificates-replace-default-router.adoc). The emulator has no public CA for it.
func (c controllers) trustsRouter() error {
	name := c.field("ingresscontrollers", "openshift-ingress-operator/default", "spec", "defaultCertificate", "name")
	if name == "" {
		return nil
	}
	pair, err := c.tlsSecret("openshift-ingress/" + name)
	if err != nil {
		return err
	}
	return pair.Verify("console-openshift-console.apps."+c.Domain, c.trustBundle(), c.stamp.Now())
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

// publishWildcard writes *.apps in the zone that the DNS manifest names. It does so only once
// for a zone, and never looks again (cluster-ingress-operator, pkg/operator/controller/dns/controller.go).
func (c controllers) publishWildcard(grants []arm.Grant, address string) error {
	zoneID := c.field("dnses", "cluster", "spec", "publicZone", "id")
	if zoneID == "" || slices.Contains(c.Published, zoneID) {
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
	if arm.Get[*arm.Record](c.stamp.Cloud, id) == nil {
		record := &arm.Record{}
		record.Properties.TTL, record.Properties.Metadata = 30, c.ownedTag()
		record.Properties.ARecords = []arm.ARecord{{IPv4Address: address}}
		if err := c.write(grants, id, record); err != nil {
			return err
		}
	}
	c.Published = append(c.Published, zoneID)
	return nil
}
