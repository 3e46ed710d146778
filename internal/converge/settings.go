package converge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// AddSettings holds each row of the table of settings against the cluster.
func (p *Plan) AddSettings(ctx context.Context, c manifest.Cluster) error {
	for _, row := range manifest.Settings() {
		s := setting{Setting: row, cluster: c, record: p.Record(row.Key), api: p.api}
		if err := p.addSetting(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// setting is a row, with all that it takes to write its object.
type setting struct {
	manifest.Setting
	cluster manifest.Cluster
	record  Record
	api     *cluster.Client
}

func (p *Plan) addSetting(ctx context.Context, s setting) error {
	wanted, err := s.Build(s.cluster)
	if err != nil {
		return cluster.RefusedError(err.Error())
	}
	if wanted == nil && !s.record.exists() {
		return nil
	}
	if wanted == nil && s.Removal == manifest.Keep {
		p.wanted[s.ID()] = s.record
		return nil
	}
	live, err := p.api.Read(ctx, s.Key)
	if err != nil {
		return err
	}
	patch, err := s.Patch(s.cluster, live, s.record.Entries)
	if err != nil {
		return cluster.RefusedError(err.Error())
	}
	fields, err := s.differences(live, patch)
	if err != nil {
		return err
	}
	step := Step{
		Write:   cluster.Write{Key: s.Key, Effect: s.EffectOf(fields), Do: s.write, Resumed: s.record.isUnfinished()},
		Reason:  Dropped,
		Fields:  fields,
		Reboots: s.Reboots(fields),
		Deletes: patch == nil && len(fields) > 0,
		// The names must stay in the zone until every node answers for them itself.
		last: s.Key == kube.DNS.Key && s.cluster.ZoneID == "",
	}
	if wanted != nil {
		step.Reason = reasonFor(s.record, wanted.Digest(), live != nil, len(fields) > 0 && !s.Renewed)
		p.wanted[s.ID()] = Record{Key: s.Key, Digest: wanted.Digest(), Entries: s.Entries(s.cluster)}
	}
	if step.Reason != 0 {
		p.Steps = append(p.Steps, step)
	}
	return nil
}

// differences lists the fields that a write would change. For an object that comes or goes, that is all of it.
func (s setting) differences(live json.RawMessage, patch *manifest.Object) ([]string, error) {
	switch {
	case patch == nil && (live == nil || s.Removal == manifest.TakeOut):
		return nil, nil
	case patch == nil || live == nil:
		return []string{"spec"}, nil
	}
	return manifest.Differences(live, patch.JSON)
}

// write reads the object again, so that an entry which somebody has added since the preview stays too.
func (s setting) write(ctx context.Context) (changed bool, _ error) {
	live, err := s.api.Read(ctx, s.Key)
	if err != nil {
		return false, err
	}
	patch, err := s.Patch(s.cluster, live, s.record.Entries)
	switch {
	case err != nil:
		return false, cluster.RefusedError(err.Error())
	case patch == nil && (live == nil || s.Removal == manifest.TakeOut):
		return false, nil
	case patch == nil:
		return true, s.api.Delete(ctx, s.Key)
	case live == nil && s.Removal == manifest.TakeOut:
		return false, errors.New("its operator has not made it yet")
	}
	return s.api.ApplyOver(ctx, *patch, live)
}

// HoldBackDrift leaves to the next run all that would roll nodes although the stack file has not changed.
// It is for a cluster that an older program has kept, which let others' edits stand. Unrecorded names
// the settings that such a program did not follow. An upgrade of the program must reboot no node.
func (p *Plan) HoldBackDrift(unrecorded func(kube.Key) bool) {
	var steps []Step
	for _, step := range p.Steps {
		isDrift := step.Reason == Missing || step.Reason == Edited || unrecorded(step.Key)
		switch {
		case !isDrift || !step.Effect.RollsNodes():
			steps = append(steps, step)
		case len(step.Fields) > 0:
			p.Notes = append(p.Notes, fmt.Sprintf("%s differs from the stack file. This run leaves it, since the program is new; "+
				"the next `up` writes it, and that reaches the nodes, so put into the stack file what is to stay", step))
		}
	}
	p.Steps = steps
}
