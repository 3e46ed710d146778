package armid

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnIDIsReadInAnyLetterCase(t *testing.T) {
	const vnet = "/subscriptions/s/resourceGroups/providers/providers/Microsoft.Network/virtualNetworks/net"
	for name, tc := range map[string]struct {
		id, name, parent string
		group            GroupID
	}{
		"a resource in a group that is named like a keyword": {id: vnet, name: "net", group: Group("s", "providers")},
		"a part":                {id: vnet + "/subnets/a", name: "a", parent: vnet, group: Group("s", "providers")},
		"a part of a part":      {id: vnet + "/subnets/a/links/b", name: "b", parent: vnet, group: Group("s", "providers")},
		"a group in lower case": {id: "/subscriptions/s/resourcegroups/RG", name: "RG", group: Group("s", "RG")},
		"no ID":                 {id: "net"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, tc.name, Name(tc.id))
			assert.Equal(t, tc.parent, Parent(tc.id))
			assert.Equal(t, tc.group, GroupOf(tc.id))
		})
	}
}
