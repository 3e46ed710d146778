package cluster

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Change is a step from one set of settings to another.
type Change struct {
	Apply []manifest.Object
	// Remove lists the settings whose objects are to be deleted.
	Remove []manifest.Setting
	// PointerHost, if set, becomes the host in the cluster's pointer configs.
	PointerHost string
	// Resumed says that an object which is already as wanted may have been
	// written by a run that was killed before it had seen the change through.
	Resumed bool
}

// Roll makes a change, and waits until the cluster has taken it up. Every part of it can be repeated.
func (c *Client) Roll(ctx context.Context, wait *Wait, change Change) error {
	rollout := &rollout{client: c, before: map[string]string{}, patience: wait.patience(renderTime)}
	for _, o := range change.Apply {
		if err := c.applyOne(ctx, wait, rollout, o, change.Resumed); err != nil {
			return err
		}
	}
	for _, setting := range change.Remove {
		if err := c.removeOne(ctx, wait, rollout, setting); err != nil {
			return err
		}
	}
	if change.PointerHost != "" {
		if err := wait.For(ctx, "the pointer configs", func(ctx context.Context) error { return c.repoint(ctx, change.PointerHost) }); err != nil {
			return err
		}
	}
	if !rollout.needed {
		return nil
	}
	return c.awaitPools(ctx, wait, "the machine config pools to roll out", rollout.rendered)
}

func (c *Client) applyOne(ctx context.Context, wait *Wait, rollout *rollout, o manifest.Object, resumed bool) error {
	if resumed && o.Effect.RollsNodes() {
		rollout.needed = true
	}
	restart := resumed
	return wait.For(ctx, o.Kind+" "+o.Name, func(ctx context.Context) error {
		changed, err := rollout.track(ctx, o.Effect, func() (bool, error) { return c.Apply(ctx, o) })
		restart = restart || changed
		if err != nil || !restart || o.Effect != manifest.RestartsConsumers {
			return err
		}
		return c.restartConsumers(ctx, o.Namespace, o.Name)
	})
}

func (c *Client) removeOne(ctx context.Context, wait *Wait, rollout *rollout, setting manifest.Setting) error {
	// An earlier run may have deleted it, and been killed before the pools had rolled.
	if setting.Effect.RollsNodes() {
		rollout.needed = true
	}
	return wait.For(ctx, "the removal of "+setting.String(), func(ctx context.Context) error {
		_, err := rollout.track(ctx, setting.Effect, func() (bool, error) {
			live, err := c.Read(ctx, setting.Key)
			if err != nil || live == nil {
				return false, err
			}
			return true, c.Delete(ctx, setting.Key)
		})
		return err
	})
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
