package converge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/userfile"
)

// Manifest is an administrator's object.
type Manifest struct {
	userfile.Object
	// Former is the manifest as the last run had it, if it had one.
	Former json.RawMessage
	// Optional has it left out, and not waited for, if the cluster lacks its kind or its namespace.
	Optional bool
	// OnlyRecord has it written down as applied, and reported if the cluster differs.
	OnlyRecord bool
}

// AddManifests holds manifests against the cluster. With review, it also asks whether the server would take those that have changed.
func (p *Plan) AddManifests(ctx context.Context, manifests []Manifest, review bool) error {
	manifests = slices.Clone(manifests)
	slices.SortStableFunc(manifests, func(a, b Manifest) int { return rank(a.Key) - rank(b.Key) })
	var refusals []error
	for _, m := range manifests {
		// The server would judge it by a schema that is about to change.
		newSchema := slices.ContainsFunc(p.Steps, func(s Step) bool { return userfile.IsDefinition(s.Key) })
		err := p.addManifest(ctx, m, review && (!newSchema || userfile.IsDefinition(m.Key)))
		if _, refused := errors.AsType[cluster.RefusedError](err); refused {
			refusals = append(refusals, fmt.Errorf("%s: %s: %w", m.Source, m, err))
		} else if err != nil {
			return fmt.Errorf("%s: %w", m, err)
		}
	}
	return errors.Join(refusals...)
}

func rank(key kube.Key) int {
	if userfile.ComesFirst(key) {
		return 0
	}
	return 1
}

// sighting is an object as the cluster has it.
type sighting struct {
	// key is located.
	key  kube.Key
	live json.RawMessage
	metav1.ObjectMeta
}

// look leaves live nil for an object that does not exist. It fails with cluster.ErrNoKind if none could.
func (p *Plan) look(ctx context.Context, key kube.Key) (found sighting, err error) {
	found.key, err = p.api.Locate(ctx, key)
	if err != nil {
		return found, err
	}
	found.live, err = p.api.Read(ctx, found.key)
	if err != nil || found.live == nil {
		return found, err
	}
	found.ObjectMeta, err = metadataOf(found.live)
	return found, err
}

func metadataOf(object json.RawMessage) (metav1.ObjectMeta, error) {
	var partial metav1.PartialObjectMetadata
	err := json.Unmarshal(object, &partial)
	return partial.ObjectMeta, err
}

func (p *Plan) addManifest(ctx context.Context, m Manifest, review bool) error {
	found, err := p.look(ctx, m.Key)
	if m.Optional && errors.Is(err, cluster.ErrNoNamespace) {
		p.Notes = append(p.Notes, fmt.Sprintf("%s: %s is left out, since it names no namespace; to have it, copy it to the manifests with one", m.Source, m))
		return nil
	}
	served := !errors.Is(err, cluster.ErrNoKind)
	if err != nil && served {
		return err
	}
	if m.Optional && found.live == nil {
		if lacking, err := p.lacks(ctx, m, served); err != nil || lacking {
			return err
		}
	}
	fields, err := p.manifestDifferences(ctx, m, found)
	if err != nil {
		return err
	}
	record := p.Record(m.Key)
	created := record.proves(found)
	if found.live == nil {
		created = !m.OnlyRecord
	}
	p.wanted[m.ID()] = Record{Key: m.Key, Digest: m.Digest(), Created: created, UID: found.UID}
	if m.OnlyRecord {
		if found.live == nil || len(fields) > 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("%s: %s differs from the cluster. This run only records the folder; the next `up` applies it", m.Source, m))
		}
		return nil
	}

	reason := reasonFor(record, m.Digest(), found.live != nil, len(fields) > 0)
	if reason == 0 {
		return nil
	}
	if review && reason == Changed {
		if err := p.review(ctx, m, found, served); err != nil {
			return err
		}
	}
	p.Steps = append(p.Steps, p.stepFor(m, found, reason, fields))
	return nil
}

