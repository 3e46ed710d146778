package components

import (
	"cmp"
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// secret marks a string as one that the state encrypts and no diff shows.
func secret(value pulumi.StringInput) pulumi.StringOutput {
	output, _ := pulumi.ToSecret(value.ToStringOutput()).(pulumi.StringOutput)
	return output
}

// secretOutputs marks the outputs that a type in package schema says are secret, even before the plugin has answered.
func secretOutputs[Out any]() pulumi.ResourceOption {
	return pulumi.AdditionalSecretOutputs(schema.SecretFields[Out]())
}

// derive applies a pure function to inputs. One that is nil counts as empty.
func derive(f func([]string) ([]byte, error), inputs ...pulumi.StringInput) pulumi.StringOutput {
	var all pulumi.StringArray
	for _, input := range inputs {
		all = append(all, cmp.Or[pulumi.StringInput](input, pulumi.String("")))
	}
	output, _ := all.ToStringArrayOutput().ApplyT(func(values []string) (string, error) {
		result, err := f(values)
		return string(result), err
	}).(pulumi.StringOutput)
	return output
}

// await blocks until an output is known. It leaves the zero value for one that never will be.
func await[T any](ctx context.Context, output pulumi.Output, into *T) error {
	result, err := internals.UnsafeAwaitOutput(ctx, output)
	*into, _ = result.Value.(T)
	return err
}
