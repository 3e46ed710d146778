package openshift

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func TestTheFaultDomainsOfNewMasters(t *testing.T) {
	for name, tc := range map[string]struct {
		sku                       string
		controlPlane, stamp, want int
	}{
		"a set of their own has three":          {sku: names.Standard, want: 3},
		"the stamp's number applies if given":   {sku: names.Standard, stamp: 2, want: 2},
		"their own key comes first":             {sku: names.Standard, controlPlane: 3, stamp: 1, want: 3},
		"a set shared with the workers has two": {sku: names.Basic, want: 2},
		"their own key sets the shared set":     {sku: names.Basic, controlPlane: 3, want: 3},
		"the stamp's key sets the shared set":   {sku: names.Basic, stamp: 1, want: 1},
		"both keys may agree on the shared set": {sku: names.Basic, controlPlane: 3, stamp: 3, want: 3},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := masterFaultDomains(schema.Identity{ControlPlaneFaultDomains: tc.controlPlane, StampFaultDomains: tc.stamp}, tc.sku)
			require.NoError(t, err)
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestTwoNumbersForOneSharedSetAreRefused(t *testing.T) {
	_, err := masterFaultDomains(schema.Identity{ControlPlaneFaultDomains: 3, StampFaultDomains: 2}, names.Basic)
	assert.ErrorContains(t, err, "controlPlane.faultDomains: is 3 and stamp.faultDomains is 2")
}

func TestMastersFromBeforeTheKeyKeepTheStampsFaultDomains(t *testing.T) {
	asking := func(faultDomains int) error {
		fixed := map[string]string{"stamp.faultDomains": "2"}
		s := identityStep{Old: schema.Identity{Fixed: fixed}, In: schema.Identity{Fixed: fixed, ControlPlaneFaultDomains: faultDomains}}
		return refuseChanges(s, true)
	}
	require.NoError(t, asking(0))
	require.NoError(t, asking(2))
	assert.ErrorContains(t, asking(3), `controlPlane.faultDomains: is "3", but the cluster was built with "2"`)
}

func TestASharedSetIsHeldToTheNumberThatItHas(t *testing.T) {
	asking := func(faultDomains int) error {
		return refuseChanges(identityStep{
			Old: schema.Identity{Fixed: map[string]string{"stamp.faultDomains": "2"}},
			In:  schema.Identity{Fixed: map[string]string{"stamp.faultDomains": strconv.Itoa(faultDomains)}, StampFaultDomains: faultDomains},
			Out: schema.Store(spec.IdentityState{LoadBalancerSKU: names.Basic, MasterFaultDomains: 3}),
		}, true)
	}
	require.NoError(t, asking(3))
	assert.ErrorContains(t, asking(2), `stamp.faultDomains: is "2", but the cluster was built with "3"`)
}
