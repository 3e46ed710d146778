package sweep

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

var (
	testGroup = armid.Group("sub", "rg")

	oursTags   = stamp.Tags{names.OwnerTag: "us", "kubernetes.io_cluster.prod": "owned"}
	rivalTags  = stamp.Tags{names.OwnerTag: "them", "kubernetes.io_cluster.prod": "owned"}
	markTags   = stamp.Tags{"Kubernetes.io_cluster.prod": "owned"}
	driverTags = stamp.Tags{createdByTag: diskDriver}
)

func thing(resourceType, name string, tags stamp.Tags, uses ...object) object {
	o := object{Resource: stamp.Resource{ID: testGroup.Resource(resourceType, name), Name: name, Type: resourceType, Tags: tags}}
	for _, used := range uses {
		o.uses = append(o.uses, used.ID)
	}
	return o
}

func systemDisk(name string, tags stamp.Tags) object {
	disk := thing(armtype.Disk, name, tags)
	disk.system = true
	return disk
}

func listed(o object, listing Listing) object {
	o.listing = &listing
	return o
}

func TestWhatIsAdoptedKeptOrDeleted(t *testing.T) {
	master := thing(armtype.VM, "prod-master-0", oursTags)
	marked := thing(armtype.Disk, "marked", markTags)
	volume := thing(armtype.Disk, "pvc-1", driverTags)
	byHand := thing(armtype.Disk, "prod-data", nil)
	ownVolume := thing(armtype.Disk, "pvc-2", oursTags)
	osDisk := systemDisk("prod-w-0_OSDisk", nil)
	nic := thing(armtype.NIC, "prod-w-0-nic", nil)
	address := thing(armtype.PublicIP, "prod-a1", stamp.Tags{clusterNameTag: "prod"})
	balancer := thing(armtype.Balancer, "prod", nil)
	vnet := thing(armtype.VirtualNetwork, "prod-vnet", oursTags)
	nsg := thing(armtype.SecurityGroup, "prod-nsg", oursTags)
	set := thing(armtype.AvailabilitySet, "prod_control-plane-as", nil)
	othersVolume := thing(armtype.Disk, "pvc-3", driverTags.Edited(stamp.Tags{"kubernetes.io_cluster.prod-2": "owned"}))
	usedFromAfar := vnet
	usedFromAfar.usedBy = []string{armid.Group("sub", "other").Resource(armtype.NIC, "n")}
	ourVM := func(uses ...object) object { return thing(armtype.VM, "prod-w-0", oursTags, uses...) }

	for name, tc := range map[string]struct {
		it          object
		beside      []object
		group       stamp.Tags
		keepVolumes bool
		// want is keep unless it is set.
		want action
	}{
		"our owner ID is proof":                        {it: vnet, want: remove},
		"another owner's ID outweighs the mark":        {it: thing(armtype.Disk, "d", rivalTags), group: oursTags},
		"a prefix is no proof, even in our own group":  {it: thing(armtype.Disk, "prod-etcd-backup", nil), group: oursTags},
		"nor is the name of an OS disk":                {it: osDisk, group: oursTags, beside: []object{master}},
		"nor that of a NIC":                            {it: nic, group: oursTags, beside: []object{master}},
		"nor that of the registry's account":           {it: thing(armtype.StorageAccount, "imageregistryprodabcde", nil), group: oursTags},
		"nor the driver's tag, which names no cluster": {it: volume, group: oursTags, beside: []object{master}},

		"the mark counts in our own group":                  {it: marked, group: oursTags, want: adopt},
		"the mark counts beside a VM of ours":               {it: marked, beside: []object{master}, want: adopt},
		"the mark counts beside an OS disk of ours":         {it: marked, beside: []object{systemDisk("d", oursTags)}, want: adopt},
		"the cloud controller's mark counts":                {it: address, beside: []object{master}, want: adopt},
		"a marked VM is deleted without a label":            {it: thing(armtype.VM, "w", markTags), beside: []object{master}, want: remove},
		"the mark does not count for a refused stack":       {it: marked, beside: []object{vnet, thing(armtype.StorageAccount, "prodsa", oursTags)}},
		"the mark does not count beside a rival":            {it: marked, beside: []object{master, thing(armtype.Image, "i", rivalTags)}},
		"the mark does not count in a rival's group":        {it: marked, group: rivalTags, beside: []object{master}},
		"the mark does not count beside others' masters":    {it: marked, beside: []object{ourVM(), thing(armtype.VM, "prod-master-1", nil)}},
		"one master without tags does not void the mark":    {it: marked, beside: []object{master, thing(armtype.VM, "prod-master-1", nil)}, want: adopt},
		"a neighbour with another ID does not contest":      {it: marked, beside: []object{master, thing(armtype.VM, "prod-2-master-0", stamp.Tags{names.OwnerTag: "them"})}, want: adopt},
		"the mark of a cluster with our prefix is not ours": {it: othersVolume, group: oursTags},
		"shared is not owned":                               {it: thing(armtype.Disk, "d", stamp.Tags{"kubernetes.io_cluster.prod": "shared"}), group: oursTags},
		"two clusters' marks are nobody's":                  {it: thing(armtype.Disk, "d", othersVolume.Tags.Edited(markTags)), group: oursTags},

		"our VM proves its OS disk":                    {it: osDisk, beside: []object{ourVM(osDisk)}, want: adopt},
		"our VM proves its NIC":                        {it: nic, beside: []object{ourVM(nic)}, want: adopt},
		"a marked VM proves its NIC":                   {it: nic, beside: []object{master, thing(armtype.VM, "w", markTags, nic)}, want: adopt},
		"our VM proves the driver's disk":              {it: volume, beside: []object{ourVM(volume)}, want: adopt},
		"our VM proves a set of ours without its tags": {it: set, beside: []object{ourVM(set)}, want: adopt},
		"but not a disk that a person attached":        {it: byHand, beside: []object{ourVM(byHand)}},
		"nor another cluster's volume":                 {it: othersVolume, beside: []object{ourVM(othersVolume)}},
		"an unproved VM proves nothing":                {it: volume, group: oursTags, beside: []object{thing(armtype.VM, "prod-w-9", nil, volume)}},

		"the cluster's word proves what it provisioned": {it: listed(thing(armtype.Snapshot, "s", nil), Listing{Provisioned: true}), want: adopt},
		"and a disk of the driver's that it has taken":  {it: listed(volume, Listing{}), want: adopt},
		"but not a disk that a person lent it":          {it: listed(byHand, Listing{}), group: oursTags},

		"the bare name does not prove a balancer": {it: balancer, group: oursTags, beside: []object{master, address}},
		"a marked public IP on it does":           {it: thing(armtype.Balancer, "prod", nil, address), beside: []object{master, address}, want: adopt},
		"and so does our NIC behind it":           {it: balancer, beside: []object{thing(armtype.NIC, "n", oursTags, balancer)}, want: adopt},
		"but only under that name":                {it: thing(armtype.Balancer, "prod-2", nil, address), beside: []object{master, address}},

		"a volume goes with the stack":              {it: ownVolume, want: remove},
		"a retained volume stays":                   {it: thing(armtype.Disk, "d", oursTags.Edited(stamp.Tags{KeepTag: "prod"})), want: release},
		"keepVolumes spares a volume":               {it: ownVolume, keepVolumes: true, want: release},
		"keepVolumes spares a snapshot":             {it: thing(armtype.Snapshot, "s", oursTags), keepVolumes: true, want: release},
		"keepVolumes spares the registry":           {it: thing(armtype.StorageAccount, "prodir", oursTags), keepVolumes: true, want: release},
		"keepVolumes spares no OS disk":             {it: systemDisk("d", oursTags), keepVolumes: true, want: remove},
		"keepVolumes spares no account of the boot": {it: thing(armtype.StorageAccount, "prodsa", oursTags), keepVolumes: true, want: remove},

		"what a stranger uses stays":            {it: vnet, beside: []object{thing(armtype.NIC, "n", nil, vnet)}, want: release},
		"also from another group":               {it: usedFromAfar, want: release},
		"and so does what that uses":            {it: nsg, beside: []object{thing(armtype.VirtualNetwork, "prod-vnet", oursTags, nsg), thing(armtype.NIC, "n", nil, vnet)}, want: release},
		"what only we use goes":                 {it: vnet, beside: []object{thing(armtype.NIC, "n", oursTags, vnet)}, want: remove},
		"a type that we do not know is not hit": {it: thing("Microsoft.KeyVault/vaults", "v", oursTags), want: release},
	} {
		claim := Claim{Owner: "us", Cluster: "prod", KeepVolumes: tc.keepVolumes}
		got := claim.decide(tc.group, append([]object{tc.it}, tc.beside...))[0]
		assert.Equal(t, cmp.Or(tc.want, keep), got.action, name)
		assert.Equal(t, got.action == keep || got.action == release, got.reason != "", "%s: what stays has a reason", name)
	}
}

