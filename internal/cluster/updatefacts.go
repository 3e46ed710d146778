package cluster

import (
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

const (
	managedConfigMaps = "/api/v1/namespaces/openshift-config-managed/configmaps"
	acksPath          = "/api/v1/namespaces/openshift-config/configmaps/admin-acks"
	signatureLabel    = "release.openshift.io/verification-signatures"
	mirrorSetsPath    = "/apis/config.openshift.io/v1/imagedigestmirrorsets"
)

// updateFacts is all that the cluster version operator goes by.
type updateFacts struct {
	clusterVersion
	gates, acks corev1.ConfigMap
	operators   []configv1.ClusterOperator
	signatures  []corev1.ConfigMap
	pools       []mcfgv1.MachineConfigPool
	mirrored    bool
}

func (c *Client) updateFacts(ctx context.Context) (facts updateFacts, err error) {
	if facts.clusterVersion, err = c.clusterVersion(ctx); err != nil {
		return facts, err
	}
	if facts.gates, err = c.configMap(ctx, managedConfigMaps+"/admin-gates"); err != nil {
		return facts, err
	}
	if facts.acks, err = c.configMap(ctx, acksPath); err != nil {
		return facts, err
	}
	if facts.pools, err = c.pools(ctx); err != nil {
		return facts, err
	}
	operators, err := get[configv1.ClusterOperatorList](ctx, c, operatorsPath)
	if err != nil {
		return facts, err
	}
	mirrors, err := get[configv1.ImageDigestMirrorSetList](ctx, c, mirrorSetsPath)
	if err != nil {
		return facts, err
	}
	signatures, err := read[corev1.ConfigMapList](ctx, c.rest.Get().AbsPath(managedConfigMaps).Param("labelSelector", signatureLabel))
	facts.operators, facts.signatures, facts.mirrored = operators.Items, signatures.Items, len(mirrors.Items) > 0
	return facts, err
}

// offline reports whether the cluster has tried to reach its update service, and could not.
func (f updateFacts) offline() bool {
	return f.condition(configv1.RetrievedUpdates).Reason == "RemoteFailed"
}

// applies reports whether a gate's key is for the minor that the cluster would leave.
func (f updateFacts) applies(key string) bool {
	return strings.HasPrefix(key, "ack-"+f.completed().MinorName()+"-")
}

// configMap returns an empty one for one that does not exist.
func (c *Client) configMap(ctx context.Context, path string) (corev1.ConfigMap, error) {
	found, err := get[corev1.ConfigMap](ctx, c, path)
	if apierrors.IsNotFound(err) {
		return corev1.ConfigMap{}, nil
	}
	return found, err
}

// ourTerms returns the acknowledgements and signatures that the cluster has from us.
func (f updateFacts) ourTerms() spec.UpdateTerms {
	terms := spec.UpdateTerms{Acknowledge: strings.Fields(f.acks.Annotations[manifest.AcknowledgedAnnotation]), Signatures: map[string]string{}}
	for _, store := range f.signatures {
		if store.Name != manifest.SignatureStore {
			continue
		}
		for key, signature := range store.BinaryData {
			terms.Signatures[key] = base64.StdEncoding.EncodeToString(signature)
		}
	}
	return terms
}

// hasTerms reports whether the cluster has just these acknowledgements and signatures from us, and this channel.
func (f updateFacts) hasTerms(wanted spec.UpdateTerms) bool {
	ours := f.ourTerms()
	unset := func(key string) bool { return f.acks.Data[key] != "true" }
	return (wanted.Channel == "" || wanted.Channel == f.Spec.Channel) &&
		slices.Equal(ours.Acknowledge, wanted.Acknowledge) && !slices.ContainsFunc(wanted.Acknowledge, unset) &&
		maps.Equal(ours.Signatures, wanted.Signatures)
}
