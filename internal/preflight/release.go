package preflight

import (
	"context"

	"github.com/openshift-azurestack/openshift-azurestack/internal/installer"
)

func (s *site) checkRelease(_ context.Context, report *Report) error {
	switch release := installer.Release(s.Release); {
	case !release.Supported():
		report.Problems.Addf("cluster.installer", "installs OpenShift %s; use the installer of 4.16 or later", release)
	case s.Version != "" && installer.Release(s.Version).Before(release):
		report.Problems.Addf("cluster.version", "is %s, but the installer installs %s, and a cluster cannot be downgraded", s.Version, release)
	case !release.Recorded():
		report.Warnings.Addf("cluster.installer", "installs OpenShift %s; our edits are checked against the output of 4.19 only", release)
	}
	return nil
}
