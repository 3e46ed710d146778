package arm

import (
	"encoding/json"
	"net/http"
	"slices"
)

// patchable lists the top-level fields of each type's PATCH body that the emulator models. They are from Microsoft's
// OpenAPI documents at the pinned versions: ResourceGroupPatchable, TagsObject, VirtualMachineUpdate, DiskUpdate
// and their like. Zones have no PATCH at 2016-04-01.
var patchable = map[string][]string{
	TypeGroup:    {"tags"},
	TypeVNet:     {"tags"},
	TypeNSG:      {"tags"},
	TypePublicIP: {"tags"},
	TypeBalancer: {"tags"},
	TypeNIC:      {"tags"},
	TypeVM:       {"tags", "properties"},
	TypeSet:      {"tags", "properties", "sku"},
	TypeImage:    {"tags", "properties"},
	TypeDisk:     {"tags", "properties", "sku"},
	TypeSnapshot: {"tags", "properties", "sku"},
	TypeAccount:  {"tags", "properties", "sku", "kind"},
}

// patch changes what the body names and keeps the rest. The tags, if named, are replaced as a whole.
func (c *Cloud) patch(r Request, t target, existing Resource) Reply {
	var fields map[string]json.RawMessage
	if err := decode(r.Body, &fields); err != nil {
		return err.reply()
	}
	for name := range fields {
		if !slices.Contains(patchable[t.kind.name], name) {
			return bad("InvalidRequestContent", "A PATCH of %s cannot hold '%s'.", t.kind.name, name).reply()
		}
	}
	next := Clone(existing)
	if _, named := fields["tags"]; named {
		next.Meta().Tags = nil
	}
	if err := decode(r.Body, next); err != nil {
		return err.reply()
	}
	return c.put(r, t, next, false)
}

func isPatch(r Request, k *kind) bool {
	return r.Method == http.MethodPatch && patchable[k.name] != nil
}
