package emulator

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// entry is one line of the request log. Only ARM's bodies are kept: those of
// sign-in, blobs and the cluster are secrets, or large.
type entry struct {
	Method string          `json:"method"`
	URL    string          `json:"url"`
	Status int             `json:"status"`
	Body   json.RawMessage `json:"body"`
}

type requestLog struct {
	mu  sync.Mutex
	out io.Writer
}

func (l *requestLog) write(e entry) {
	if l.out == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	encoder := json.NewEncoder(l.out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // a full disk must not fail the stamp
}

// recorder logs a request before its client sees the reply, so that the log is never behind.
type recorder struct {
	http.ResponseWriter
	record func(status int)
}

func (r recorder) WriteHeader(status int) {
	r.record(status)
	r.ResponseWriter.WriteHeader(status)
}

// Hijack hands the connection to a WebSocket.
func (r recorder) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	r.record(http.StatusSwitchingProtocols)
	return http.NewResponseController(r.ResponseWriter).Hijack()
}

// wrap adds what all hosts share: latency, the stamp's clock and the log.
func (s *Stamp) wrap(next http.Handler) http.Handler {
	next = s.faults.inject(next, s.login())
	if s.options.Middleware != nil {
		next = s.options.Middleware(next)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(s.options.Latency)
		w.Header().Set("Date", s.now().UTC().Format(http.TimeFormat))
		logged := *r.URL
		if query := logged.Query(); query.Has("sig") {
			query.Set("sig", "REDACTED")
			logged.RawQuery = query.Encode()
		}
		e := entry{Method: r.Method, URL: "https://" + r.Host + logged.RequestURI()}
		if strings.HasPrefix(r.Host, "management.") {
			body, _ := io.ReadAll(r.Body) // a cut-off body fails as malformed
			r.Body = io.NopCloser(bytes.NewReader(body))
			if json.Valid(body) {
				e.Body = body
			}
		}
		var once sync.Once
		record := func(status int) {
			once.Do(func() { e.Status = status; s.log.write(e) })
		}
		defer record(0) // the connection was dropped
		next.ServeHTTP(recorder{ResponseWriter: w, record: record}, r)
		record(http.StatusOK)
	})
}
