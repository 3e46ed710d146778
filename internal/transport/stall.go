package transport

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

const (
	// defaultStallLimit drops a connection that a firewall has silently forgotten.
	defaultStallLimit = 2 * time.Minute
	// A body that has left us may still wait in a socket's or a proxy's buffer, where we cannot see it move.
	// So the reply may be later by as long as deepestBuffer, or the body if smaller, takes on slowestLink.
	deepestBuffer = 4 << 20
	slowestLink   = 32 << 10 // bytes a second
)

// ErrStalled ends a request whose bytes have stopped moving.
var ErrStalled = errors.New("the connection carries nothing any more")

type stallLimitKey struct{}

// WithStallLimit changes how long a request under the returned context may stand still.
func WithStallLimit(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, stallLimitKey{}, limit)
}

// StallGuard lets a request take as long as it keeps moving. Any limit on the
// whole would be too short for a large body on a slow link, or too long for a dead one.
type StallGuard struct {
	Base *http.Transport
}

// CloseIdleConnections is what http.Client's method of that name calls.
func (g *StallGuard) CloseIdleConnections() { g.Base.CloseIdleConnections() }

// RoundTrip implements http.RoundTripper.
func (g *StallGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	limit, given := request.Context().Value(stallLimitKey{}).(time.Duration)
	if !given {
		limit = defaultStallLimit
	}
	ctx, cancel := context.WithCancelCause(request.Context())
	stall := func() { cancel(ErrStalled) }
	timer := time.AfterFunc(limit, stall)
	defer timer.Stop()

	watched := request.WithContext(ctx)
	if request.Body != nil && request.Body != http.NoBody {
		watched.Body = &requestBody{ReadCloser: request.Body, timer: timer, limit: limit}
		// The transport takes the body anew when a connection that it had kept turns out to be closed.
		if request.GetBody != nil {
			watched.GetBody = func() (io.ReadCloser, error) {
				body, err := request.GetBody()
				return &requestBody{ReadCloser: body, timer: timer, limit: limit}, err
			}
		}
	}
	response, err := g.Base.RoundTrip(watched)
	if err != nil {
		cancel(err)
		return nil, err
	}
	response.Body = &responseBody{ReadCloser: response.Body, limit: limit, stall: stall, cancel: cancel}
	return response, nil
}

// requestBody puts the timer off whenever the connection takes more.
type requestBody struct {
	io.ReadCloser
	timer *time.Timer
	limit time.Duration
	taken int
}

func (b *requestBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.taken += n
	b.timer.Reset(b.limit + time.Duration(min(b.taken, deepestBuffer))*time.Second/slowestLink)
	return n, err
}

// responseBody times each Read alone: a reader that pauses is no fault of the connection.
type responseBody struct {
	io.ReadCloser
	limit  time.Duration
	stall  func()
	cancel context.CancelCauseFunc
}

func (b *responseBody) Read(p []byte) (int, error) {
	timer := time.AfterFunc(b.limit, b.stall)
	defer timer.Stop()
	return b.ReadCloser.Read(p)
}

func (b *responseBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
