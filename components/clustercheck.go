package components

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// complete fills in the defaults, and refuses what could fail only after resources exist. The preflight checks the rest.
func (a *ClusterArgs) complete() error {
	var check checker
	check.require("Name", a.Name)
	check.require("BaseDomain", a.BaseDomain)
	check.stamp("Stamp.", a.Stamp)
	check.require("PullSecret", a.PullSecret)
	a.Installer = cmp.Or(a.Installer, spec.DefaultInstaller)
	a.Stamp.VMBatch.Size = cmp.Or(a.Stamp.VMBatch.Size, spec.DefaultBatchSize)
	check.duration("Stamp.VMBatch.Pause", &a.Stamp.VMBatch.Pause, spec.DefaultBatchPause)

	check.masters(&a.Masters)
	a.Workers = slices.Clone(a.Workers)
	for i := range a.Workers {
		check.workers(fmt.Sprintf("Workers[%d]", i), &a.Workers[i], a.Workers[:i], a)
	}
	check.clusterNetwork(&a.Network)
	if !a.DNS.OnNodes && len(a.DNS.Forwarders)+len(a.DNS.Overrides) > 0 {
		check.Addf("DNS.OnNodes", "is required with Forwarders or Overrides")
	}
	for i, p := range a.Principals {
		check.oneOf(fmt.Sprintf("Principals[%d].Operator", i), p.Operator, append(spec.Operators(), "")...)
		check.require(fmt.Sprintf("Principals[%d].ClientID", i), p.ClientID)
		check.require(fmt.Sprintf("Principals[%d].ClientSecret", i), p.ClientSecret)
	}
	check.certificate("Settings.APICertificate", a.Settings.APICertificate, "api."+a.domain())
	check.certificate("Settings.IngressCertificate", a.Settings.IngressCertificate, "*.apps."+a.domain())
	if a.Update.Image != "" {
		check.require("Update.Version", a.Update.Version)
	}
	for i, name := range a.SkipChecks {
		check.oneOf(fmt.Sprintf("SkipChecks[%d]", i), name, spec.PreflightChecks()...)
	}
	check.duration("Timeouts.Bootstrap", &a.Timeouts.Bootstrap, spec.DefaultBootstrapTimeout)
	check.duration("Timeouts.Node", &a.Timeouts.Node, spec.DefaultNodeTimeout)
	check.duration("Timeouts.Cluster", &a.Timeouts.Cluster, spec.DefaultClusterTimeout)
	check.duration("Timeouts.Rollout", &a.Timeouts.Rollout, spec.DefaultRolloutTimeout)
	return check.Err("in ClusterArgs")
}

func (c *checker) certificate(field string, given spec.Certificate, name string) {
	if given == (spec.Certificate{}) {
		return
	}
	pair, err := pki.ReadPair([]byte(given.Chain+"\n"+given.Key), "", "")
	if err != nil || pair.Key == nil || strings.Contains(given.Chain, "PRIVATE KEY") {
		c.Addf(field, "needs certificates in Chain and a private key in Key, both as PEM")
		return
	}
	c.Add(field, pair.CheckServing(name))
}

func (c *checker) masters(m *Masters) {
	m.Pool.Name = names.Master
	m.Pool.Replicas = cmp.Or(m.Pool.Replicas, spec.MasterCount)
	c.pool("Masters.Pool", &m.Pool, spec.DefaultMasterSize)
	if m.Pool.Replicas != spec.MasterCount {
		c.Addf("Masters.Pool.Replicas", "is %d; OpenShift on Azure Stack Hub needs %d masters", m.Pool.Replicas, spec.MasterCount)
	}
	if m.Pool.MachineAPI {
		c.Addf("Masters.Pool.MachineAPI", "is for workers only")
	}
	if m.Pool.Subnet != "" || m.Pool.MaxUnavailable > 1 {
		c.Addf("Masters.Pool", "has a Subnet or a MaxUnavailable, which are for workers only")
	}
}

func (c *checker) workers(field string, w *Workers, others []Workers, cluster *ClusterArgs) {
	name := w.Pool.Name
	taken := slices.ContainsFunc(others, func(other Workers) bool { return other.Pool.Name == name })
	switch {
	case name == "":
		c.Addf(field+".Pool.Name", "is required")
	case len(validation.IsDNS1035Label(name)) > 0 || len(name) > names.MaxPool:
		c.Addf(field+".Pool.Name", "is %q; use up to %d lower-case letters, digits and dashes, with a letter first", name, names.MaxPool)
	case taken || name == names.Master || name == "bootstrap":
		c.Addf(field+".Pool.Name", "is %q, which the cluster uses already; choose another", name)
	}
	c.pool(field+".Pool", &w.Pool, spec.DefaultWorkerSize)
	c.taints(field+".Taints", w.Taints)
	w.DataDisks = c.dataDisks(field+".DataDisks", w.DataDisks)
	if w.Pool.Subnet != "" && !cluster.Network.Existing.Given() {
		c.Addf(field+".Pool.Subnet", "needs Network.Existing, since a VNet of ours has one subnet for all workers")
	}
	if w.Pool.MachineAPI && !cluster.DNS.usesZone() {
		c.Addf(field+".Pool.MachineAPI", "needs DNS.PublishRecords, since the cluster may then stop serving Ignition by address")
	}
}

func (c *checker) clusterNetwork(n *ClusterNetwork) {
	c.network("Network.MachineCIDR", &n.MachineCIDR, spec.DefaultMachineCIDR)
	c.network("Network.PodCIDR", &n.PodCIDR, spec.DefaultPodCIDR)
	c.network("Network.ServiceCIDR", &n.ServiceCIDR, spec.DefaultServiceCIDR)
	c.existingNetwork("Network.Existing", n.Existing)
	if n.LoadBalancerSKU != "" {
		c.oneOf("Network.LoadBalancerSKU", n.LoadBalancerSKU, SKUBasic, SKUStandard)
	}
	if n.Internal && !n.Existing.Given() && n.APIProxy == "" {
		c.Addf("Network.Internal", "needs Existing or APIProxy, since this machine could not reach a new VNet")
	}
	if n.Internal && len(n.APIAllowedCIDRs) > 0 {
		c.Addf("Network.APIAllowedCIDRs", "limits the public API, which an Internal cluster does not have")
	}
	if n.Existing.Given() && len(n.DNSServers) > 0 {
		c.Addf("Network.DNSServers", "would change the Existing network, which we never do")
	}
}
