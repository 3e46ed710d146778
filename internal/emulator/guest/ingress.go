package guest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

const routerService = "openshift-ingress/router-default"

var routerPorts = []int{80, 443}

func (c controllers) runIngress(on *Guest, grants []arm.Grant) error {
	if c.schedule() == nil {
		return errors.New("the router has no node to run on")
	}
	router := load[corev1.Service](c.Cluster, "services", routerService)
	if router == nil {
		router = &corev1.Service{Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer}}
	}
	address, err := c.ensureBalancer(on)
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

// serviceName stands for the Service's UID, which names all that the cloud controller makes for it.
func (c *Cluster) serviceName() string { return "a" + strings.ReplaceAll(c.ID, "-", "")[:31] }

// ensureBalancer is the cloud controller's work for the router: it adds to the balancer that bears the cluster's name.
func (c controllers) ensureBalancer(on *Guest) (string, error) {
	session, err := c.cloudController(on)
	if err != nil {
		return "", err
	}
	cloud, name := c.stamp.Cloud, c.serviceName()
	live := arm.Get[*arm.Balancer](cloud, cloud.ID(session.ResourceGroup, arm.TypeBalancer, c.InfraID))
	if live == nil {
		return "", fmt.Errorf("load balancer %s not found", c.InfraID)
	}
	frontendID, poolID := live.ID+"/frontendIPConfigurations/"+name, live.ID+"/backendAddressPools/"+c.InfraID
	if arm.Find(live.Properties.Frontends, frontendID) == nil {
		frontend, err := c.newFrontend(session)
		if err != nil {
			return "", err
		}
		lb := arm.Clone(live)
		addService(lb, name, frontend, c.InfraID, strings.EqualFold(session.LoadBalancerSku, arm.Standard))
		if err := c.write(session.grants, lb.ID, lb); err != nil {
			return "", err
		}
		live = lb
	}
	for _, g := range append(c.readyNodes(worker), c.readyNodes(master)...) {
		if err := c.joinPool(session.grants, g, poolID); err != nil {
			return "", err
		}
	}
	address := cloud.Address(arm.Find(live.Properties.Frontends, frontendID).Properties).String()
	return address, c.openPorts(session, address)
}

func (c controllers) newFrontend(session cloudSession) (arm.Frontend, error) {
	id := c.stamp.Cloud.ID(session.ResourceGroup, arm.TypePublicIP, c.InfraID+"-"+c.serviceName())
	frontend := arm.Frontend{PublicIP: &arm.Ref{ID: id}}
	if arm.Get[*arm.PublicIP](c.stamp.Cloud, id) != nil {
		return frontend, nil
	}
	address := &arm.PublicIP{SKU: arm.SKU{Name: arm.Basic}}
	if strings.EqualFold(session.LoadBalancerSku, arm.Standard) {
		address.SKU.Name = arm.Standard
	}
	address.Tags = map[string]string{"k8s-azure-service": routerService, "k8s-azure-cluster-name": c.InfraID}
	address.Properties.Allocation = "Static"
	return frontend, c.write(session.grants, id, address)
}

func addService(lb *arm.Balancer, name string, frontend arm.Frontend, pool string, standard bool) {
	p := &lb.Properties
	part := func(collection, name string) arm.Ref { return arm.Ref{ID: lb.ID + "/" + collection + "/" + name} }
	p.Frontends = append(p.Frontends, arm.Part[arm.Frontend]{Name: name, Properties: frontend})
	if arm.Find(p.Pools, part("backendAddressPools", pool).ID) == nil {
		p.Pools = append(p.Pools, arm.Part[arm.Pool]{Name: pool})
	}
	for _, port := range routerPorts {
		rule := fmt.Sprintf("%s-TCP-%d", name, port)
		p.Probes = append(p.Probes, arm.Part[arm.Probe]{Name: rule, Properties: arm.Probe{Protocol: "Http", Port: 30936, Path: "/healthz"}})
		p.Rules = append(p.Rules, arm.Part[arm.Rule]{Name: rule, Properties: arm.Rule{
			Frontend: part("frontendIPConfigurations", name), Pool: part("backendAddressPools", pool), Probe: new(part("probes", rule)),
			Protocol: "Tcp", FrontendPort: port, BackendPort: port, FloatingIP: true, TCPReset: standard,
		}})
	}
}

func (c controllers) openPorts(session cloudSession, address string) error {
	nsg := arm.Clone(arm.Get[*arm.NSG](c.stamp.Cloud, session.nsgID))
	rules := &nsg.Properties.SecurityRules
	before := len(*rules)
	for i, port := range routerPorts {
		name := fmt.Sprintf("%s-TCP-%d-Internet", c.serviceName(), port)
		if !slices.ContainsFunc(*rules, func(r arm.Part[arm.SecurityRule]) bool { return r.Name == name }) {
			*rules = append(*rules, arm.Part[arm.SecurityRule]{Name: name, Properties: arm.SecurityRule{
				Protocol: "Tcp", Access: "Allow", Direction: "Inbound", Priority: 500 + i,
				Source: "Internet", SourcePorts: "*", DestinationAddress: address, DestinationPorts: strconv.Itoa(port),
			}})
		}
	}
	if len(*rules) == before {
		return nil
	}
	return c.write(session.grants, nsg.ID, nsg)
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
