//go:build peers

package peers

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/masters"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
)

// The test plays the stamp, which stops and starts members, and the etcd operator, which adds one.
func TestTheMemberStepsLoseNoWriteOnARealEtcd(t *testing.T) {
	crd := corpus.Path(t, "DATA_DIR", "openshift", release.Oldest().Name, "crds", "etcds.operator.openshift.io.yaml")
	t.Parallel()
	k, ctx := startKubernetes(t), t.Context()
	k.oc("", "create", "--filename", crd)
	k.oc("", "wait", "--for", "condition=Established", "--timeout", "2m", "crd", "--all")
	k.create("---\n{apiVersion: operator.openshift.io/v1, kind: Etcd, metadata: {name: cluster}, spec: {managementState: Managed}}")
	all := k.startMembers(t)
	etcd := masters.Etcd{API: k.Client, Masters: []string{"master-0", "master-1", "master-2"}}
	await := func(goal string, probe func(context.Context) error) {
		require.NoError(t, k.wait(2*time.Minute).For(ctx, goal, probe))
	}
	whole := func(ctx context.Context) error { return etcd.Whole(ctx, "") }
	awaitObstacle := func(want string, step func(context.Context) error) {
		await(want, func(ctx context.Context) error {
			if err := step(ctx); err == nil || !strings.Contains(err.Error(), want) {
				return cmp.Or(err, errors.New("the step has no obstacle"))
			}
			return nil
		})
	}
	await("etcd", whole)
	stop := all.write(t)

	// A resize.
	for i, m := range all {
		await("a spare member", func(ctx context.Context) error { return etcd.CanSpare(ctx, m.name) })
		m.kill(t)
		next := all[(i+1)%len(all)]
		awaitObstacle("the etcd member on "+m.name+" is unhealthy", func(ctx context.Context) error { return etcd.CanSpare(ctx, next.name) })
		all.start(t, m, "existing")
		await("three members", whole)
	}

	// A rebuild.
	lost := all[1]
	remove := func(ctx context.Context) error { return etcd.Remove(ctx, lost.name, lost.address) }
	awaitObstacle("its member is healthy", remove)
	lost.kill(t)
	lost.data = t.TempDir()
	awaitObstacle("master-1 is unhealthy", func(ctx context.Context) error { return etcd.Remove(ctx, "master-2", all[2].address) })
	await("the removal", remove)
	awaitObstacle("master-1 is no member", whole)

	var id string
	add := func(ctx context.Context) error {
		printed, err := all[0].etcdctl(ctx, "member", "add", lost.name, "--learner", "--peer-urls", lost.peerURL)
		if err == nil {
			id = strings.Fields(printed)[1]
		}
		return err
	}
	await("a learner that never starts", add)
	await("its removal, by its address", remove)
	await("a learner", add)
	all.start(t, lost, "existing")
	awaitObstacle("is still a learner", whole)
	await("its promotion", func(ctx context.Context) error {
		_, err := all[0].etcdctl(ctx, "member", "promote", id)
		return err
	})
	await("its vote", func(ctx context.Context) error { return etcd.Joined(ctx, lost.name) })
	await("three voting members", whole)

	written := stop()
	require.NotEmpty(t, written)
	t.Log(len(written), "writes were acknowledged")
	for _, m := range all {
		keys, err := m.etcdctl(ctx, "get", "--prefix", "key-", "--keys-only")
		require.NoError(t, err)
		assert.Subset(t, strings.Fields(keys), written, m.name)
	}
}
