package preflight

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// scene is a stamp and a plan that pass every check without a warning, until a case changes them.
type scene struct {
	*rig.Stamp
	plan   *schema.Preflight
	region *string
}

func (s scene) masters() *spec.Pool { return &s.plan.Topology.ControlPlane }
func (s scene) workers() *spec.Pool { return &s.plan.Topology.Workers[0] }

func (s scene) addDisks(count, sizeGB int) {
	s.plan.DataDisks = map[string][]spec.DataDisk{}
	for lun := range count {
		s.plan.DataDisks["worker"] = append(s.plan.DataDisks["worker"], spec.DataDisk{LUN: lun, SizeGB: sizeGB, Type: spec.PremiumDisk})
	}
}

func (s scene) useNetwork() *spec.ExistingNetwork {
	s.SeedNetwork()
	s.plan.Topology.MachineCIDR = "10.7.0.0/16"
	s.plan.Topology.Network = spec.ExistingNetwork{ResourceGroup: "net", VirtualNetwork: "site", MasterSubnet: "masters", WorkerSubnet: "workers"}
	return &s.plan.Topology.Network
}

func healthyPlan() schema.Preflight {
	return schema.Preflight{
		InfraID: "c1", ResourceGroup: "c1-rg", OwnerID: "us", Release: "4.19.0", ZoneResourceGroup: "dns",
		Image: spec.Image{Source: "https://" + rhcos.Host + rhcos.Path},
		Topology: spec.Topology{
			Name: "demo", BaseDomain: "example.test", LoadBalancerSKU: names.Standard,
			MachineCIDR: "10.0.0.0/16", PodCIDR: "10.128.0.0/14", ServiceCIDR: "172.30.0.0/16",
			ControlPlane: spec.Pool{Name: "master", Replicas: 3, VMSize: "Standard_DS4_v2", DiskSizeGB: 128, DiskType: spec.PremiumDisk},
			Workers:      []spec.Pool{{Name: "worker", Replicas: 3, VMSize: "Standard_DS3_v2", DiskSizeGB: 128, DiskType: spec.PremiumDisk}},
		},
	}
}

func check(t *testing.T, profile arm.Profile, skew time.Duration, arrange func(scene)) (report Report) {
	s := rig.Start(t, emulator.Options{Identity: emulator.Entra, Profile: profile, ClockSkew: skew})
	s.SeedZone("dns", "example.test")
	plan := healthyPlan()
	client := s.Client()
	if arrange != nil {
		arrange(scene{Stamp: s, plan: &plan, region: &client.Config.Region})
	}
	assert.Empty(t, s.WritesDuring(func() { report = Run(t.Context(), client, plan) }))
	return report
}

func quota(counter string, limit int) arm.Profile {
	return arm.Profile{Quotas: map[string]int{counter: limit}}
}

func tagged(owner string) arm.Envelope {
	return arm.Envelope{Tags: map[string]string{names.OwnerTag: owner}}
}

func TestAHealthyStampHasNothingToReport(t *testing.T) {
	assert.Equal(t, Report{}, check(t, arm.Profile{}, 0, nil))
}

