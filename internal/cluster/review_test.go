package cluster

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

const (
	gate  = "ack-4.19-removals"
	image = "quay.io/release@sha256:abc"
)

// cluster419 is at rest, is offered both a patch and a minor release, and has one open gate.
func cluster419() (f updateFacts) {
	f.Spec.Channel = "stable-4.20"
	f.Status = configv1.ClusterVersionStatus{
		Desired:          configv1.Release{Version: "4.19.3", Channels: []string{"stable-4.19", "stable-4.20"}},
		History:          []configv1.UpdateHistory{{Version: "4.19.3", State: configv1.CompletedUpdate}},
		AvailableUpdates: []configv1.Release{{Version: "4.20.1", Image: image}, {Version: "4.19.4", Image: image}},
		ConditionalUpdates: []configv1.ConditionalUpdate{{
			Release: configv1.Release{Version: "4.19.5", Image: image},
			Risks:   []configv1.ConditionalUpdateRisk{{Name: "Leak", Message: "Memory\nleaks.", URL: "https://risks.test/1"}},
		}},
		Conditions: []configv1.ClusterOperatorStatusCondition{{Type: configv1.RetrievedUpdates, Status: configv1.ConditionTrue}},
	}
	f.gates.Data = map[string]string{gate: "Some APIs\ngo.", "ack-4.18-over": "For an earlier minor."}
	f.operators = []configv1.ClusterOperator{blocking("cloud-credential", "MissingUpgradeableAnnotation")}
	return f
}

func blocking(name, reason string) configv1.ClusterOperator {
	block := configv1.ClusterOperatorStatusCondition{Type: configv1.OperatorUpgradeable, Status: configv1.ConditionFalse, Reason: reason, Message: "Not now."}
	return configv1.ClusterOperator{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Status:     configv1.ClusterOperatorStatus{Conditions: []configv1.ClusterOperatorStatusCondition{block}},
	}
}

func retrieval(reason string) func(*updateFacts) {
	return func(f *updateFacts) {
		f.Status.AvailableUpdates, f.Status.ConditionalUpdates = nil, nil
		f.Status.Conditions = []configv1.ClusterOperatorStatusCondition{{Type: configv1.RetrievedUpdates, Status: configv1.ConditionFalse, Reason: reason}}
	}
}

