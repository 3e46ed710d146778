package intent

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Trust is the CAs of each source. The first source is the stamp's, and is there even if it gives none.
type Trust []spec.CASource

// Offered returns what a run would give a new cluster.
func Offered(providerCA string, settings schema.Settings) Trust {
	stamp := settings.StampCA
	stamp.PEM = cmp.Or(stamp.PEM, providerCA)
	if len(settings.OtherCAs) == 0 && settings.TrustBundle != "" {
		return Trust{stamp, {PEM: settings.TrustBundle}}
	}
	return append(Trust{stamp}, settings.OtherCAs...)
}

// Bundle returns the text of the cluster's trust bundle.
func (t Trust) Bundle() string { return t[0].PEM + schema.JoinCAs(t[1:]) }

// Next returns what a cluster that has t must have after a run.
//
// A CA goes only when the stack file stops naming the source that it came from.
// The environment adds none: that would have every node trust whatever one workstation does.
func (t Trust) Next(offered Trust) (next Trust, notes []string) {
	for _, source := range offered {
		sameFile := slices.IndexFunc(t, func(had spec.CASource) bool { return had.File == source.File })
		switch {
		case source.Environment && t[0].Environment:
			source.PEM = t[0].PEM
		case source.Environment:
			// The key has left the stack file. A CA that has only moved to the environment stays.
			source.PEM = pki.ParseBundle(t.Bundle()).AlsoIn(pki.ParseBundle(source.PEM)).PEM()
		case source.File != "" && sameFile >= 0:
			had := t[sameFile].PEM
			source.PEM = had + pki.ParseBundle(source.PEM).Without(pki.ParseBundle(had)).PEM()
		}
		next = append(next, source)
	}

	allOffered := pki.ParseBundle(offered.Bundle())
	for _, source := range next {
		if kept := pki.ParseBundle(source.PEM).Without(allOffered); len(kept) > 0 {
			notes = append(notes, keptNote(source, kept))
		}
	}
	if refused := allOffered.Without(pki.ParseBundle(next.Bundle())); len(refused) > 0 {
		notes = append(notes, fmt.Sprintf("stamp.caBundle: the cluster is not given %s, which only %s has; "+
			"to add a CA, set stamp.caBundle or stamp.caBundleFile in the stack file", refused.Names(), spec.CAFileVariable))
	}
	if gone := pki.ParseBundle(t.Bundle()).Without(pki.ParseBundle(next.Bundle())); len(gone) > 0 {
		notes = append(notes, fmt.Sprintf("the stack file no longer gives the CA %s, so the cluster stops trusting it; "+
			"its operators fail if the stamp, the proxy or a mirror still uses it", gone.Names()))
	}
	return next, notes
}

func keptNote(source spec.CASource, kept pki.Bundle) string {
	if source.Environment {
		return fmt.Sprintf("stamp.caBundle: the cluster goes on trusting %s, which this machine does not give in %s; "+
			"to change the cluster's CAs, set stamp.caBundle or stamp.caBundleFile in the stack file", kept.Names(), spec.CAFileVariable)
	}
	return fmt.Sprintf("%[1]sFile: the cluster goes on trusting %[2]s, which %[3]s lacks on this machine; "+
		"to remove a CA, name another file in %[1]sFile, or set %[1]s in its place", source.Setting, kept.Names(), source.File)
}
