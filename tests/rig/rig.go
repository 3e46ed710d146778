// Package rig starts emulated stamps for tests, and runs the real Pulumi against them.
package rig

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// Stamp is an emulator that lives as long as a test.
type Stamp struct {
	*emulator.Stamp
	region string

	mu       sync.Mutex
	requests []Request
	// t is the test, or the step of it that is running.
	t testing.TB
}

// Request is a line of the emulator's log.
type Request struct {
	Method string
	URL    string
	Status int
	Body   json.RawMessage
}

// Writes reports whether the request asks to change something.
func (r Request) Writes() bool {
	asks := strings.Contains(r.URL, "/oauth2/") || strings.Contains(r.URL, "/listKeys") || strings.Contains(r.URL, "/checkNameAvailability") ||
		strings.Contains(r.URL, "dryRun=All")
	// A command in a pod is a GET, whatever it does.
	if strings.Contains(r.URL, "command=remove") {
		return true
	}
	return !asks && r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodConnect
}

// Start brings a stamp up, in a folder of its own unless the options name one.
func Start(t testing.TB, options emulator.Options) *Stamp {
	t.Helper()
	s := &Stamp{t: t}
	if options.Dir == "" {
		options.Dir = t.TempDir()
	}
	options.Requests = s
	var err error
	s.Stamp, err = emulator.Start(options)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.Empty(t, s.TakeOutages(), "etcd must keep its quorum")
		require.NoError(t, s.Close())
	})
	s.region = strings.Split(s.Endpoint(), ".")[1]
	return s
}

func (s *Stamp) test() testing.TB {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.t
}

// Step runs one scenario on the stamp as a subtest, so that its failure has a name and does not hide the next one's.
// A file that later steps need must be made with the outer test.
func (s *Stamp) Step(t *testing.T, name string, scenario func(*testing.T)) {
	use := func(current testing.TB) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.t = current
	}
	defer use(t)
	t.Run(name, func(t *testing.T) {
		use(t)
		scenario(t)
	})
}

// Write takes one line of the log.
func (s *Stamp) Write(line []byte) (int, error) {
	var r Request
	err := json.Unmarshal(line, &r)
	if bytes.Equal(r.Body, []byte("null")) {
		r.Body = nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	return len(line), err
}

// Requests returns all that the stamp has been asked.
func (s *Stamp) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// WritesDuring returns the requests that change something while f runs.
func (s *Stamp) WritesDuring(f func()) (writes []string) {
	before := len(s.Requests())
	f()
	for _, r := range s.Requests()[before:] {
		if r.Writes() {
			writes = append(writes, r.Method+" "+r.URL)
		}
	}
	return writes
}

// Config is what the plugins would be given for this stamp.
func (s *Stamp) Config() schema.Stamp {
	ca, err := os.ReadFile(s.CAFile())
	require.NoError(s.test(), err)
	return schema.Stamp{ARMEndpoint: s.Endpoint(), Region: s.region, CABundle: string(ca)}
}

// Client signs in with the product's own client.
func (s *Stamp) Client() *stamp.Client {
	s.test().Helper()
	c, err := stamp.Connect(s.test().Context(), s.Config(), s.Getenv)
	require.NoError(s.test(), err)
	return c
}

// ID returns the ID of a resource in the emulator's subscription.
func ID(group, resourceType, name string) string {
	return GroupID(group) + "/providers/" + resourceType + "/" + name
}

// GroupID returns a group's ID.
func GroupID(group string) string {
	return "/subscriptions/" + emulator.Subscription + "/resourceGroups/" + group
}

// All returns copies of the resources of one Go type.
func All[R arm.Resource](s *Stamp) (list []R) {
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) {
		for _, r := range arm.All[R](cloud) {
			list = append(list, arm.Clone(r))
		}
	})
	return list
}

// Named returns a copy of the one resource of a Go type with a name.
func Named[R arm.Resource](s *Stamp, name string) R {
	s.test().Helper()
	all := All[R](s)
	i := slices.IndexFunc(all, func(r R) bool { return r.Meta().Name == name })
	require.GreaterOrEqual(s.test(), i, 0, "no %T named %s", *new(R), name)
	return all[i]
}

// Names lists the resources of one Go type.
func Names[R arm.Resource](s *Stamp) (names []string) {
	for _, r := range All[R](s) {
		names = append(names, r.Meta().Name)
	}
	return names
}

// Inventory lists the ID of everything in the subscription.
func (s *Stamp) Inventory() (ids []string) {
	for _, r := range All[arm.Resource](s) {
		ids = append(ids, r.Meta().ID)
	}
	return ids
}

// Root returns the checkout's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// WriteFile puts data in a new temporary file.
func WriteFile[T string | []byte](t testing.TB, name string, data T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(data), 0o700))
	return path
}
