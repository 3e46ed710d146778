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
	hook *pulumi.ErrorHook
	// failed is set by the hook, and declared once the engine has answered for the last resource.
	failed, declared atomic.Bool
}

func watchFailures(ctx *pulumi.Context, name string) (*failures, error) {
	f := &failures{}
	var err error
	f.hook, err = ctx.RegisterErrorHook(name+"-failure", func(args *pulumi.ErrorHookArgs) (retry bool, _ error) {
		f.failed.Store(true)
		// Under that flag the engine never answers for a replacement whose delete has failed, and only
		// hanging up ends the wait. Without the flag, it ends the run itself during the pause.
		if args.FailedOperation == "delete" && !f.declared.Load() {
			const pause = 2 * time.Second
			time.AfterFunc(pause, func() { _ = ctx.Close() })
		}
		return false, nil
	})
	return f, err
}

// option puts the hook on a resource, or on a component's children.
func (f *failures) option() pulumi.ResourceOption {
	hooks := pulumi.ResourceHooks(&pulumi.ResourceHookBinding{OnError: []*pulumi.ErrorHook{f.hook}})
	return pulumi.Transformations([]pulumi.ResourceTransformation{
		func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			if _, custom := args.Resource.(pulumi.CustomResource); !custom {
				return nil
			}
			return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: append([]pulumi.ResourceOption{hooks}, args.Opts...)}
		},
	})
}

// check returns an output that has the value once the engine has answered for the last resource, or else fails the program.
func (f *failures) check(last pulumi.Resource, value string) pulumi.Output {
	return last.URN().ApplyT(func(pulumi.URN) (string, error) {
		f.declared.Store(true)
		return value, f.err()
	})
}

func (f *failures) err() error {
	if f.failed.Load() {
		return errors.New("a step has failed, so nothing that the program no longer declares is deleted yet; deal with the cause, and run `pulumi up` again")
	}
	return nil
}
