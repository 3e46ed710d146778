package preflight

import "fmt"

// newRule reports a setting that an earlier version of this program accepted.
// It stops an install, but only warns on a cluster that is installed already:
// that one runs, and its administrator must still be able to change or scale it.
func (s *inspection) newRule(report *Report, path, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if s.live {
		report.Warnings.Addf(path, "%s (a new cluster would be refused)", message)
		return
	}
	report.Problems.Addf(path, "%s", message)
}
