package cluster_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster/clustertest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

func waitFor(timeout time.Duration) *cluster.Wait {
	return &cluster.Wait{Setting: "timeouts.rollout", Timeout: timeout, Status: func(string) {}, Warn: func(string) {}}
}

// writeSecret is a batch of one write.
func writeSecret(api *clustertest.API, effect manifest.Effect) []cluster.Write {
	secret := manifest.Object{Key: kube.Secrets.In("ops").Named("login").Key, JSON: []byte(`{"metadata":{"name":"login"},"data":{"key":"bmV3"}}`)}
	apply := func(ctx context.Context) (bool, error) { return api.Client.Apply(ctx, secret) }
	return []cluster.Write{{Key: secret.Key, Effect: effect, Do: apply}}
}

func TestAChangedSecretRestartsOnlyThePodsThatReadIt(t *testing.T) {
	api := clustertest.New(t)
	reader, other := kube.Pods.In("ops").Named("reader"), kube.Pods.In("ops").Named("other")
	pod := ownedPod("ReplicaSet")
	clustertest.Put(api, other, pod)
	pod.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "login"}}}}
	clustertest.Put(api, reader, pod)
	change := writeSecret(api, manifest.RestartsConsumers)

	require.NoError(t, api.Client.Roll(t.Context(), waitFor(time.Minute), change))
	assert.Nil(t, clustertest.Get(api, reader))
	assert.NotNil(t, clustertest.Get(api, other))

	clustertest.Put(api, reader, pod)
	require.NoError(t, api.Client.Roll(t.Context(), waitFor(time.Minute), change))
	assert.NotNil(t, clustertest.Get(api, reader), "a Secret that is as wanted restarts nothing")

	change[0].Resumed = true
	require.NoError(t, api.Client.Roll(t.Context(), waitFor(time.Minute), change))
	assert.Nil(t, clustertest.Get(api, reader), "unless a killed run may have written it")
}

func TestARollOutWaitsForThePoolsThatTheChangeReaches(t *testing.T) {
	api := clustertest.New(t)
	pool := func(name, config string) {
		var p mcfgv1.MachineConfigPool
		p.Spec.Configuration.Name = config
		p.Status.Configuration.Name = config
		clustertest.Put(api, kube.MachineConfigPools.Named(name), p)
	}
	pool("master", "1")
	pool("worker", "1")
	var awaited []string
	wait := waitFor(time.Hour)
	wait.Status = func(line string) {
		if _, reason, waiting := strings.Cut(line, "): "); waiting {
			awaited = append(awaited, reason)
			pool("worker", "2")
		}
	}
	require.NoError(t, api.Client.Roll(t.Context(), wait, writeSecret(api, manifest.RollsWorkers)))
	assert.Equal(t, []string{"pool worker has not rendered the change"}, awaited)
}

func TestAWriteThatTheServerRefusesEndsTheWait(t *testing.T) {
	api := clustertest.New(t)
	api.Intercept = func(r *http.Request) int {
		if r.Method == http.MethodPost {
			return http.StatusUnprocessableEntity
		}
		return 0
	}
	err := api.Client.Roll(t.Context(), waitFor(time.Hour), writeSecret(api, manifest.NoEffect))
	require.ErrorAs(t, err, new(cluster.RefusedError))
}

func TestAWaitThatGivesUpNamesItsSettingAndTheLastObstacle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := waitFor(time.Hour).For(t.Context(), "the pools", func(context.Context) error { return errors.New("one is degraded") })
		require.EqualError(t, err, "gave up waiting for the pools after 1h0m0s (timeouts.rollout): one is degraded")
	})
}
