package installer

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// validate makes the checks of openshift/installer, pkg/asset/installconfig/azure/validation.go.
func (s session) validate(ctx context.Context, c config, release string) error {
	v := &validator{config: c, release: release}
	for _, check := range []func(context.Context, session) error{v.checkRegion, v.checkSizes, v.checkSubnets} {
		if err := check(ctx, s); err != nil {
			v.faults = append(v.faults, field.InternalError(field.NewPath("platform.azure"), err))
			break
		}
	}
	return v.faults.ToAggregate()
}

func (v *validator) checkRegion(ctx context.Context, s session) error {
	type location struct{ Name, DisplayName string }
	var locations struct{ Value []location }
	if err := s.get(ctx, "/locations?api-version=2016-06-01", &locations); err != nil {
		return err
	}
	var provider struct {
		ResourceTypes []struct {
			ResourceType string
			Locations    []string
		}
	}
	if err := s.get(ctx, "/providers/Microsoft.Resources?api-version=2018-02-01", &provider); err != nil {
		return err
	}
	region := v.Platform.Azure.Region
	i := slices.IndexFunc(locations.Value, func(l location) bool { return l.Name == region })
	for _, t := range provider.ResourceTypes {
		if i >= 0 && t.ResourceType == "resourceGroups" && slices.Contains(t.Locations, locations.Value[i].DisplayName) {
			return nil
		}
	}
	v.invalid("platform.azure.region", region, "is not available to this account")
	return nil
}

type sku struct {
	Name         string
	Capabilities []struct{ Name, Value string }
}

func (s sku) capability(name string) string {
	for _, c := range s.Capabilities {
		if c.Name == name {
			return c.Value
		}
	}
	return ""
}

// lacks is false for an amount that the stamp does not state, of which the real one only warns.
func (s sku) lacks(name string, least float64) bool {
	amount, err := strconv.ParseFloat(s.capability(name), 64)
	return err == nil && amount < least
}

func (v *validator) checkSizes(ctx context.Context, s session) error {
	var skus struct{ Value []sku }
	filter := url.QueryEscape("location eq '" + v.Platform.Azure.Region + "'")
	if err := s.get(ctx, "/providers/Microsoft.Compute/skus?%24filter="+filter+"&api-version=2021-07-01&includeExtendedLocations=false", &skus); err != nil {
		return err
	}
	check := func(path string, p pool, cores, gib float64) {
		machine := p.Platform.Azure
		i := slices.IndexFunc(skus.Value, func(s sku) bool { return strings.EqualFold(s.Name, machine.Type) })
		switch {
		case i < 0:
			v.invalid(path+".type", machine.Type, "not found in the region")
		case skus.Value[i].lacks("vCPUsAvailable", cores) || skus.Value[i].lacks("MemoryGB", gib):
			v.invalid(path+".type", machine.Type, "has less than %g cores or %g GB", cores, gib)
		case machine.OSDisk.DiskType == "Premium_LRS" && !strings.EqualFold(skus.Value[i].capability("PremiumIO"), "True"):
			v.invalid(path+".osDisk.diskType", machine.OSDisk.DiskType, "%s has no PremiumIO", machine.Type)
		}
	}
	check("controlPlane.platform.azure", v.ControlPlane, 4, 16)
	check("compute[0].platform.azure", v.Compute[0], 2, 8)
	return nil
}

// checkSubnets lets ARM find each subnet, in any letter case. From 4.21 the installer looks in the VNet's list itself, and case counts.
func (v *validator) checkSubnets(ctx context.Context, s session) error {
	p := v.Platform.Azure
	if p.VirtualNetwork == "" {
		return nil
	}
	type subnet struct {
		Name       string
		Properties struct{ AddressPrefix netip.Prefix }
	}
	var vnet struct {
		Properties struct{ Subnets []subnet }
	}
	path := fmt.Sprintf("/resourceGroups/%s/providers/Microsoft.Network/virtualNetworks/%s?api-version=2018-11-01", p.NetworkResourceGroupName, p.VirtualNetwork)
	if err := s.get(ctx, path, &vnet); err != nil {
		return err
	}
	subnets := vnet.Properties.Subnets
	for _, name := range []string{p.ControlPlaneSubnet, p.ComputeSubnet} {
		i := slices.IndexFunc(subnets, func(s subnet) bool { return strings.EqualFold(s.Name, name) })
		if i < 0 || v.since("4.21") && subnets[i].Name != name {
			v.invalid("platform.azure.subnetSpec.subnets", name, "is not a subnet of the VNet")
			continue
		}
		holdsIt := func(machines network) bool { return machines.CIDR.Contains(subnets[i].Properties.AddressPrefix.Addr()) }
		if !slices.ContainsFunc(v.Networking.MachineNetwork, holdsIt) {
			v.invalid("platform.azure.subnetSpec.subnets", name, "is outside of the machine networks")
		}
	}
	return nil
}
