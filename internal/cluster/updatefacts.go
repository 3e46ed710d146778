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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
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
	facts.clusterVersion, err = c.clusterVersion(ctx)
	if err != nil {
		return facts, err
	}
	facts.gates, err = find(ctx, c, kube.AdminGates)
	if err != nil {
		return facts, err
	}
	facts.acks, err = find(ctx, c, kube.AdminAcks)
	if err != nil {
		return facts, err
	}
	facts.pools, err = list(ctx, c, kube.MachineConfigPools)
	if err != nil {
		return facts, err
	}
	facts.operators, err = list(ctx, c, kube.ClusterOperators)
	if err != nil {
		return facts, err
	}
	mirrors, err := list(ctx, c, kube.MirrorSets)
	if err != nil {
		return facts, err
	}
	facts.mirrored = len(mirrors) > 0
	facts.signatures, err = listWhere(ctx, c, kube.ManagedConfigMaps, metav1.ListOptions{LabelSelector: manifest.SignatureLabel})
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
