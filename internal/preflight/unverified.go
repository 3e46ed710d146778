package preflight

import (
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// warnUnverified names the combinations that no source shows to work on a real stamp.
func (s *inspection) warnUnverified(report *Report) {
	sku := s.Topology.LoadBalancerSKU
	for _, doubt := range []struct {
		applies       bool
		path, message string
	}{
		{
			s.client.ADFS(), "stamp.armEndpoint",
			"this stamp signs in with AD FS, on which OpenShift is undocumented and unverified",
		},
		{
			sku != release.Version(s.Release).Minor().LoadBalancerSKU, "network.loadBalancerSku",
			sku + " is not what the installer of " + s.Release + " uses, and is unverified with it",
		},
		{
			sku == names.Basic && s.RestrictsAPI, "network.apiAllowedCidrs",
			"behind a Basic balancer the nodes' egress address is unverified; if they cannot reach api, add the one that the stamp uses",
		},
		{
			s.PinnedIngress, "dns.mode",
			"pins the router's address, which is unverified on a stamp",
		},
		{
			s.Topology.Internal || s.Topology.Network.Given(), "cluster.publish",
			"OpenShift's support matrix lists neither private clusters nor existing networks on Azure Stack Hub",
		},
		{
			s.ZoneResourceGroup == "" && !s.NoRecords, "dns.zoneResourceGroup",
			"is not set, so the cluster gets a new zone; whether a stamp resolves one before it is delegated is unverified, so add the NS records that `up` prints",
		},
	} {
		if doubt.applies {
			report.Warnings.Addf(doubt.path, "%s", doubt.message)
		}
	}
}
