package openshift

import (
	"context"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/converge"
	"github.com/openshift-azurestack/openshift-azurestack/internal/intent"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

const settingsLedger = "settings"

// settingsPlan is all that differs between a cluster and its settings.
type settingsPlan struct {
	*converge.Plan
	// chores are the changes that are to no object in the table of settings.
	chores []chore
	// digests and cas go into the state.
	digests map[string]string
	cas     intent.Trust

	step        settingsStep
	stamp       *stamp.Client
	api         *cluster.Client
	description manifest.Cluster
}

// chore is a change that can be repeated, and that needs no record.
type chore struct {
	name string
	do   func(context.Context) error
}

func planSettings(ctx context.Context, s settingsStep, api *cluster.Client, review bool) (*settingsPlan, error) {
	c, err := s.Stamp(ctx)
	if err != nil {
		return nil, cluster.RefusedError(err.Error())
	}
	p := &settingsPlan{step: s, stamp: c, api: api}
	p.description = describeCluster(c, s.In.InfraID, s.In.ResourceGroup, s.In.Topology, s.In.Settings)
	p.description.ConfigServer = s.In.ConfigServer
	for _, part := range []func(context.Context) error{
		p.openLedger, p.planLogins, p.planTrust, p.planRouter, p.planEndpoints, p.planRegistry, p.planChores,
	} {
		if err := part(ctx); err != nil {
			return nil, err
		}
	}
	if err := p.AddSettings(ctx, p.description); err != nil {
		return nil, err
	}
	if p.isAdopting() {
		p.HoldBackDrift(isEndpoints)
	}
	manifests, err := p.objects().manifests(p.isAdopting())
	if err != nil {
		return nil, cluster.RefusedError(err.Error())
	}
	if err := p.AddManifests(ctx, manifests, review); err != nil {
		return nil, err
	}
	objects, err := p.description.Later()
	if err != nil {
		return nil, err
	}
	p.digests = manifest.Digests(objects)
	return p, p.AddRemovals(ctx)
}

// isInstalling reports whether this is the first step after bootstrap.
func (p *settingsPlan) isInstalling() bool {
	return p.step.Creating() && p.IsFirst() && followedManifests(p.step.In.Installed)
}

// isAdopting reports whether this is the first run on a cluster that an older program has kept.
func (p *settingsPlan) isAdopting() bool {
	return p.step.Declared && p.IsFirst() && !p.step.Out.Recorded && !followedManifests(p.step.In.Installed)
}

// isEndpoints knows the objects that an older program wrote only at the install.
func isEndpoints(key kube.Key) bool {
	return key == kube.CloudConfig.Key || key.IsA(kube.MachineConfigs.Key) && strings.HasSuffix(key.Name, "-azurestack-endpoints")
}

func (p *settingsPlan) objects() userObjects {
	s := p.step
	return userObjects{
		wanted:       s.In.Objects,
		former:       s.Old.Objects,
		sources:      s.In.Sources,
		bootstrapped: s.In.Bootstrapped,
		shapeNodes:   true,
		fresh:        s.Creating() && followedManifests(s.In.Installed),
	}
}

// applied returns the digests that Pulumi's state holds, by each object's path.
func (p *settingsPlan) applied() map[string]string {
	if p.step.Creating() {
		return p.step.In.Installed
	}
	return p.step.Out.Applied
}

// openLedger starts from Pulumi's state if the cluster has no ledger.
func (p *settingsPlan) openLedger(ctx context.Context) error {
	known, err := p.objects().ledger()
	if err != nil {
		return cluster.RefusedError(err.Error())
	}
	before := p.description
	if !p.step.Creating() {
		before.Settings = p.step.Old.Settings
	}
	// Which CAs are ours is for planTrust to say.
	before.Stamp.CABundle, before.TrustBundle = "", ""
	for _, row := range manifest.Settings() {
		if digest := p.applied()[row.Path()]; digest != "" {
			known[row.ID()] = converge.Record{Key: row.Key, Digest: digest, Entries: row.Entries(before)}
		}
	}
	p.Plan, err = converge.Open(ctx, p.api, settingsLedger, known)
	return err
}

func (p *settingsPlan) planRouter(ctx context.Context) (err error) {
	p.description.RouterPublicIP, err = routerPublicIP(ctx, p.stamp, p.description)
	if dns := p.description.NodeDNS; err == nil && dns.APIAddress != "" && dns.IngressAddress == "" {
		p.description.RouterAddress, err = p.api.IngressAddress(ctx)
	}
	return err
}

func (p *settingsPlan) planEndpoints(ctx context.Context) error {
	live, err := p.api.Endpoints(ctx)
	if err != nil || live == "" {
		return err
	}
	document, err := p.description.WithEndpoints(live, p.Record(kube.CloudConfig.Key).Entries)
	if err != nil {
		p.Notes = append(p.Notes, "stamp.endpoints: "+kube.CloudConfig.String()+" holds endpoints that are not JSON, so it is left as it is")
		return nil //nolint:nilerr // all else can still be repaired
	}
	p.description.EndpointsDocument = []byte(document)
	return nil
}

// planRegistry asks the stamp for the key, which is another if the account was made again.
func (p *settingsPlan) planRegistry(ctx context.Context) error {
	if !p.description.RegistryAccount {
		return nil
	}
	name := names.Cluster(p.description.InfraID).RegistryAccount()
	account, err := findAccount(ctx, p.step.Call, p.stamp.Group(p.description.ResourceGroup).Resource(armtype.StorageAccount, name))
	if account != nil {
		p.description.Registry.Account = name
		p.description.Registry.Key = account.Key()
	}
	return err
}

func (p *settingsPlan) announce() (differing []string) {
	for _, c := range p.chores {
		differing = append(differing, c.name)
	}
	return append(differing, announce(p.step.Call, p.Plan)...)
}
