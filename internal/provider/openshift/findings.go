package openshift

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// diagnosticsDir is in the project's folder, where the engine starts its plugins.
const diagnosticsDir = "diagnostics"

// findings is what could be learnt about a failure.
type findings struct {
	// summary goes into the error, and files into a folder.
	summary []string
	files   map[string]string
}

// withFindings adds to a failure what the VMs' consoles and the cluster say. The API may be nil.
func withFindings(ctx context.Context, call *provider.Call, failure error, api *cluster.Client, vmIDs ...string) error {
	if _, refused := errors.AsType[cluster.RefusedError](failure); failure == nil || refused || ctx.Err() != nil {
		return failure
	}
	ctx, cancel := context.WithTimeout(stamp.Impatient(ctx), 2*time.Minute)
	defer cancel()
	f := findings{files: map[string]string{"failure.txt": failure.Error()}}
	if c, err := call.Stamp(ctx); err == nil && len(vmIDs) > 0 {
		f.addConsoles(ctx, c, vmIDs)
		f.note("balancers.txt")(c.DescribeBalancers(ctx, names.GroupOf(vmIDs[0])))
	}
	if api != nil {
		f.summary = append(f.summary, f.note("operators.txt")(api.AilingOperators(ctx))...)
		f.note("pending-csrs.txt")(api.PendingCSRs(ctx))
	}
	closing := "The VMs are kept, and `pulumi up` carries on from here. "
	if dir, err := f.save(call); err != nil {
		closing += "The logs could not be saved: " + err.Error()
	} else {
		closing += "The logs are in " + dir
	}
	return fmt.Errorf("%w%s\n%s", failure, strings.Join(append([]string{""}, f.summary...), "\n  "), closing)
}

func (f *findings) addConsoles(ctx context.Context, c *stamp.Client, vmIDs []string) {
	for _, id := range vmIDs {
		name := names.Last(id)
		log, err := c.SerialLog(ctx, id)
		if err != nil {
			f.summary = append(f.summary, fmt.Sprintf("%s: no serial log: %v", name, err))
			continue
		}
		if f.files[name+".serial.log"] = string(log); log.LastComplaint() != "" {
			f.summary = append(f.summary, name+": "+log.LastComplaint())
		}
	}
}

// note returns a function that files a listing, or why there is none.
func (f *findings) note(file string) func([]string, error) []string {
	return func(lines []string, err error) []string {
		if f.files[file] = strings.Join(lines, "\n"); err != nil {
			f.files[file] = "unavailable: " + err.Error()
		}
		return lines
	}
}

func (f *findings) save(call *provider.Call) (string, error) {
	parent, err := filepath.Abs(diagnosticsDir)
	if err == nil {
		err = os.MkdirAll(parent, 0o700)
	}
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, time.Now().UTC().Format("20060102-150405-"))
	for name, contents := range f.files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(call.Redact(contents)+"\n"), 0o600)
		}
	}
	return dir, err
}

func machineIDs(machines []spec.Machine) (ids []string) {
	for _, m := range machines {
		ids = append(ids, m.ID)
	}
	return ids
}

// replaceCommand replaces this stack's resource of a type.
func replaceCommand(call *provider.Call, token string) string {
	stack, _, _ := strings.Cut(call.URN, "::")
	return fmt.Sprintf("pulumi up --replace '%s::**%s::*'", stack, token)
}
