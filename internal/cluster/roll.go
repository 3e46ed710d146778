package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Write is one change to one object.
type Write struct {
	kube.Key
	Effect manifest.Effect
	// Do makes it, and can be repeated.
	Do func(context.Context) (changed bool, _ error)
	// Resumed says that an earlier run may have made it, and ended before the cluster had taken it up.
	Resumed bool
}

// Roll makes each batch of writes in turn, and waits until the nodes have taken them up.
// Within a batch, a write that has to wait does not hold up the others.
func (c *Client) Roll(ctx context.Context, wait *Wait, batches ...[]Write) error {
	rollout := &rollout{client: c, before: map[string]string{}, patience: wait.patience(renderTime)}
	for _, writes := range batches {
		if len(writes) == 0 {
			continue
		}
		b := &batch{rollout: rollout, left: slices.Clone(writes)}
		goal := writes[0].String()
		if len(writes) > 1 {
			goal = fmt.Sprintf("%d objects", len(writes))
		}
		if err := wait.For(ctx, goal, b.try); err != nil {
			return err
		}
	}
	if !rollout.needed {
		return nil
	}
	return c.awaitPools(ctx, wait, "the machine config pools to roll out", rollout.rendered)
}

// batch is the writes that are still to be made.
type batch struct {
	rollout *rollout
	left    []Write
	// advanced is when one last succeeded.
	advanced time.Time
}

func (b *batch) try(ctx context.Context) error {
	var left []Write
	var obstacle, refusal error
	for _, w := range b.left {
		err := b.write(ctx, &w)
		if err == nil {
			b.advanced = time.Now()
			continue
		}
		left = append(left, w)
		if _, refused := errors.AsType[RefusedError](err); refused && refusal == nil {
			refusal = fmt.Errorf("%s: %w", w, err)
		} else if obstacle == nil {
			obstacle = fmt.Errorf("%s: %w", w, err)
		}
	}
	b.left = left
	// The server takes a moment to see a new schema, and a webhook to see what it asks for.
	const lag = 2 * time.Second
	switch {
	case refusal == nil:
		return obstacle
	case time.Since(b.advanced) < lag:
		return errors.New(refusal.Error())
	}
	return refusal
}

func (b *batch) write(ctx context.Context, w *Write) error {
	changed, err := b.rollout.track(ctx, w.Effect, func() (bool, error) { return w.Do(ctx) })
	// A second try finds the object as wanted, and must still do the rest.
	w.Resumed = w.Resumed || changed
	if w.Resumed && w.Effect.RollsNodes() {
		b.rollout.needed = true
	}
	if err != nil || !w.Resumed || w.Effect != manifest.RestartsConsumers {
		return err
	}
	return b.rollout.client.restartConsumers(ctx, w.Namespace, w.Name)
}

// restartConsumers deletes the pods that took a Secret when they started. Their controllers make new ones.
func (c *Client) restartConsumers(ctx context.Context, namespace, secret string) error {
	pods, err := list(ctx, c, kube.Pods.In(namespace))
	if err != nil {
		return err
	}
	for _, pod := range pods {
		if len(pod.OwnerReferences) == 0 || !consumes(pod.Spec, secret) {
			continue
		}
		if err := c.Delete(ctx, kube.Pods.In(namespace).Named(pod.Name).Key); err != nil {
			return err
		}
	}
	return nil
}

func consumes(pod corev1.PodSpec, secret string) bool {
	for _, volume := range pod.Volumes {
		projects := func(p corev1.VolumeProjection) bool { return p.Secret != nil && p.Secret.Name == secret }
		if volume.Secret != nil && volume.Secret.SecretName == secret || volume.Projected != nil && slices.ContainsFunc(volume.Projected.Sources, projects) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(pod.InitContainers, pod.Containers), func(container corev1.Container) bool {
		return slices.ContainsFunc(container.Env, func(v corev1.EnvVar) bool {
			return v.ValueFrom != nil && v.ValueFrom.SecretKeyRef != nil && v.ValueFrom.SecretKeyRef.Name == secret
		}) || slices.ContainsFunc(container.EnvFrom, func(s corev1.EnvFromSource) bool { return s.SecretRef != nil && s.SecretRef.Name == secret })
	})
}
