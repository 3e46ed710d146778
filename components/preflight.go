package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// PreflightArgs describes an install in plain values: one unknown would skip the checks at preview.
type PreflightArgs spec.Preflight

// ElementType implements pulumi.Input.
func (PreflightArgs) ElementType() reflect.Type { return reflect.TypeFor[spec.Preflight]() }

// Preflight checks the stamp, read-only, at every preview and update.
type Preflight struct {
	pulumi.CustomResourceState
}

// NewPreflight declares a Preflight. What depends on it is created only if the checks pass.
func NewPreflight(ctx *pulumi.Context, name string, args PreflightArgs, opts ...pulumi.ResourceOption) (*Preflight, error) {
	return register[Preflight](ctx, spec.TypePreflight, name, args, opts...)
}
