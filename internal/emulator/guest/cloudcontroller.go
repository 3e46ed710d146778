package guest

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

// This file does for the router's Service what pkg/provider/azure_loadbalancer.go does in
// openshift/cloud-provider-azure. tests/peers holds it to what the real program writes.

// CloudControllerLease is the key of the Lease that cloud controllers elect their leader with.
// While it exists, another controller leads, and the emulated one leaves Services to it.
const CloudControllerLease = "leases/openshift-cloud-controller-manager/cloud-controller-manager"

// RouterHealthPort stands for the health check port that the API server gives the router's Service.
const RouterHealthPort = 30936

const (
	addressAnnotation  = "service.beta.kubernetes.io/azure-load-balancer-ipv4"
	publicIPAnnotation = "service.beta.kubernetes.io/azure-pip-name"
	internalAnnotation = "service.beta.kubernetes.io/azure-load-balancer-internal"
)

// newRouterService is the ingress operator's own (pkg/operator/controller/ingress/load_balancer_service.go).
func newRouterService(internal bool) *corev1.Service {
	service := &corev1.Service{Spec: corev1.ServiceSpec{
		Type:                  corev1.ServiceTypeLoadBalancer,
		ExternalTrafficPolicy: corev1.ServiceExternalTrafficPolicyLocal,
		Ports: []corev1.ServicePort{
			{Name: "http", Protocol: corev1.ProtocolTCP, Port: 80, TargetPort: intstr.FromString("http")},
			{Name: "https", Protocol: corev1.ProtocolTCP, Port: 443, TargetPort: intstr.FromString("https")},
		},
	}}
	service.Labels = map[string]string{owningLabel: "default"}
	if internal {
		service.Annotations = map[string]string{internalAnnotation: "true"}
	}
	return service
}

// serviceName stands for the Service's UID, which names all that the cloud controller makes for it.
func (c *Cluster) serviceName() string { return "a" + strings.ReplaceAll(c.ID, "-", "")[:31] }

// ensureBalancer serves the router from the balancer that bears the cluster's name, and returns its address.
func (c controllers) ensureBalancer(on *Guest, internal bool, service *corev1.Service) (string, error) {
	if c.Objects[CloudControllerLease] != nil {
		if len(service.Status.LoadBalancer.Ingress) == 0 {
			return "", errors.New("the leading cloud controller has given it no address")
		}
		return service.Status.LoadBalancer.Ingress[0].IP, nil
	}
	session, err := c.cloudController(on)
	if err != nil {
		return "", err
	}
	if err := c.removeBasicBalancers(session); err != nil {
		return "", err
	}
	lb, err := c.ensureFrontend(session, internal, service)
	if err != nil {
		return "", err
	}
	members := c.readyNodes(worker)
	if session.sku() == arm.Basic || !session.ExcludeMasterFromStandardLB {
		members = append(members, c.readyNodes(master)...)
	}
	for _, g := range members {
		if err := c.joinPool(session.grants, g, lb.ID+"/backendAddressPools/"+c.InfraID); err != nil {
			return "", err
		}
	}
	address := c.stamp.Cloud.Address(c.routerFrontend(lb).Properties).String()
	if internal {
		return address, nil
	}
	return address, c.openPorts(session, address)
}

func (c controllers) balancerID(session cloudSession, internal bool) string {
	name := c.InfraID
	if internal {
		name += "-internal"
	}
	return c.stamp.Cloud.ID(session.ResourceGroup, arm.TypeBalancer, name)
}

func (c controllers) routerFrontend(lb *arm.Balancer) *arm.Part[arm.Frontend] {
	return arm.Find(lb.Properties.Frontends, lb.ID+"/frontendIPConfigurations/"+c.serviceName())
}

// removeBasicBalancers is cleanupBasicLoadBalancer in pkg/provider/azure_loadbalancer_repo.go, which is new in 4.20.
// It does not ask whose the balancer is, so it takes the API's too.
func (c controllers) removeBasicBalancers(session cloudSession) error {
	if session.sku() != arm.Standard || !release.AtLeast(c.Release, "4.20") {
		return nil
	}
	for _, id := range []string{c.balancerID(session, false), c.balancerID(session, true)} {
		lb := arm.Get[*arm.Balancer](c.stamp.Cloud, id)
		if lb == nil || lb.SKU.Name != arm.Basic {
			continue
		}
		if err := arm.Authorize(session.grants, arm.TypeBalancer+"/delete", id); err != nil {
			return err
		}
		if err := c.emptyPools(session, lb); err != nil {
			return err
		}
		if err := c.stamp.Cloud.Remove(id); err != nil {
			return err
		}
	}
	return nil
}

func (c controllers) emptyPools(session cloudSession, lb *arm.Balancer) error {
	onBalancer := func(pool arm.Ref) bool { return strings.EqualFold(arm.Owner(pool.ID), lb.ID) }
	for _, live := range arm.All[*arm.NIC](c.stamp.Cloud) {
		if !slices.ContainsFunc(live.Primary().Pools, onBalancer) {
			continue
		}
		nic := arm.Clone(live)
		nic.Primary().Pools = slices.DeleteFunc(nic.Primary().Pools, onBalancer)
		if err := c.write(session.grants, nic.ID, nic); err != nil {
			return err
		}
	}
	return nil
}

