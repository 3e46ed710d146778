package manifest

import (
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

// The cluster itself records which terms are ours, since a failed run leaves no record in the state.
const (
	// AcknowledgedAnnotation on admin-acks lists the keys that we have set, with blanks between them.
	AcknowledgedAnnotation = "openshift-azurestack/acknowledged"
	// SignatureStore names the ConfigMap that holds our signatures.
	SignatureStore = "azurestack-release-signatures"
)

// UpdateTerms returns the patches that take a cluster from the former terms to the wanted ones.
// A channel that is no longer named stays, since a cluster without one hears of no update.
func UpdateTerms(former, wanted spec.UpdateTerms) ([]Object, error) {
	var b batch
	if wanted.Channel != "" {
		b.add("channel", wanted.Channel)
	}
	if acks := mapPatch(acknowledged(former), acknowledged(wanted)); len(acks) > 0 {
		b.add("acknowledgements", struct {
			Annotation, Ours string
			Data             map[string]*string
		}{Annotation: AcknowledgedAnnotation, Ours: strings.Join(wanted.Acknowledge, " "), Data: acks})
	}
	if signatures := mapPatch(former.Signatures, wanted.Signatures); len(signatures) > 0 {
		b.add("signatures", struct {
			Name string
			Data map[string]*string
		}{Name: SignatureStore, Data: signatures})
	}
	return b.objects, b.err
}

func acknowledged(terms spec.UpdateTerms) map[string]string {
	acks := map[string]string{}
	for _, key := range terms.Acknowledge {
		acks[key] = "true"
	}
	return acks
}
