package openshift

import (
	"context"
	"encoding/base64"
	"errors"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/masters"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// newMasterVM takes the pointer from the live cluster, whose config server's CA may no longer be the installer's.
func newMasterVM(ctx context.Context, s mastersStep, plane *masters.ControlPlane, name string) (func(context.Context) error, error) {
	inputs := s.In.VMs[name]
	if inputs == nil {
		return nil, errors.New("an earlier run began to rebuild it, and its new VM has failed; put its index back on the list")
	}
	join := schema.JoinConfig{Host: s.In.Host, Fallback: s.In.Fallback, Installed: s.In.Installed}
	pointer, err := awaitPointer(ctx, s.Call, plane.API, plane.Wait(), join, names.Master)
	if err != nil {
		return nil, err
	}
	customData := property.Map{"osProfile": property.Map{"customData": base64.StdEncoding.EncodeToString([]byte(pointer))}}
	return func(ctx context.Context) error {
		c, id := plane.Stamp, plane.VMID(name)
		err := create(ctx, c, armtype.VM, property.Overlay(inputs, customData, []string{"osProfile.customData"}))
		if err := s.JudgeVMWrite(ctx, c, id, err); err != nil {
			return err
		}
		return sweep.LabelParts(ctx, c, id, sweep.Claim{Owner: plane.Owner})
	}, nil
}