func TestAReviewSaysWhatTheClusterWould(t *testing.T) {
	acknowledged := spec.UpdateTerms{Acknowledge: []string{gate}}
	signed := spec.UpdateTerms{Signatures: map[string]string{"sha256-abc-1": "c2ln"}}
	acknowledgedLive := func(f *updateFacts) { f.acks.Data = map[string]string{gate: "true"} }
	acknowledgedByUs := func(f *updateFacts) {
		acknowledgedLive(f)
		f.acks.Annotations = map[string]string{manifest.AcknowledgedAnnotation: gate}
	}
	for name, tc := range map[string]struct {
		version, image     string
		terms              spec.UpdateTerms
		formerChannel      string
		arrange            func(*updateFacts)
		problems, warnings []string
	}{
		"a patch release meets no gate":            {version: "4.19.4"},
		"the version that it has needs nothing":    {version: "4.19.3", arrange: retrieval("RemoteFailed")},
		"an open gate is listed with its text":     {version: "4.20.1", problems: []string{"cluster.acknowledge: lacks the gate " + gate + "; add it once you have dealt with this: Some APIs go."}},
		"a gate in the stack file is closed":       {version: "4.20.1", terms: acknowledged},
		"so is one that was acknowledged by hand":  {version: "4.20.1", arrange: acknowledgedLive},
		"but not one that leaves the stack file":   {version: "4.20.1", arrange: acknowledgedByUs, problems: []string{"lacks the gate"}},
		"a misspelt gate is pointed out":           {terms: spec.UpdateTerms{Acknowledge: []string{"ack-4.19-removal", "ack-4.20-later"}}, warnings: []string{"has ack-4.19-removal, and the cluster has no such gate"}},
		"a downgrade is refused":                   {version: "4.19.2", image: image, problems: []string{"cannot be downgraded"}},
		"so is a jump, even with an image":         {version: "4.21.0", image: image, problems: []string{"go to 4.20 first"}},
		"a version that is not offered is refused": {version: "4.20.9", terms: acknowledged, problems: []string{"not among the updates offered from 4.19.3 (4.20.1, 4.19.4)"}},
		"a new channel is believed until it is set": {
			version: "4.20.9", terms: spec.UpdateTerms{Channel: "fast-4.20", Acknowledge: []string{gate}},
			warnings: []string{"fast-4.20 does not hold 4.19.3", "can be seen only once"},
		},
		"a channel that is unset stays":  {formerChannel: "stable-4.20", warnings: []string{"the cluster keeps stable-4.20"}},
		"a risk is refused and named":    {version: "4.19.5", problems: []string{"set cluster.releaseImage to " + image, "the risk Leak: Memory leaks. (https://risks.test/1)"}},
		"and accepted through its image": {version: "4.19.5", image: image, warnings: []string{"the risk Leak"}},
		"an operator's block is named": {
			version: "4.20.1", terms: acknowledged,
			arrange:  func(f *updateFacts) { f.operators = append(f.operators, blocking("olm", "Incompatible")) },
			problems: []string{"operator olm reports Upgradeable=False: Not now."},
		},
		"overrides block a patch release too": {
			version:  "4.19.4",
			arrange:  func(f *updateFacts) { f.Spec.Overrides = []configv1.ComponentOverride{{Unmanaged: true}} },
			problems: []string{"spec.overrides"},
		},
		"a minor update waits for the one under way": {
			version: "4.20.1", terms: acknowledged,
			arrange:  func(f *updateFacts) { f.Status.Desired.Version = "4.19.4" },
			problems: []string{"the update to 4.19.4 must complete"},
		},
		"offline, a version needs its image":  {version: "4.19.4", arrange: retrieval("RemoteFailed"), problems: []string{"cannot reach the update service"}},
		"offline, an image needs a signature": {version: "4.19.4", image: image, arrange: retrieval("RemoteFailed"), problems: []string{"cluster.releaseSignatureFile: is required"}},
		"which the stack file may give":       {version: "4.19.4", image: image, terms: signed, arrange: retrieval("RemoteFailed")},
		"without a channel that is not known": {version: "4.19.4", image: image, arrange: retrieval("NoChannel"), warnings: []string{"unless it can fetch the signature"}},
		"or the cluster may hold one already": {version: "4.19.4", image: image, arrange: func(f *updateFacts) {
			retrieval("RemoteFailed")(f)
			f.signatures = []corev1.ConfigMap{{BinaryData: map[string][]byte{"sha256-abc-2": {1}}}}
		}},
		"a paused pool is pointed out": {
			version: "4.19.4",
			arrange: func(f *updateFacts) {
				f.pools = []mcfgv1.MachineConfigPool{{ObjectMeta: metav1.ObjectMeta{Name: "gpu"}, Spec: mcfgv1.MachineConfigPoolSpec{Paused: true}}}
			},
			warnings: []string{"pool gpu is paused"},
		},
		"so is somebody else's request": {
			arrange:  func(f *updateFacts) { f.Spec.DesiredUpdate = &configv1.Update{Version: "4.20.1"} },
			warnings: []string{"a request for 4.20.1 is waiting"},
		},
		"even if it has only an image": {
			arrange:  func(f *updateFacts) { f.Spec.DesiredUpdate = &configv1.Update{Image: image} },
			warnings: []string{"a request for " + image + " is waiting"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			facts := cluster419()
			if tc.arrange != nil {
				tc.arrange(&facts)
			}
			review := facts.review(Upgrade{Update: spec.Update{Version: tc.version, Image: tc.image}, Terms: tc.terms, FormerChannel: tc.formerChannel})
			assertLines(t, tc.problems, review.Problems)
			assertLines(t, tc.warnings, review.Warnings)
		})
	}
}

func assertLines(t *testing.T, want []string, got problem.List) {
	t.Helper()
	if assert.Len(t, got, len(want)) {
		for i := range want {
			assert.Contains(t, got[i].String(), want[i])
		}
	}
}
