package intent

import (
	"cmp"
	"fmt"
	"slices"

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
// The environment adds none: that would reboot every node, and have each trust whatever one workstation does.
func (t Trust) Next(offered Trust) (next Trust, notes []string) {
	for _, source := range offered {
		sameFile := slices.IndexFunc(t, func(had spec.CASource) bool { return had.File == source.File })
		switch {
		case source.Environment && t[0].Environment:
			source.PEM = t[0].PEM
		case source.Environment:
			// The key has left the stack file. A CA that has only moved to the environment stays.
			source.PEM = parse(t.Bundle()).alsoIn(parse(source.PEM)).pem()
		case source.File != "" && sameFile >= 0:
			had := t[sameFile].PEM
			source.PEM = had + parse(source.PEM).without(parse(had)).pem()
		}
		next = append(next, source)
	}

	allOffered := parse(offered.Bundle())
	for _, source := range next {
		if kept := parse(source.PEM).without(allOffered); len(kept) > 0 {
			notes = append(notes, keptNote(source, kept))
		}
	}
	if refused := allOffered.without(parse(next.Bundle())); len(refused) > 0 {
		notes = append(notes, fmt.Sprintf("stamp.caBundle: the cluster is not given %s, which only %s has; "+
			"to add a CA, which reboots the nodes, set stamp.caBundle or stamp.caBundleFile in the stack file", refused.names(), spec.CAFileVariable))
	}
	if gone := parse(t.Bundle()).without(parse(next.Bundle())); len(gone) > 0 {
		notes = append(notes, fmt.Sprintf("the stack file no longer gives the CA %s, so the cluster stops trusting it; "+
			"its operators fail if the stamp, the proxy or a mirror still uses it", gone.names()))
	}
	return next, notes
}

func keptNote(source spec.CASource, kept bundle) string {
	if source.Environment {
		return fmt.Sprintf("stamp.caBundle: the cluster goes on trusting %s, which this machine does not give in %s; "+
			"to change the cluster's CAs, set stamp.caBundle or stamp.caBundleFile in the stack file", kept.names(), spec.CAFileVariable)
	}
	return fmt.Sprintf("%[1]sFile: the cluster goes on trusting %[2]s, which %[3]s lacks on this machine; "+
		"to remove a CA, name another file in %[1]sFile, or set %[1]s in its place", source.Setting, kept.names(), source.File)
}

// Merge returns the text to write over a live bundle, to take it from t to next. It keeps the CAs that
// somebody else has added. If the CAs come out the same it keeps the very text, since any other reboots the nodes.
func (t Trust) Merge(live string, next Trust) (text string, notes []string) {
	has, wanted := parse(live), parse(next.Bundle())
	foreign := has.without(parse(t.Bundle())).without(wanted)
	if len(foreign) > 0 {
		notes = append(notes, fmt.Sprintf("openshift-config/user-ca-bundle keeps %s, which this stack has no record of adding; "+
			"to remove a CA of that kind, edit the ConfigMap", foreign.names()))
	}
	if len(wanted.without(has)) == 0 && len(has) == len(wanted)+len(foreign) {
		return live, notes
	}
	return next.Bundle() + foreign.pem(), notes
}
