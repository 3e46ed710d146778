package bootimage

import (
	"fmt"
	"strings"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func booting(image string) machinev1.MachineSpec {
	value := `{"image":{"resourceID":"/resourceGroups/g/providers/Microsoft.Compute/images/` + image + `"}}`
	return machinev1.MachineSpec{ProviderSpec: machinev1.ProviderSpec{Value: &runtime.RawExtension{Raw: []byte(value)}}}
}

func setOf(name, image string, ours bool) machinev1.MachineSet {
	set := machinev1.MachineSet{ObjectMeta: metav1.ObjectMeta{Name: name}}
	set.Spec.Template.Spec = booting(image)
	if ours {
		set.Annotations = map[string]string{"openshift-azurestack/replicas": "1"}
	}
	return set
}

// refreshed is a cluster whose second image after the install's is its stream's, and whose masters name the install's.
func refreshed() facts {
	found := facts{newest: origin{sum: "packed"}, ofVMs: []string{"c1"}, record: []byte("{}")}
	found.Release = "4.21.0"
	found.stream = installer.Artifacts{AzureStack: spec.Image{Source: "https://mirror.test/new", SHA256: "packed"}, Build: "9.8.20260101-0", SHA256: []string{"packed", "unpacked"}}
	for serial := range 3 {
		found.images = append(found.images, stamp.BootImage{Resource: stamp.Resource{Name: names.Cluster("c1").BootImage(serial)}, Serial: serial})
	}
	found.Machines = []machinev1.Machine{{Spec: booting("C1-rhcos-1")}}
	return found
}

func TestWhatFollowingTheClusterComesTo(t *testing.T) {
	const copied = "/images/rhcos.vhd"
	for name, tc := range map[string]struct {
		edit func(*Follower, *facts)
		want []string
		note string
	}{
		"nothing, while the image is the stream's": {edit: func(*Follower, *facts) {}},
		"nor if it was uploaded unpacked":          {edit: func(_ *Follower, f *facts) { f.newest.sum = "unpacked" }},
		"a new stream is uploaded":                 {edit: func(_ *Follower, f *facts) { f.newest.sum = "old" }, want: []string{"upload https://mirror.test/new as 3"}},
		"but not during an update":                 {edit: func(_ *Follower, f *facts) { f.newest.sum, f.Updating = "old", true }, note: "waits for the update"},
		"a new source is taken":                    {edit: func(s *Follower, _ *facts) { s.Given.Source = copied }, want: []string{"upload " + copied + " as 3"}, note: "only together with its upgrade"},
		"a source that stays old is neither uploaded again nor recorded": {
			edit: func(s *Follower, f *facts) {
				s.Given.Source, f.Release = copied, "4.22.0"
				f.newest = origin{sum: "old", source: originOf(s.Given).source}
			},
			note: "Fetch https://mirror.test/new",
		},
		"a failed image is made again": {
			edit: func(_ *Follower, f *facts) { f.images[2].Properties.ProvisioningState, f.newest.sum = "Failed", "old" },
			want: []string{"upload https://mirror.test/new as 2"},
		},
		"4.22 gets the record": {edit: func(_ *Follower, f *facts) { f.Release = "4.22.0" }, want: []string{"patch cluster"}},
		"our sets get the image, and the old one stays until they are seen to have it": {
			edit: func(_ *Follower, f *facts) {
				f.Machines, f.Sets = nil, []machinev1.MachineSet{setOf("ours", "c1-rhcos-1", true)}
			},
			want: []string{"patch ours"},
		},
		"somebody else's set keeps its image, and holds the record up": {
			edit: func(_ *Follower, f *facts) {
				f.Release, f.Machines, f.Sets = "4.22.0", nil, []machinev1.MachineSet{setOf("theirs", "c1-rhcos-1", false)}
			},
			note: "did not make have another: theirs",
		},
		"an image goes once nothing names it":           {edit: func(_ *Follower, f *facts) { f.Machines, f.ofVMs = nil, nil }, want: []string{"delete c1", "delete c1-rhcos-1"}},
		"but not the install's while that is protected": {edit: func(s *Follower, f *facts) { s.KeepInstalled, f.ofVMs = true, nil }},
	} {
		t.Run(name, func(t *testing.T) {
			follower, found := Follower{BootImage: schema.BootImage{InfraID: "c1"}}, refreshed()
			tc.edit(&follower, &found)
			plan, err := follower.decide(found)
			require.NoError(t, err)
			var work []string
			if plan.Upload != nil {
				work = append(work, fmt.Sprintf("upload %s as %d", plan.Upload.Source, plan.Serial))
			}
			for _, patch := range plan.Patches {
				work = append(work, "patch "+patch.Name)
			}
			for _, image := range plan.Unused {
				work = append(work, "delete "+image.Name)
			}
			assert.Equal(t, tc.want, work)
			assert.Contains(t, strings.Join(plan.Notes, " "), tc.note)
			assert.Equal(t, tc.note == "", len(plan.Notes) == 0, plan.Notes)
		})
	}
}

func TestAClusterKeepsTheRHELThatItWasInstalledWith(t *testing.T) {
	live := cluster.BootImages{Stream: rhcos.Stream("10.2"), Streams: `{"rhel-9": ` + rhcos.Stream("9.8") + `, "rhel-10": ` + rhcos.Stream("10.2") + `}`}
	for installed, want := range map[release.Version]string{"4.21.0": "9.8", "5.0.0": "10.2"} {
		stream, err := streamFor(installed, live)
		require.NoError(t, err)
		assert.Equal(t, rhcos.ArtifactOf(want).Release, stream.Build)
	}
}
