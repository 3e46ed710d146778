package spec

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichLayoutsHostTheClustersOwnPods(t *testing.T) {
	for name, tc := range map[string]struct {
		layout Layout
		// installed is nil for a new cluster.
		installed *Placement
		want      string
	}{
		"no workers":                      {},
		"one worker":                      {layout: Layout{Workers: 1, Untainted: 1}},
		"one infra node alone":            {layout: Layout{Workers: 1, Untainted: 1, Infra: 1}},
		"two and two tainted infra nodes": {layout: Layout{Workers: 4, Untainted: 2, Infra: 2}},
		"one tainted worker":              {layout: Layout{Workers: 1}, want: "needs one node"},
		"two, of which one is tainted":    {layout: Layout{Workers: 2, Untainted: 1}, want: "needs two nodes"},
		"one infra node among others":     {layout: Layout{Workers: 3, Untainted: 3, Infra: 1}, want: "give them two, or none"},
		"an early NoExecute taint":        {layout: Layout{Workers: 3, Untainted: 2, EarlyEviction: []string{"gpu"}}, want: "pool gpu"},
		"a cluster of pairs that shrinks": {layout: Layout{Workers: 1, Untainted: 1}, installed: &Placement{Pairs: true}, want: "needs two nodes"},
		"a cluster of singles that grows": {layout: Layout{Workers: 3, Untainted: 1, Infra: 1}, installed: &Placement{}},
		"a compact cluster's first GPU":   {layout: Layout{Workers: 1}, installed: &Placement{Pairs: true, MastersSchedulable: true}},
	} {
		t.Run(name, func(t *testing.T) {
			shortages := tc.layout.Shortages(*cmp.Or(tc.installed, new(tc.layout.AtInstall())))
			assert.Equal(t, tc.want == "", len(shortages) == 0, shortages)
			assert.Contains(t, strings.Join(shortages, "\n"), tc.want)
		})
	}
}
