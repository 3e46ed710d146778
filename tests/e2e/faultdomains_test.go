package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestNewMastersGetThreeFaultDomainsWhichAStampUnderUpdateRefuses(t *testing.T) {
	t.Parallel()
	s := rig.NewStack(t, emulator.Options{Profile: arm.Profile{HostUnderUpdate: true}}, oneWorker)
	assert.Contains(t, s.Fail("up", "--skip-preview"), "cannot place a VM in three fault domains while it is being updated")
	for role, want := range map[string]int{names.Master: 3, names.Worker: 2} {
		set := rig.Named[*arm.AvailabilitySet](s.Stamp, names.Cluster(infra).AvailabilitySet(names.Standard, role))
		assert.Equal(t, want, set.Properties.FaultDomains, role)
	}

	s.Edit(`controlPlane: {faultDomains: 2}`)
	assert.Contains(t, s.Fail("preview"), `controlPlane.faultDomains: is "2", but the cluster was built with "3"`)
}
