package azurenative

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

type object = property.Map

// kind is the generic resource, for one row of the table.
type kind struct {
	armtype.Type
	hooks
	locks *parentLocks
}

// hooks are all optional.
type hooks struct {
	// mayCreate runs in Check, before a create or a replacement.
	mayCreate func(ctx context.Context, call *provider.Call) error
	// spare corrects which of a Diff's changes need a replacement, where the row alone cannot tell.
	spare func(ctx context.Context, call *provider.Call, changes []provider.Change) ([]provider.Change, error)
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

// isDNS is true of zones and records, which are known to honour If-None-Match and have no PATCH.
func (k *kind) isDNS() bool { return k.Family == armtype.APIDNS }

// takesNoTags is true of subnets and security rules.
func (k *kind) takesNoTags() bool { return k.IsPart() && !k.isDNS() }

// Check implements provider.Resource.
func (k *kind) Check(ctx context.Context, call *provider.Call) error {
	for _, input := range k.IDInputs() {
		if name := property.Text(call.Inputs, input); call.Inputs[input] != (property.Unknown{}) && (name == "" || strings.ContainsAny(name, "/?#")) {
			return fmt.Errorf("%s: is required, and may hold none of / ? #; this plugin invents no names", input)
		}
	}
	if _, lacking := k.Body(call.Inputs, ""); len(lacking) > 0 {
		return fmt.Errorf("%s: not among the fields that this plugin can send at a stamp's API versions", strings.Join(lacking, ", "))
	}
	if k.mayCreate == nil || !call.Creating() {
		return nil
	}
	return k.mayCreate(ctx, call)
}

// Diff implements provider.Resource.
func (k *kind) Diff(ctx context.Context, call *provider.Call) ([]provider.Change, error) {
	changes, err := k.changes(call)
	if err != nil {
		return nil, err
	}
	if k.spare != nil {
		changes, err = k.spare(ctx, call, changes)
		if err != nil {
			return nil, err
		}
	}
	changes = append(changes, lostMarks(call)...)
	if !slices.ContainsFunc(changes, func(change provider.Change) bool { return change.Replace }) {
		drift, err := k.look(ctx, call)
		return append(changes, drift...), err
	}
	// The engine diffs all that a replacement would take with it before it deletes any of them.
	if k.mayLose != nil {
		return changes, k.mayLose(ctx, call, call.ID, call.OldInputs)
	}
	return changes, nil
}

func (k *kind) changes(call *provider.Call) (changes []provider.Change, _ error) {
	for _, path := range changedPaths(call.OldInputs, call.Inputs) {
		switch k.Policy(path) {
		case property.Update:
			changes = append(changes, provider.Change{Path: path})
		case property.Replace:
			if !k.staysTheSame(call, path) {
				changes = append(changes, provider.Change{Path: path, Replace: true})
			}
		case property.Ignore:
		default:
			return nil, provider.CannotChange(path)
		}
	}
	return changes, nil
}

// staysTheSame finds a difference that is none to ARM, which ignores letter case in names and IDs.
func (k *kind) staysTheSame(call *provider.Call, path string) bool {
	was := property.Text(call.OldInputs, path)
	respelt := was != "" && strings.EqualFold(was, property.Text(call.Inputs, path))
	return respelt || k.IsSteady(path) && property.HasUnknowns(property.Lookup(call.Inputs, path))
}

// lostMarks looks at the outputs, because Read keeps our marks among the inputs even when they have gone.
func lostMarks(call *provider.Call) (changes []provider.Change) {
	for _, field := range tagFields {
		found, _ := call.State[field].(object)
		for key, value := range marksOf(call.OldInputs, field) {
			if found[key] != value {
				changes = append(changes, provider.Change{Path: field + "." + key})
			}
		}
	}
	return changes
}
