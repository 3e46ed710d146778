package azurenative

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// kind is one ARM type, as a row of the table that drives the generic resource.
type kind struct {
	// path follows the subscription, with {input} for each input that is part of the ID.
	path  string
	shape shape
	// createOnly lists the input paths, beside those of the ID and the location, whose change replaces the resource.
	createOnly []string
	// injected lists top-level defaults of the SDK that are dropped.
	injected []string
	// dns types are known to honour If-None-Match.
	dns bool
	// patched types have no ETag, so a PUT could undo what somebody wrote since our read.
	patched bool
	// steady lists create-only paths whose value follows from names, and so stays the same while a preview cannot know it.
	steady []string

	// mayCreate runs in Check, before a create or a replacement.
	mayCreate func(ctx context.Context, call *provider.Call) error
	// mayLose runs before a replacement is planned, and before a deletion that is not part of a whole destroy.
	mayLose func(ctx context.Context, call *provider.Call, id string, inputs object) error
	// prepare runs before a resource is made, and finish after each write.
	prepare, finish func(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error
	// await runs before a write to a resource that exists, and returns it as it then is, or nil.
	await func(ctx context.Context, c *stamp.Client, id string, call *provider.Call, live object) (object, error)
	// mayRewrite reports whether a failed resource of a patched type may be sent whole, to try its create again.
	mayRewrite func(ctx context.Context, c *stamp.Client, id string, live object) (bool, error)
	// judge may explain a failed write, or find that it is no failure.
	judge  func(call *provider.Call, ctx context.Context, c *stamp.Client, id string, failure error) error
	delete func(ctx context.Context, c *stamp.Client, id string, call *provider.Call) error
}

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

// idInputs lists the inputs that make up the ID, the resource's own name last.
func (k *kind) idInputs() (inputs []string) {
	for _, match := range placeholder.FindAllStringSubmatch(k.path, -1) {
		inputs = append(inputs, match[1])
	}
	return inputs
}

func (k *kind) id(c *stamp.Client, inputs object) string {
	return c.Subscription() + placeholder.ReplaceAllStringFunc(k.path, func(match string) string {
		return text(inputs, strings.Trim(match, "{}"))
	})
}

func (k *kind) fixedPaths() []string { return append([]string{"location"}, k.createOnly...) }

// body returns the request for these inputs, and the inputs that it cannot carry.
func (k *kind) body(inputs object) (body object, lacking []string) {
	inputs = without(inputs, append(k.idInputs(), k.injected...))
	body, _ = k.shape.toWire(inputs, "", &lacking).(object)
	return body, lacking
}

// Check implements provider.Resource.
func (k *kind) Check(ctx context.Context, call *provider.Call) error {
	for _, input := range k.idInputs() {
		if name := text(call.Inputs, input); call.Inputs[input] != (provider.Unknown{}) && (name == "" || strings.ContainsAny(name, "/?#")) {
			return fmt.Errorf("%s: is required, and may hold none of / ? #; this plugin invents no names", input)
		}
	}
	if _, lacking := k.body(call.Inputs); len(lacking) > 0 {
		return fmt.Errorf("%s: not among the fields that this plugin can send at a stamp's API versions", strings.Join(lacking, ", "))
	}
	if k.mayCreate == nil || !call.Creating() {
		return nil
	}
	return k.mayCreate(ctx, call)
}

// Diff implements provider.Resource.
func (k *kind) Diff(ctx context.Context, call *provider.Call) ([]provider.Change, error) {
	changes := k.changes(call)
	replaces := slices.ContainsFunc(changes, func(change provider.Change) bool { return change.Replace })
	// The engine diffs all that a replacement would take with it before it deletes any of them.
	if replaces && k.mayLose != nil {
		return changes, k.mayLose(ctx, call, call.ID, call.OldInputs)
	}
	return changes, nil
}

func (k *kind) changes(call *provider.Call) (changes []provider.Change) {
	fixed := append(k.idInputs(), k.fixedPaths()...)
	for _, path := range provider.ChangedPaths(call.OldInputs, call.Inputs) {
		// An unknown object shows as a change at its own path, above the fixed one.
		touches := func(f string) bool { return strings.HasPrefix(path+".", f+".") || strings.HasPrefix(f, path+".") }
		replace := slices.ContainsFunc(fixed, touches)
		if was := text(call.OldInputs, path); replace && was != "" && strings.EqualFold(was, text(call.Inputs, path)) {
			continue // ARM ignores letter case in names and IDs
		}
		if slices.ContainsFunc(k.steady, touches) && provider.HasUnknowns(lookup(call.Inputs, path)) {
			continue
		}
		changes = append(changes, provider.Change{Path: path, Replace: replace})
	}
	// Read keeps our marks among the inputs, so only the outputs show that one has gone.
	for _, field := range tagFields {
		marks := marksOf(call.OldInputs, field)
		found, _ := call.State[field].(object)
		for key, value := range marks {
			if found[key] != value {
				changes = append(changes, provider.Change{Path: field + "." + key})
			}
		}
	}
	return changes
}

func lookup(value any, path string) any {
	for field := range strings.SplitSeq(path, ".") {
		fields, _ := value.(object)
		value = fields[field]
	}
	return value
}

func text(fields object, path string) string {
	s, _ := lookup(fields, path).(string)
	return s
}

// without returns a copy of fields less the given dotted paths.
func without(fields object, paths []string) object {
	fields = maps.Clone(fields)
	for _, path := range paths {
		field, rest, deeper := strings.Cut(path, ".")
		if nested, ok := fields[field].(object); ok && deeper {
			fields[field] = without(nested, []string{rest})
		} else if !deeper {
			delete(fields, field)
		}
	}
	return fields
}

// overlay returns a copy of fields with the given dotted paths taken from source.
func overlay(fields, source object, paths []string) object {
	fields = maps.Collect(maps.All(fields))
	for _, path := range paths {
		field, rest, deeper := strings.Cut(path, ".")
		if from, ok := source[field].(object); ok && deeper {
			nested, _ := fields[field].(object)
			fields[field] = overlay(nested, from, []string{rest})
		} else if source[field] != nil {
			fields[field] = source[field]
		}
	}
	return fields
}
