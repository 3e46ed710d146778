package manifest

import (
	"encoding/base64"
	"fmt"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// The cluster itself records which terms are ours, since a failed run leaves no record in the state.
const (
	// AcknowledgedAnnotation on admin-acks lists the keys that we have set, with blanks between them.
	AcknowledgedAnnotation = "openshift-azurestack/acknowledged"
	// SignatureStore names the ConfigMap that holds our signatures.
	SignatureStore = "azurestack-release-signatures"
	// SignatureLabel is on every ConfigMap that the cluster version operator reads signatures from, so ours can stand beside oc-mirror's.
	SignatureLabel = "release.openshift.io/verification-signatures"
)

// UpdateTerms returns the patches that take a cluster from the former terms to the wanted ones.
// A channel that is no longer named stays, since a cluster without one hears of no update.
func UpdateTerms(former, wanted spec.UpdateTerms) ([]Object, error) {
	var p patches
	if wanted.Channel != "" {
		p.add(newObject(kube.ClusterVersion, configv1.ClusterVersion{Spec: configv1.ClusterVersionSpec{Channel: wanted.Channel}}))
	}
	if len(former.Acknowledge)+len(wanted.Acknowledge) > 0 {
		p.add(acknowledgements(former, wanted))
	}
	if len(former.Signatures)+len(wanted.Signatures) > 0 {
		p.add(signatures(former, wanted))
	}
	return p.objects, p.err
}

func acknowledgements(former, wanted spec.UpdateTerms) (Object, error) {
	acks := corev1.ConfigMap{Data: acknowledged(wanted)}
	if len(wanted.Acknowledge) > 0 {
		acks.Annotations = map[string]string{AcknowledgedAnnotation: strings.Join(wanted.Acknowledge, " ")}
	}
	blanks := orNullEach(acknowledged(former), "data")
	return newObject(kube.AdminAcks, acks, append(blanks, orNull("metadata", "annotations", AcknowledgedAnnotation))...)
}

func signatures(former, wanted spec.UpdateTerms) (Object, error) {
	store := corev1.ConfigMap{BinaryData: map[string][]byte{}}
	store.Labels = map[string]string{SignatureLabel: ""}
	for key, encoded := range wanted.Signatures {
		signature, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return Object{}, fmt.Errorf("the release signature %s is not base64", key)
		}
		store.BinaryData[key] = signature
	}
	return newObject(kube.ManagedConfigMaps.Named(SignatureStore), store, orNullEach(former.Signatures, "binaryData")...)
}

func acknowledged(terms spec.UpdateTerms) map[string]string {
	acks := map[string]string{}
	for _, key := range terms.Acknowledge {
		acks[key] = "true"
	}
	return acks
}
