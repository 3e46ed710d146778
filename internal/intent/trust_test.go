package intent

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func newCA(name string) string {
	return string(certs.Pair{}.Issue(certs.Request{Subject: certs.Named(name), Lifetime: time.Hour}).Cert)
}

var a, b, m = newCA("a"), newCA("b"), newCA("m")

func environment(pem string) spec.CASource {
	return spec.CASource{Setting: "stamp.caBundle", Environment: true, PEM: pem}
}

func written(pem string) spec.CASource { return file("", pem) }

func file(path, pem string) spec.CASource {
	return spec.CASource{Setting: "stamp.caBundle", File: path, PEM: pem}
}

func mirror(path, pem string) spec.CASource {
	return spec.CASource{Setting: "cluster.mirrors[0].caBundle", File: path, PEM: pem}
}

const (
	keptA    = `goes on trusting "CN=a"`
	refusedB = `is not given "CN=b"`
	goneA    = `no longer gives the CA "CN=a"`
)

func TestWhatAClusterTrusts(t *testing.T) {
	for name, tc := range map[string]struct {
		had, offered Trust
		want         string
		notes        []string
	}{
		"a machine without the CA takes none away": {
			had: Trust{environment(a)}, offered: Trust{environment("")}, want: a, notes: []string{keptA},
		},
		"the environment neither swaps a CA nor adds one": {
			had: Trust{environment(a)}, offered: Trust{environment(b)}, want: a, notes: []string{keptA, refusedB},
		},
		"nor gives a first one": {had: Trust{environment("")}, offered: Trust{environment(b)}, notes: []string{refusedB}},
		"nor reorders them":     {had: Trust{environment(a + b)}, offered: Trust{environment(b + a)}, want: a + b},
		"a machine without the CA can add a mirror": {
			had: Trust{environment(a)}, offered: Trust{environment(""), mirror("", m)}, want: a + m, notes: []string{keptA},
		},
		"and remove one that shares the stamp's CA": {
			had: Trust{environment(a), mirror("m.pem", a)}, offered: Trust{environment("")}, want: a, notes: []string{keptA},
		},
		"a new key decides":               {had: Trust{environment(a)}, offered: Trust{file("b.pem", b)}, want: b, notes: []string{goneA}},
		"so does a new value":             {had: Trust{written(a + b)}, offered: Trust{written(b)}, want: b, notes: []string{goneA}},
		"and a new path":                  {had: Trust{file("ab.pem", a+b)}, offered: Trust{file("b.pem", b)}, want: b, notes: []string{goneA}},
		"a removed key takes its CA away": {had: Trust{written(a)}, offered: Trust{environment("")}, notes: []string{goneA}},
		"unless that has moved to the environment": {
			had: Trust{written(a)}, offered: Trust{environment(a + b)}, want: a, notes: []string{refusedB},
		},
		"a file that the stack file names adds a CA, and takes none away": {
			had: Trust{file("ca.pem", a)}, offered: Trust{file("ca.pem", b)}, want: a + b,
			notes: []string{"which ca.pem lacks on this machine; to remove a CA, name another file in stamp.caBundleFile"},
		},
		"nor does a mirror's": {
			had: Trust{written(b), mirror("m.pem", a+m)}, offered: Trust{written(b), mirror("m.pem", m)}, want: b + a + m,
			notes: []string{"cluster.mirrors[0].caBundleFile: the cluster " + keptA},
		},
		"a removed mirror takes its CA away": {
			had: Trust{environment(b), mirror("m.pem", a)}, offered: Trust{environment(b)}, want: b, notes: []string{goneA},
		},
	} {
		t.Run(name, func(t *testing.T) {
			next, notes := tc.had.Next(tc.offered)
			assert.Equal(t, tc.want, next.Bundle())
			requireNotes(t, tc.notes, notes)
			again, _ := next.Next(tc.offered)
			assert.Equal(t, next, again, "a second run changes nothing")
		})
	}
}

func TestAStateWithoutSourcesIsReadFromTheCluster(t *testing.T) {
	released := func(stamp, others string) Found {
		return Found{Bundle: stamp + others, Unedited: true, Others: others, OthersKnown: true}
	}
	for name, tc := range map[string]struct {
		found   Found
		offered Trust
		want    string
	}{
		"the stamp's CA stays":                  {found: released(a, ""), offered: Trust{environment("")}, want: a},
		"the environment adds none":             {found: released("", ""), offered: Trust{environment(b)}},
		"a removed mirror's CA goes":            {found: released(a, m), offered: Trust{environment("")}, want: a},
		"a file that lacks a CA may be stale":   {found: released(a+b, ""), offered: Trust{file("ca.pem", b)}, want: a + b},
		"so may a mirror's":                     {found: released(a, b+m), offered: Trust{written(a), mirror("m.pem", m)}, want: a + b + m},
		"CAs that are written out are the list": {found: released(a+b, m), offered: Trust{written(b), mirror("m.pem", m)}, want: b + m},
		"after a replacement any file may be stale": {
			found: Found{Bundle: a + b + m, Unedited: true, Others: m}, offered: Trust{written(a), mirror("m.pem", m)}, want: a + b + m,
		},
		"an edited bundle loses nothing": {found: Found{Bundle: a + "# ours\n" + b}, offered: Trust{written(a)}, want: a + "# ours\n" + b},
	} {
		t.Run(name, func(t *testing.T) {
			had := tc.found.Trust(tc.offered)
			next, _ := had.Next(tc.offered)
			assert.ElementsMatch(t, pki.ParseBundle(tc.want), pki.ParseBundle(next.Bundle()+othersIn(tc.found.Bundle, had)))
		})
	}
}

// othersIn returns the CAs that no source accounts for, which a write keeps.
func othersIn(live string, had Trust) string {
	return pki.ParseBundle(live).Without(pki.ParseBundle(had.Bundle())).PEM()
}

func TestALibrarysCAsAreAllApplied(t *testing.T) {
	next, _ := Offered(a, schema.Settings{TrustBundle: m}).Next(Offered(b, schema.Settings{}))
	assert.Equal(t, b, next.Bundle())
}
