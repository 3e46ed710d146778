package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
)

// ServerApply has the server merge a manifest into an object, and returns the result.
// The server removes the fields that our last manifest had and this one lacks, unless somebody else has set them too.
func (c *Client) ServerApply(ctx context.Context, key kube.Key, manifest json.RawMessage) (json.RawMessage, error) {
	result, err := c.serverApply(ctx, key, manifest, false)
	return result, final(err)
}

// Rehearse is ServerApply, but has the server store nothing. Only a malformed manifest gives a RefusedError:
// a webhook may refuse one for the lack of another object, which the same run would make first.
func (c *Client) Rehearse(ctx context.Context, key kube.Key, manifest json.RawMessage) (json.RawMessage, error) {
	result, err := c.serverApply(ctx, key, manifest, true)
	if isMalformed(err) {
		return nil, RefusedError("the cluster would refuse it: " + err.Error())
	}
	return result, err
}

func (c *Client) serverApply(ctx context.Context, key kube.Key, manifest json.RawMessage, dryRun bool) (json.RawMessage, error) {
	request, err := withBody(c.rest.Patch(types.ApplyPatchType).AbsPath(key.Path()).Param("force", "true"), manifest)
	if err != nil {
		return nil, err
	}
	if dryRun {
		request.Param("dryRun", metav1.DryRunAll)
	}
	return read[json.RawMessage](ctx, request)
}

func isOurApply(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == fieldManager && entry.Operation == metav1.ManagedFieldsOperationApply
}

// HasOurManifest reports whether an object holds fields from a ServerApply of ours.
func HasOurManifest(object metav1.ObjectMeta) bool {
	return slices.ContainsFunc(object.ManagedFields, isOurApply)
}

// TakeOver makes our last manifest the only owner of its fields. Whoever created the object from
// the same file, as bootstrap does, would otherwise keep a field alive after it has left the file.
func (c *Client) TakeOver(ctx context.Context, key kube.Key, object metav1.ObjectMeta) error {
	i := slices.IndexFunc(object.ManagedFields, isOurApply)
	if i < 0 {
		return nil
	}
	ours, err := fieldsOf(object.ManagedFields[i])
	if err != nil {
		return err
	}
	entries, shared := slices.Clone(object.ManagedFields), false
	for j, entry := range entries {
		theirs, err := fieldsOf(entry)
		if err != nil {
			return err
		}
		// A controller that applies a field still wants it. The server files a manifest from before its first apply as an update.
		if entry.Operation == metav1.ManagedFieldsOperationApply || theirs.Intersection(ours).Empty() {
			continue
		}
		left, err := withoutEmptied(theirs.Difference(ours), ours).ToJSON()
		if err != nil {
			return err
		}
		entries[j].FieldsV1 = metav1.NewFieldsV1(string(left))
		shared = true
	}
	if !shared {
		return nil
	}
	var patch struct {
		Metadata struct {
			ResourceVersion string                      `json:"resourceVersion"`
			ManagedFields   []metav1.ManagedFieldsEntry `json:"managedFields"`
		} `json:"metadata"`
	}
	patch.Metadata.ResourceVersion = object.ResourceVersion
	patch.Metadata.ManagedFields = entries
	return c.patch(ctx, key, patch)
}

// withoutEmptied drops the maps that hold nothing but our fields. Each would stay behind, empty, when those go.
func withoutEmptied(theirs, ours *fieldpath.Set) *fieldpath.Set {
	holds := func(set *fieldpath.Set, path fieldpath.Path) bool {
		for _, element := range path {
			set = set.WithPrefix(element)
		}
		return !set.Empty()
	}
	kept := fieldpath.NewSet()
	theirs.Leaves().Iterate(func(path fieldpath.Path) {
		if !holds(ours, path) {
			kept.Insert(path)
		}
	})
	parents := fieldpath.NewSet()
	theirs.Iterate(func(path fieldpath.Path) {
		if holds(kept, path) {
			parents.Insert(path)
		}
	})
	return kept.Union(parents)
}

func fieldsOf(entry metav1.ManagedFieldsEntry) (*fieldpath.Set, error) {
	fields := fieldpath.NewSet()
	if entry.FieldsV1 == nil {
		return fields, nil
	}
	return fields, fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes()))
}
