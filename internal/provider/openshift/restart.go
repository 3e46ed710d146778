package openshift

import (
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// changesNameResolution reports a change that no VM of an unfinished install would notice. Node DNS
// is in the assets, and a VM takes the VNet's DNS servers only when it starts.
func changesNameResolution(s identityStep) bool {
	resolversChanged := s.Old.Resolvers != "" && s.In.Resolvers != "" && s.Old.Resolvers != s.In.Resolvers
	return resolversChanged || s.In.NodeDNS != s.Out.NodeDNS
}

// inBootstrap is the second proof that an install may begin again. The first is a tag, and a working
// cluster must not lose its masters because somebody removed that: it has masters, and no bootstrap VM.
func inBootstrap(resources []stamp.Resource, cluster names.Cluster) bool {
	isBootstrap := func(r stamp.Resource) bool {
		return r.Is(names.TypeVM) && strings.EqualFold(r.Name, cluster.Bootstrap())
	}
	isVM := func(r stamp.Resource) bool { return r.Is(names.TypeVM) }
	return slices.ContainsFunc(resources, isBootstrap) || !slices.ContainsFunc(resources, isVM)
}
