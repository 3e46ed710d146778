package preflight

import (
	"context"
	"net/netip"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// checkSettings holds rules that need no stamp. They are here and not in
// package config because only the preflight knows whether the cluster is live.
func (s *inspection) checkSettings(_ context.Context, report *Report) error {
	if name := s.Topology.Name; len(name) > names.MaxClusterName {
		s.newRule(report, "cluster.name", "is %d characters long; the installer's limit is %d", len(name), names.MaxClusterName)
	}
	if services, err := netip.ParsePrefix(s.Topology.ServiceCIDR); err == nil && services.Bits() > 24 && !s.live {
		report.Warnings.Addf("network.serviceCidr", "%s leaves few addresses beside those of OpenShift's own Services, and cannot grow later", services)
	}
	s.checkClusterSecret(report)
	s.checkProxyURLs(report)
	s.checkRepositories(report)
	s.warnOfMissingLogins(report)
	s.warnOfHalfARelease(report)
	s.warnOfProxiedMirrors(report)
	s.warnOfHostsUnderNodeDNS(report)
	return nil
}

// checkClusterSecret spares a live cluster, which keeps the secret that it has.
func (s *inspection) checkClusterSecret(report *Report) {
	description := s.describe()
	description.Principals = s.Principals
	lacksSecret := func(secret manifest.OperatorSecret) bool { return secret.Secret == "" }
	if !s.live && slices.ContainsFunc(description.OperatorSecrets(), lacksSecret) {
		report.Problems.Addf("credentials.clientSecret",
			"is missing; a certificate signs in the deployer, but the cluster needs a secret: set this, or credentials.cluster")
	}
}
