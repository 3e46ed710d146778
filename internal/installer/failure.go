package installer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The installer puts its level before every line, also within a message of several.
var (
	logPrefix = regexp.MustCompile(`^level=\w+ msg=`)
	progress  = regexp.MustCompile(`^level=(trace|debug|info) `)
)

// failure is a run of the installer that did not succeed.
type failure struct {
	command string
	exit    error
	// log is what it wrote to standard error.
	log string
}

// Error shows all but the lines of progress. The cause is in an error's first
// line, and a refused sign-in follows that with a whole HTTP response.
func (f *failure) Error() string {
	const head, tail = 60, 20
	lines := f.lines()
	if omitted := len(lines) - head - tail; omitted > 0 {
		lines = slices.Replace(lines, head, head+omitted, fmt.Sprintf("... %d more lines ...", omitted))
	}
	return fmt.Sprintf("`openshift-install %s` failed (%v):\n  %s", f.command, f.exit, strings.Join(lines, "\n  "))
}

func (f *failure) Unwrap() error { return f.exit }

func (f *failure) lines() []string {
	return slices.DeleteFunc(strings.Split(strings.TrimSpace(f.log), "\n"), progress.MatchString)
}

// message returns the error alone, as one line.
func (f *failure) message() string {
	var parts []string
	for _, line := range f.lines() {
		if !strings.HasPrefix(line, "level=warning ") {
			parts = append(parts, logPrefix.ReplaceAllString(line, ""))
		}
	}
	return strings.Join(parts, " ")
}
