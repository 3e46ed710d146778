package emulator

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

// faultRate is the share of requests that go wrong.
const faultRate = 0.1

// faults picks by a seed. Which request meets which pick still depends on the order that they arrive in.
type faults struct {
	mu     sync.Mutex
	random *rand.Rand
	counts map[string]int
}

func newFaults(seed uint64) *faults {
	f := &faults{counts: map[string]int{}}
	if seed != 0 {
		f.random = rand.New(rand.NewPCG(seed, seed))
	}
	return f
}

// Faults counts the faults injected so far, by kind.
func (s *Stamp) Faults() map[string]int {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	return maps.Clone(s.faults.counts)
}

// pick returns one of the kinds, or mostly "".
func (f *faults) pick(kinds ...string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.random == nil || f.random.Float64() >= faultRate {
		return ""
	}
	kind := kinds[f.random.IntN(len(kinds))]
	f.counts[kind]++
	return kind
}

func (f *faults) failOperation(string) bool { return f.pick("failed operation") != "" }

// kindsFor lists what can go wrong with a request.
func kindsFor(r *http.Request) []string {
	kinds := []string{"throttled", "server error", "dropped connection"}
	writes := r.Method != http.MethodGet && r.Method != http.MethodHead
	if writes {
		kinds = append(kinds, "lost reply")
	}
	if !strings.HasPrefix(r.URL.Path, "/subscriptions") {
		return kinds
	}
	kinds = append(kinds, "expired token", "sparse reply")
	if writes && r.Method != http.MethodPost {
		kinds = append(kinds, "another operation")
	}
	if r.Header.Get("If-Match") != "" {
		kinds = append(kinds, "stale ETag")
	}
	if r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "/networkInterfaces/") {
		kinds = append(kinds, "reserved NIC")
	}
	return kinds
}

func (f *faults) inject(next http.Handler, login string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		refuse := func(status int, code string) {
			writeJSON(w, status, map[string]arm.Error{"error": {Code: code, Message: "Injected by --faults."}})
		}
		switch f.pick(kindsFor(r)...) {
		case "throttled":
			w.Header().Set("Retry-After", "1")
			refuse(http.StatusTooManyRequests, "TooManyRequests")
		case "server error":
			refuse(http.StatusServiceUnavailable, "ServiceUnavailable")
		case "lost reply":
			next.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		case "dropped connection":
			panic(http.ErrAbortHandler)
		case "expired token":
			reply := unauthorized(login, "ExpiredAuthenticationToken")
			maps.Copy(w.Header(), reply.Header)
			writeJSON(w, reply.Status, reply.Body)
		case "another operation":
			refuse(http.StatusConflict, "AnotherOperationInProgress")
		case "stale ETag":
			refuse(http.StatusPreconditionFailed, "PreconditionFailed")
		case "reserved NIC":
			refuse(http.StatusBadRequest, "NicReservedForAnotherVm")
		case "sparse reply":
			serveSparse(w, r, next)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// serveSparse leaves out what the protocol does not promise: the provisioning state of a success, ETags, and empty lists.
func serveSparse(w http.ResponseWriter, r *http.Request, next http.Handler) {
	recorded := httptest.NewRecorder()
	next.ServeHTTP(recorded, r)
	maps.Copy(w.Header(), recorded.Header())
	var body any
	_ = json.Unmarshal(recorded.Body.Bytes(), &body) // no body stays none
	var thin func(any)
	thin = func(value any) {
		items, _ := value.([]any)
		fields, _ := value.(map[string]any)
		for name, field := range fields {
			if list, isList := field.([]any); name == "etag" || name == "provisioningState" && field == arm.Succeeded || isList && len(list) == 0 {
				delete(fields, name)
			}
			items = append(items, field)
		}
		for _, item := range items {
			thin(item)
		}
	}
	thin(body)
	writeJSON(w, recorded.Code, body)
}