func TestEachCheckFindsItsFault(t *testing.T) {
	for _, tc := range []struct {
		check   string
		profile arm.Profile
		skew    time.Duration
		arrange func(scene)
		want    string
	}{
		{check: "providers", profile: arm.Profile{Unregistered: []string{"Microsoft.Compute"}}, want: "credentials.subscriptionId: Microsoft.Compute is NotRegistered"},
		{
			check: "providers", profile: arm.Profile{APIVersions: map[string][]string{arm.TypeDisk: {"2018-06-01", "2017-03-30"}}},
			want: "stamp.apiVersions.disks: this stamp does not offer 2019-07-01 for Microsoft.Compute/disks; set one of 2017-03-30, 2018-06-01",
		},
		{check: "region", arrange: func(s scene) { *s.region = "west" }, want: `stamp.region: this stamp has no region "west"; use east`},
		{check: "rights", want: "lacks Microsoft.Network/dnszones/A/write on " + rig.GroupID("dns"), arrange: func(s scene) {
			s.SetPrincipal(emulator.ClientID, emulator.Principal{Grants: []arm.Grant{{Scope: rig.GroupID("c1-rg"), Actions: []string{"*"}}}})
			s.Seed(rig.GroupID("c1-rg"), &arm.Group{Envelope: tagged("us")})
		}},
		{
			check: "sizes", arrange: func(s scene) { s.workers().VMSize = "Standard_D8s_v3" },
			want: `workers[0].vmSize: this stamp has no "Standard_D8s_v3"; the nearest are Standard_F8s_v2, Standard_DS4_v2, Standard_DS13_v2`,
		},
		{check: "sizes", arrange: func(s scene) { s.masters().VMSize = "Standard_DS3_v2" }, want: "controlPlane.vmSize: Standard_DS3_v2 has 4 cores and 14 GiB, under OpenShift's minimum of 4 and 16"},
		{check: "sizes", arrange: func(s scene) { s.workers().VMSize = "Standard_D4_v3" }, want: "workers[0].vmSize: Standard_D4_v3 takes no Premium_LRS disk"},
		{
			check: "sizes", arrange: func(s scene) { s.workers().VMSize = "Standard_NV4as_v4" },
			want: "workers[0].vmSize: Standard_NV4as_v4 has a GPU that only Windows can use; the nearest are Standard_NC4as_T4_v3",
		},
		{check: "sizes", want: "workers[0].dataDisks: has 9 disks, and Standard_NC4as_T4_v3 takes 8", arrange: func(s scene) {
			s.workers().VMSize = "Standard_NC4as_T4_v3"
			s.addDisks(9, 4)
		}},
		{check: "sizes", want: "workers[0].dataDisks: Standard_D4_v3 takes no Premium_LRS disk", arrange: func(s scene) {
			s.workers().VMSize, s.workers().DiskType = "Standard_D4_v3", spec.StandardDisk
			s.addDisks(1, 4)
		}},
		{check: "sizes", want: "workers[0].dataDisks: the Machine API of 4.16.9 leaves them out", arrange: func(s scene) {
			s.plan.Release, s.workers().MachineAPI = "4.16.9", true
			s.addDisks(1, 4)
		}},
		{check: "quota", arrange: func(s scene) { s.addDisks(2, 500) }, want: "workers: this needs 3768 more GB of premium disk"},
		{check: "quota", want: "workers: this needs 52 more cores", arrange: func(s scene) {
			s.workers().MachineAPI, s.workers().Autoscale = true, spec.Autoscale{Min: 3, Max: 7}
		}},
		{check: "network", want: "workers[0].subnet: there is no subnet none", arrange: func(s scene) {
			s.useNetwork()
			s.workers().Subnet = "none"
		}},
		{check: "network", want: "workers[0].subnet: storage is 10.7.2.0/24, outside network.machineCidr", arrange: func(s scene) {
			s.useNetwork()
			s.workers().Subnet, s.plan.Topology.MachineCIDR = "storage", "10.7.0.0/23"
		}},
		{check: "quota", profile: quota(arm.QuotaCores, 35), want: "workers: this needs 36 more cores, but only 35 of the quota's 35 are free"},
		{check: "quota", profile: quota(arm.QuotaCores, 31), arrange: func(s scene) { s.plan.Topology.Workers = nil }, want: "needs 32 more cores"},
		{check: "quota", profile: quota(arm.QuotaVMs, 5), want: "needs 6 more VMs"},
		{check: "quota", profile: quota(arm.QuotaSets, 1), want: "needs 2 more availability sets"},
		{check: "quota", arrange: func(s scene) { s.masters().DiskSizeGB = 1023 }, want: "controlPlane: this needs 3453 more GB of premium disk"},
		{check: "quota", profile: quota(arm.QuotaStandardDisks, 99), want: "needs 100 more GB of standard disk"},
		{check: "quota", profile: quota(arm.QuotaPublicIPs, 2), want: "needs 3 more public IPs"},
		{check: "quota", profile: quota(arm.QuotaAccounts, 2), arrange: func(s scene) { s.SeedAccount("x", "other") }, want: "needs 2 more storage accounts, but only 1"},
		{check: "names", arrange: func(s scene) { s.Seed(rig.GroupID("c1-rg"), &arm.Group{Envelope: tagged("them")}) }, want: "cluster.name: resource group c1-rg belongs to another stack"},
		{check: "names", arrange: func(s scene) { s.Seed(rig.GroupID("c1-rg"), &arm.Group{}) }, want: "cluster.resourceGroup: c1-rg already exists"},
		{check: "names", arrange: func(s scene) { s.SeedAccount("x", "c1sa") }, want: "cluster.infraId: the storage account name c1sa is taken"},
		{check: "names", arrange: func(s scene) { s.plan.ZoneResourceGroup = "nowhere" }, want: "dns.zoneResourceGroup: group nowhere holds no zone example.test"},
		{check: "names", want: "cluster.name: the zone demo.example.test already exists in group x", arrange: func(s scene) {
			s.plan.ZoneResourceGroup = ""
			s.SeedZone("x", "demo.example.test")
		}},
		{check: "names", want: "cluster.name: api.demo.example.test already exists, for cluster old-abcde", arrange: func(s scene) {
			s.Seed(rig.ID("dns", arm.TypeZone, "example.test/A/api.demo"), rig.Record("192.0.2.1", map[string]string{"kubernetes.io_cluster.old-abcde": "owned"}))
		}},
		{check: "names", want: "group c1-rg already holds c1-nsg, of a cluster with the infra ID c1", arrange: func(s scene) {
			s.plan.SharedGroup = true
			s.Seed(rig.ID("c1-rg", arm.TypeNSG, "c1-nsg"), &arm.NSG{Envelope: arm.Envelope{Tags: map[string]string{"kubernetes.io_cluster.c1": "owned"}}})
		}},
		{check: "network", arrange: func(s scene) { s.useNetwork().WorkerSubnet = "none" }, want: "network.existing.workerSubnet: there is no subnet none"},
		{check: "network", arrange: func(s scene) { s.useNetwork(); s.plan.Topology.MachineCIDR = "10.7.0.0/24" }, want: "network.machineCidr: 10.7.0.0/24 does not hold subnet workers"},
		{check: "network", arrange: func(s scene) { s.useNetwork(); s.plan.IngressAddress = "10.7.1.4" }, want: "10.7.1.4, the router's address, is in use by somebodys-nic"},
		{check: "principals", want: "credentials.operators.ingress: https://login.microsoftonline.com/ refused client stranger", arrange: func(s scene) {
			s.plan.Principals = []spec.Principal{{Operator: "ingress", ClientID: "stranger", ClientSecret: "s"}}
		}},
		{check: "release", arrange: func(s scene) { s.plan.Version = "4.18.9" }, want: "cluster.version: is 4.18.9, but the installer installs 4.19.0"},
		{check: "clock", skew: -20 * time.Minute, want: "this machine's clock is 20m0s ahead of the stamp's"},
		{check: "image", arrange: func(s scene) { s.plan.Image.Source += ".old" }, want: ".vhd.gz.old answers 404 Not Found"},
		{check: "image", arrange: func(s scene) { s.plan.Image = spec.Image{BlobURL: "https://a.blob.core.windows.net/c/b"} }, want: "image.blobUrl: is not a blob on this stamp"},
		{check: "image", want: "image.blobUrl: is not a page blob", arrange: func(s scene) {
			s.SeedAccount("x", "images")
			s.plan.Image = spec.Image{BlobURL: s.SeedBlob("images", "/vhds/rhcos.vhd", blob.Block, rhcos.VHD())}
		}},
		{check: "release", arrange: func(s scene) { s.plan.Release = "4.9.0" }, want: "cluster.installer: installs OpenShift 4.9.0; use the installer of 4.16 or later"},
	} {
		t.Run(tc.check+": "+tc.want, func(t *testing.T) {
			t.Parallel()
			report := check(t, tc.profile, tc.skew, tc.arrange)
			require.Len(t, report.Problems, 1, report)
			assert.Contains(t, report.Problems[0].String(), tc.want)

			assert.Empty(t, check(t, tc.profile, tc.skew, func(s scene) {
				s.plan.Skip = []string{tc.check}
				if tc.arrange != nil {
					tc.arrange(s)
				}
			}).Problems, "once it is skipped")
		})
	}
}

