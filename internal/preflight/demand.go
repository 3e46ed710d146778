package preflight

import (
	"cmp"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// demand is how much of each quota something takes.
type demand map[counter]int

// stillToCreate returns the peak of what the run adds. The bootstrap VM is gone before the first worker comes.
func (s *inspection) stillToCreate() (need, ofMasters demand, _ error) {
	machines, err := s.machineDemands()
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

func (s *inspection) machineDemands() (machineDemands, error) {
	d := machineDemands{masters: demand{}, bootstrap: demand{}, workers: demand{}, released: demand{}}
	sizes, err := s.sizes()
	if err != nil {
		return d, err
	}
	machines, err := s.machines()
	if err != nil {
		return d, err
	}
	t := tally{inspection: s, sizes: sizes, existing: map[string]spec.Pool{}}
	for _, m := range machines {
		t.existing[m.Name] = m
	}

	masters := s.Topology.ControlPlane
	for i := range masters.Replicas {
		t.addVM(d.masters, s.cluster.Machine(names.Master, i), masters)
	}
	if old, found := t.existing[s.cluster.Bootstrap()]; found {
		t.count(d.released, old, 1)
		d.released[nics]++
	} else if !s.live {
		t.addVM(d.bootstrap, s.cluster.Bootstrap(), spec.Pool{VMSize: masters.VMSize, DiskSizeGB: schema.BootstrapDiskGB, DiskType: schema.BootstrapDiskType})
	}
	for _, p := range s.Topology.Workers {
		if p.MachineAPI {
			t.addMachineSet(d.workers, p)
			continue
		}
		for i := range p.Replicas {
			t.addVM(d.workers, s.cluster.Machine(p.Name, i), p)
		}
	}
	return d, nil
}

// tally adds machines up, less what exists of them.
type tally struct {
	*inspection
	sizes    []stamp.Size
	existing map[string]spec.Pool
}

func diskCounter(diskType string) counter {
	if diskType == spec.PremiumDisk {
		return premiumDisks
	}
	return standardDisks
}

func (t tally) count(into demand, p spec.Pool, times int) {
	size, _ := stamp.FindSize(t.sizes, p.VMSize)
	into[vms] += times
	into[cores] += times * size.NumberOfCores
	into[diskCounter(p.DiskType)] += times * p.DiskSizeGB
}

// addVM counts what a VM of this name needs beyond what it has.
func (t tally) addVM(into demand, name string, p spec.Pool) {
	t.count(into, p, 1)
	if old, found := t.existing[name]; found {
		// What a reply leaves out is taken as unchanged.
		old.DiskSizeGB, old.DiskType = cmp.Or(old.DiskSizeGB, p.DiskSizeGB), cmp.Or(old.DiskType, p.DiskType)
		t.count(into, old, -1)
	}
	if t.find(armtype.NIC, names.NIC(name)) == nil {
		into[nics]++
	}
	for _, disk := range t.DataDisks[p.Name] {
		if t.find(armtype.Disk, names.DataDisk(name, disk.LUN)) == nil {
			into[diskCounter(disk.Type)] += disk.SizeGB
		}
	}
}

// addMachineSet counts a pool at its most. In a roll, the set makes each new VM while the old one is still being drained.
func (t tally) addMachineSet(into demand, p spec.Pool) {
	change, count, rolls := demand{}, 0, false
	for name := range t.existing {
		if t.isIn(p, name) {
			own := demand{}
			t.addVM(own, name, p)
			count++
			for c, more := range own {
				change[c] += more
				rolls = rolls || more != 0
			}
		}
	}
	one := demand{}
	t.addVM(one, "", p)
	for c, each := range one {
		into[c] += (p.Most() - count) * each
		if rolls {
			into[c] += min(p.AtOnce(), count)*each + max(0, change[c])
		}
	}
}
