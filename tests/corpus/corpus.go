// Package corpus finds the test data that is kept outside this repository.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns a path under the folder that a variable names, and skips the test if it is not set.
func Path(t testing.TB, variable string, path ...string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("set %s to run this test; see CONTRIBUTING.md", variable)
	}
	return filepath.Join(append([]string{os.Getenv(variable)}, path...)...)
}
