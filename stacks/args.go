package stacks

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func clusterArgs(cfg *config.Config) components.ClusterArgs {
	cluster := cfg.Cluster
	return components.ClusterArgs{
		Name:       cluster.Name,
		BaseDomain: cluster.BaseDomain,
		Stamp:      stampArgs(cfg),
		PullSecret: pulumi.String(cluster.PullSecret),
		Masters: components.Masters{
			Pool:         pool(cfg.ControlPlane.Machines),
			FaultDomains: cfg.ControlPlane.FaultDomains,
			Rebuild:      cfg.ControlPlane.Rebuild,
		},
		Workers: workers(cfg.Workers),
		Network: network(cfg),
		DNS: components.ClusterDNS{
			ZoneResourceGroup: cfg.DNS.ZoneResourceGroup,
			OnNodes:           cfg.DNS.Mode == config.DNSNode,
			PublishRecords:    cfg.DNS.PublishRecords,
			Forwarders:        cfg.DNS.Forwarders,
			Overrides:         cfg.DNS.Overrides,
		},
		Image:           spec.Image(cfg.Image),
		Installer:       cluster.Installer,
		InfraID:         cluster.InfraID,
		ResourceGroup:   cluster.ResourceGroup,
		Tags:            cluster.Tags,
		FaultDomains:    faultDomains(cfg.Stamp),
		FIPS:            cluster.FIPS,
		Capabilities:    cluster.Capabilities,
		RegistryAccount: cfg.Registry.Storage == config.RegistryBlob,
		Manifests:       cluster.Manifests,
		MirrorResources: cluster.MirrorResources,
		Secrets:         secrets(cluster.Secrets),
		SSHKey:          cluster.SSHKey,
		Principals:      principals(cfg.Credentials),
		Proxy:           spec.Proxy{HTTPProxy: cluster.Proxy.HTTPProxy, HTTPSProxy: cluster.Proxy.HTTPSProxy, NoProxy: cluster.Proxy.NoProxy},
		Settings:        settings(cfg),
		Update:          spec.Update{Version: cluster.Version, Image: cluster.ReleaseImage},
		UpdateTerms:     spec.UpdateTerms{Channel: cluster.Channel, Acknowledge: cluster.Acknowledge, Signatures: cluster.ReleaseSignatures},
		Protect:         cluster.Protect,
		KeepVolumes:     cluster.KeepVolumes,
		SkipChecks:      cfg.Preflight.Skip,
		Timeouts:        spec.Timeouts(cfg.Timeouts),
	}
}

func stampArgs(cfg *config.Config) components.StampArgs {
	return components.StampArgs{
		ARMEndpoint:               cfg.Stamp.ARMEndpoint,
		Region:                    cfg.Stamp.Region,
		CABundle:                  cfg.Stamp.CABundle,
		Endpoints:                 spec.Endpoints(cfg.Stamp.Endpoints),
		APIVersions:               cfg.Stamp.APIVersions,
		VMBatch:                   spec.VMBatch(cfg.Stamp.VMBatch),
		SubscriptionID:            cfg.Credentials.SubscriptionID,
		TenantID:                  cfg.Credentials.TenantID,
		ClientID:                  cfg.Credentials.ClientID,
		ClientSecret:              cfg.Credentials.ClientSecret,
		ClientCertificateFile:     cfg.Credentials.ClientCertificateFile,
		ClientCertificatePassword: cfg.Credentials.ClientCertificatePassword,
	}
}

// faultDomains is zero unless the number was asked for. A program that edits a loaded Config sets only the number.
func faultDomains(stamp config.Stamp) int {
	if !stamp.FaultDomainsGiven && stamp.FaultDomains == spec.DefaultFaultDomains {
		return 0
	}
	return stamp.FaultDomains
}

func pool(m config.Machines) spec.Pool {
	return spec.Pool{Replicas: *m.Replicas, VMSize: m.VMSize, DiskSizeGB: m.DiskSizeGB, DiskType: m.DiskType}
}

