package openshift

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

const (
	// diagnosticsDir is in the project's folder, where the engine starts its plugins.
	diagnosticsDir = "diagnostics"
	// findingsTimeout bounds the whole search, and answerTimeout the question whether the API is there.
	findingsTimeout = 3 * time.Minute
	answerTimeout   = 15 * time.Second
)

// findings is what could be learnt about a failure.
type findings struct {
	// summary and then advice go into the error.
	summary, advice []string
	// files and screenshots go into a folder, by name.
	files       map[string]string
	screenshots map[string][]byte

	// apiAnswers says that this machine reaches the cluster's API.
	apiAnswers bool
	vms        []vmFindings
	// balancers is nil if they could not be read.
	balancers balancers
}

// withFindings adds to a failure what the stamp, the VMs' consoles and the cluster say. The API may be nil.
func withFindings(ctx context.Context, call *provider.Call, failure error, api *cluster.Client, vmIDs ...string) error {
	if !needsFindings(ctx, failure) {
		return failure
	}
	ctx, cancel := context.WithTimeout(stamp.Impatient(ctx), findingsTimeout)
	defer cancel()
	return gatherFindings(ctx, call, api, vmIDs).report(call, failure)
}

// needsFindings leaves out a refusal, which explains itself, and a run that the user stopped.
func needsFindings(ctx context.Context, failure error) bool {
	_, refused := errors.AsType[cluster.RefusedError](failure)
	return failure != nil && !refused && ctx.Err() == nil
}

func gatherFindings(ctx context.Context, call *provider.Call, api *cluster.Client, vmIDs []string) *findings {
	f := &findings{files: map[string]string{}, screenshots: map[string][]byte{}}
	if api != nil {
		brief, cancel := context.WithTimeout(ctx, answerTimeout)
		f.apiAnswers = api.Answers(brief) == nil
		cancel()
	}
	if c, err := call.Stamp(ctx); err == nil && len(vmIDs) > 0 {
		group := armid.GroupOf(vmIDs[0])
		f.note("balancers.txt")(c.DescribeBalancers(ctx, group))
		f.balancers, _ = listBalancers(ctx, c, group) // balancers.txt has the error
		f.addVMs(ctx, c, api, vmIDs)
	}
	if api != nil {
		f.summary = append(f.summary, f.note("operators.txt")(api.DegradedOperators(ctx))...)
		f.note("pending-csrs.txt")(api.PendingCSRs(ctx))
	}
	return f
}

func (f *findings) advise(format string, args ...any) {
	f.advice = append(f.advice, fmt.Sprintf(format, args...))
}

// note returns a function that files a listing, or why there is none.
func (f *findings) note(file string) func([]string, error) []string {
	return func(lines []string, err error) []string {
		f.files[file] = strings.Join(lines, "\n")
		if err != nil {
			f.files[file] = "unavailable: " + err.Error()
		}
		return lines
	}
}

// report saves the findings, and returns the failure with them.
func (f *findings) report(call *provider.Call, failure error) error {
	var text strings.Builder
	for _, line := range f.summary {
		text.WriteString("\n  " + line)
	}
	for _, line := range f.advice {
		text.WriteString("\n" + line)
	}
	f.files["failure.txt"] = failure.Error() + text.String()
	closing := "The VMs are kept, and `pulumi up` carries on from here. "
	if dir, err := f.save(call); err != nil {
		closing += "The logs could not be saved: " + err.Error()
	} else {
		closing += "The logs are in " + dir
	}
	return fmt.Errorf("%w%s\n%s", failure, &text, closing)
}

func (f *findings) save(call *provider.Call) (string, error) {
	parent, err := filepath.Abs(diagnosticsDir)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, time.Now().UTC().Format("20060102-150405-"))
	if err != nil {
		return "", err
	}
	for name, contents := range f.files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(call.Redact(contents)+"\n"), 0o600))
	}
	for name, picture := range f.screenshots {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), picture, 0o600))
	}
	return dir, err
}

func machineIDs(machines []schema.Machine) (ids []string) {
	for _, m := range machines {
		ids = append(ids, m.ID)
	}
	return ids
}

// replaceCommand replaces the resource of a type that belongs to the caller's cluster. In a Cluster its name
// is the infra ID and a suffix. In a program of parts it can have any name.
func replaceCommand(call *provider.Call, token, infraID, suffix string) string {
	name := "*"
	if call.Guarded {
		name = infraID + suffix
	}
	return fmt.Sprintf("pulumi up --replace 'urn:pulumi:%s::**%s::%s'", resource.URN(call.URN).Stack(), token, name)
}

// renewAssetsCommand is for a Bootstrap or a BootstrapComplete to print.
func renewAssetsCommand(call *provider.Call) string {
	infraID := strings.TrimSuffix(resource.URN(call.URN).Name(), "-bootstrap")
	return replaceCommand(call, schema.TypeInstallAssets, infraID, "")
}
