package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// Typed builds a Resource from functions on structs with the tags that package schema describes.
// Every function is optional, and none is called while an input is unknown.
type Typed[In, Out any] struct {
	OnCheck func(context.Context, Step[In, Out]) error
	// OnRefuse decides about changed inputs whose policy is to refuse. Without it, each such change is refused.
	OnRefuse func(context.Context, Step[In, Out]) error
	// OnDiff may refuse a change, or add one that the inputs do not show.
	OnDiff func(context.Context, Step[In, Out]) (*Change, error)
	// OnLook names the things that the resource stands for, and that are not as the inputs ask. Any of them
	// has the resource updated. Every preview and update looks, since a failed run leaves no trace in the state.
	OnLook func(context.Context, Step[In, Out]) ([]string, error)
	// OnLoss may refuse the deletion of what the named inputs come from. Its Step holds the recorded inputs.
	OnLoss func(context.Context, Step[In, Out], []string) error
	// OnPreview foretells outputs. Those that it leaves empty are unknown.
	OnPreview func(context.Context, Step[In, Out]) (Out, error)
	OnCreate  func(context.Context, Step[In, Out]) (Out, error)
	OnUpdate  func(context.Context, Step[In, Out]) (Out, error)
	// OnRead reports whether the resource still exists.
	OnRead   func(context.Context, Step[In, Out]) (bool, error)
	OnDelete func(context.Context, Step[In, Out]) error
}

// Step is a Call with its values decoded.
type Step[In, Out any] struct {
	*Call
	In, Old In
	Out     Out
}

// Drift returns what the last refresh found to differ, unless an update has followed it.
func (c *Call) Drift() []string {
	differing, _ := convert[[]string](c.State[driftOutput]) // nothing else writes it
	return differing
}

// Creating reports whether a create or a replacement is under way.
func (c *Call) Creating() bool { return len(c.OldInputs) == 0 }

// None is the outputs of a resource that has none.
type None struct{}

// run calls f, unless it is nil or an input is unknown.
func run[In, Out, R any](ctx context.Context, call *Call, f func(context.Context, Step[In, Out]) (R, error)) (result R, ran bool, _ error) {
	if f == nil || property.HasUnknowns(call.Inputs) {
		return result, false, nil
	}
	in, inErr := convert[In](call.Inputs)
	old, oldErr := convert[In](call.OldInputs)
	out, outErr := convert[Out](call.State)
	if err := errors.Join(inErr, oldErr, outErr); err != nil {
		return result, false, err
	}
	result, err := f(ctx, Step[In, Out]{Call: call, In: in, Old: old, Out: out})
	return result, true, err
}

func runPlain[In, Out any](ctx context.Context, call *Call, f func(context.Context, Step[In, Out]) error) error {
	if f == nil {
		return nil
	}
	_, _, err := run(ctx, call, func(ctx context.Context, step Step[In, Out]) (None, error) { return None{}, f(ctx, step) })
	return err
}

// Check implements Resource.
func (t Typed[In, Out]) Check(ctx context.Context, call *Call) error {
	return runPlain(ctx, call, t.OnCheck)
}

// Diff implements Resource.
func (t Typed[In, Out]) Diff(ctx context.Context, call *Call) ([]Change, error) {
	if lost := call.Losing(); len(lost) > 0 && t.OnLoss != nil {
		recorded := *call
		recorded.Inputs = call.OldInputs
		err := runPlain(ctx, &recorded, func(ctx context.Context, step Step[In, Out]) error { return t.OnLoss(ctx, step, lost) })
		if err != nil {
			return nil, err
		}
	}
	changes, err := t.changedInputs(ctx, call)
	if err != nil {
		return nil, err
	}
	extra, _, err := run(ctx, call, t.OnDiff)
	if err != nil {
		return nil, err
	}
	if extra != nil {
		changes = append(changes, *extra)
	}
	differing, err := t.look(ctx, call)
	for _, name := range differing {
		changes = append(changes, Change{Thing: name})
	}
	return changes, err
}

