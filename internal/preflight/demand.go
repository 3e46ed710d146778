package preflight

import (
	"cmp"
	"context"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// demand is how much of each quota something takes.
type demand map[counter]int

// stillToCreate returns the peak of what the run adds. The bootstrap VM is gone before the first worker comes.
func (s *inspection) stillToCreate(ctx context.Context) (need, ofMasters demand, _ error) {
	machines, err := s.machineDemands(ctx)
	if err != nil {
		return nil, nil, err
	}
	need = s.infrastructureDemand()
	for _, c := range counters {
		need[c] += machines.masters[c] + max(machines.bootstrap[c], machines.workers[c]-machines.released[c])
	}
	return need, machines.masters, nil
}

func (s *inspection) infrastructureDemand() demand {
	need := demand{}
	sku := s.Topology.LoadBalancerSKU
	add := func(c counter, resourceType, name string, wanted bool) {
		if wanted && s.find(resourceType, name) == nil {
			need[c]++
		}
	}
	add(networks, armtype.VirtualNetwork, s.cluster.VirtualNetwork(), !s.Topology.Network.Given())
	add(groups, armtype.SecurityGroup, s.cluster.SecurityGroup(), true)
	add(balancers, armtype.Balancer, s.cluster.PublicBalancer(), s.Topology.HasPublicBalancer())
	add(balancers, armtype.Balancer, s.cluster.InternalBalancer(), true)
	add(publicIPs, armtype.PublicIP, s.cluster.APIAddress(), !s.Topology.Internal)
	add(publicIPs, armtype.PublicIP, s.cluster.OutboundAddress(), sku == names.Standard)
	add(sets, armtype.AvailabilitySet, s.cluster.AvailabilitySet(sku, names.Master), true)
	add(sets, armtype.AvailabilitySet, s.cluster.AvailabilitySet(sku, names.Worker), sku == names.Standard)
	add(accounts, armtype.StorageAccount, s.cluster.StorageAccount(), true)
	// The router's address and the registry's account, which either we or the cluster make.
	add(publicIPs, armtype.PublicIP, s.cluster.IngressAddress(), !s.live && !s.Topology.Internal)
	add(accounts, armtype.StorageAccount, s.cluster.RegistryAccount(), !s.live && s.Topology.Has(spec.CapabilityRegistry))
	return need
}

// machineDemands is what each stage adds, and what a bootstrap VM that exists will give back.
type machineDemands struct{ masters, bootstrap, workers, released demand }

func (s *inspection) machineDemands(ctx context.Context) (machineDemands, error) {
	d := machineDemands{masters: demand{}, bootstrap: demand{}, workers: demand{}, released: demand{}}
	sizes, err := s.sizes()
	if err != nil {
		return d, err
	}
	machines, err := s.client.Machines(ctx, s.groupID)
	if err != nil {
		return d, err
	}
	existing := map[string]spec.Pool{}
	for _, m := range machines {
		existing[m.Name] = m
	}
	count := func(into demand, p spec.Pool, times int) {
		size, _ := findSize(sizes, p.VMSize)
		disks := standardDisks
		if p.DiskType == spec.PremiumDisk {
			disks = premiumDisks
		}
		into[vms] += times
		into[cores] += times * size.NumberOfCores
		into[disks] += times * p.DiskSizeGB
	}
	add := func(into demand, name string, p spec.Pool) {
		count(into, p, 1)
		if old, found := existing[name]; found {
			// What a reply leaves out is taken as unchanged.
			old.DiskSizeGB, old.DiskType = cmp.Or(old.DiskSizeGB, p.DiskSizeGB), cmp.Or(old.DiskType, p.DiskType)
			count(into, old, -1)
		}
		if s.find(armtype.NIC, names.NIC(name)) == nil {
			into[nics]++
		}
	}
	masters := s.Topology.ControlPlane
	for i := range masters.Replicas {
		add(d.masters, s.cluster.Machine(names.Master, i), masters)
	}
	if old, found := existing[s.cluster.Bootstrap()]; found {
		count(d.released, old, 1)
		d.released[nics]++
	} else if !s.live {
		add(d.bootstrap, s.cluster.Bootstrap(), spec.Pool{VMSize: masters.VMSize, DiskSizeGB: schema.BootstrapDiskGB, DiskType: schema.BootstrapDiskType})
	}
	for _, p := range s.Topology.Workers {
		for i := range p.Replicas {
			add(d.workers, s.cluster.Machine(p.Name, i), p)
		}
		// The machine API names its VMs itself: the set's name, and five random characters.
		for name, old := range existing {
			if rest, ours := strings.CutPrefix(name, s.InfraID+"-"+p.Name+"-"); p.MachineAPI && ours && len(rest) == 5 {
				count(d.workers, old, -1)
				d.workers[nics]--
			}
		}
	}
	return d, nil
}
