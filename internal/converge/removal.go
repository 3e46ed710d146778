package converge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/userfile"
)

// AddRemovals comes after AddSettings and AddManifests. It deals with each manifest that is in the ledger and no longer wanted.
func (p *Plan) AddRemovals(ctx context.Context) error {
	for _, id := range slices.Sorted(maps.Keys(p.found)) {
		if _, wanted := p.wanted[id]; wanted || p.Writes(p.found[id].Key) {
			continue
		}
		if err := p.addRemoval(ctx, p.found[id]); err != nil {
			return fmt.Errorf("%s: %w", p.found[id], err)
		}
	}
	return nil
}

func (p *Plan) addRemoval(ctx context.Context, record Record) error {
	found, err := p.lookInAnyVersion(ctx, record.Key)
	if err != nil {
		return err
	}
	if p.handOver(record, found) {
		return nil
	}
	effect := userfile.EffectOf(record.Key, found.Labels)
	// An earlier run may have deleted it, and ended before the nodes had taken that up.
	if found.live == nil && (!record.isUnfinished() || effect == manifest.NoEffect) {
		return nil
	}
	if why := whyItStays(record, found); why != "" {
		p.Notes = append(p.Notes, fmt.Sprintf("%s is no longer among the manifests, but stays in the cluster, since %s", record, why))
		return nil
	}
	remove := func(ctx context.Context) (bool, error) {
		if found.live == nil {
			return false, nil
		}
		return true, p.api.Delete(ctx, found.key)
	}
	p.Steps = append(p.Steps, Step{
		Write:    cluster.Write{Key: record.Key, Effect: effect, Do: remove, Resumed: record.isUnfinished()},
		Reason:   Dropped,
		Reboots:  userfile.Reboots(record.Key, fieldsOf(found.live)),
		Deletes:  found.live != nil,
		together: true,
	})
	// While the deletion is under way, this alone still proves the object ours.
	record.UID = found.UID
	p.found[record.ID()] = record
	return nil
}

// handOver reports whether a manifest now has the very object under another ID, and gives it what the record knew.
// That happens when a cluster-wide object loses a namespace that it never needed, or when two groups serve a kind.
func (p *Plan) handOver(record Record, found sighting) bool {
	for id, wanted := range p.wanted {
		if found.live != nil && wanted.UID == found.UID {
			wanted.Created = wanted.Created || record.proves(found)
			p.wanted[id] = wanted
			return true
		}
	}
	return false
}

// lookInAnyVersion finds an object although its operator has dropped the version that it was written in.
func (p *Plan) lookInAnyVersion(ctx context.Context, key kube.Key) (sighting, error) {
	found, err := p.look(ctx, key)
	if !errors.Is(err, cluster.ErrNoKind) {
		return found, err
	}
	key, err = p.api.PreferredVersion(ctx, key)
	if err == nil {
		found, err = p.look(ctx, key)
	}
	if errors.Is(err, cluster.ErrNoKind) {
		return sighting{}, nil
	}
	return found, err
}

func whyItStays(record Record, found sighting) string {
	switch never := userfile.WhyNeverDeleted(record.Key); {
	case found.live == nil:
		return ""
	case never != "":
		return never
	case isPoolInUse(found):
		return "its nodes would lose their config; take them out of the pool, and then delete it by hand"
	case !record.proves(found):
		return "nothing proves that it was made from its file; delete it by hand if it should go"
	}
	return ""
}

// isPoolInUse matters since a pool's rendered configs go with it, and a node cannot leave one that is gone.
func isPoolInUse(found sighting) bool {
	var pool mcfgv1.MachineConfigPool
	return found.key.IsA(kube.MachineConfigPools.Key) && (json.Unmarshal(found.live, &pool) != nil || pool.Status.MachineCount > 0)
}

// proves reports whether a live object is one that we made.
func (r Record) proves(found sighting) bool {
	switch {
	case !r.Created:
		return false
	case r.UID != "":
		return r.UID == found.UID
	}
	// A run that ended early may not have come to make it. One that is in the ledger from the start was made by bootstrap.
	return !r.isUnfinished() || cluster.HasOurManifest(found.ObjectMeta)
}
