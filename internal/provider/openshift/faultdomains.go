package openshift

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// masterFaultDomains chooses for a new cluster. With two, one host holds two masters, and its loss takes etcd's quorum.
func masterFaultDomains(in schema.Identity, sku string) (int, error) {
	masters, others := in.ControlPlaneFaultDomains, in.StampFaultDomains
	if sku != names.Basic {
		return cmp.Or(masters, others, spec.MaxFaultDomains), nil
	}
	// Here three would also stop every scale-out on a four-node stamp under update, so they must be asked for.
	if masters != 0 && others != 0 && masters != others {
		return 0, fmt.Errorf("controlPlane.faultDomains: is %d and stamp.faultDomains is %d, but behind Basic load balancers "+
			"one availability set holds every VM; give only one of the two", masters, others)
	}
	return cmp.Or(masters, others, spec.DefaultFaultDomains), nil
}

// builtFaultDomains is what the masters' set has, or zero if the state does not tell.
func builtFaultDomains(s identityStep) int {
	ofEverySet, _ := strconv.Atoi(s.Old.Fixed["stamp.faultDomains"]) // zero if it was not recorded
	return cmp.Or(s.Out.MasterFaultDomains, ofEverySet)
}

// warnOfKeptFaultDomains covers a stamp.faultDomains that was added later, and would have applied to new masters.
func warnOfKeptFaultDomains(s identityStep, state spec.IdentityState) {
	asked, kept := s.In.StampFaultDomains, state.MasterFaultDomains
	if s.In.ControlPlaneFaultDomains == 0 && asked != 0 && kept != 0 && asked != kept {
		s.Warn(fmt.Sprintf("stamp.faultDomains: is %d, but the masters keep the %d that they were built with; set controlPlane.faultDomains to %[2]d to say so", asked, kept))
	}
}