func TestWhatCannotBeShownIsAWarning(t *testing.T) {
	for _, tc := range []struct {
		absent  string
		arrange func(scene)
		want    string
	}{
		{absent: arm.QuotaCores, want: "the quota for 36 cores not checked: the stamp has no counter cores"},
		{absent: "/usages", want: "the quotas of Microsoft.Network not checked"},
		{absent: "/permissions", want: "rights not checked"},
		{absent: "/vmSizes", want: "sizes not checked"},
		{absent: "/checkNameAvailability", want: "names not checked"},
		{arrange: func(s scene) { s.plan.Topology.LoadBalancerSKU = names.Basic }, want: "Basic is not what the installer of 4.19.0 uses"},
		{arrange: func(s scene) { s.plan.Release = "5.3.0" }, want: "is not among the releases that this program is checked against"},
		{arrange: func(s scene) { s.plan.ZoneResourceGroup = "" }, want: "before it is delegated is unverified"},
	} {
		report := check(t, arm.Profile{Absent: []string{cmp.Or(tc.absent, "nothing")}}, 0, tc.arrange)
		assert.Empty(t, report.Problems, tc.want)
		assert.Contains(t, fmt.Sprint(report.Warnings), tc.want)
	}
}

func TestPremiumSizesAreKnownByName(t *testing.T) {
	for name, want := range map[string]bool{
		"Standard_DS4_v2": true, "Standard_DS12-2_v2": true, "Standard_F8s": true, "Standard_F8s_v2": true,
		"Standard_F8": false, "Standard_D4_v3": false, "Standard_A4m_v2": false, "Basic_A3": false,
	} {
		assert.Equal(t, want, stamp.Size{Name: name}.Takes(spec.PremiumDisk), name)
	}
	assert.Equal(t, 2, stamp.Size{Name: "Standard_DS12-2_v2", NumberOfCores: 4}.UsableCores())
}
