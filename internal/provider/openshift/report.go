package openshift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/converge"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// announce says in words what a plan will do that its diff cannot show, and names all that it will write.
func announce(call *provider.Call, plan *converge.Plan) (differing []string) {
	for _, step := range plan.Steps {
		differing = append(differing, step.String())
		switch step.Reason {
		case converge.Missing:
			warnOfDrift(call, step.String()+" is missing from the cluster")
		case converge.Edited:
			warnOfDrift(call, step.String()+" was changed in the cluster, in "+listed(step.Fields))
		case converge.Unfinished:
			call.Warn("an earlier run did not finish with " + step.String() + "; `up` brings it to what the stack file now says")
		}
	}
	// A refresh has the last run's inputs, so it cannot tell what the next run will do.
	if !call.Declared {
		return differing
	}
	for _, note := range plan.Notes {
		call.Warn(note)
	}
	announceDeletions(call, plan)
	announceReboots(call, plan)
	if len(differing) == 0 && plan.ChangesLedger() {
		return []string{"our record in the cluster"}
	}
	return differing
}

func warnOfDrift(call *provider.Call, what string) {
	call.Warn("drift: " + what + "; `up` repairs that")
}

func announceDeletions(call *provider.Call, plan *converge.Plan) {
	for _, step := range plan.Steps {
		if step.Deletes {
			call.Warn(schema.DeletionNotice + step.String())
		}
	}
}

func announceReboots(call *provider.Call, plan *converge.Plan) {
	var causes []string
	var masters, workers bool
	for _, step := range plan.Steps {
		if step.Reboots && !step.Effect.RollsNodes() {
			call.Warn(schema.RebootNotice + "perhaps those that " + step.String() + " selects, and `up` does not wait for them")
		} else if step.Reboots {
			causes = append(causes, step.String())
			masters = masters || step.Effect.Rolls(names.Master)
			workers = workers || step.Effect.Rolls(names.Worker)
		}
	}
	switch {
	case masters && workers:
		warnOfReboots(call, "every node", listed(causes))
	case masters:
		warnOfReboots(call, "every master", listed(causes))
	case workers:
		warnOfReboots(call, "every worker", listed(causes))
	}
}

func warnOfReboots(call *provider.Call, nodes, cause string) {
	call.Warn(fmt.Sprintf("%s%s, one of each pool at a time, for %s", schema.RebootNotice, nodes, cause))
}

// listed keeps a message short.
func listed(items []string) string {
	const most = 5
	if len(items) > most {
		items = append(slices.Clone(items[:most]), fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, ", ")
}
