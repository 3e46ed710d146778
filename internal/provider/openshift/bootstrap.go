package openshift

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

const (
	ignitionContainer = "ignition"
	ignitionBlob      = "bootstrap.ign"
	// sasLifetime covers a stamp's slow first copy of the image.
	sasLifetime = 2 * time.Hour
)

type bootstrapStep = provider.Step[spec.Bootstrap, spec.BootstrapState]

// bootstrap stays in the state after BootstrapComplete has removed its VM. It
// has no Read, so that no refresh finds it gone and no later run brings it back.
func bootstrap() provider.Resource {
	return provider.Typed[spec.Bootstrap, spec.BootstrapState]{
		Replaces: []string{"assetsCreatedAt"},
		OnCreate: startBootstrap,
		OnDelete: func(ctx context.Context, s bootstrapStep) error { return removeBootstrap(ctx, s.Call, s.Out) },
	}
}

func startBootstrap(ctx context.Context, s bootstrapStep) (state spec.BootstrapState, _ error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return state, err
	}
	state = spec.BootstrapState{
		VMID:              c.Group(s.In.ResourceGroup).Resource(names.TypeVM, s.In.Name),
		StorageAccountID:  s.In.StorageAccountID,
		AvailabilitySetID: s.In.AvailabilitySetID,
		OwnerID:           stamp.Tags(s.In.Tags).Owner(),
		AssetsCreatedAt:   s.In.AssetsCreatedAt,
	}
	if over, err := c.Bootstrapped(ctx, state.AvailabilitySetID); err != nil || over {
		return state, err
	}
	if err := checkAssetsAge(s.Call, s.In.AssetsCreatedAt); err != nil {
		return state, err
	}
	// What a killed run left has a SAS that may be spent, and custom data cannot change.
	if err := removeBootstrap(ctx, s.Call, state); err != nil {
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
	nicID := nicOf(state.VMID)
	err = stamp.Reconcile(ctx, func() error { return c.Put(ctx, nicID, bootstrapNIC(s.In, c.Config.Region), stamp.Precondition{}) })
	if err != nil {
		return state, err
	}
	vm := bootstrapVM(s.In, c.Config.Region, nicID, account.Endpoint, shim)
	if err := stamp.Reconcile(ctx, func() error { return c.Put(ctx, state.VMID, vm, stamp.Precondition{}) }); err != nil {
		return state, withFindings(ctx, s.Call, err, nil, state.VMID)
	}
	return state, nil
}

// publishIgnition returns the shim that leads to the config.
func publishIgnition(ctx context.Context, c *stamp.Client, account *stamp.Account, config string) ([]byte, error) {
	container, err := account.EnsureContainer(ctx, ignitionContainer)
	if err != nil {
		return nil, err
	}
	blob := container.NewBlockBlobClient(ignitionBlob)
	if _, err := blob.Upload(ctx, streaming.NopCloser(strings.NewReader(config)), nil); err != nil {
		return nil, stamp.BlobError("writing", blob.URL(), err)
	}
	return ignition.Shim(account.ReadOnlyURL(ignitionContainer, ignitionBlob, c.Now().Add(sasLifetime)), c.Config.CABundle)
}

// checkAssetsAge leaves two hours of the certificates' 24 for the bootstrap itself.
func checkAssetsAge(call *provider.Call, createdAt string) error {
	const usable = 22 * time.Hour
	created, err := time.Parse(time.RFC3339, createdAt)
	if err != nil || time.Since(created) < usable {
		return err
	}
	return fmt.Errorf("the install assets date from %s, and their certificates last 24 hours; renew them with `%s`",
		createdAt, replaceCommand(call, spec.TypeInstallAssets))
}

// removeBootstrap deletes the config first, since that holds the cluster's keys.
func removeBootstrap(ctx context.Context, call *provider.Call, b spec.BootstrapState) error {
	c, err := call.Stamp(ctx)
	if err != nil {
		return err
	}
	for _, id := range []string{b.VMID, nicOf(b.VMID)} {
		found, err := stamp.Find[stamp.Resource](ctx, c, id)
		if err != nil {
			return err
		}
		if found != nil && found.Tags.Owner() != b.OwnerID {
			return fmt.Errorf("%s exists, and this stack did not make it", id)
		}
	}
	if err := deleteBlob(ctx, call, b.StorageAccountID, ignitionContainer, ignitionBlob); err != nil {
		return err
	}
	if err := c.DeleteVM(ctx, b.VMID, names.OSDisk(names.Last(b.VMID))); err != nil {
		return err
	}
	return c.Delete(ctx, nicOf(b.VMID))
}

func nicOf(vmID string) string {
	return names.GroupOf(vmID).Resource(names.TypeNIC, names.NIC(names.Last(vmID)))
}
