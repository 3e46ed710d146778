package preflight

import "context"

// checkLayout is for a new cluster. ClusterReady asks a live one how it places its pods, and only warns.
func (s *inspection) checkLayout(_ context.Context, report *Report) error {
	for _, shortage := range s.Layout.Shortages(s.Layout.AtInstall()) {
		report.Problems.Addf("workers", "%s", shortage)
	}
	return nil
}