// ensureFrontend returns the balancer with the router's frontend on it. A balancer that is missing is made, with no tags.
func (c controllers) ensureFrontend(session cloudSession, internal bool, service *corev1.Service) (*arm.Balancer, error) {
	wanted, err := c.wantedFrontend(session, internal, service)
	if err != nil {
		return nil, err
	}
	id := c.balancerID(session, internal)
	lb := &arm.Balancer{Envelope: arm.Envelope{ID: id, Location: session.Location}, SKU: arm.SKU{Name: session.sku()}}
	if live := arm.Get[*arm.Balancer](c.stamp.Cloud, id); live != nil {
		if found := c.routerFrontend(live); found != nil && satisfies(found.Properties, wanted) {
			return live, nil
		}
		lb = arm.Clone(live)
	}
	if found := c.routerFrontend(lb); found != nil {
		found.Properties = wanted
	} else {
		c.addRouter(session, lb, wanted)
	}
	return lb, c.write(session.grants, id, lb)
}

func satisfies(live, wanted arm.Frontend) bool {
	if wanted.PublicIP != nil {
		return live.PublicIP.Is(wanted.PublicIP.ID)
	}
	return !wanted.Address.IsValid() || live.Address == wanted.Address
}

func (c controllers) wantedFrontend(session cloudSession, internal bool, service *corev1.Service) (arm.Frontend, error) {
	if !internal {
		id, err := c.ensurePublicIP(session, service)
		return arm.Frontend{PublicIP: &arm.Ref{ID: id}}, err
	}
	private := arm.PrivateAddress{Allocation: "Dynamic", Subnet: &arm.Ref{ID: session.subnetID}}
	var err error
	if pinned := service.Annotations[addressAnnotation]; pinned != "" {
		private.Allocation = "Static"
		private.Address, err = netip.ParseAddr(pinned)
	}
	return arm.Frontend{PrivateAddress: private}, err
}

// ensurePublicIP is determinePublicIPName: a name comes before an address, and either must exist. An empty annotation is none.
func (c controllers) ensurePublicIP(session cloudSession, service *corev1.Service) (string, error) {
	cloud := c.stamp.Cloud
	if name := service.Annotations[publicIPAnnotation]; name != "" {
		// getPublicIPUpdates compares the names with letter case.
		ip := arm.Get[*arm.PublicIP](cloud, cloud.ID(session.ResourceGroup, arm.TypePublicIP, name))
		if ip == nil || ip.Name != name {
			return "", fmt.Errorf("no public IP in group %s has the name %s", session.ResourceGroup, name)
		}
		return ip.ID, nil
	}
	if address := service.Annotations[addressAnnotation]; address != "" {
		for _, ip := range arm.All[*arm.PublicIP](cloud) {
			if ip.Properties.Address.String() == address && strings.EqualFold(arm.GroupOf(ip.ID), cloud.GroupID(session.ResourceGroup)) {
				return ip.ID, nil
			}
		}
		return "", fmt.Errorf("no public IP in group %s has the address %s", session.ResourceGroup, address)
	}
	id := cloud.ID(session.ResourceGroup, arm.TypePublicIP, c.InfraID+"-"+c.serviceName())
	if arm.Get[*arm.PublicIP](cloud, id) != nil {
		return id, nil
	}
	ip := &arm.PublicIP{SKU: arm.SKU{Name: session.sku()}}
	ip.Location = session.Location
	ip.Tags = map[string]string{"k8s-azure-service": routerService, "k8s-azure-cluster-name": c.InfraID}
	ip.Properties.Allocation = "Static"
	return id, c.write(session.grants, id, ip)
}

// addRouter adds a frontend, a rule for each port, and the one probe that they share.
func (c controllers) addRouter(session cloudSession, lb *arm.Balancer, frontend arm.Frontend) {
	p, name := &lb.Properties, c.serviceName()
	part := func(collection, name string) arm.Ref { return arm.Ref{ID: lb.ID + "/" + collection + "/" + name} }
	p.Frontends = append(p.Frontends, arm.Part[arm.Frontend]{Name: name, Properties: frontend})
	pool := part("backendAddressPools", c.InfraID)
	if arm.Find(p.Pools, pool.ID) == nil {
		p.Pools = append(p.Pools, arm.Part[arm.Pool]{Name: c.InfraID})
	}
	probe := fmt.Sprintf("%s-TCP-%d", name, RouterHealthPort)
	p.Probes = append(p.Probes, arm.Part[arm.Probe]{
		Name:       probe,
		Properties: arm.Probe{Protocol: "Http", Port: RouterHealthPort, Path: "/healthz", Interval: 5},
	})
	for _, port := range routerPorts {
		p.Rules = append(p.Rules, arm.Part[arm.Rule]{Name: fmt.Sprintf("%s-TCP-%d", name, port), Properties: arm.Rule{
			Frontend:     part("frontendIPConfigurations", name),
			Pool:         pool,
			Probe:        new(part("probes", probe)),
			Protocol:     "Tcp",
			FrontendPort: port,
			BackendPort:  port,
			IdleTimeout:  4,
			Distribution: "Default",
			FloatingIP:   true,
			TCPReset:     session.sku() == arm.Standard,
			NoSNAT:       session.DisableOutboundSNAT,
		}})
	}
}
