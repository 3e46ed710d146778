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
			applies: s.client.ADFS(), path: "stamp.armEndpoint",
			message: "this stamp signs in with AD FS, on which OpenShift is undocumented and unverified",
		},
		{
			applies: sku != release.Version(s.Release).Minor().LoadBalancerSKU, path: "network.loadBalancerSku",
			message: sku + " is not what the installer of " + s.Release + " uses, and is unverified with it",
		},
		{
			applies: sku == names.Basic && s.RestrictsAPI, path: "network.apiAllowedCidrs",
			message: "behind a Basic balancer the nodes' egress address is unverified; if they cannot reach api, add the one that the stamp uses",
		},
		{
			applies: s.PinnedIngress, path: "dns.mode",
			message: "pins the router's address, which is unverified on a stamp",
		},
		{
			applies: s.Topology.Internal || s.Topology.Network.Given(), path: "cluster.publish",
			message: "OpenShift's support matrix lists neither private clusters nor existing networks on Azure Stack Hub",
		},
		{
			applies: s.ZoneResourceGroup == "" && !s.NoRecords, path: "dns.zoneResourceGroup",
			message: "is not set, so the cluster gets a new zone; whether a stamp resolves one before it is delegated is unverified, so add the NS records that `up` prints",
		},
	} {
		if doubt.applies {
			report.Warnings.Addf(doubt.path, "%s", doubt.message)
		}
	}
}
