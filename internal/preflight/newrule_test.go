package preflight

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
)

func TestANewRuleStopsAnInstallButOnlyWarnsALiveCluster(t *testing.T) {
	var beforeInstall, live Report
	(&inspection{}).newRule(&beforeInstall, "workers", "has %d%%", 1)
	(&inspection{live: true}).newRule(&live, "workers", "has %d%%", 1)

	assert.Equal(t, Report{Problems: problem.List{{Path: "workers", Message: "has 1%"}}}, beforeInstall)
	assert.Equal(t, Report{Warnings: problem.List{{Path: "workers", Message: "has 1% (a new cluster would be refused)"}}}, live)
}
