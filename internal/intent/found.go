package intent

import (
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Found is the trust bundle of a cluster whose state does not say where its CAs came from.
type Found struct {
	Bundle string
	// Unedited says that Bundle is as this stack last wrote it.
	Unedited bool
	// Others is the proxy's and the mirrors' part, which is written last. Unless OthersKnown, it is a guess.
	Others      string
	OthersKnown bool
}

// Trust puts each CA down to a source. In doubt it takes one outside the stack file, so that the CA stays.
func (f Found) Trust(offered Trust) Trust {
	live := pki.ParseBundle(f.Bundle)
	stampPart, split := strings.CutSuffix(f.Bundle, f.Others)
	had := slices.Clone(offered)
	for i, source := range had {
		had[i].PEM = pki.ParseBundle(source.PEM).AlsoIn(live).PEM()
	}
	if had[0].Environment || had[0].File != "" {
		had[0].PEM = stampPart
	}

	// What is left may be missing only from this machine's copy of a file, and any of them could be that file.
	left := live.Without(pki.ParseBundle(had.Bundle()))
	if split && f.OthersKnown {
		left = left.AlsoIn(pki.ParseBundle(f.Others))
	}
	for i, source := range had {
		if i > 0 && source.File != "" {
			had[i].PEM += left.PEM()
		}
	}

	// The rest was written out in an earlier stack file, or else is an administrator's.
	if rest := live.Without(pki.ParseBundle(had.Bundle())); len(rest) > 0 && f.Unedited {
		had = append(had, spec.CASource{PEM: rest.PEM()})
	}
	return had
}
