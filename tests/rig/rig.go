// Package rig starts emulated stamps for tests, and runs the real Pulumi against them.
package rig

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// Stamp is an emulator that lives as long as a test.
type Stamp struct {
	*emulator.Stamp
	t      testing.TB
	region string

	mu       sync.Mutex
	requests []Request
}

// Request is a line of the emulator's log.
type Request struct {
	Method string
	URL    string
	Status int
	Body   json.RawMessage
}

// Start brings a stamp up.
func Start(t testing.TB, options emulator.Options) *Stamp {
	t.Helper()
	s := &Stamp{t: t}
	options.Dir, options.Requests = t.TempDir(), s
	var err error
	s.Stamp, err = emulator.Start(options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	s.region = strings.Split(s.Endpoint(), ".")[1]
	return s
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
		asks := strings.Contains(r.URL, "/oauth2/") || strings.Contains(r.URL, "/listKeys") || strings.Contains(r.URL, "/checkNameAvailability")
		if !asks && r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodConnect {
			writes = append(writes, r.Method+" "+r.URL)
		}
	}
	return writes
}

// Config is what the plugins would be given for this stamp.
func (s *Stamp) Config() spec.Stamp {
	ca, err := os.ReadFile(s.CAFile())
	require.NoError(s.t, err)
	return spec.Stamp{ARMEndpoint: s.Endpoint(), Region: s.region, CABundle: string(ca)}
}

// Client signs in with the product's own client.
func (s *Stamp) Client() *stamp.Client {
	s.t.Helper()
	c, err := stamp.Connect(s.t.Context(), s.Config(), s.Getenv)
	require.NoError(s.t, err)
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

// Seed makes a resource, and its group, as somebody else would have.
func (s *Stamp) Seed(id string, r arm.Resource) {
	s.t.Helper()
	var err error
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) {
		if arm.Get[*arm.Group](cloud, arm.GroupOf(id)) == nil {
			err = cloud.Apply(arm.GroupOf(id), &arm.Group{})
		}
		if err == nil {
			err = cloud.Apply(id, r)
		}
	})
	require.NoError(s.t, err)
}

// Remove deletes a resource behind Pulumi's back.
func (s *Stamp) Remove(id string) {
	s.t.Helper()
	var err error
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) { err = cloud.Remove(id) })
	require.NoError(s.t, err)
}

// SeedZone makes a zone with one record, and returns the zone's ID.
func (s *Stamp) SeedZone(group, name string) string {
	id := ID(group, arm.TypeZone, name)
	s.Seed(id, &arm.Zone{Envelope: arm.Envelope{Location: "global"}})
	s.Seed(id+"/A/www", Record("192.0.2.80", nil))
	return id
}

// Record returns an A record.
func Record(address string, metadata map[string]string) *arm.Record {
	r := &arm.Record{}
	r.Properties.TTL, r.Properties.Metadata, r.Properties.ARecords = 300, metadata, []arm.ARecord{{IPv4Address: address}}
	return r
}

// SeedAccount makes a storage account, and opens it with the product's client.
func (s *Stamp) SeedAccount(group, name string) *stamp.Account {
	id := ID(group, arm.TypeAccount, name)
	s.Seed(id, &arm.Account{Kind: "Storage", SKU: arm.SKU{Name: spec.StandardDisk}})
	account, err := s.Client().OpenAccount(s.t.Context(), id)
	require.NoError(s.t, err)
	return account
}

// SeedBlob writes a blob into an account that exists, and returns its URL.
func (s *Stamp) SeedBlob(account, path, kind string, data []byte) string {
	u := &url.URL{Scheme: "https", Host: account + ".blob." + s.region + ".stamp.test", Path: path}
	require.NoError(s.t, s.Blobs().Store(u, kind, data))
	return u.String()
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
	s.t.Helper()
	all := All[R](s)
	i := slices.IndexFunc(all, func(r R) bool { return r.Meta().Name == name })
	require.GreaterOrEqual(s.t, i, 0, "no %T named %s", *new(R), name)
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

// Data returns a path under the folder that a variable names, and skips the test if it is not set.
func Data(t testing.TB, variable string, path ...string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("set %s to run this test; see CONTRIBUTING.md", variable)
	}
	return filepath.Join(append([]string{os.Getenv(variable)}, path...)...)
}

// WriteFile puts data in a new temporary file.
func WriteFile[T string | []byte](t testing.TB, name string, data T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(data), 0o700))
	return path
}
