package safety

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// The outcomes that a cell may have.
const (
	done = "done"
	// refused is a command that fails, and has deleted nothing.
	refused = "refused"
	// inUse is a deletion by hand that the stamp or Pulumi does not allow.
	inUse = "in use"
	// whole is a destroy that previews the whole cluster, and removes it.
	whole = "whole"
)

// cell is one command on one resource.
type cell struct {
	subject
	command command
	preview bool
}

func (c cell) run(t *testing.T, s *site) (outcome string) {
	tr := s.open(t)
	nodes := len(tr.ReadyNodes())
	prepared := c.command.prepare == nil || c.command.prepare(tr, c.resource)
	before, precious, others := tr.Inventory(), tr.precious(), tr.others()
	first := len(tr.Requests())
	output, err := tr.Try(c.command.argsFor(c.resource, c.preview)...)
	t.Log(errorsIn(output))
	require.NotContains(t, output, "panic")
	state := tr.State()

	if len(state) == 0 {
		require.NoError(t, err)
		tr.requireAllListed(output)
		require.Equal(t, others, tr.others())
		require.Empty(t, slices.DeleteFunc(tr.Inventory(), func(id string) bool { return others[id] != nil || holdsAny(id, others) }))
		return whole
	}
	deleted := deletions(tr.Requests()[first:])
	for name := range s.resources[0].Outputs {
		require.NotEmpty(t, state[0].Outputs[name], "the stack keeps its output %s", name)
	}
	switch {
	case err != nil:
		outcome = refused
		require.Empty(t, deleted, "a command that fails has deleted nothing")
		require.Subset(t, tr.Inventory(), before)
	case !prepared:
		outcome = inUse
	default:
		outcome = done
		if c.command.replaces && isOnStamp(c.resource) {
			require.Contains(t, deleted, strings.ToLower(string(c.resource.ID)))
			require.Subset(t, tr.Inventory(), before, "what was replaced is there again")
			requireDrainedFirst(t, deleted)
		}
	}

	// The stack may refuse for good to go on without what somebody has deleted. The manual has the steps for that.
	if c.command.name != byHand || outcome != refused {
		if c.command.undo != nil {
			c.command.undo(tr, c.resource)
		}
		tr.Up()
		tr.requireConverged(nodes)
	}
	deleted = deletions(tr.Requests()[first:])
	assert.NotContains(t, deleted, "/api/v1/namespaces/default/secrets/site")
	for _, id := range precious {
		assert.NotContains(t, deleted, strings.ToLower(id))
	}
	assert.Subset(t, tr.Inventory(), precious)
	assert.Equal(t, others, tr.others())
	return outcome
}

// precious lists the masters with their NICs and disks, the volumes and data disks, and the registry's account.
func (tr *trial) precious() []string {
	return slices.DeleteFunc(tr.Inventory(), func(id string) bool {
		isMasters := strings.Contains(id, "-master-") && !strings.Contains(id, "/availabilitySets/")
		isData := strings.Contains(id, "/disks/pvc-") || names.VMOfDataDisk(id) != ""
		return !isMasters && !isData && !strings.HasSuffix(id, "/"+names.Cluster(rig.Infra).RegistryAccount())
	})
}

// others returns, as they now are, the decoys and the second cluster.
func (tr *trial) others() map[string]arm.Resource {
	found := map[string]arm.Resource{}
	for _, r := range rig.All[arm.Resource](tr.Stamp) {
		if slices.Contains(tr.site.others, r.Meta().ID) {
			found[r.Meta().ID] = r
		}
	}
	return found
}

// holdsAny reports whether a group or zone holds one of the resources. A zone's own records are held by it.
func holdsAny(id string, resources map[string]arm.Resource) bool {
	id, _, _ = strings.Cut(id, "/SOA/")
	id, _, _ = strings.Cut(id, "/NS/")
	for other := range resources {
		if strings.HasPrefix(strings.ToLower(other), strings.ToLower(id)+"/") {
			return true
		}
	}
	return false
}

func (tr *trial) requireAllListed(output string) {
	for _, r := range tr.site.resources {
		require.Contains(tr.t, output, r.URN.Name())
	}
	require.Contains(tr.t, output, "volumes")
}

func (tr *trial) requireConverged(nodes int) {
	require.Len(tr.t, tr.ReadyNodes(), nodes)
	require.Len(tr.t, rig.Objects[json.RawMessage](tr.Stamp, "secrets/default/site"), 1)
	require.ElementsMatch(tr.t, urnsOf(tr.site.resources), urnsOf(tr.State()))
}

func urnsOf(resources []apitype.ResourceV3) (urns []string) {
	for _, r := range resources {
		if !r.Delete && !r.PendingReplacement && len(r.InitErrors) == 0 {
			urns = append(urns, string(r.URN))
		}
	}
	return urns
}

// deletions lists, in order and in lower case, the paths of the deletions and evictions that were carried out.
func deletions(requests []rig.Request) (paths []string) {
	for _, r := range requests {
		u, err := url.Parse(r.URL)
		if err == nil && r.Status < http.StatusMultipleChoices && (r.Method == http.MethodDelete || strings.HasSuffix(u.Path, "/eviction")) {
			paths = append(paths, strings.ToLower(u.Path))
		}
	}
	return paths
}

func requireDrainedFirst(t *testing.T, deleted []string) {
	for i, path := range deleted {
		if _, vm, isVM := strings.Cut(path, "/virtualmachines/"); isVM {
			require.Contains(t, deleted[:i], "/api/v1/nodes/"+vm)
		}
	}
}

func errorsIn(output string) string {
	diagnostics := output[max(0, strings.LastIndex(output, "Diagnostics:")):]
	return strings.Join(regexp.MustCompile(`(?m)error: .*$`).FindAllString(diagnostics, -1), "\n")
}