// stepFor has nodes waited for only if a field changes that reaches them. oc-mirror, for one, dates every object anew.
func (p *Plan) stepFor(m Manifest, found sighting, reason Reason, differing []string) Step {
	changing := differing
	if found.live == nil {
		changing = fieldsOf(m.JSON)
	} else if m.Former != nil && reason == Changed {
		leaving, _ := manifest.Differences(m.JSON, m.Former) // both have been decoded before
		changing = slices.Concat(differing, leaving)
	}
	write := cluster.Write{Key: m.Key, Resumed: reason == Unfinished}
	write.Do = func(ctx context.Context) (bool, error) { return p.apply(ctx, m) }
	if write.Resumed || userfile.Reaches(m.Key, changing) {
		write.Effect = m.Effect
	}
	return Step{Write: write, Reason: reason, Fields: differing, Reboots: userfile.Reboots(m.Key, changing), together: true}
}

// fieldsOf lists all that an object sets.
func fieldsOf(object json.RawMessage) []string {
	fields, _ := manifest.Differences(json.RawMessage("{}"), object) // an object that does not exist has none
	return fields
}

// lacks reports, and notes, that the cluster has no place for an object.
func (p *Plan) lacks(ctx context.Context, m Manifest, served bool) (bool, error) {
	missing := "kind"
	if served && m.Namespace == "" {
		return false, nil
	}
	if served {
		namespace, err := p.api.Read(ctx, kube.Namespaces.Named(m.Namespace).Key)
		if err != nil || namespace != nil {
			return false, err
		}
		missing = "namespace"
	}
	p.Notes = append(p.Notes, fmt.Sprintf("%s: %s is left out, since the cluster lacks its %s", m.Source, m, missing))
	return true, nil
}

// manifestDifferences asks the server only in doubt. It may hold a value in another spelling, or a list with others' entries in it.
func (p *Plan) manifestDifferences(ctx context.Context, m Manifest, found sighting) ([]string, error) {
	if found.live == nil {
		return nil, nil
	}
	fields, err := manifest.Differences(found.live, m.JSON)
	if err != nil || len(fields) == 0 {
		return nil, err
	}
	// If the server would refuse the manifest, the object does differ from it.
	if result, err := p.api.Rehearse(ctx, found.key, m.JSON); err == nil && manifest.SameContents(found.live, result) {
		return nil, nil
	}
	return fields, nil
}

func (p *Plan) review(ctx context.Context, m Manifest, found sighting, served bool) error {
	if !served {
		p.Notes = append(p.Notes, fmt.Sprintf("%s: the cluster has no kind %s in %s yet; `up` waits for an operator to bring it", m.Source, m.Kind, m.APIVersion))
		return nil
	}
	_, err := p.api.Rehearse(ctx, found.key, m.JSON)
	if _, refused := errors.AsType[cluster.RefusedError](err); refused {
		return err
	}
	return nil
}

func (p *Plan) apply(ctx context.Context, m Manifest) (changed bool, _ error) {
	found, err := p.look(ctx, m.Key)
	if err != nil {
		return false, err
	}
	record := p.wanted[m.ID()]
	// An operator may have made the object since we found none. Once we have written to it, only the ledger can tell.
	if record.Created && record.UID == "" && found.live != nil && !cluster.HasOurManifest(found.ObjectMeta) && !p.Record(m.Key).proves(found) {
		record.Created = false
		ledger := p.underWay()
		ledger[m.ID()] = Record{Key: m.Key}
		if err := p.store(ctx, ledger); err != nil {
			return false, err
		}
		p.wanted[m.ID()] = record
	}
	if err := p.claimFields(ctx, m, found); err != nil {
		return false, err
	}
	result, err := p.api.ServerApply(ctx, found.key, m.JSON)
	if err != nil {
		return true, err
	}
	applied, err := metadataOf(result)
	record.UID = applied.UID
	p.wanted[m.ID()] = record
	return !manifest.SameContents(found.live, result), err
}

// claimFields sees to it that a field which has left a manifest leaves its object too.
func (p *Plan) claimFields(ctx context.Context, m Manifest, found sighting) error {
	if found.live == nil || m.Former == nil || bytes.Equal(m.Former, m.JSON) {
		return nil
	}
	// An object that was only recorded has never had the former manifest from us.
	if fields, err := manifest.Differences(found.live, m.Former); err == nil && len(fields) == 0 && !cluster.HasOurManifest(found.ObjectMeta) {
		if result, err := p.api.ServerApply(ctx, found.key, m.Former); err == nil {
			found.ObjectMeta, _ = metadataOf(result) // without it, there is nothing to take over
		}
	}
	return p.api.TakeOver(ctx, found.key, found.ObjectMeta)
}
