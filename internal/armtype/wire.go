package armtype

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

type object = property.Map

// injectedAnywhere are defaults that the SDK adds to every subnet, even a mere reference to one.
var injectedAnywhere = []string{"privateEndpointNetworkPolicies", "privateLinkServiceNetworkPolicies"}

// computed are the fields that a stamp fills in and that become outputs. The
// rest of a reply changes with every write by the cluster, and would read as drift.
var computed = []string{"name", "ipAddress", "privateIPAddress", "nameServers", "primaryEndpoints", "fqdn", "vmId", "resourceGuid", "uniqueId", "creationTime"}

// renamed lists the SDK's fields that have another name on the wire.
var renamed = map[string]string{"enableHttpsTrafficOnly": "supportsHttpsTrafficOnly"}

// locate finds the SDK's flattened field on the wire, where DNS spells some in capitals.
func (s shape) locate(field string) (name string, nested, found bool) {
	field = cmp.Or(renamed[field], field)
	for _, level := range []shape{s, s[properties]} {
		for name := range level {
			if name != properties && strings.EqualFold(name, field) {
				return name, nested, true
			}
		}
		nested = true
	}
	return "", false, false
}

// toWire nests a flattened value, and lists the fields that the shape lacks.
func (s shape) toWire(value any, path string, lacking *[]string) any {
	switch v := value.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = s.toWire(item, fmt.Sprintf("%s[%d]", path, i), lacking)
		}
		return items
	case object:
		if s == nil {
			return v
		}
		top, nested := object{}, object{}
		for _, field := range property.Keys(v) {
			fieldPath := strings.TrimPrefix(path+"."+field, ".")
			switch name, isNested, found := s.locate(field); {
			case found && isNested:
				nested[name] = s[properties][name].toWire(v[field], fieldPath, lacking)
			case found:
				top[name] = s[name].toWire(v[field], fieldPath, lacking)
			case !slices.Contains(injectedAnywhere, field):
				*lacking = append(*lacking, fieldPath)
			}
		}
		if len(nested) > 0 {
			top[properties] = nested
		}
		return top
	}
	return value
}

// project reads from a live resource just what wanted speaks of, flattened,
// with the extra fields wherever they occur. So what others added is not drift.
func (s shape) project(wanted, live any, extra []string) any {
	switch w := wanted.(type) {
	case object:
		found, _ := live.(object)
		if found == nil {
			return nil
		}
		return s.projectObject(w, found, extra)
	case []any:
		found, _ := live.([]any)
		return s.projectList(w, found, extra)
	case string:
		if found, _ := live.(string); strings.EqualFold(found, w) {
			return wanted
		}
	}
	if live == nil {
		return wanted // a stamp leaves out what it takes for a default
	}
	return live
}

func (s shape) projectObject(wanted, live object, extra []string) object {
	result := object{}
	if s == nil { // tags
		for key, value := range live {
			for wantedKey := range wanted {
				if strings.EqualFold(key, wantedKey) {
					result[wantedKey] = value
				}
			}
		}
		return result
	}
	flat := maps.Clone(live)
	nested, _ := live[properties].(object)
	maps.Copy(flat, nested)
	for _, field := range extra {
		if flat[field] != nil {
			result[field] = flat[field]
		}
	}
	for field, value := range wanted {
		name, isNested, found := s.locate(field)
		fields := s
		if isNested {
			fields = s[properties]
		}
		if found && !isPin(name, flat[name], value) {
			value = fields[name].project(value, flat[name], extra)
		}
		if value != nil {
			result[field] = value
		}
	}
	return result
}

func (s shape) projectList(wanted, live []any, extra []string) []any {
	result := []any{}
	if len(wanted) > 0 && keyOf(wanted[0]) == "" {
		return append(result, live...)
	}
	for _, item := range wanted {
		if found := entry(live, keyOf(item)); found != nil {
			result = append(result, s.project(item, found, extra))
		}
	}
	return result
}

// keyOf identifies an entry of a list that several parties may write to.
func keyOf(item any) string {
	fields, _ := item.(object)
	for _, field := range []string{"name", "id"} {
		if key, _ := fields[field].(string); key != "" {
			return strings.ToLower(key)
		}
	}
	return ""
}

func entry(list []any, key string) any {
	if i := slices.IndexFunc(list, func(item any) bool { return keyOf(item) == key }); i >= 0 {
		return list[i]
	}
	return nil
}

// pick returns the parts of a request that carry the given inputs. One that has gone is sent empty, which clears it.
func (s shape) pick(body object, fields []string) object {
	top, nested := object{}, object{}
	for _, field := range fields {
		name, isNested, _ := s.locate(field)
		switch {
		case isNested:
			nested[name] = property.Lookup(body, properties+"."+name)
		case body[name] == nil:
			top[name] = object{}
		default:
			top[name] = body[name]
		}
	}
	if len(nested) > 0 {
		top[properties] = nested
	}
	return top
}
