package provider

import (
	"context"
	"errors"
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// guardedInput marks, in the state, a resource that a whole destroy would not ask us to delete.
//
// Delete is not told whether the whole stack is going. But the engine skips it when the resource's
// DeletedWith target goes too, so one that arrives is part of something less, and may be refused.
// An older state has no such target, and must stay destroyable. The engine stores the mark and
// the target in the same step, and shows no input whose name starts with two underscores.
const guardedInput = "__guarded"

func isGuarded(inputs *structpb.Struct) bool { return inputs.GetFields()[guardedInput].GetBoolValue() }

// markGuarded returns the inputs, with the mark if guarded is true.
func markGuarded(inputs *structpb.Struct, guarded bool) *structpb.Struct {
	if !guarded {
		return inputs
	}
	fields := map[string]*structpb.Value{guardedInput: structpb.NewBoolValue(true)}
	maps.Copy(fields, inputs.GetFields())
	return &structpb.Struct{Fields: fields}
}

// guards reports whether the program gives every resource that target.
func (s *server) guards() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.config.Guarded
}

// WholeDestroy ends a refusal with the one way past it.
const WholeDestroy = "to remove the whole cluster, run `pulumi destroy` with no --target or --exclude"

// Partial reports whether a deletion is known to be part of something less than a whole destroy.
func (c *Call) Partial() bool { return c.Guarded || c.Declared }

// RefuseIfLive returns the refusal as an error if the cluster has finished its bootstrap.
func (c *Call) RefuseIfLive(ctx context.Context, group string, cluster names.Cluster, refusal string) error {
	client, err := c.Stamp(ctx)
	if err != nil {
		return err
	}
	live, err := client.IsLive(ctx, client.Group(group), cluster)
	if err != nil || !live {
		return err
	}
	return errors.New(refusal)
}