func workers(pools []config.WorkerPool) (all []components.Workers) {
	for _, given := range pools {
		w := components.Workers{Pool: pool(given.Machines), Labels: given.Labels, Infra: given.Role == config.RoleInfra}
		w.Pool.Name = given.Name
		w.Pool.MachineAPI = given.ManagedBy == config.ByMachineAPI
		w.Pool.Subnet = given.Subnet
		if given.MaxUnavailable != nil {
			w.Pool.MaxUnavailable = *given.MaxUnavailable
		}
		if bounds := given.Autoscale; bounds != nil {
			w.Pool.Autoscale = spec.Autoscale{Min: *bounds.Min, Max: *bounds.Max}
		}
		for _, disk := range given.DataDisks {
			w.DataDisks = append(w.DataDisks, spec.DataDisk{LUN: *disk.LUN, SizeGB: disk.SizeGB, Type: disk.Type})
		}
		for _, taint := range given.Taints {
			w.Taints = append(w.Taints, spec.Taint(taint))
		}
		all = append(all, w)
	}
	return all
}

func network(cfg *config.Config) components.ClusterNetwork {
	return components.ClusterNetwork{
		MachineCIDR:     cfg.Network.MachineCIDR,
		PodCIDR:         cfg.Network.PodCIDR,
		ServiceCIDR:     cfg.Network.ServiceCIDR,
		APIAllowedCIDRs: cfg.Network.APIAllowedCIDRs,
		SSHAllowedCIDRs: cfg.Network.SSHAllowedCIDRs,
		LoadBalancerSKU: cfg.Network.LoadBalancerSKU,
		DNSServers:      cfg.Network.DNSServers,
		Existing:        spec.ExistingNetwork(cfg.Network.Existing),
		Internal:        cfg.Cluster.Publish == config.Internal,
		IngressAddress:  cfg.Network.IngressAddress,
		APIProxy:        cfg.Cluster.APIProxy,
	}
}

func principals(credentials config.Credentials) (all []spec.Principal) {
	if shared := credentials.Cluster; shared != nil {
		all = append(all, spec.Principal{ClientID: shared.ClientID, ClientSecret: shared.ClientSecret})
	}
	for _, operator := range slices.Sorted(maps.Keys(credentials.Operators)) {
		own := credentials.Operators[operator]
		all = append(all, spec.Principal{Operator: operator, ClientID: own.ClientID, ClientSecret: own.ClientSecret})
	}
	return all
}

func settings(cfg *config.Config) spec.Settings {
	api, ingress := cfg.Cluster.Certificates.API, cfg.Cluster.Certificates.Ingress
	settings := spec.Settings{
		NTPServers:         cfg.Cluster.NTPServers,
		StampCA:            stampCA(cfg.Stamp),
		APICertificate:     spec.Certificate{Chain: api.Certificate, Key: api.Key},
		IngressCertificate: spec.Certificate{Chain: ingress.Certificate, Key: ingress.Key},
		EncryptEtcd:        cfg.Cluster.EncryptEtcd,
	}
	trust := func(setting string, t config.Trust) {
		if t.CABundle != "" {
			settings.OtherCAs = append(settings.OtherCAs, spec.CASource{Setting: setting, File: t.CABundleFile, PEM: t.CABundle})
		}
	}
	trust("cluster.proxy.caBundle", cfg.Cluster.Proxy.Trust)
	for i, m := range cfg.Cluster.Mirrors {
		settings.Mirrors = append(settings.Mirrors, spec.Mirror{Source: m.Source, Mirrors: m.Mirrors})
		trust(fmt.Sprintf("cluster.mirrors[%d].caBundle", i), m.Trust)
	}
	trust("cluster.trustedCaBundle", config.Trust{CABundle: cfg.Cluster.TrustedCABundle, CABundleFile: cfg.Cluster.TrustedCABundleFile})
	trust("cluster.certificates.ingress", config.Trust{CABundle: ingress.Root})
	return settings
}

func secrets(given []config.Secret) (all []spec.Secret) {
	for _, s := range given {
		all = append(all, spec.Secret(s))
	}
	return all
}

// stampCA leaves out what the environment gives, so that it is the same on every machine.
func stampCA(stamp config.Stamp) spec.CASource {
	source := spec.CASource{Setting: "stamp.caBundle", Environment: stamp.CAFromEnvironment}
	if !source.Environment {
		source.File = stamp.CABundleFile
		source.PEM = stamp.CABundle
	}
	return source
}
