package openshift

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// withFindings adds to a failure what the VMs' consoles and the operators say. The API may be nil.
func withFindings(ctx context.Context, call *provider.Call, failure error, api *cluster.Client, vmIDs ...string) error {
	if failure == nil || ctx.Err() != nil {
		return failure
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	c, err := call.Stamp(ctx)
	if err != nil {
		return failure
	}
	var findings []string
	for _, id := range vmIDs {
		if log, err := c.SerialLog(ctx, id); err != nil {
			findings = append(findings, fmt.Sprintf("%s: no serial log: %v", names.Last(id), err))
		} else if line := log.LastComplaint(); line != "" {
			findings = append(findings, names.Last(id)+": "+line)
		}
	}
	if api != nil {
		ailing, _ := api.AilingOperators(ctx) // a dead API is already the failure itself
		findings = append(findings, ailing...)
	}
	return fmt.Errorf("%w\n%s", failure, strings.Join(append(indent(findings), "The VMs are kept; `pulumi up` carries on from here."), "\n"))
}

func indent(lines []string) []string {
	for i, line := range lines {
		lines[i] = "  " + line
	}
	return lines
}

func machineIDs(machines []spec.Machine) (ids []string) {
	for _, m := range machines {
		ids = append(ids, m.ID)
	}
	return ids
}
