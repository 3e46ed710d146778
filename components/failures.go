package components

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// failures has the program fail when one of its resources does. Under --continue-on-error the engine hides
// that from the program, and goes on to delete what the program no longer declares: a renamed
// pool's old nodes, although the new ones never came. It deletes nothing after a program's error.
type failures struct {
	hook   *pulumi.ErrorHook
	failed atomic.Bool
	// waiting counts the checks whose resources the engine has yet to answer for.
	waiting atomic.Int32
	// checked is set by the first check, which comes once the cluster is declared.
	checked atomic.Bool
}

func watchFailures(ctx *pulumi.Context, name string) (*failures, error) {
	f := &failures{}
	var err error
	f.hook, err = ctx.RegisterErrorHook(name+"-failure", func(args *pulumi.ErrorHookArgs) (retry bool, _ error) {
		f.failed.Store(true)
		// Under that flag the engine never answers for a replacement whose delete has failed, and only
		// hanging up ends the wait. Without the flag, it ends the run itself during the pause.
		if args.FailedOperation == "delete" && f.isDeclaring() {
			const pause = 2 * time.Second
			time.AfterFunc(pause, func() { _ = ctx.Close() })
		}
		return false, nil
	})
	return f, err
}

// option puts the hook on a resource. A component of ours hands it down to its children.
// A transformation would not do, since the SDK keeps the options of only the last one.
func (f *failures) option() pulumi.ResourceOption { return onError(f.hook) }

func onError(hooks ...*pulumi.ErrorHook) pulumi.ResourceOption {
	return pulumi.ResourceHooks(&pulumi.ResourceHookBinding{OnError: hooks})
}

func (f *failures) isDeclaring() bool { return !f.checked.Load() || f.waiting.Load() > 0 }

// check returns an output that has the value once the engine has answered for the resources, or else fails the program.
func (f *failures) check(value pulumi.Input, resources ...pulumi.Resource) pulumi.Output {
	f.waiting.Add(1)
	f.checked.Store(true)
	var urns pulumi.URNArray
	for _, r := range resources {
		urns = append(urns, r.URN())
	}
	return urns.ToURNArrayOutput().ApplyT(func([]pulumi.URN) (any, error) {
		f.waiting.Add(-1)
		return value, f.err()
	})
}

func (f *failures) err() error {
	if f.failed.Load() {
		return errors.New("a step has failed, so nothing that the program no longer declares is deleted yet; deal with the cause, and run `pulumi up` again")
	}
	return nil
}
