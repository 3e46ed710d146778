package masters

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// world describes three masters by a word each, so that a case fits on a line.
func world(states ...string) (masters []Master, members []cluster.Member) {
	for i, state := range states {
		has := func(word string) bool { return slices.Contains(strings.Fields(state), word) }
		m := Master{Name: fmt.Sprint("m", i), Record: cluster.MasterRecord{Rebuilt: has("rebuilt"), Rebuilding: has("rebuilding") || has("successor")}}
		if has("rebuilding") {
			m.Record.Replaces = "vm"
		}
		m.Record.Away, m.Off = has("away"), has("off")
		if has("resized") {
			m.Record.Size = "large"
		}
		if has("resizing") {
			m.Record.ResizingFrom = "small"
		}
		if !has("gone") {
			m.VM = &VM{}
			m.VM.Properties.VMID = "vm"
			m.VM.Properties.HardwareProfile.VMSize = map[bool]string{false: "small", true: "large"}[has("large")]
		}
		if has("tagged") {
			m.VM.Tags = stamp.Tags{names.RebuildTag: "requested"}
		}
		m.Recorded = m.Record != cluster.MasterRecord{} || has("rearmed")
		masters = append(masters, m)
		if !has("removed") {
			members = append(members, cluster.Member{Name: m.Name, Healthy: !has("down") && !has("gone"), Learner: has("learner")})
		}
	}
	return masters, members
}

func namesOf(masters []Master) (names []string) {
	for _, m := range masters {
		names = append(names, m.Name)
	}
	return names
}

func TestWhatIsDoneToWhichMaster(t *testing.T) {
	keep, grow := Request{Size: "small"}, Request{Size: "large", Resize: true}
	second := Request{Size: "small", Rebuild: []string{"m1"}}
	standing := Request{Size: "small", Rebuild: []string{"m1"}, Before: []string{"m1"}}
	first := Request{Size: "small", Rebuild: []string{"m1"}, First: true}
	for name, tc := range map[string]struct {
		request Request
		masters string
		// want has the plan's parts that are not empty, or a part of the refusal.
		want string
	}{
		"nothing is asked":                                    {request: keep, masters: ",down,", want: ""},
		"a new size goes to each in turn":                     {request: grow, masters: ",large,", want: "resize [m0 m2]"},
		"a size that was changed by hand stays":               {request: keep, masters: ",large,", want: "resized [m1]"},
		"no resize begins while a member is down":             {request: grow, masters: ",,down", want: "refused: the etcd member on m2 is unhealthy"},
		"nor while one is a learner":                          {request: grow, masters: ",,learner", want: "refused: still a learner"},
		"nor while a VM is gone":                              {request: grow, masters: "large,large,gone", want: "refused: m2 is unhealthy"},
		"a master that a killed run stopped comes first":      {request: grow, masters: ",resizing away down,", want: "resize [m1 m0 m2]"},
		"and so does one that it only drained":                {request: keep, masters: "resizing large,resizing away,", want: "resize [m1 m0]"},
		"a size that is set back takes all back":              {request: keep, masters: "resizing large,resizing away down,", want: "resize [m1 m0]"},
		"even if the killed run had just finished":            {request: keep, masters: "resized large,resized large,resized large", want: "resize [m0 m1 m2]"},
		"a dead master is rebuilt":                            {request: second, masters: ",down,", want: "rebuild [m1]"},
		"and one that is gone":                                {request: second, masters: ",gone removed,", want: "rebuild [m1]"},
		"but never a healthy one":                             {request: second, masters: ",,", want: "refused: its etcd member is healthy"},
		"not even if a killed run had begun":                  {request: second, masters: ",rebuilding,", want: "refused: its etcd member is healthy"},
		"nor while another is down":                           {request: second, masters: "down,down,", want: "refused: Restore a lost quorum"},
		"after a restore, both lost masters are rebuilt":      {request: Request{Size: "small", Rebuild: []string{"m0", "m1"}}, masters: "gone removed,successor removed,", want: "rebuild [m1 m0]"},
		"a key that is left in the file does nothing":         {request: second, masters: ",rebuilt,", want: ""},
		"even if its master fails again":                      {request: second, masters: ",rebuilt gone,", want: "spent [m1]"},
		"or if the step's first run has failed":               {request: first, masters: ",rebuilt down,", want: "spent [m1]"},
		"unless its record is emptied":                        {request: standing, masters: ",rearmed tagged down,", want: "rebuild [m1]"},
		"a key from before the install is not armed":          {request: standing, masters: ",down,", want: "spent [m1] record m1 rebuilt=true"},
		"a first run only warns of a healthy master":          {request: first, masters: ",,", want: "needless [m1] record m1 rebuilt=true"},
		"a new VM that is stopped is made again":              {request: second, masters: ",successor off removed,", want: "rebuild [m1]"},
		"or given up, without the key":                        {request: keep, masters: ",successor off removed,", want: "record m1 rebuilt=false"},
		"a master that fails after its resize stops the rest": {request: grow, masters: "resizing large down,,", want: "refused: m0 is unhealthy"},
		"an earlier release's key is taken as met":            {request: first, masters: ",tagged down,", want: "spent [m1] record m1 rebuilt=true"},
		"a key that leaves can be given again":                {request: keep, masters: ",rebuilt,", want: "record m1 rebuilt=false"},
		"a new VM is seen through, even without the key":      {request: keep, masters: ",successor removed,", want: "rebuild [m1]"},
		"but without it the old VM is not deleted":            {request: keep, masters: ",rebuilding down,", want: "record m1 rebuilt=false"},
		"a rebuild comes before a resize, with that size":     {request: Request{Size: "large", Resize: true, Rebuild: []string{"m1"}}, masters: ",down,", want: "rebuild [m1] resize [m0 m2]"},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := tc.request.decide(world(strings.Split(tc.masters, ",")...))
			if refusal, refused := strings.CutPrefix(tc.want, "refused: "); refused {
				require.ErrorAs(t, err, new(cluster.RefusedError))
				assert.ErrorContains(t, err, refusal)
				return
			}
			require.NoError(t, err)
			var parts []string
			add := func(part string, count int, value any) {
				if count > 0 {
					parts = append(parts, fmt.Sprint(part, " ", value))
				}
			}
			add("rebuild", len(plan.Rebuild), namesOf(plan.Rebuild))
			add("resize", len(plan.Resize), namesOf(plan.Resize))
			add("resized", len(plan.Resized), namesOf(plan.Resized))
			add("spent", len(plan.Spent), plan.Spent)
			add("needless", len(plan.Needless), plan.Needless)
			for name, record := range plan.Records {
				add("record", 1, fmt.Sprint(name, " rebuilt=", record.Rebuilt))
			}
			assert.Equal(t, tc.want, strings.Join(parts, " "))
		})
	}
}
