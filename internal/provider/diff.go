package provider

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

func (s *server) Diff(ctx context.Context, request *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	s.history.settle(request.GetUrn(), request.GetId())
	var changes []Change
	e := envelope{urn: request.GetUrn(), id: request.GetId(), inputs: request.GetNews(), oldInputs: request.GetOldInputs(), state: request.GetOlds()}
	err := s.dispatch(ctx, e, func(ctx context.Context, r Resource, call *Call) (err error) {
		changes, err = r.Diff(ctx, call)
		return err
	})
	before, beforeErr := s.unmarshal(e.oldInputs)
	after, afterErr := s.unmarshal(e.inputs)
	if err := errors.Join(err, beforeErr, afterErr); err != nil {
		return nil, err
	}
	return describeChanges(changes, before, after), nil
}

// describeChanges names the very fields that differ. Given only the input that holds them, Pulumi would show all of it.
func describeChanges(changes []Change, before, after resource.PropertyMap) *pulumirpc.DiffResponse {
	response := &pulumirpc.DiffResponse{
		Changes:         pulumirpc.DiffResponse_DIFF_NONE,
		HasDetailedDiff: true,
		DetailedDiff:    map[string]*pulumirpc.PropertyDiff{},
		// Names are fixed, so the old and the new cannot stand side by side.
		DeleteBeforeReplace: true,
	}
	fields := changedFields(before, after)
	for _, change := range changes {
		response.Changes = pulumirpc.DiffResponse_DIFF_SOME
		key, shown := change.Thing, fieldsOf(change, fields)
		if change.Thing == "" {
			key = property.TopField(change.Path)
		}
		if len(shown) == 0 {
			shown[resource.PropertyPath{key}.String()] = plugin.DiffUpdate
		}
		for path, kind := range shown {
			if change.Replace {
				kind = kind.AsReplace()
			}
			response.DetailedDiff[path] = &pulumirpc.PropertyDiff{Kind: pulumirpc.PropertyDiff_Kind(kind), InputDiff: true}
		}
		if !slices.Contains(response.Diffs, key) {
			response.Diffs = append(response.Diffs, key)
		}
		if change.Replace && !slices.Contains(response.Replaces, key) {
			response.Replaces = append(response.Replaces, key)
		}
	}
	return response
}

// changedField is a difference between two sets of inputs.
type changedField struct {
	// path is as Pulumi writes it, and dotted as a Change does.
	path, dotted string
	kind         plugin.DiffKind
}

func changedFields(before, after resource.PropertyMap) (fields []changedField) {
	for path, diff := range plugin.NewDetailedDiffFromObjectDiff(before.DiffIncludeUnknowns(after), true) {
		parts, err := resource.ParsePropertyPath(path)
		if err != nil {
			continue
		}
		var keys []string
		for _, part := range parts {
			key, isKey := part.(string)
			if !isKey {
				break
			}
			keys = append(keys, key)
		}
		fields = append(fields, changedField{path: path, dotted: strings.Join(keys, "."), kind: diff.Kind})
	}
	return fields
}

func fieldsOf(change Change, fields []changedField) map[string]plugin.DiffKind {
	kinds := map[string]plugin.DiffKind{}
	for _, field := range fields {
		if change.Thing == "" && property.Overlaps(field.dotted, change.Path) {
			kinds[field.path] = field.kind
		}
	}
	return kinds
}
