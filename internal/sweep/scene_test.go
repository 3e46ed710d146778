package sweep_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const group = "rg"

var (
	groupID = armid.GroupID(rig.GroupID(group))
	ours    = sweep.Claim{Owner: "us", Cluster: "prod"}
)

// scene is a stamp whose clusters are put there without Pulumi. Their VMs never boot.
type scene struct {
	*rig.Stamp
	t      *testing.T
	client *stamp.Client
	image  string
}

func newScene(t *testing.T, options emulator.Options) scene {
	s := scene{Stamp: rig.Start(t, options), t: t, image: rig.ID("images", arm.TypeImage, "rhcos")}
	s.client = s.Client()
	s.Seed(rig.ID("images", arm.TypeAccount, "images"), rig.Account(nil))
	image := &arm.Image{}
	image.Properties.Generation = "V1"
	disk := &image.Properties.StorageProfile.OSDisk
	disk.OSType, disk.OSState, disk.BlobURI = "Linux", "Generalized", s.SeedBlob("images", "/vhd/rhcos.vhd", blob.Page, rhcos.VHD())
	s.Seed(s.image, image)
	return s
}

func id(resourceType, name string) string { return rig.ID(group, resourceType, name) }

// tagsOf are what a stack writes. With no owner, they are what openshift-install and the operators write.
func tagsOf(claim sweep.Claim) map[string]string {
	tags := map[string]string{claim.Cluster.ClusterTag(): names.Owned}
	if claim.Owner != "" {
		tags[names.OwnerTag] = claim.Owner
	}
	return tags
}

func (s scene) ownGroup(claim sweep.Claim) {
	s.Seed(string(groupID), &arm.Group{Envelope: arm.Envelope{Tags: tagsOf(claim)}})
}

// cluster seeds a master with a volume, and all that a cluster makes for itself: a
// worker, a balancer with a public IP, and the registry's account.
func (s scene) cluster(claim sweep.Claim) {
	infra, mark := string(claim.Cluster), tagsOf(sweep.Claim{Cluster: claim.Cluster})
	vnet := rig.VNet("10.0.0.0/24")
	vnet.Tags = tagsOf(claim)
	s.Seed(id(arm.TypeVNet, infra+"-vnet"), vnet)
	s.Seed(id(arm.TypeAccount, claim.Cluster.StorageAccount()), rig.Account(tagsOf(claim)))
	s.Seed(id(arm.TypeDisk, "pvc-"+infra), guest.DriverDisk("pvc-"+infra, 5))
	s.vm(claim, infra+"-master-0", tagsOf(claim), tagsOf(claim))
	s.attach(infra+"-master-0", "pvc-"+infra)

	s.vm(claim, infra+"-worker-abcde", mark, nil)
	s.Seed(id(arm.TypeAccount, fmt.Sprintf("imageregistry%d", len(infra))), rig.Account(mark))
	address := &arm.PublicIP{Envelope: arm.Envelope{Tags: map[string]string{"k8s-azure-cluster-name": infra}}}
	address.Properties.Allocation = "Static"
	s.Seed(id(arm.TypePublicIP, infra+"-a1"), address)
	balancer := &arm.Balancer{}
	balancer.Properties.Frontends = []arm.Part[arm.Frontend]{{Name: "a1", Properties: arm.Frontend{PublicIP: &arm.Ref{ID: address.ID}}}}
	s.Seed(id(arm.TypeBalancer, infra), balancer)
}

func (s scene) vm(claim sweep.Claim, name string, tags, nicTags map[string]string) {
	nic := id(arm.TypeNIC, names.NIC(name))
	s.Seed(nic, rig.NIC(id(arm.TypeVNet, claim.Cluster.VirtualNetwork())+"/subnets/default", nicTags))
	vm := &arm.VM{Envelope: arm.Envelope{Tags: tags}}
	p := &vm.Properties
	p.HardwareProfile.VMSize = "Standard_DS3_v2"
	p.NetworkProfile.Interfaces = []arm.Ref{{ID: nic}}
	p.OSProfile = arm.OSProfile{ComputerName: name, AdminUsername: "core", AdminPassword: "unused"}
	p.StorageProfile.Image.ID = s.image
	p.StorageProfile.OSDisk = arm.AttachedDisk{Name: names.OSDisk(name), CreateOption: "FromImage", DiskSizeGB: 1}
	p.StorageProfile.OSDisk.Managed.AccountType = "Standard_LRS"
	s.Seed(id(arm.TypeVM, name), vm)
}

func (s scene) attach(vmName, diskName string) {
	vm := rig.Named[*arm.VM](s.Stamp, vmName)
	disks := &vm.Properties.StorageProfile.DataDisks
	disk := arm.AttachedDisk{LUN: new(len(*disks)), Name: diskName, CreateOption: "Attach"}
	disk.Managed.ID = id(arm.TypeDisk, diskName)
	*disks = append(*disks, disk)
	s.Seed(vm.ID, vm)
}

// zone seeds a stack's record and its cluster's, and first the zone if that is to be the stack's.
func (s scene) zone(zoneID string, claim sweep.Claim, own bool) {
	if own {
		s.Seed(zoneID, &arm.Zone{Envelope: arm.Envelope{Location: "global", Tags: tagsOf(claim)}})
	}
	s.Seed(zoneID+"/A/api."+string(claim.Cluster), rig.Record("192.0.2.1", tagsOf(claim)))
	s.Seed(zoneID+"/A/*.apps."+string(claim.Cluster), rig.Record("192.0.2.2", tagsOf(sweep.Claim{Cluster: claim.Cluster})))
}

// contents maps the ID of all that is in the group to its tags.
func (s scene) contents() map[string]stamp.Tags {
	contents := map[string]stamp.Tags{}
	for _, r := range rig.All[arm.Resource](s.Stamp) {
		if meta := r.Meta(); meta.ID != string(groupID) && arm.GroupOf(meta.ID) == string(groupID) {
			contents[meta.ID] = meta.Tags
		}
	}
	return contents
}

func (s scene) left() []string { return slices.Collect(maps.Keys(s.contents())) }

func (s scene) destroy(claim sweep.Claim) sweep.Report {
	s.t.Helper()
	report, err := sweep.Group(s.t.Context(), s.client, groupID, claim)
	require.NoError(s.t, err)
	return report
}
