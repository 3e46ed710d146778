package stacks

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

// plan is all that is known before the first write. It turns config into Args and options.
type plan struct {
	*config.Config
	components.Facts
	// ownerID is unknown in a first preview, where Facts.OwnerID is empty.
	ownerID   pulumi.StringOutput
	providers *components.Providers
	site      components.Site
	// common holds the options that every resource gets.
	common        pulumi.ResourceOption
	irreplaceable *irreplaceable
	// root is the Sweeper that a whole destroy ends with. It is nil until begin has declared it.
	root pulumi.Resource
}

// after gives a resource its place in the order. A whole destroy leaves it to the root, which goes by what
// the stamp holds. So a Delete that does arrive is part of something less, and its plugin may refuse it.
func (p *plan) after(resources ...pulumi.Resource) pulumi.ResourceOption {
	return pulumi.Composite(p.common, pulumi.DependsOn(resources), pulumi.DeletedWith(p.root))
}

// guarded is after, for what cluster.protect covers: all that the cluster needs to run, whatever its workers are.
func (p *plan) guarded(resources ...pulumi.Resource) pulumi.ResourceOption {
	return pulumi.Composite(p.after(resources...), pulumi.Protect(p.Cluster.Protect))
}

func stampArgs(cfg *config.Config) components.StampArgs {
	return components.StampArgs{
		ARMEndpoint:               cfg.Stamp.ARMEndpoint,
		Region:                    cfg.Stamp.Region,
		CABundle:                  cfg.Stamp.CABundle,
		Endpoints:                 components.Endpoints(cfg.Stamp.Endpoints),
		APIVersions:               cfg.Stamp.APIVersions,
		VMBatch:                   components.VMBatch(cfg.Stamp.VMBatch),
		KeepVolumes:               cfg.Cluster.KeepVolumes,
		Guarded:                   true,
		SubscriptionID:            cfg.Credentials.SubscriptionID,
		TenantID:                  cfg.Credentials.TenantID,
		ClientID:                  cfg.Credentials.ClientID,
		ClientSecret:              cfg.Credentials.ClientSecret,
		ClientCertificateFile:     cfg.Credentials.ClientCertificateFile,
		ClientCertificatePassword: cfg.Credentials.ClientCertificatePassword,
	}
}

func (p *plan) sweeperArgs(machinesOnly bool) components.SweeperArgs {
	return components.SweeperArgs{
		ResourceGroup: p.ResourceGroup,
		InfraID:       p.InfraID,
		OwnerID:       p.ownerID,
		ZoneID:        p.zoneID(),
		MachinesOnly:  machinesOnly,
	}
}

func (p *plan) topology() components.Topology {
	t := components.Topology{
		Name:            p.Cluster.Name,
		BaseDomain:      p.Cluster.BaseDomain,
		LoadBalancerSKU: p.LoadBalancerSKU,
		MachineCIDR:     p.Network.MachineCIDR,
		PodCIDR:         p.Network.PodCIDR,
		ServiceCIDR:     p.Network.ServiceCIDR,
		ControlPlane:    pool(names.Master, p.ControlPlane.Machines),
		FIPS:            p.Cluster.FIPS,
		Internal:        p.Cluster.Publish == config.Internal,
		Network:         components.ExistingNetwork(p.Network.Existing),
		Capabilities:    p.Cluster.Capabilities,
		RegistryAccount: p.Registry.Storage == config.RegistryBlob,
	}
	for _, w := range p.Workers {
		workers := pool(w.Name, w.Machines)
		workers.MachineAPI = w.ManagedBy == config.ByMachineAPI
		t.Workers = append(t.Workers, workers)
	}
	return t
}

func pool(name string, m config.Machines) components.Pool {
	return components.Pool{Name: name, Replicas: *m.Replicas, VMSize: m.VMSize, DiskSizeGB: m.DiskSizeGB, DiskType: m.DiskType}
}

func (p *plan) updateTerms() components.UpdateTerms {
	return components.UpdateTerms{Channel: p.Cluster.Channel, Acknowledge: p.Cluster.Acknowledge, Signatures: p.Cluster.ReleaseSignatures}
}
