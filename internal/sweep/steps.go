package sweep

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

func (c Claim) label() stamp.Tags { return stamp.Tags{names.OwnerTag: c.Owner} }

// adopt writes the owner ID on a resource. A stamp may refuse that: the resource may have all the tags it can take, and
// no source says that an attached disk takes any. That must not block a destroy for good; at worst a later run keeps the resource.
func (c Claim) adopt(ctx context.Context, client *stamp.Client, id string) error {
	err := client.EditTags(ctx, id, c.label())
	if err == nil || stamp.IsNotFound(err) || stamp.HasStatus(err, http.StatusBadRequest) || stamp.HasStatus(err, http.StatusConflict) {
		return nil
	}
	return fmt.Errorf("tagging %s as this stack's: %w", armid.Name(id), err)
}

// disown takes every proof from what stays, so that a later cluster with the same infra ID neither trips over it nor deletes it.
func (c Claim) disown(ctx context.Context, client *stamp.Client, o object) error {
	gone := []string{names.OwnerTag}
	for _, key := range c.markKeys() {
		if c.isOwnMark(key, o.Tags.Get(key)) {
			gone = append(gone, key)
		}
	}
	var set stamp.Tags
	if c.isData(o) {
		set = stamp.Tags{KeepTag: string(c.Cluster)}
	}
	err := client.EditTags(ctx, o.ID, set, gone...)
	if stamp.HasStatus(err, http.StatusBadRequest) {
		err = client.EditTags(ctx, o.ID, nil, gone...) // it has no room for the new tag
	}
	if err == nil || stamp.IsNotFound(err) {
		return nil
	}
	return fmt.Errorf("removing this stack's tags from %s, which stays: %w", o.Name, err)
}

func anyObject(object) bool { return true }

// having picks the decisions for one action on some of the objects.
func having(decisions []decision, wanted action, among func(object) bool) (picked []decision) {
	for _, d := range decisions {
		if d.action == wanted && among(d.object) {
			picked = append(picked, d)
		}
	}
	return picked
}

// inParallel goes on after a failure, and returns them all.
func inParallel[T any](items []T, step func(T) error) error {
	const limit = 16
	var group errgroup.Group
	group.SetLimit(limit)
	failures := make([]error, len(items))
	for i, item := range items {
		group.Go(func() error {
			failures[i] = step(item)
			return nil
		})
	}
	return errors.Join(group.Wait(), errors.Join(failures...))
}

func remains(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("these remain; destroy again once the cause is gone:\n%w", err)
}
