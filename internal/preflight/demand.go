package preflight

import (
	"cmp"
	"context"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// demand is how much of each quota something takes.
type demand map[counter]int

// stillToCreate returns the peak of what the run adds. The bootstrap VM is gone before the first worker comes.
func (s *site) stillToCreate(ctx context.Context) (demand, error) {
	machines, err := s.machineDemands(ctx)
	if err != nil {
		return nil, err
	}
	need := s.infrastructureDemand()
	for _, c := range counters {
		need[c] += machines.masters[c] + max(machines.bootstrap[c], machines.workers[c]-machines.released[c])
	}
	return need, nil
}

func (s *site) infrastructureDemand() demand {
	need := demand{}
	sku := s.Topology.LoadBalancerSKU
	add := func(c counter, resourceType, name string, wanted bool) {
		if wanted && s.find(resourceType, name) == nil {
			need[c]++
		}
	}
	add(networks, names.TypeVirtualNetwork, s.cluster.VirtualNetwork(), true)
	add(groups, names.TypeSecurityGroup, s.cluster.SecurityGroup(), true)
	add(balancers, names.TypeBalancer, s.cluster.PublicBalancer(), true)
	add(balancers, names.TypeBalancer, s.cluster.InternalBalancer(), true)
	add(publicIPs, names.TypePublicIP, s.cluster.APIAddress(), true)
	add(publicIPs, names.TypePublicIP, s.cluster.OutboundAddress(), sku == names.Standard)
	add(sets, names.TypeAvailabilitySet, s.cluster.AvailabilitySet(sku, names.Master), true)
	add(sets, names.TypeAvailabilitySet, s.cluster.AvailabilitySet(sku, names.Worker), sku == names.Standard)
	add(accounts, names.TypeStorageAccount, s.cluster.StorageAccount(), true)
	if !s.live { // the cluster's own: the router's address and the registry's account
		need[publicIPs]++
		need[accounts]++
	}
	return need
}

type virtualMachine struct {
	Name       string
	Properties struct {
		HardwareProfile struct{ VMSize string }
		StorageProfile  struct {
			OSDisk struct {
				DiskSizeGB  int
				ManagedDisk struct{ StorageAccountType string }
			}
		}
	}
}

// machineDemands is what each stage adds, and what a bootstrap VM that exists will give back.
type machineDemands struct{ masters, bootstrap, workers, released demand }

func (s *site) machineDemands(ctx context.Context) (machineDemands, error) {
	d := machineDemands{demand{}, demand{}, demand{}, demand{}}
	sizes, err := s.sizes()
	if err != nil {
		return d, err
	}
	existing, err := s.existingMachines(ctx)
	if err != nil {
		return d, err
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
		if s.find(names.TypeNIC, names.NIC(name)) == nil {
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
		add(d.bootstrap, s.cluster.Bootstrap(), spec.Pool{VMSize: masters.VMSize, DiskSizeGB: spec.BootstrapDiskGB, DiskType: spec.BootstrapDiskType})
	}
	for _, p := range s.Topology.Workers {
		for i := range p.Replicas {
			add(d.workers, s.cluster.Machine(p.Name, i), p)
		}
	}
	return d, nil
}

// existingMachines describes each VM in the group as a pool of one.
func (s *site) existingMachines(ctx context.Context) (map[string]spec.Pool, error) {
	machines := map[string]spec.Pool{}
	if s.group == nil {
		return machines, nil
	}
	list, err := stamp.List[virtualMachine](ctx, s.client, string(s.groupID)+"/providers/"+names.TypeVM)
	for _, vm := range list {
		disk := vm.Properties.StorageProfile.OSDisk
		machines[strings.ToLower(vm.Name)] = spec.Pool{
			VMSize: vm.Properties.HardwareProfile.VMSize, DiskSizeGB: disk.DiskSizeGB, DiskType: disk.ManagedDisk.StorageAccountType,
		}
	}
	return machines, err
}
