package openshift

import (
	"cmp"
	"context"
	"maps"

	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

type rosterStep = provider.Step[schema.Roster, schema.RosterState]

// roster touches nothing but the state.
func roster() provider.Resource {
	return provider.Typed[schema.Roster, schema.RosterState]{OnPreview: nextRoster, OnCreate: nextRoster, OnUpdate: nextRoster}
}

func nextRoster(_ context.Context, s rosterStep) (schema.RosterState, error) {
	next := schema.RosterState{Version: s.Out.Version + 1, Current: map[string]int{}, Dropped: map[string]int{}}
	maps.Copy(next.Dropped, s.Out.Dropped)
	maps.Copy(next.Dropped, s.Out.Current)
	for entry := range s.In.Entries {
		next.Current[entry] = cmp.Or(s.Out.Current[entry], next.Version)
		delete(next.Dropped, entry)
	}
	return next, nil
}
