package components

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/userfile"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// userObjects is the administrator's objects, by where they come from.
type userObjects struct {
	manifests, mirrorResources, secrets []userfile.Object
	// folderMirrors are those that mirrorResources give.
	folderMirrors []spec.Mirror
}

// objects reads them all. One that two sources give alike counts once.
func (a *ClusterArgs) objects() (u userObjects, _ error) {
	var check checker
	seen := map[string]userfile.Object{}
	distinct := func(field string, objects []userfile.Object) []userfile.Object {
		return slices.DeleteFunc(objects, func(o userfile.Object) bool {
			first, repeated := seen[o.ID()]
			if repeated && first.Digest() != o.Digest() {
				check.Addf(field, "%s: gives %s, and so does %s; keep one", o.Source, o, first.Source)
			}
			seen[o.ID()] = o
			return repeated
		})
	}
	parse := func(field string, files map[string]string) []userfile.Object {
		folder, problems := userfile.Parse(files)
		for _, err := range problems {
			check.Add(field, err)
		}
		return distinct(field, folder.Objects)
	}
	u.mirrorResources = parse("cluster.mirrorResourcesDir", a.MirrorResources)
	u.manifests = parse("cluster.manifestsDir", a.Manifests)
	for i, s := range a.Secrets {
		source := fmt.Sprintf("cluster.secrets[%d]", i)
		secret, err := userfile.Secret(s, source)
		check.Add(source, err)
		u.secrets = append(u.secrets, secret)
	}
	u.secrets = distinct("cluster.secrets", u.secrets)

	var err error
	u.folderMirrors, err = userfile.DigestMirrors(u.mirrorResources)
	check.Add("cluster.mirrorResourcesDir", err)
	return u, check.Err("with the manifests")
}

func (u userObjects) all() []userfile.Object {
	return slices.Concat(u.manifests, u.mirrorResources, u.secrets)
}

// sources says, by ID, where each was read.
func (u userObjects) sources(pick func(kube.Key) bool) map[string]string {
	sources := map[string]string{}
	for _, o := range u.all() {
		if pick(o.Key) {
			sources[o.ID()] = o.Source
		}
	}
	return sources
}

// inputs returns some of them as the plugin takes them.
func (u userObjects) inputs(pick func(kube.Key) bool) schema.Objects {
	byID := func(objects []userfile.Object) map[string]string {
		documents := map[string]string{}
		for _, o := range objects {
			if pick(o.Key) {
				documents[o.ID()] = string(o.JSON)
			}
		}
		return documents
	}
	return schema.Objects{Manifests: byID(u.manifests), MirrorResources: byID(u.mirrorResources), Secrets: byID(u.secrets)}
}

// findCollisions refuses a new cluster at once. On a live one, only the plugin can tell whether an older program took the manifest.
func (p *plan) findCollisions() error {
	var given []manifest.Object
	for _, o := range p.objects.all() {
		given = append(given, o.Object)
	}
	description := manifest.Cluster{InfraID: p.facts.InfraID, Topology: p.topology(), Settings: schema.Settings{Settings: p.Settings}}
	p.collisions = description.Collisions(given, p.layout().Infra > 0)
	if p.site.Live {
		return nil
	}
	var check checker
	sources := p.objects.sources(p.collides)
	for _, id := range slices.Sorted(maps.Keys(p.collisions)) {
		check.Addf(sources[id], "%s", p.collisions[id])
	}
	return check.Err("with the manifests")
}

func (p *plan) collides(key kube.Key) bool { return p.collisions[key.ID()] != "" }

// bootstrapped lists, as JSON, the objects that bootstrap made from the administrator's files.
func bootstrapped(assets *InstallAssets) pulumi.StringOutput {
	return derive(func(in []string) ([]byte, error) {
		keys := userfile.Bootstrapped(in[0])
		if len(keys) == 0 {
			return nil, nil
		}
		return json.Marshal(keys)
	}, assets.BootstrapIgnition)
}
