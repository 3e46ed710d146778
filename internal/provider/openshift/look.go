package openshift

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

const (
	// previewTimeout bounds the wait for a cluster's first answer during a preview, which must work without it.
	previewTimeout = 10 * time.Second
	// lookTimeout bounds a whole look at one that has answered.
	lookTimeout = 5 * time.Minute
	// unread stands for a cluster that did not answer, among the things that differ.
	unread = "the cluster, which did not answer"
)

var errNotRead = errors.New("the cluster did not answer")

// look reads a cluster without waiting for it. If that fails for any reason but a refusal, the error is errNotRead.
func (cs *clusters) look(ctx context.Context, access schema.API, read func(context.Context, *cluster.Client) error) error {
	api, err := cs.client(access)
	if err != nil {
		return err
	}
	if cs.isSilent(access) {
		return errNotRead
	}
	// An API server that restarts, as they do by turns, drops a request or two.
	const tries = 3
	for range tries {
		err = cs.lookOnce(ctx, access, api, read)
		if _, refused := errors.AsType[cluster.RefusedError](err); err == nil || refused {
			return err
		}
		if cs.isSilent(access) {
			break
		}
	}
	return fmt.Errorf("%w: %w", errNotRead, err)
}

func (cs *clusters) lookOnce(ctx context.Context, access schema.API, api *cluster.Client, read func(context.Context, *cluster.Client) error) error {
	first, cancel := context.WithTimeout(ctx, previewTimeout)
	defer cancel()
	if err := api.AnswersAgain(first); err != nil {
		if first.Err() != nil {
			cs.mu.Lock()
			defer cs.mu.Unlock()
			cs.silent[access] = time.Now()
		}
		return err
	}
	ctx, cancel = context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	return read(ctx, api)
}

// isSilent spares each of a cluster's nodes its own wait for an answer that does not come.
func (cs *clusters) isSilent(access schema.API) bool {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return time.Since(cs.silent[access]) < previewTimeout
}

// unlessUnread has a resource pass for unchanged if the cluster did not answer. The ClusterSettings say so, once for all.
func unlessUnread(differing []string, err error) ([]string, error) {
	if errors.Is(err, errNotRead) {
		return nil, nil
	}
	return differing, err
}

// reach waits for a live cluster's API, but not for as long as for the work that follows.
func reach(ctx context.Context, call *provider.Call, api *cluster.Client, wait *cluster.Wait, access schema.API) error {
	const patience = 5 * time.Minute
	brief := &cluster.Wait{Setting: wait.Setting, Timeout: wait.Timeout, Status: call.Status}
	if wait.Timeout > patience {
		brief.Setting = "a fixed limit"
		brief.Timeout = patience
	}
	err := brief.For(ctx, "the cluster's API", api.Answers)
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w\n%s", err, reachAdvice(access))
	}
	return err
}

func reachAdvice(access schema.API) string {
	return fmt.Sprintf("This machine does not reach the API at %s. Check that network.apiAllowedCidrs admits it, "+
		"that cluster.apiProxy and HTTPS_PROXY are right, and that the masters are running.", access.Address)
}
