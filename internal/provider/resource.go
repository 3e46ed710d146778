// Package provider is the frame that the three plugins share: Pulumi's
// provider protocol, unknowns, secrets and cancellation.
package provider

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// Plugin is one Pulumi package.
type Plugin struct {
	Name    string
	Version string
	// OnStamp says that the provider's config is a spec.Stamp.
	OnStamp bool
	// Resources is keyed by type token.
	Resources map[string]Resource
	// Functions is keyed by token too. They only read.
	Functions map[string]Function
}

// Resource is the life cycle of one type. Its methods see values without
// their secret marks, which the frame puts back.
type Resource interface {
	// Check returns what is wrong with call.Inputs.
	Check(ctx context.Context, call *Call) error
	Diff(ctx context.Context, call *Call) ([]Change, error)
	// Create and Update return a Result beside their error if the resource exists in spite of it.
	Create(ctx context.Context, call *Call) (*Result, error)
	Update(ctx context.Context, call *Call) (*Result, error)
	// Read returns nil if the resource is gone.
	Read(ctx context.Context, call *Call) (*Result, error)
	Delete(ctx context.Context, call *Call) error
}

// Result is a resource's new state. At preview, an absent output is unknown.
type Result struct {
	ID      string
	Outputs property.Map
	// Inputs, from Read, are the inputs that would give what was found.
	Inputs property.Map
	// Secrets names outputs that are secret whatever the inputs.
	Secrets []string
}

// Change is one reason to update or replace a resource.
type Change struct {
	// Path is that of an input, with dots.
	Path string
	// Thing is set in place of Path for a difference that no input shows. It names what differs.
	Thing   string
	Replace bool
}

// Call is one request of the engine.
type Call struct {
	URN     string
	ID      string
	Preview bool
	// Declared says that the program has declared the resource in this run. It has not in a
	// refresh or a destroy. In a Delete, it means that the resource is being replaced.
	Declared bool
	// Guarded says that a whole destroy would skip the resource's Delete, which may therefore refuse.
	Guarded bool
	// Inputs are the wanted ones; in Read and Delete, the recorded ones.
	Inputs property.Map
	// OldInputs is empty in a Check that comes before a create or a replacement.
	OldInputs property.Map
	// State holds the recorded outputs.
	State property.Map

	Host Host
}

// Host is what a Call can ask of the process that serves it.
type Host interface {
	// Session returns the provider's session, and signs in on first use.
	Session(context.Context) (*stamp.Client, error)
	// Log shows a line beside a resource. The next status line takes the place of the last.
	Log(urn string, severity pulumirpc.LogSeverity, message string, isStatus bool)
	// Redact masks every secret that the process has seen.
	Redact(text string) string
}

// Losing names the inputs whose source the engine is about to delete, for a replacement or a targeted destroy.
// It first asks each dependent's Diff, with those inputs unknown, and deletes nothing if one of them fails.
func (c *Call) Losing() (inputs []string) {
	for _, key := range property.Keys(c.Inputs) {
		if !c.Declared && property.HasUnknowns(c.Inputs[key]) {
			inputs = append(inputs, key)
		}
	}
	return inputs
}

// Stamp returns the provider's session, and signs in on first use.
func (c *Call) Stamp(ctx context.Context) (*stamp.Client, error) { return c.Host.Session(ctx) }

// Status shows a line beside the resource, in place of the last.
func (c *Call) Status(line string) { c.Host.Log(c.URN, pulumirpc.LogSeverity_INFO, line, true) }

// Warn shows a warning that outlasts the run. A plugin shows each only once.
func (c *Call) Warn(line string) { c.Host.Log(c.URN, pulumirpc.LogSeverity_WARNING, line, false) }
