package components

import (
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// echo is an engine that takes every resource as it is declared.
type echo struct{}

func (echo) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	return args.Name, args.Inputs, nil
}

func (echo) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) { return args.Args, nil }

func TestWhatComesAfterAComponentNamesItsChildrenItself(t *testing.T) {
	program := func(ctx *pulumi.Context) error {
		pool, node := &WorkerPool{}, &step{}
		child, err := begin(ctx, "test:index:Pool", "pool", pool)
		require.NoError(t, err)
		require.NoError(t, ctx.RegisterResource("test:index:Node", "node", nil, node, child))
		options, err := pulumi.NewResourceOptions(after(pool))
		require.NoError(t, err)
		named := slices.Contains(options.DependsOn, pulumi.Resource(node))
		assert.True(t, named)
		return nil
	}
	require.NoError(t, pulumi.RunErr(program, pulumi.WithMocks("site", "test", echo{})))
}
