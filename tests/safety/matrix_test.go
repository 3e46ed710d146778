package safety

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// sampleSize cells run in `make test`, always the same ones.
const sampleSize = 4

// subject is a row of the matrix: the first, by name, of the resources that have one type and one kind of parent.
type subject struct {
	name     string
	resource apitype.ResourceV3
}

func subjectsOf(resources []apitype.ResourceV3) (subjects []subject) {
	resources = slices.Clone(resources)
	slices.SortFunc(resources, func(a, b apitype.ResourceV3) int { return strings.Compare(string(a.URN), string(b.URN)) })
	for _, r := range resources {
		name := rowName(r)
		if !slices.ContainsFunc(subjects, func(s subject) bool { return s.name == name }) {
			subjects = append(subjects, subject{name: name, resource: r})
		}
	}
	return subjects
}

// rowName is such as "ControlPlane.VirtualMachine". The two Sweepers and the two accounts have other jobs, and a row each.
func rowName(r apitype.ResourceV3) string {
	var parts []string
	for token := range strings.SplitSeq(string(r.URN.QualifiedType()), "$") {
		parts = append(parts, token[strings.LastIndex(token, ":")+1:])
	}
	name := strings.TrimPrefix(strings.Join(parts, "."), "Cluster.")
	switch {
	case strings.HasPrefix(string(r.Type), "pulumi:providers:"):
		return "provider " + name
	case r.Type == schema.TypeSweeper:
		return name + " " + strings.TrimPrefix(r.URN.Name(), rig.Infra+"-")
	case r.URN.Name() == names.Cluster(rig.Infra).RegistryAccount():
		return name + " registry"
	}
	return name
}

// readOutcomes reads the table in outcomes.md, by row and column.
func readOutcomes(t *testing.T) map[string]map[string]string {
	data, err := os.ReadFile("outcomes.md")
	require.NoError(t, err)
	var columns []string
	table := map[string]map[string]string{}
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "| ") {
			continue
		}
		fields := strings.Split(strings.Trim(line, "| \n"), " | ")
		if columns == nil {
			columns = fields
			continue
		}
		require.Len(t, fields, len(columns), line)
		table[fields[0]] = map[string]string{}
		for i, column := range columns {
			table[fields[0]][column] = fields[i]
		}
	}
	return table
}

func TestNoCommandLosesTheCluster(t *testing.T) {
	t.Parallel()
	site := buildSite(t)
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, site.open(t))
		})
	}

	outcomes := readOutcomes(t)
	subjects := subjectsOf(site.resources)
	assert.Len(t, outcomes, len(subjects), "outcomes.md has a row for each type, and no other")

	var cells []cell
	for _, s := range subjects {
		assert.NotNil(t, outcomes[s.name], "outcomes.md needs a row for %s", s.name)
		if s.resource.Provider != "" {
			assert.Len(t, s.resource.ResourceHooks[resource.OnError], 1, "the program must hear when %s fails", s.name)
		}
		for _, c := range commands {
			cells = append(cells, cell{subject: s, command: c, preview: true}, cell{subject: s, command: c})
		}
	}
	t.Logf("%d rows, %d cells", len(subjects), len(cells))
	if os.Getenv("ALL_CELLS") == "" {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
		cells = cells[:sampleSize]
	}
	for _, c := range cells {
		mode := "skip preview"
		if c.preview {
			mode = "preview"
		}
		t.Run(c.name+"/"+c.command.name+"/"+mode, func(t *testing.T) {
			t.Parallel()
			outcome := c.run(t, site)
			t.Log("outcome:", outcome)
			assert.Equal(t, outcomes[c.name][c.command.name], outcome)
		})
	}
}
