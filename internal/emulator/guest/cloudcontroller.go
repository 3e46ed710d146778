package guest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

type cloudConfig struct {
	Cloud, ResourceGroup, VnetName, VnetResourceGroup, SubnetName, SecurityGroupName, LoadBalancerSku string

	UseInstanceMetadata bool
}

// cloudSession is the cloud controller, signed in and with its config checked against ARM.
type cloudSession struct {
	cloudConfig
	grants          []arm.Grant
	subnetID, nsgID string
}

func (c controllers) cloudController(on *Guest) (s cloudSession, err error) {
	if s.grants, err = c.signIn(on, "openshift-cloud-controller-manager/azure-cloud-credentials"); err != nil {
		return s, err
	}
	if json.Unmarshal([]byte(c.cloudProviderConfig("config")), &s.cloudConfig) != nil || s.Cloud != "AzureStackCloud" || s.UseInstanceMetadata {
		return s, errors.New("cloud-provider-config is not one for a stamp")
	}
	cloud := c.stamp.Cloud
	s.subnetID = cloud.ID(s.VnetResourceGroup, arm.TypeVNet, s.VnetName) + "/subnets/" + s.SubnetName
	s.nsgID = cloud.ID(s.ResourceGroup, arm.TypeNSG, s.SecurityGroupName)
	switch {
	case arm.Get[*arm.VM](cloud, cloud.ID(s.ResourceGroup, arm.TypeVM, on.Name)) == nil:
		return s, fmt.Errorf("instance %s not found in group %s", on.Name, s.ResourceGroup)
	case cloud.Subnet(s.subnetID) == nil:
		return s, fmt.Errorf("subnet %s not found", s.subnetID)
	case arm.Get[*arm.NSG](cloud, s.nsgID) == nil:
		return s, fmt.Errorf("security group %s not found", s.nsgID)
	}
	return s, nil
}

// serviceName stands for the Service's UID, which names all that the cloud controller makes for it.
func (c *Cluster) serviceName() string { return "a" + strings.ReplaceAll(c.ID, "-", "")[:31] }

// ensureBalancer is the cloud controller's work for the router: it adds to the balancer that bears the cluster's name.
func (c controllers) ensureBalancer(on *Guest, internal bool, service *corev1.Service) (string, error) {
	pinned := service.Annotations["service.beta.kubernetes.io/azure-load-balancer-ipv4"]
	session, err := c.cloudController(on)
	if err != nil {
		return "", err
	}
	cloud, name := c.stamp.Cloud, c.serviceName()
	balancer := c.InfraID + map[bool]string{true: "-internal"}[internal]
	live := arm.Get[*arm.Balancer](cloud, cloud.ID(session.ResourceGroup, arm.TypeBalancer, balancer))
	if live == nil {
		return "", fmt.Errorf("load balancer %s not found", balancer)
	}
	frontendID, poolID := live.ID+"/frontendIPConfigurations/"+name, live.ID+"/backendAddressPools/"+c.InfraID
	if found := arm.Find(live.Properties.Frontends, frontendID); found == nil || pinned != "" && cloud.Address(found.Properties).String() != pinned {
		frontend, err := c.newFrontend(session, internal, pinned)
		if err != nil {
			return "", err
		}
		lb := arm.Clone(live)
		if found == nil {
			addService(lb, name, frontend, c.InfraID, strings.EqualFold(session.LoadBalancerSku, arm.Standard))
		} else {
			arm.Find(lb.Properties.Frontends, frontendID).Properties = frontend
		}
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
	if internal {
		return address, nil
	}
	return address, c.openPorts(session, address)
}

func (c controllers) newFrontend(session cloudSession, internal bool, pinned string) (arm.Frontend, error) {
	wanted, _ := netip.ParseAddr(pinned)
	if internal {
		allocation := map[bool]string{true: "Static", false: "Dynamic"}[wanted.IsValid()]
		return arm.Frontend{PrivateAddress: arm.PrivateAddress{Address: wanted, Allocation: allocation, Subnet: &arm.Ref{ID: session.subnetID}}}, nil
	}
	if wanted.IsValid() {
		for _, ip := range arm.All[*arm.PublicIP](c.stamp.Cloud) {
			if ip.Properties.Address == wanted && strings.EqualFold(arm.GroupOf(ip.ID), c.stamp.Cloud.GroupID(session.ResourceGroup)) {
				return arm.Frontend{PublicIP: &arm.Ref{ID: ip.ID}}, nil
			}
		}
		return arm.Frontend{}, fmt.Errorf("no public IP in group %s has the address %s", session.ResourceGroup, pinned)
	}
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
	priority := 500
	for _, port := range routerPorts {
		for slices.ContainsFunc(*rules, func(r arm.Part[arm.SecurityRule]) bool { return r.Properties.Priority == priority }) {
			priority++
		}
		name := fmt.Sprintf("%s-TCP-%d-Internet", c.serviceName(), port)
		if !slices.ContainsFunc(*rules, func(r arm.Part[arm.SecurityRule]) bool { return r.Name == name }) {
			*rules = append(*rules, arm.Part[arm.SecurityRule]{Name: name, Properties: arm.SecurityRule{
				Protocol: "Tcp", Access: "Allow", Direction: "Inbound", Priority: priority,
				Source: "Internet", SourcePorts: "*", DestinationAddress: address, DestinationPorts: strconv.Itoa(port),
			}})
		}
	}
	if len(*rules) == before {
		return nil
	}
	return c.write(session.grants, nsg.ID, nsg)
}
