package openshift

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// masterSizeKey is among the fixed settings because earlier releases refused a change to it. See [spec.IdentityState.InstalledMasterSize].
const masterSizeKey = "controlPlane.vmSize"

// checkFixedSettings lets any setting change until the stamp holds something of the cluster.
func checkFixedSettings(ctx context.Context, s identityStep) error {
	c, err := s.Stamp(ctx)
	if err != nil {
		return err
	}
	begun, err := hasBegun(ctx, c, s.Out.ResourceGroup, s.Out.InfraID, s.Out.OwnerID)
	if err != nil || !begun {
		return err
	}
	live, err := isLive(ctx, s.Call, s.Out.ResourceGroup, s.Out.InfraID)
	if err != nil {
		return err
	}
	return refuseChanges(s, live)
}

// refuseChanges names each setting whose change would rebuild the cluster.
func refuseChanges(s identityStep, live bool) error {
	var problems problem.List
	compare := func(path, was, is string) {
		if !strings.EqualFold(was, is) {
			problems.Addf(path, "is %q, but the cluster was built with %q and cannot change it; set it back, or destroy the cluster first", is, was)
		}
	}
	compare("cluster.name", s.Old.Name, s.In.Name)
	compare("cluster.baseDomain", s.Old.BaseDomain, s.In.BaseDomain)
	compare("cluster.infraId", s.Out.InfraID, cmp.Or(s.In.InfraID, s.Out.InfraID))
	compare("cluster.resourceGroup", s.Out.ResourceGroup, cmp.Or(s.In.ResourceGroup, s.Out.ResourceGroup))
	compare("network.loadBalancerSku", s.Out.LoadBalancerSKU, cmp.Or(s.In.LoadBalancerSKU, s.Out.LoadBalancerSKU))
	if live && s.Out.NodeDNS && !s.In.NodeDNS {
		problems.Addf("dns.mode", "can change only on a running cluster that was installed in zone mode, or before bootstrap is over; set it back")
	}
	if built := builtFaultDomains(s); built != 0 && s.In.ControlPlaneFaultDomains != 0 {
		compare("controlPlane.faultDomains", strconv.Itoa(built), strconv.Itoa(s.In.ControlPlaneFaultDomains))
	}
	// Behind Basic balancers either key may have given the number for the one set.
	sharedSet := s.Out.LoadBalancerSKU == names.Basic && s.Out.MasterFaultDomains != 0
	if sharedSet && s.In.StampFaultDomains != 0 {
		compare("stamp.faultDomains", strconv.Itoa(s.Out.MasterFaultDomains), strconv.Itoa(s.In.StampFaultDomains))
	}
	for _, path := range slices.Sorted(maps.Keys(s.In.Fixed)) {
		if sharedSet && path == "stamp.faultDomains" {
			continue
		}
		// A state from before a setting existed has nothing to hold it to.
		was, recorded := s.Old.Fixed[path]
		mayChange := path == masterSizeKey || !live && (strings.HasPrefix(path, "controlPlane.") || slices.Contains(onlyInAssets, path))
		if recorded && !mayChange {
			compare(path, was, s.In.Fixed[path])
		}
	}
	return problems.Err("with changing this cluster")
}
