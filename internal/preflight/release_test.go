package preflight

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func TestTheReleaseAndAnUpdateInTheSameRun(t *testing.T) {
	mirrors := []spec.Mirror{{Source: "quay.io/release", Mirrors: []string{"mirror.test/release"}}}
	for name, tc := range map[string]struct {
		plan             schema.Preflight
		problem, warning string
	}{
		"a known release passes in silence": {plan: schema.Preflight{Release: "4.16.0"}},
		"so does a nightly":                 {plan: schema.Preflight{Release: "4.20.0-0.nightly-2025-10-02-101112"}},
		"a newer one gets a warning":        {plan: schema.Preflight{Release: "5.1.0"}, warning: "5.1 is not among the releases"},
		"a mirror needs Sigstore from 4.21": {plan: schema.Preflight{Release: "4.21.0", Mirrors: mirrors}, warning: "Sigstore"},
		"another major of RHCOS": {
			plan:    schema.Preflight{Release: "4.22.0", Image: spec.Image{Source: "images/rhcos-10.2.20260101-0-azurestack.x86_64.vhd"}},
			warning: "is RHCOS 10 by its name",
		},
		"a patch release needs no more": {plan: schema.Preflight{Release: "4.18.0", Version: "4.18.4"}},
		"a jump":                        {plan: schema.Preflight{Release: "4.18.0", Version: "4.20.0"}, problem: "go to 4.19 first"},
		"a minor needs its channel":     {plan: schema.Preflight{Release: "4.21.0", Version: "4.22.0"}, problem: "set it to stable-4.22"},
		"and its gates":                 {plan: schema.Preflight{Release: "4.18.0", Version: "4.19.0", ReleaseImage: "by digest"}, problem: "lacks ack-4.18-kube"},
		"with mirrors, theirs too": {
			plan:    schema.Preflight{Release: "4.20.0", Version: "4.21.0", ReleaseImage: "by digest", Mirrors: mirrors},
			problem: "lacks ack-4.20-sigstore-in-4.21", warning: "Sigstore",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var report Report
			require.NoError(t, (&inspection{Preflight: tc.plan}).checkRelease(t.Context(), &report))
			assert.Equal(t, tc.problem == "", len(report.Problems) == 0, report.Problems)
			assert.Equal(t, tc.warning == "", len(report.Warnings) == 0, report.Warnings)
			assert.Contains(t, fmt.Sprint(report.Problems), tc.problem)
			assert.Contains(t, fmt.Sprint(report.Warnings), tc.warning)
		})
	}
}
