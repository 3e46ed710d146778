package provider

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// Typed builds a Resource from functions on structs with pulumi tags. Every
// function is optional, and none is called while an input is unknown.
type Typed[In, Out any] struct {
	// Replaces and Updates name the inputs whose change matters; "*" names the
	// rest. An input in neither is read once, at creation.
	Replaces, Updates []string
	// Secrets names the secret outputs.
	Secrets []string

	OnCheck func(context.Context, Step[In, Out]) error
	// OnDiff may refuse a change, or add one that the inputs do not show.
	OnDiff func(context.Context, Step[In, Out]) (*Change, error)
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

// Creating reports whether a create or a replacement is under way.
func (c *Call) Creating() bool { return len(c.OldInputs) == 0 }

// None is the outputs of a resource that has none.
type None struct{}

// run calls f, unless it is nil or an input is unknown.
func run[In, Out, R any](ctx context.Context, call *Call, f func(context.Context, Step[In, Out]) (R, error)) (result R, ran bool, _ error) {
	if f == nil || HasUnknowns(call.Inputs) {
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
func (t Typed[In, Out]) Diff(ctx context.Context, call *Call) (changes []Change, _ error) {
	if lost := call.Losing(); len(lost) > 0 && t.OnLoss != nil {
		recorded := *call
		recorded.Inputs = call.OldInputs
		err := runPlain(ctx, &recorded, func(ctx context.Context, step Step[In, Out]) error { return t.OnLoss(ctx, step, lost) })
		if err != nil {
			return nil, err
		}
	}
	for _, path := range ChangedPaths(call.OldInputs, call.Inputs) {
		key, _, _ := strings.Cut(path, ".")
		switch {
		case slices.Contains(t.Replaces, key), slices.Contains(t.Replaces, "*") && !slices.Contains(t.Updates, key):
			changes = append(changes, Change{Path: path, Replace: true})
		case slices.Contains(t.Updates, key), slices.Contains(t.Updates, "*"):
			changes = append(changes, Change{Path: path})
		}
	}
	extra, _, err := run(ctx, call, t.OnDiff)
	if extra != nil {
		changes = append(changes, *extra)
	}
	return changes, err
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
	result := &Result{ID: resource.URN(call.URN).Name(), Outputs: call.State, Secrets: t.Secrets}
	if ran {
		result.Outputs, err = convert[Values](out)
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
	return &Result{Inputs: call.Inputs, Outputs: call.State, Secrets: t.Secrets}, nil
}

// Delete implements Resource.
func (t Typed[In, Out]) Delete(ctx context.Context, call *Call) error {
	return runPlain(ctx, call, t.OnDelete)
}