// driftOutput holds what the last refresh saw.
const driftOutput = "drift"

// look does not repeat the Read that a refresh has made just before its Diff.
func (t Typed[In, Out]) look(ctx context.Context, call *Call) ([]string, error) {
	if !call.Declared {
		return call.Drift(), nil
	}
	differing, _, err := run(ctx, call, t.OnLook)
	return differing, err
}

// changedInputs applies each input's policy.
func (t Typed[In, Out]) changedInputs(ctx context.Context, call *Call) (changes []Change, _ error) {
	policies, err := t.Policies()
	if err != nil {
		return nil, err
	}
	var refused []string
	for _, path := range property.ChangedPaths(call.OldInputs, call.Inputs) {
		input := property.TopField(path)
		switch policies[input] {
		case property.Update:
			changes = append(changes, Change{Path: path})
		case property.Replace:
			changes = append(changes, Change{Path: path, Replace: true})
		case property.Ignore:
		case property.Refuse:
			refused = append(refused, path)
		default:
			// An input that only an earlier release had may go, but one that we do not know may not come.
			if call.Inputs[input] != nil {
				return nil, CannotChange(path)
			}
		}
	}
	switch {
	case len(refused) == 0 || property.HasUnknowns(call.Inputs):
		return changes, nil
	case t.OnRefuse == nil:
		return nil, CannotChange(strings.Join(refused, ", "))
	}
	return changes, runPlain(ctx, call, t.OnRefuse)
}

// Policies returns the change policy of each input.
func (Typed[In, Out]) Policies() (map[string]property.Policy, error) {
	return property.Policies(reflect.TypeFor[In]())
}

// CannotChange is the refusal of a changed input.
func CannotChange(path string) error {
	return fmt.Errorf("%s: cannot change on a resource that exists; set it back", path)
}

// Create implements Resource.
func (t Typed[In, Out]) Create(ctx context.Context, call *Call) (*Result, error) {
	return t.write(ctx, call, t.OnCreate)
}

// Update implements Resource. Unless a function says otherwise, the outputs stay, and stay known at preview.
func (t Typed[In, Out]) Update(ctx context.Context, call *Call) (*Result, error) {
	return t.write(ctx, call, t.OnUpdate)
}

func (t Typed[In, Out]) write(ctx context.Context, call *Call, f func(context.Context, Step[In, Out]) (Out, error)) (*Result, error) {
	if call.Preview {
		f = t.OnPreview
	}
	out, ran, err := run(ctx, call, f)
	if err != nil {
		return nil, err
	}
	result := &Result{ID: resource.URN(call.URN).Name(), Outputs: withDrift(call.State, nil), Secrets: schema.SecretFields[Out]()}
	if ran {
		result.Outputs, err = convert[property.Map](out)
	}
	if ran && call.Preview {
		maps.DeleteFunc(result.Outputs, func(_ string, value any) bool { return value == "" })
	}
	return result, err
}

// Read implements Resource.
func (t Typed[In, Out]) Read(ctx context.Context, call *Call) (*Result, error) {
	exists, ran, err := run(ctx, call, t.OnRead)
	if err != nil || ran && !exists {
		return nil, err
	}
	differing, _, err := run(ctx, call, t.OnLook)
	if err != nil {
		return nil, err
	}
	return &Result{Inputs: call.Inputs, Outputs: withDrift(call.State, differing), Secrets: schema.SecretFields[Out]()}, nil
}

func withDrift(outputs property.Map, differing []string) property.Map {
	outputs = property.Without(outputs, []string{driftOutput})
	if len(differing) == 0 {
		return outputs
	}
	return property.Overlay(outputs, property.Map{driftOutput: differing}, []string{driftOutput})
}

// Delete implements Resource.
func (t Typed[In, Out]) Delete(ctx context.Context, call *Call) error {
	return runPlain(ctx, call, t.OnDelete)
}
