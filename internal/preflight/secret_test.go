package preflight

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/principal"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func TestOnlyANewClusterNeedsASecretBesideACertificate(t *testing.T) {
	problems := func(live bool, own ...spec.Principal) int {
		s := &inspection{Preflight: healthyPlan(), live: live, client: &stamp.Client{Principal: principal.Principal{ClientID: "deployer", CertificateFile: "deployer.pem"}}}
		s.Principals = own
		var report Report
		s.checkClusterSecret(&report)
		return len(report.Problems)
	}
	assert.Equal(t, 1, problems(false))
	assert.Equal(t, 1, problems(false, spec.Principal{Operator: spec.OperatorIngress, ClientID: "own", ClientSecret: "secret"}))
	assert.Zero(t, problems(false, spec.Principal{ClientID: "own", ClientSecret: "secret"}))
	assert.Zero(t, problems(true))
}
