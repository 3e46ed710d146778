package preflight

import (
	"context"
	"net/netip"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// checkSettings holds rules that need no stamp. They are here and not in
// package config because only the preflight knows whether the cluster is live.
func (s *site) checkSettings(_ context.Context, report *Report) error {
	if name := s.Topology.Name; len(name) > names.MaxClusterName {
		s.newRule(report, "cluster.name", "is %d characters long; the installer's limit is %d", len(name), names.MaxClusterName)
	}
	if services, err := netip.ParsePrefix(s.Topology.ServiceCIDR); err == nil && services.Bits() > 24 && !s.live {
		report.Warnings.Addf("network.serviceCidr", "%s leaves few addresses beside those of OpenShift's own Services, and cannot grow later", services)
	}
	s.checkProxyURLs(report)
	s.checkRepositories(report)
	s.warnOfProxiedMirrors(report)
	s.warnOfHostsUnderNodeDNS(report)
	return nil
}
