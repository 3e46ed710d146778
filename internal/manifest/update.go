package manifest

import "github.com/openshift-azurestack/openshift-azurestack/internal/spec"

// UpdateTerms returns the patches that take a cluster from the former terms to the wanted ones.
// A channel that is no longer named stays, since a cluster without one hears of no update.
func UpdateTerms(former, wanted spec.UpdateTerms) ([]Object, error) {
	var b batch
	if wanted.Channel != "" {
		b.add("channel", wanted.Channel)
	}
	if acks := mapPatch(acknowledged(former), acknowledged(wanted)); len(acks) > 0 {
		b.add("acknowledgements", acks)
	}
	if signatures := mapPatch(former.Signatures, wanted.Signatures); len(signatures) > 0 {
		b.add("signatures", signatures)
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
