package preflight

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// installerTimeout bounds an installer that keeps trying a stamp that does not answer it.
const installerTimeout = time.Minute

// installConfigFields leads from the start of a field's path in install-config.yaml to the key that sets it.
var installConfigFields = []struct{ field, key, remedy string }{
	{field: "fips", key: "cluster.fips", remedy: "set cluster.installer to openshift-install-fips, and run this on a Linux host in FIPS mode"},
	{field: "metadata.name", key: "cluster.name"},
	{field: "baseDomain", key: "cluster.baseDomain"},
	{field: "sshKey", key: "cluster.sshKey"},
	{field: "capabilities", key: "cluster.capabilities"},
	{field: "additionalEnabledCapabilities", key: "cluster.capabilities"},
	{field: "proxy", key: "cluster.proxy"},
	{field: "imageDigestSources", key: "cluster.mirrors"},
	{field: "additionalTrustBundle", key: "stamp.caBundle"},
	{field: "networking.machineNetwork", key: "network.machineCidr"},
	{field: "networking.clusterNetwork", key: "network.podCidr"},
	{field: "networking.serviceNetwork", key: "network.serviceCidr"},
	{field: "controlPlane", key: "controlPlane"},
	{field: "compute", key: "workers[0]"},
	{field: "platform.azure.region", key: "stamp.region"},
	{field: "platform.azure.subnet", key: "network.existing", remedy: "name two different subnets, each spelt exactly as in the VNet"},
	{field: "platform.azure.virtualNetwork", key: "network.existing.virtualNetwork"},
	{field: "platform.azure.controlPlaneSubnet", key: "network.existing.masterSubnet"},
	{field: "platform.azure.computeSubnet", key: "network.existing.workerSubnet"},
}

// askInstaller covers the rules that differ by release, or by binary as FIPS does, and those of releases yet to come.
func (s *inspection) askInstaller(ctx context.Context, report *Report) error {
	if s.Installer == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, installerTimeout)
	defer cancel()
	program := installer.Installer{Path: s.Installer}
	if s.installerHasRun() && !s.isOurRelease(ctx, program) {
		return nil // the install can go on without an installer, and another release's has no say in it
	}
	refusals, err := program.Validate(ctx, s.describe())
	for _, refusal := range refusals {
		s.reportRefusal(refusal, report)
	}
	return err
}

// installerHasRun goes by the VMs, which boot from its output.
func (s *inspection) installerHasRun() bool {
	return slices.ContainsFunc(s.resources, func(r stamp.Resource) bool { return r.Is(armtype.VM) && s.owns(r.Tags) })
}

func (s *inspection) isOurRelease(ctx context.Context, program installer.Installer) bool {
	release, err := program.Release(ctx)
	return err == nil && string(release) == s.Release
}

func (s *inspection) reportRefusal(refusal installer.Refusal, report *Report) {
	key, reason := "cluster.installer", refusal.Reason
	for _, known := range installConfigFields {
		if !strings.HasPrefix(refusal.Field, known.field) {
			continue
		}
		key = known.key
		if known.remedy != "" {
			reason = strings.TrimSuffix(reason, ".") + "; " + known.remedy
		}
		break
	}
	s.newRule(report, key, "the installer of %s refuses %s: %s", s.Release, refusal.Field, reason)
}

// describe returns the cluster as far as it is known before anything exists.
func (s *inspection) describe() manifest.Cluster {
	return manifest.Cluster{
		InfraID:       s.InfraID,
		ResourceGroup: s.ResourceGroup,
		Topology:      s.Topology,
		Settings:      schema.Settings{SSHKey: s.SSHKey, Proxy: s.Proxy, Settings: spec.Settings{Mirrors: s.Mirrors}},
		Stamp:         s.client.Config,
		Endpoints:     s.client.Endpoints,
		Deployer:      s.client.Principal,
	}
}

// checkPublishedEndpoints refuses an override only if it is the one way to sign in. The installer reads
// the stamp's metadata itself and cannot be told otherwise, and nor can the ingress and machine operators.
func (s *inspection) checkPublishedEndpoints(ctx context.Context, report *Report) error {
	overrides := s.client.Config.Endpoints
	if overrides.Login == "" && overrides.Audience == "" {
		return nil
	}
	if err := s.client.TryPublishedEndpoints(ctx); err != nil {
		s.newRule(report, "stamp.endpoints", "cannot reach the installer, which signs in only as the stamp's metadata says, and that fails; "+
			"have the stamp's operator correct %s/metadata/endpoints, or make the sign-in host there reachable. Without the override: %v", s.client.ARM, err)
	}
	return nil
}
