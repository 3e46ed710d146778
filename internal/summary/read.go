// Package summary turns the events of a preview into the few lines that somebody needs to approve it.
package summary

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

// Preview is what a preview would do.
type Preview struct {
	created, updated, replaced, deleted []step
	// reboots and deletedObjects are what the plugins have said of those.
	reboots, deletedObjects []string
	errors, warnings        []string
	finished                bool
}

// step is one resource's.
type step struct {
	kind, name string
	// fields are those that differ.
	fields []string
	isVM   bool
}

// Read takes a preview's events, as JSON.
func Read(events io.Reader) (*Preview, error) {
	p := &Preview{}
	decoder := json.NewDecoder(events)
	for {
		var event apitype.EngineEvent
		err := decoder.Decode(&event)
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return p, nil
		case err != nil:
			return nil, fmt.Errorf("this is not an event log of Pulumi's: %w", err)
		case event.ResourcePreEvent != nil:
			p.addStep(event.ResourcePreEvent.Metadata)
		case event.DiagnosticEvent != nil:
			p.addMessage(*event.DiagnosticEvent)
		case event.SummaryEvent != nil:
			p.finished = true
		}
	}
}

func (p *Preview) addStep(m apitype.StepEventMetadata) {
	isComponent := m.New != nil && !m.New.Custom || m.New == nil && m.Old != nil && !m.Old.Custom
	// These two only keep count of the others, and warn if they have work of their own.
	isBookkeeping := m.Op == apitype.OpUpdate && (m.Type == schema.TypeRoster || m.Type == schema.TypeCleanup)
	if isComponent || isBookkeeping {
		return
	}
	s := step{
		kind:   m.Type[strings.LastIndex(m.Type, ":")+1:],
		name:   resource.URN(m.URN).Name(),
		fields: m.Diffs,
		isVM:   m.Type == armtype.Named(armtype.VM).Token,
	}
	if strings.HasPrefix(m.Type, "pulumi:providers:") {
		s.kind, s.name = "provider", s.kind
	}
	if len(m.DetailedDiff) > 0 {
		s.fields = readable(slices.Sorted(maps.Keys(m.DetailedDiff)))
	}
	switch m.Op {
	case apitype.OpCreate:
		p.created = append(p.created, s)
	case apitype.OpUpdate:
		p.updated = append(p.updated, s)
	case apitype.OpReplace:
		p.replaced = append(p.replaced, s)
	case apitype.OpDelete:
		p.deleted = append(p.deleted, s)
	}
}

var listIndex = regexp.MustCompile(`\[\d+\].*`)

// readable leaves out the inputs that only hold an administrator's objects, since those are named by themselves too.
func readable(paths []string) (fields []string) {
	for _, path := range paths {
		parts, err := resource.ParsePropertyPath(path)
		switch {
		case err != nil:
			fields = append(fields, path)
		case len(parts) == 1:
			fields = append(fields, fmt.Sprint(parts[0]))
		case parts[0] != "objects":
			fields = append(fields, listIndex.ReplaceAllString(path, ""))
		}
	}
	return slices.Compact(fields)
}

func (p *Preview) addMessage(d apitype.DiagnosticEvent) {
	add := func(lines *[]string, line string) {
		if !slices.Contains(*lines, line) {
			*lines = append(*lines, line)
		}
	}
	message := strings.TrimSpace(colors.Never.Colorize(d.Message))
	reboot, isReboot := strings.CutPrefix(message, schema.RebootNotice)
	object, isDeletion := strings.CutPrefix(message, schema.DeletionNotice)
	switch {
	case d.Severity == "error":
		add(&p.errors, message)
	case d.Severity != "warning":
	case isReboot:
		add(&p.reboots, reboot)
	case isDeletion:
		add(&p.deletedObjects, object)
	default:
		add(&p.warnings, message)
	}
}
