package armtype

import (
	"regexp"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

// IDInputs lists the inputs that make up the ID. The resource's own name is the last.
func (t Type) IDInputs() (inputs []string) {
	for _, match := range placeholder.FindAllStringSubmatch(t.path, -1) {
		inputs = append(inputs, match[1])
	}
	return inputs
}

// Path returns what follows the subscription in a resource's ID.
func (t Type) Path(inputs property.Map) string {
	return placeholder.ReplaceAllStringFunc(t.path, func(match string) string {
		return property.Text(inputs, strings.Trim(match, "{}"))
	})
}

// Body returns the request that creates a resource, and the paths of the inputs that the pinned API version lacks.
// The region is its location, unless the inputs give another.
func (t Type) Body(inputs property.Map, region string) (body property.Map, lacking []string) {
	inputs = property.Without(inputs, slices.Concat(t.IDInputs(), t.injected))
	body, _ = t.shape.toWire(inputs, "", &lacking).(object)
	if _, located := t.shape["location"]; located && body["location"] == nil && region != "" {
		body["location"] = region
	}
	return body, lacking
}

// Merge returns the whole of a live resource as it should be after a change of inputs, with all that others have written to it.
func (t Type) Merge(live, oldInputs, inputs property.Map) property.Map {
	before, _ := t.Body(property.Without(oldInputs, t.fixed()), "")
	after, _ := t.Body(property.Without(inputs, t.fixed()), "")
	merged, _ := t.shape.merge(live, before, after).(object)
	return merged
}

// Pick returns the parts of a request that carry the given top-level inputs, for a PATCH.
func (t Type) Pick(body property.Map, inputs []string) property.Map {
	return t.shape.pick(body, inputs)
}

// Inputs returns the inputs that would give a live resource, as far as the recorded ones speak of it.
// Those that cannot change stay as recorded: a stamp that merely words one differently must not cost a VM.
func (t Type) Inputs(recorded, live property.Map) property.Map {
	return property.Overlay(t.project(recorded, live, nil), recorded, t.fixed())
}

// Outputs is Inputs, with the fields that the stamp fills in.
func (t Type) Outputs(inputs, live property.Map) property.Map {
	return property.Overlay(t.project(inputs, live, computed), inputs, t.fixed())
}

// Matches reports whether a live resource is just as the inputs describe it.
func (t Type) Matches(live, inputs property.Map) bool {
	return len(property.ChangedPaths(t.project(inputs, live, nil), inputs)) == 0
}

// Outdated reports whether a live resource differs from the inputs in something that only creation sets.
func (t Type) Outdated(live, inputs property.Map) bool { return len(t.OutdatedPaths(live, inputs)) > 0 }

// OutdatedPaths lists where it does.
func (t Type) OutdatedPaths(live, inputs property.Map) []string {
	seen := t.project(inputs, live, nil)
	return slices.DeleteFunc(property.ChangedPaths(seen, inputs), func(path string) bool {
		// What a stamp leaves out of its reply is taken as unchanged.
		shown := property.Lookup(seen, path) != nil
		return !shown || !slices.ContainsFunc(t.replace, func(p string) bool { return property.Overlaps(path, p) })
	})
}

// WithLive returns inputs with some paths as a live resource has them.
func (t Type) WithLive(inputs, live property.Map, paths []string) property.Map {
	return property.Overlay(inputs, t.project(inputs, live, nil), paths)
}

// Shows reports whether a live resource has the very value that the inputs give at a path.
func (t Type) Shows(live, inputs property.Map, path string) bool {
	if property.Lookup(live, path) == nil && property.Lookup(live, properties+"."+path) == nil {
		return false
	}
	changed := property.ChangedPaths(t.project(inputs, live, nil), inputs)
	return !slices.ContainsFunc(changed, func(p string) bool { return property.Overlaps(path, p) })
}

// Updatable returns those of the inputs that a write to an existing resource can change.
func (t Type) Updatable(inputs property.Map) property.Map {
	return property.Without(inputs, slices.Concat(t.IDInputs(), t.fixed(), t.injected))
}

// SetOnlyAtCreation reports whether the type has settings that an update cannot send.
func (t Type) SetOnlyAtCreation() bool { return len(t.replace) > 0 }

// Policy says what a change at a path of the inputs does. It is zero for a path that the row says nothing of.
func (t Type) Policy(path string) property.Policy {
	// An unknown object shows as a change at its own path, above the one that the row names.
	covers := func(paths ...string) bool {
		return slices.ContainsFunc(paths, func(p string) bool { return property.Overlaps(path, p) })
	}
	switch {
	case covers(t.IDInputs()...) || covers(t.fixed()...):
		return property.Replace
	case covers("tags") || covers(t.update...):
		return property.Update
	case covers(t.injected...) || covers(injectedAnywhere...):
		return property.Ignore
	}
	return ""
}

// IsSteady reports whether a path keeps its value while a preview cannot know it.
func (t Type) IsSteady(path string) bool {
	return slices.ContainsFunc(t.steady, func(p string) bool { return property.Overlaps(path, p) })
}

func (t Type) fixed() []string { return append([]string{"location"}, t.replace...) }

func (t Type) project(inputs, live property.Map, extra []string) property.Map {
	seen, _ := t.shape.project(inputs, live, extra).(object)
	return seen
}
