package openshift

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// onlyInAssets are the fixed settings that nothing on the stamp depends on, so that an unfinished install can still change them.
var onlyInAssets = []string{"cluster.capabilities", "cluster.fips", "network.podCidr", "network.serviceCidr"}

// restartIfNeeded returns the state of an unfinished install, with one more restart if a setting calls for that.
func restartIfNeeded(ctx context.Context, c *stamp.Client, s identityStep) (spec.IdentityState, error) {
	state := s.Out.Facts()
	// An older state does not record the resolvers, but the VNet still has them.
	if s.Old.Resolvers == "" {
		type virtualNetwork struct {
			Properties struct {
				DHCPOptions struct{ DNSServers []string }
			}
		}
		id := c.Group(state.ResourceGroup).Resource(armtype.VirtualNetwork, names.Cluster(state.InfraID).VirtualNetwork())
		vnet, err := stamp.Find[virtualNetwork](ctx, c, id)
		if err != nil {
			return state, err
		}
		if vnet != nil {
			s.Old.Resolvers = schema.Resolvers(vnet.Properties.DHCPOptions.DNSServers)
		}
	}
	if restartCause(s) == "" {
		return state, nil
	}
	state.NodeDNS = s.In.NodeDNS
	state.Restarts++
	return state, checkInstaller(ctx, s.In.Installer, state.Release)
}

// restartCause names a changed setting that no VM of an unfinished install would notice, or returns "".
// Most are in the assets, and a VM takes the VNet's DNS servers only when it starts.
func restartCause(s identityStep) string {
	if s.In.NodeDNS != s.Out.NodeDNS {
		return "dns.mode"
	}
	if s.Old.Resolvers != "" && s.In.Resolvers != "" && s.Old.Resolvers != s.In.Resolvers {
		return "network.dnsServers"
	}
	for _, path := range onlyInAssets {
		if was, recorded := s.Old.Fixed[path]; recorded && !strings.EqualFold(was, s.In.Fixed[path]) {
			return path
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.In.Assets)) {
		if was, recorded := s.Old.Assets[path]; recorded && was != s.In.Assets[path] {
			return path
		}
	}
	return ""
}
