// Package converge brings a cluster's objects to what a stack asks, from whatever state they are in.
//
// It goes by what the cluster holds, and not by Pulumi's state, which a failed or killed run leaves behind the truth.
// What cannot be seen in the objects themselves, it writes down in the cluster before it changes them.
package converge

import (
	"context"
	"maps"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Reason says why an object is to be written.
type Reason int

// The reasons.
const (
	// Changed is an object that the stack now wants otherwise, or newly.
	Changed Reason = iota + 1
	// Unfinished is one that an earlier run began to change, and did not see through.
	Unfinished
	// Missing and Edited are drift.
	Missing
	Edited
	// Dropped is one that the stack no longer wants.
	Dropped
)

// Step is one write.
type Step struct {
	cluster.Write
	Reason Reason
	// Fields are those that differ in an Edited object.
	Fields []string
	// Reboots says that the nodes which it reaches will reboot.
	Reboots bool
	// Deletes says that the object goes, where a Dropped one may only lose our entries.
	Deletes bool

	// together lets the step be tried beside those next to it that have this too.
	together bool
	// last has it wait until the nodes have all the others.
	last bool
}

// Plan is all that differs between a cluster and what a stack asks of it.
type Plan struct {
	Steps []Step
	// Notes say what is left as it is, and why.
	Notes []string

	api  *cluster.Client
	name string
	// found is the ledger that the cluster has, or else what we take it to be. Wanted is the one after the steps.
	found, wanted Ledger
	// stored says that the cluster has a ledger.
	stored bool
}

// Open reads a ledger, by a name of the caller's. If the cluster has none, it starts from the one given.
func Open(ctx context.Context, api *cluster.Client, name string, otherwise Ledger) (*Plan, error) {
	found, err := readLedger(ctx, api, name)
	plan := &Plan{api: api, name: name, found: found, wanted: Ledger{}, stored: found != nil}
	if found == nil {
		plan.found = otherwise
	}
	return plan, err
}

// IsFirst reports whether the cluster has no ledger yet.
func (p *Plan) IsFirst() bool { return !p.stored }

// Record returns what earlier runs have written down of an object.
func (p *Plan) Record(key kube.Key) Record { return p.found[key.ID()] }

// Claim adds to the entries that we have put in an object, for a cluster that has no ledger to say so.
func (p *Plan) Claim(key kube.Key, entries []string) {
	if record := p.Record(key); !p.stored && record.exists() {
		record.Entries = append(record.Entries, entries...)
		p.found[key.ID()] = record
	}
}

// Has reports whether some step has an effect.
func (p *Plan) Has(effect manifest.Effect) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Effect == effect })
}

// Writes reports whether some step is for an object.
func (p *Plan) Writes(key kube.Key) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.ID() == key.ID() })
}

// ChangesLedger reports whether the ledger is to change, even if no object is.
func (p *Plan) ChangesLedger() bool {
	if !p.stored {
		return len(p.wanted) > 0
	}
	return !maps.EqualFunc(p.found, p.wanted, Record.equal)
}

// Run makes the steps. Then is what else must be over before they count as seen through.
func (p *Plan) Run(ctx context.Context, wait *cluster.Wait, then func() error) error {
	if len(p.Steps) > 0 {
		if err := p.save(ctx, wait, p.underWay()); err != nil {
			return err
		}
	}
	for _, last := range []bool{false, true} {
		if err := p.api.Roll(ctx, wait, p.batches(last)...); err != nil {
			return err
		}
	}
	if err := then(); err != nil || len(p.Steps) == 0 && !p.ChangesLedger() {
		return err
	}
	return p.save(ctx, wait, p.wanted)
}

// underWay returns the ledger for the time of the steps. It holds all that either the old or the new stack file would need to know.
func (p *Plan) underWay() Ledger {
	ledger := maps.Clone(p.wanted)
	for _, step := range p.Steps {
		before := p.found[step.ID()]
		record, stays := p.wanted[step.ID()]
		if !stays {
			record = before
		}
		record.Digest = ""
		record.Entries = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Entries, record.Entries))))
		ledger[step.ID()] = record
	}
	return ledger
}

// batches puts the removals last, and in reverse, so that nothing is ever left naming what is gone.
func (p *Plan) batches(last bool) (batches [][]cluster.Write) {
	var writes, removals []Step
	for _, step := range p.Steps {
		switch {
		case step.last != last:
		case step.Reason == Dropped:
			removals = slices.Insert(removals, 0, step)
		default:
			writes = append(writes, step)
		}
	}
	for _, steps := range [][]Step{writes, removals} {
		for i, step := range steps {
			if i == 0 || !step.together || !steps[i-1].together {
				batches = append(batches, nil)
			}
			batches[len(batches)-1] = append(batches[len(batches)-1], step.Write)
		}
	}
	return batches
}

// reasonFor says why an object that the stack wants is to be written, or returns zero.
func reasonFor(record Record, digest string, exists, differs bool) Reason {
	switch {
	case record.isUnfinished():
		return Unfinished
	case record.Digest != digest:
		return Changed
	case !exists:
		return Missing
	case differs:
		return Edited
	}
	return 0
}
