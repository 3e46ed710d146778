package cluster

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Change is a step from one set of settings to another.
type Change struct {
	Apply []manifest.Object
	// Retire lists the paths of objects that are no longer wanted.
	Retire []string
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
	for _, path := range change.Retire {
		if err := c.retireOne(ctx, wait, rollout, path); err != nil {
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
	if resumed && reachesNodes(o.Path()) {
		rollout.needed = true
	}
	restart := resumed
	return wait.For(ctx, o.Kind+" "+o.Name, func(ctx context.Context) error {
		changed, err := rollout.track(ctx, o.Path(), func() (bool, error) { return c.Apply(ctx, o) })
		restart = restart || changed
		// The cluster's pull secret reaches its nodes without any pod.
		if err != nil || !restart || o.Kind != "Secret" || reachesNodes(o.Path()) {
			return err
		}
		return c.restartConsumers(ctx, o.Namespace, o.Name)
	})
}

// retireOne removes only what nodes would go on using. Of the rest, the cluster is better off with a leftover than without it.
func (c *Client) retireOne(ctx context.Context, wait *Wait, rollout *rollout, path string) error {
	if !isMachineConfig(path) && !isMirrorSet(path) && path != TrustBundlePath {
		return nil
	}
	rollout.needed = true
	return wait.For(ctx, "the removal of "+path, func(ctx context.Context) error {
		_, err := rollout.track(ctx, path, func() (bool, error) {
			_, missing := get[struct{}](ctx, c, path)
			return !apierrors.IsNotFound(missing), c.Delete(ctx, path)
		})
		return err
	})
}

// TrustBundle returns the CAs that the nodes trust beside the public ones.
func (c *Client) TrustBundle(ctx context.Context) (string, error) {
	bundle, err := c.configMap(ctx, TrustBundlePath)
	return bundle.Data["ca-bundle.crt"], err
}

// restartConsumers deletes the pods that took a Secret when they started. Their controllers make new ones.
func (c *Client) restartConsumers(ctx context.Context, namespace, secret string) error {
	path := "/api/v1/namespaces/" + namespace + "/pods"
	pods, err := get[corev1.PodList](ctx, c, path)
	for _, pod := range pods.Items {
		if err == nil && len(pod.OwnerReferences) > 0 && consumes(pod.Spec, secret) {
			err = c.Delete(ctx, path+"/"+pod.Name)
		}
	}
	return err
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
