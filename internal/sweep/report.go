package sweep

import (
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
)

// Kept is something that a sweep left in place.
type Kept struct {
	ID     string
	Reason string
}

// Report lists what a sweep kept.
type Report []Kept

// String words the report as one warning. It is empty if nothing was kept.
func (r Report) String() string {
	if len(r) == 0 {
		return ""
	}
	lines := []string{"these stay on the stamp; delete by hand what you do not need:"}
	for _, kept := range r {
		lines = append(lines, "  "+shortID(kept.ID)+": "+kept.Reason)
	}
	return strings.Join(lines, "\n")
}

// shortID leaves out the subscription, which is the same for all.
func shortID(id string) string {
	group := string(armid.GroupOf(id))
	return "group " + armid.Name(group) + strings.Replace(id[len(group):], "/providers/", ", ", 1)
}
