package rig

import (
	"net/http"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
)

// Saboteur ends runs of Pulumi at a write of a test's choosing. Give its Middleware to the stamp.
type Saboteur struct {
	mu sync.Mutex
	// picks is nil while no run is to be ended. Pid is that of a run to kill, or zero to have it fail.
	picks  func(*http.Request) bool
	pid    int
	struck bool
}

// AtWrite picks the nth.
func AtWrite(n int) func(*http.Request) bool {
	return func(*http.Request) bool {
		n--
		return n == 0
	}
}

// AtPath picks the first write to a path with this ending.
func AtPath(suffix string) func(*http.Request) bool {
	return func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, suffix) }
}

// Middleware carries out, unheard, the write at which it kills a run.
func (b *Saboteur) Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !b.refuses(r):
			next.ServeHTTP(w, r)
		case strings.HasPrefix(r.URL.Path, "/subscriptions"):
			refuse(w, `{"error":{"code":"Frozen","message":"Refused by the test."}}`)
		default:
			refuse(w, `{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"BadRequest","code":400,"message":"Refused by the test."}`)
		}
	})
}

func refuse(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_, _ = w.Write([]byte(body))
}

func (b *Saboteur) refuses(r *http.Request) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	// A request to approve a node's certificate is made again and again, however it fails.
	isWrite := Request{Method: r.Method, URL: r.URL.String()}.Writes() && !strings.HasSuffix(r.URL.Path, "/approval")
	if b.picks == nil || !isWrite {
		return false
	}
	if !b.struck && b.picks(r) {
		b.struck = true
		KillTree(b.pid)
	}
	return b.struck && b.pid == 0
}

// Kill runs a command such as `up`, kills it at a write, and releases the stack's lock. It reports whether the run got that far.
func (b *Saboteur) Kill(s *Stack, command string, picks func(*http.Request) bool) bool {
	s.test().Helper()
	pulumi := s.Command("pulumi", command, "--skip-preview", "--non-interactive")
	var output strings.Builder
	pulumi.Stdout, pulumi.Stderr = &output, &output
	require.NoError(s.test(), pulumi.Start())
	b.arm(picks, pulumi.Process.Pid)
	err := pulumi.Wait()
	if !b.arm(nil, 0) {
		require.NoError(s.test(), err, diagnostics(output.String()))
		return false
	}
	require.EqualError(s.test(), err, "signal: killed")
	s.Run("cancel")
	return true
}

// Fail runs `up`, and has every write refused from one on. It reports whether the run got that far.
func (b *Saboteur) Fail(s *Stack, picks func(*http.Request) bool) bool {
	s.test().Helper()
	b.arm(picks, 0)
	output, err := s.Try("up", "--skip-preview")
	struck := b.arm(nil, 0)
	require.Equal(s.test(), struck, err != nil, diagnostics(output))
	return struck
}

// arm also reports whether the last run was struck.
func (b *Saboteur) arm(picks func(*http.Request) bool, pid int) (struck bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	struck = b.struck
	b.picks, b.pid, b.struck = picks, pid, false
	return struck
}
