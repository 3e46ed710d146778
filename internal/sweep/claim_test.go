package sweep

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

func TestAClaimTakesOnlyWhatIsItsOwn(t *testing.T) {
	tags := func(owner string) stamp.Tags {
		return stamp.Tags{names.OwnerTag: owner, "kubernetes.io_cluster.prod": "owned"}
	}
	resources := []stamp.Resource{
		{Name: "tagged", Tags: tags("us")},
		{Name: "machine", Tags: stamp.Tags{"Kubernetes.io_cluster.prod": "owned"}},
		{Name: "router", Tags: stamp.Tags{"k8s-azure-cluster-name": "prod"}},
		{Name: "prod-w-0_OSDisk", Type: "microsoft.compute/Disks"},
		{Name: "prod", Type: names.TypeBalancer},
		{Name: "prod2", Type: names.TypeBalancer},
		{Name: "prod", Type: names.TypePublicIP},
		{Name: "imageregistryprodabcde", Type: names.TypeStorageAccount},
		{Name: "prod-database", Type: names.TypeVM},
		{Name: "shared", Tags: stamp.Tags{"kubernetes.io_cluster.prod": "shared"}},
		{Name: "neighbour", Tags: stamp.Tags{"kubernetes.io_cluster.prod2": "owned"}},
	}
	for name, tc := range map[string]struct {
		group stamp.Tags
		extra stamp.Resource
		want  []string
	}{
		"in its own group":                         {group: tags("us"), want: []string{"tagged", "machine", "router", "prod-w-0_OSDisk", "prod", "imageregistryprodabcde", "prod-database"}},
		"in a shared group":                        {want: []string{"tagged", "machine", "router", "prod-w-0_OSDisk", "prod"}},
		"in the group of a stack with its name":    {group: tags("them"), want: []string{"tagged"}},
		"in a group shared with one with its name": {extra: stamp.Resource{Tags: tags("them")}, want: []string{"tagged"}},
	} {
		ours, _ := Claim{Owner: "us", Cluster: "prod"}.Split(tc.group, append(resources, tc.extra))
		var got []string
		for _, r := range ours {
			got = append(got, r.Name)
		}
		assert.Equal(t, tc.want, got, name)
	}
}