func TestWhichRecordsAreOurs(t *testing.T) {
	record := func(recordType, name string, metadata stamp.Tags) stamp.RecordSet {
		r := stamp.RecordSet{ID: "/subscriptions/s/resourceGroups/dns/providers/Microsoft.Network/dnszones/example.test/" + recordType + "/" + name, Name: name}
		r.Properties.Metadata = metadata
		return r
	}
	api := record("A", "api.demo", oursTags)
	apps := record("A", "*.apps.demo", markTags)
	for name, tc := range map[string]struct {
		beside  []stamp.RecordSet
		ownZone bool
		goes    bool
	}{
		"in our own zone":                    {ownZone: true, goes: true},
		"beside a record of ours":            {beside: []stamp.RecordSet{api}, goes: true},
		"with no record of ours":             {},
		"beside a rival's":                   {beside: []stamp.RecordSet{api, record("A", "api-int.demo", rivalTags)}},
		"beside the installer's for that ID": {beside: []stamp.RecordSet{api, record("A", "api.old", markTags)}},
	} {
		sorted := Claim{Owner: "us", Cluster: "prod"}.sortRecords(append(tc.beside, apps), tc.ownZone)
		assert.Equal(t, tc.goes, len(sorted.marked) == 1, name)
	}

	others := []stamp.RecordSet{record("NS", "sub", nil), record("TXT", "@", nil), record("A", "api-docs.demo", nil)}
	sorted := Claim{Owner: "us", Cluster: "prod"}.sortRecords(append(others, api, record("NS", "@", nil), record("SOA", "@", nil)), true)
	assert.Equal(t, sortedRecords{owned: []stamp.RecordSet{api}, others: others}, sorted)
}
