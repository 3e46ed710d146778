package openshift

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

type bootstrapStep = provider.Step[schema.Bootstrap, schema.BootstrapState]

// bootstrap stays in the state after BootstrapComplete has removed its VM. It
// has no Read, so that no refresh finds it gone and no later run brings it back.
func bootstrap() provider.Resource {
	return provider.Typed[schema.Bootstrap, schema.BootstrapState]{
		OnCreate: startBootstrap,
		OnDelete: func(ctx context.Context, s bootstrapStep) error { return abandonBootstrap(ctx, s, s.Out) },
	}
}

func startBootstrap(ctx context.Context, s bootstrapStep) (state schema.BootstrapState, _ error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return state, err
	}
	state = schema.BootstrapState{
		VMID:              c.Group(s.In.ResourceGroup).Resource(armtype.VM, s.In.Name),
		StorageAccountID:  s.In.StorageAccountID,
		AvailabilitySetID: s.In.AvailabilitySetID,
		OwnerID:           stamp.Tags(s.In.Tags).Owner(),
		AssetsCreatedAt:   s.In.AssetsCreatedAt,
	}
	if over, err := c.IsLive(ctx, armid.GroupOf(state.VMID), clusterOf(s.In)); err != nil || over {
		return state, err
	}
	if err := checkAssetsAge(s.Call, s.In.AssetsCreatedAt); err != nil {
		return state, err
	}
	if kept, err := keepBootstrap(ctx, s, state); err != nil || kept {
		return state, err
	}
	// Custom data cannot change, so whatever else an earlier run left must go.
	if err := abandonBootstrap(ctx, s, state); err != nil {
		return state, err
	}
	account, err := c.OpenAccount(ctx, s.In.StorageAccountID)
	if err != nil {
		return state, err
	}
	shim, err := publishIgnition(ctx, c, account, s.In.Ignition)
	if err != nil {
		return state, err
	}
	s.Status("starting the bootstrap VM")
	if err := create(ctx, c, armtype.NIC, s.In.NIC); err != nil {
		return state, err
	}
	rest := property.Map{
		"osProfile":      property.Map{"customData": base64.StdEncoding.EncodeToString(shim)},
		"networkProfile": property.Map{"networkInterfaces": []any{property.Map{"id": nicOf(state.VMID)}}},
	}
	err = create(ctx, c, armtype.VM, property.Overlay(s.In.VM, rest, []string{"osProfile.customData", "networkProfile"}))
	return state, withFindings(ctx, s.Call, s.JudgeVMWrite(ctx, c, state.VMID, err), nil, state.VMID)
}

// create makes a resource from the inputs that the azure-native plugin would take for it.
func create(ctx context.Context, c *stamp.Client, resourceType string, inputs property.Map) error {
	row := armtype.Named(resourceType)
	body, lacking := row.Body(inputs, c.Config.Region)
	if len(lacking) > 0 {
		return fmt.Errorf("%s: not among the fields of %s at a stamp's API versions", strings.Join(lacking, ", "), resourceType)
	}
	return stamp.Reconcile(ctx, func() error { return c.Put(ctx, c.Subscription()+row.Path(inputs), body, stamp.Precondition{}) })
}

// keepBootstrap reports whether a run that was stopped left a running VM of ours with this very config.
// A late one is kept too: the stamp cannot tell whether it has come up since, and a new one would start its pulls again.
func keepBootstrap(ctx context.Context, s bootstrapStep, b schema.BootstrapState) (bool, error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return false, err
	}
	vm, err := stamp.Find[stamp.Resource](ctx, c, b.VMID)
	if err != nil || vm == nil || vm.Tags.Owner() != b.OwnerID {
		return false, err
	}
	// The blob is written before the VM is made, and deleted before it is, so the two belong together.
	published, err := readIgnition(ctx, c, b.StorageAccountID)
	if err != nil || published == nil || published.config != s.In.Ignition {
		return false, err
	}
	s.Status("waiting for the bootstrap VM that an earlier run began")
	view, err := c.AwaitBoot(ctx, b.VMID)
	if err != nil {
		return false, err
	}
	deleting := strings.EqualFold(vm.Properties.ProvisioningState, "Deleting")
	return view.Boot() != stamp.BootFailed && !view.Stopped() && !deleting, nil
}

// checkAssetsAge leaves two hours of the certificates' 24 for the bootstrap itself.
func checkAssetsAge(call *provider.Call, createdAt string) error {
	const usable = 22 * time.Hour
	created, err := time.Parse(time.RFC3339, createdAt)
	if err != nil || time.Since(created) < usable {
		return err
	}
	return fmt.Errorf("the install assets date from %s, and their certificates last 24 hours; renew them with `%s`",
		createdAt, renewAssetsCommand(call))
}
