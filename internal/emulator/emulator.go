// Package emulator is a local stamp: one loopback CONNECT proxy that answers
// for ARM, sign-in, blobs and the clusters' balancers, and forwards nothing.
// It is worth something only where it fails as a stamp would, so it shares no
// code with the product's clients.
package emulator

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
)

// Identity systems.
const (
	ADFS  = "adfs"
	Entra = "entra"
)

// The one subscription, and the principal that may do everything in it.
const (
	Subscription = "5ca1ab1e-0000-4000-8000-000000000001"
	Tenant       = "5ca1ab1e-0000-4000-8000-000000000002"
	ClientID     = "5ca1ab1e-0000-4000-8000-000000000003"
)

// Options describes a stamp. Its zero value, given a Dir, is a healthy one with AD FS.
type Options struct {
	// Dir holds the stamp, its CA and credentials, and Pulumi's backend. What is there is taken up again.
	Dir string
	// Identity is ADFS or Entra. If empty, it is what Dir had, or else ADFS.
	Identity string
	// Region is "east" if empty. The domain is always stamp.test.
	Region string
	// Release is what the stand-in installer installs.
	Release string
	// Requests gets one JSON line for each request.
	Requests io.Writer

	arm.Profile
	guest.Site
	// PublicCA serves Entra ID and the RHCOS mirror under a CA of their own, named in SSL_CERT_FILE.
	PublicCA bool
	// ClockSkew sets the stamp's clock ahead.
	ClockSkew time.Duration
	// Latency is added to every request.
	Latency time.Duration
	// BlobCapacity is the storage quota in bytes; 2048 GiB if zero.
	BlobCapacity int64
	// Faults, if not zero, is the seed by which a tenth of all requests go wrong.
	Faults uint64
	// FailOperation picks the operations that fail, in place of Faults.
	FailOperation func(id string) bool
	// Middleware, if set, wraps every host's handler, for a test to break or watch traffic.
	Middleware func(http.Handler) http.Handler
}

// state is what Dir keeps between runs.
type state struct {
	Identity     string
	CA, PublicCA certs.Pair
	TokenKey     []byte
	Principals   map[string]Principal
	Cloud        *arm.Cloud
	Blobs        *blob.Service
	World        *guest.World
}

// Stamp is a running emulator.
type Stamp struct {
	options Options
	proxy   *proxy
	log     *requestLog
	faults  *faults

	// mu guards state, whose blob service alone has a lock of its own.
	mu    sync.Mutex
	state state

	certificates, verified sync.Map
}

// Start brings a stamp up on loopback.
func Start(options Options) (*Stamp, error) {
	options.Region = cmp.Or(options.Region, "east")
	s := &Stamp{options: options, log: &requestLog{out: options.Requests}, faults: newFaults(options.Faults)}
	if err := s.load(); err != nil {
		return nil, err
	}
	if err := errors.Join(os.WriteFile(s.CAFile(), s.state.CA.Cert, 0o600), os.WriteFile(s.path("public-ca.pem"), s.state.PublicCA.Cert, 0o600)); err != nil {
		return nil, err
	}
	var err error
	s.proxy, err = listen(s)
	return s, err
}

func (s *Stamp) load() error {
	o, st := s.options, &s.state
	if o.FailOperation == nil {
		o.FailOperation = s.faults.failOperation
	}
	st.Blobs, st.World = &blob.Service{}, &guest.World{}
	st.Cloud = arm.New(arm.Host{
		Profile: o.Profile, Subscription: Subscription, Tenant: Tenant, Region: o.Region, Suffix: s.suffix(),
		Blobs: st.Blobs, CheckedIn: st.World.CheckedIn, Screen: st.World.Screen, FailOperation: o.FailOperation,
	})
	switch data, err := os.ReadFile(s.path("stamp.json")); {
	case errors.Is(err, fs.ErrNotExist):
		st.CA = certs.Pair{}.Issue(certs.Request{Subject: certs.Named("Emulated stamp CA"), Lifetime: certs.TenYears})
		st.PublicCA = certs.Pair{}.Issue(certs.Request{Subject: certs.Named("Emulated public CA"), Lifetime: certs.TenYears})
		st.TokenKey = []byte(rand.Text())
		st.Principals = map[string]Principal{ClientID: {Secret: rand.Text(), Grants: []arm.Grant{{Actions: []string{"*"}}}}}
	case err != nil:
		return err
	default:
		if err := json.Unmarshal(data, st); err != nil {
			return fmt.Errorf("%s: %w", s.path("stamp.json"), err)
		}
	}
	st.Identity = cmp.Or(o.Identity, st.Identity, ADFS)
	if st.Identity != ADFS && st.Identity != Entra {
		return fmt.Errorf("the identity system is %q; use %s or %s", st.Identity, ADFS, Entra)
	}
	st.World.Attach(guest.Stamp{
		Site: o.Site, Cloud: st.Cloud, Blobs: st.Blobs, Subscription: Subscription, Suffix: s.suffix(), Login: s.login(),
		Trusted: s.trusted, SignIn: s.checkSecret, Now: s.now,
	})
	return st.Blobs.Attach(s.path("blobs"), s.now, cmp.Or(o.BlobCapacity, 2048<<30))
}

// Close stops the stamp and saves it.
func (s *Stamp) Close() error {
	s.proxy.close()
	s.mu.Lock()
	defer s.mu.Unlock()
	data, err := json.Marshal(s.state)
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.path("stamp.json.new"), data, 0o600); err != nil {
		return err
	}
	return os.Rename(s.path("stamp.json.new"), s.path("stamp.json"))
}

// Inspect gives f the stamp's insides, with everything else held still. The cluster reacts to what f changes.
func (s *Stamp) Inspect(f func(*arm.Cloud, *guest.World)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Cloud.Settle()
	s.state.World.Step()
	f(s.state.Cloud, s.state.World)
	s.state.World.Step()
}

// Blobs returns the blob service.
func (s *Stamp) Blobs() *blob.Service { return s.state.Blobs }

// Endpoint returns the ARM endpoint.
func (s *Stamp) Endpoint() string { return "https://management." + s.suffix() }

// CAFile returns the path of the stamp's CA certificate.
func (s *Stamp) CAFile() string { return s.path("ca.pem") }

func (s *Stamp) path(name string) string { return filepath.Join(s.options.Dir, name) }
func (s *Stamp) suffix() string          { return s.options.Region + ".stamp.test" }
func (s *Stamp) now() time.Time          { return time.Now().Add(s.options.ClockSkew) }
