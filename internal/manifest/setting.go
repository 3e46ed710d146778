package manifest

import (
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// Setting is a row of the table in settings.go: one object that we keep in a cluster.
type Setting struct {
	recipe
	// From names the key in the stack file that it follows.
	From    string
	When    When
	Effect  Effect
	Removal Removal
	// Gentle lists the fields whose change the nodes take without a reboot.
	Gentle []string
	// Unrendered lists those of them whose change does not reach the nodes at all, so that there is nothing to wait for.
	Unrendered []string
	// Renewed says that the cluster may write the object anew by itself, so that other contents are no drift.
	Renewed bool
	// OnlyOurs lists the fields that are ours, in an object that an administrator's manifest may set the rest of.
	OnlyOurs func(Cluster) []string
}

// When says when we write an object.
type When int

const (
	// InstallOnly is written once, and is then the cluster's administrator's to change.
	InstallOnly When = iota + 1
	// LaterOnly is written when it changes. At the install, the installer derives it from install-config.yaml.
	LaterOnly
	// InstallAndLater is both.
	InstallAndLater
)

// Effect says what a change to an object sets off, and so what to wait for.
type Effect int

// The effects.
const (
	NoEffect Effect = iota
	// RestartsConsumers has us delete the pods that read a Secret when they started.
	RestartsConsumers
	// ChangesAPIServers and ChangesRouter have operators replace those pods.
	ChangesAPIServers
	ChangesRouter
	// RollsMasters renders a new config for the masters' pool, RollsWorkers for every other pool, and RollsAllNodes for all.
	RollsMasters
	RollsWorkers
	RollsAllNodes
)

// RollsNodes reports whether the change reaches any pool.
func (e Effect) RollsNodes() bool { return e.Rolls(names.Master) || e.Rolls(names.Worker) }

// Rolls reports whether the change reaches a machine config pool.
func (e Effect) Rolls(pool string) bool {
	if pool == names.Master {
		return e == RollsMasters || e == RollsAllNodes
	}
	return e == RollsWorkers || e == RollsAllNodes
}

// Removal says what becomes of an object that is no longer wanted.
type Removal int

const (
	// Keep is for what the cluster is better off with than without.
	Keep Removal = iota
	// Delete is for what the nodes would otherwise go on using.
	Delete
	// TakeOut is for a shared object, which loses only our entries.
	TakeOut
)

// recipe says how to build one object.
type recipe struct {
	kube.Key
	// build returns nil if the cluster needs no such object.
	build func(Cluster) (*Object, error)
	// share is set for an object that also holds others' entries.
	share *sharing
}

// built makes a recipe from a function that returns nil if the cluster needs no such object.
func built[T any](ref kube.Ref[T], build func(Cluster) (*T, error), blanks ...blank) recipe {
	return recipe{Key: ref.Key, build: func(c Cluster) (*Object, error) {
		value, err := build(c)
		if err != nil || value == nil {
			return nil, err
		}
		object, err := newObject(ref, *value, blanks...)
		return &object, err
	}}
}

// Settings returns the rows that follow the stack file for the cluster's life, in the order in which they are written.
func Settings() []Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s Setting) bool { return s.When == InstallOnly })
}

// Build returns the object as it would be with nobody else's entries in it, or nil if the cluster needs none.
func (s Setting) Build(c Cluster) (*Object, error) {
	object, err := s.build(c)
	if object != nil {
		object.Effect = s.Effect
	}
	return object, err
}

// Reboots reports whether a change to some fields of the object reboots nodes.
func (s Setting) Reboots(fields []string) bool {
	return s.Effect.RollsNodes() && anyOutside(fields, s.Gentle)
}

// EffectOf says what a change to some fields of the object sets off.
func (s Setting) EffectOf(fields []string) Effect {
	if len(fields) > 0 && !anyOutside(fields, s.Unrendered) {
		return NoEffect
	}
	return s.Effect
}

func anyOutside(fields, known []string) bool {
	return slices.ContainsFunc(fields, func(field string) bool {
		return !slices.ContainsFunc(known, func(other string) bool { return property.Overlaps(field, other) })
	})
}

// AtInstall returns the objects that we add to the installer's manifests.
func (c Cluster) AtInstall() ([]Object, error) { return c.objects(InstallOnly) }

// Later returns the objects that follow the settings for the cluster's life, in the order in which they are written.
func (c Cluster) Later() ([]Object, error) { return c.objects(LaterOnly) }

func (c Cluster) objects(when When) (objects []Object, _ error) {
	for _, s := range settings {
		if s.When != when && s.When != InstallAndLater {
			continue
		}
		object, err := s.Build(c)
		if err != nil {
			return nil, err
		}
		if object != nil {
			objects = append(objects, *object)
		}
	}
	return objects, nil
}
