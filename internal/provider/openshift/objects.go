package openshift

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/converge"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/userfile"
)

// userObjects is the administrator's objects, as the inputs of a ClusterSettings or of a Manifests give them.
type userObjects struct {
	wanted, former schema.Objects
	sources        map[string]string
	// bootstrapped is schema.Manifests.Bootstrapped. Of those, the ones that shape the nodes are the ClusterSettings'.
	bootstrapped string
	shapeNodes   bool
	// fresh says that this is the first run after an install whose program followed its manifests.
	fresh bool
}

func allOf(objects schema.Objects) map[string]string {
	all := map[string]string{}
	for _, part := range []map[string]string{objects.Manifests, objects.MirrorResources, objects.Secrets} {
		maps.Copy(all, part)
	}
	return all
}

// manifests returns what is wanted. With onlyRecord, the files of cluster.manifestsDir are not applied.
func (u userObjects) manifests(onlyRecord bool) (manifests []converge.Manifest, _ error) {
	wanted, former := allOf(u.wanted), allOf(u.former)
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		object, err := userfile.Decode(wanted[id])
		if err != nil {
			return nil, fmt.Errorf("%s %w", id, err)
		}
		object.Source = u.sources[id]
		m := converge.Manifest{
			Object:     object,
			Optional:   u.wanted.MirrorResources[id] != "",
			OnlyRecord: onlyRecord && u.wanted.Manifests[id] != "",
		}
		if former[id] != "" {
			m.Former = json.RawMessage(former[id])
		}
		manifests = append(manifests, m)
	}
	return manifests, nil
}

// ledger returns what Pulumi's state knows, for a cluster that has no ledger.
func (u userObjects) ledger() (converge.Ledger, error) {
	ledger := converge.Ledger{}
	for id, document := range allOf(u.former) {
		object, err := userfile.Decode(document)
		if err != nil {
			return nil, fmt.Errorf("%s %w", id, err)
		}
		ledger[id] = converge.Record{Key: object.Key, Digest: object.Digest()}
	}
	var made []kube.Key
	if u.bootstrapped != "" {
		if err := json.Unmarshal([]byte(u.bootstrapped), &made); err != nil {
			return nil, fmt.Errorf("bootstrapped: %w", err)
		}
	}
	wanted := allOf(u.wanted)
	for _, key := range made {
		record, recorded := ledger[key.ID()]
		if !recorded {
			record = converge.Record{Key: key, Digest: "as bootstrap made it"}
		}
		record.Created = true
		// A file that left the folder while that had no effect must not now take its object along.
		if userfile.ShapesNodes(key) == u.shapeNodes && (u.fresh || recorded || wanted[key.ID()] != "") {
			ledger[key.ID()] = record
		}
	}
	return ledger, nil
}

// followedManifests reports whether the program that made the install assets kept a ledger afterwards.
func followedManifests(installed map[string]string) bool {
	return installed[schema.LiveManifestsKey] != ""
}
