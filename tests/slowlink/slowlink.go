// Package slowlink models the link to a distant site, in memory, for tests that run on the clock of testing/synctest.
package slowlink

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// packet is how much a connection sends in its turn.
const packet = 32 << 10

// Link joins clients to one server. In each direction, its connections share its speed fairly.
type Link struct {
	// buffer is how many bytes of each connection wait at the link, unknown to the sender.
	buffer        int
	bitsPerSecond atomic.Int64
	up, down      direction
	// generation counts the calls of Forget.
	generation atomic.Int64

	accepted chan net.Conn
	closed   chan struct{}
	close    func()
}

type direction struct {
	// turn is held while a packet crosses. Those who wait for a channel get it in order.
	turn    chan struct{}
	carried atomic.Int64
}

// New serves handler beyond a link until the test ends. A buffer of some MiB is that of a proxy on the sender's own network.
func New(t *testing.T, bitsPerSecond int64, buffer int, handler http.Handler) *Link {
	l := &Link{buffer: buffer, accepted: make(chan net.Conn), closed: make(chan struct{})}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	l.up.turn = make(chan struct{}, 1)
	l.down.turn = make(chan struct{}, 1)
	l.SetSpeed(bitsPerSecond)
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(listener{link: l}) }() // it ends with an error when it is closed
	t.Cleanup(func() {
		l.close()
		server.Close()
		time.Sleep(time.Second) // the server lingers on a connection, and the clock stops with the test
	})
	return l
}

// SetSpeed changes the speed of both directions.
func (l *Link) SetSpeed(bitsPerSecond int64) { l.bitsPerSecond.Store(bitsPerSecond) }

// Forget has the open connections carry nothing more, without a word to either end, as a firewall that restarts does.
func (l *Link) Forget() { l.generation.Add(1) }

// Sent counts the bytes that have crossed towards the server.
func (l *Link) Sent() int64 { return l.up.carried.Load() }

// Received counts the bytes that have crossed from the server.
func (l *Link) Received() int64 { return l.down.carried.Load() }

// Dial reaches the server, whatever the address.
func (l *Link) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	client, near := net.Pipe()
	far, server := net.Pipe()
	select {
	case l.accepted <- server:
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	generation := l.generation.Load()
	go l.carry(&l.up, generation, near, far)
	go l.carry(&l.down, generation, far, near)
	return client, nil
}

// carry delivers what is buffered even after the sender has given up, as a real link does.
func (l *Link) carry(d *direction, generation int64, from, to net.Conn) {
	defer to.Close()
	for data := range l.queue(from) {
		if l.generation.Load() != generation {
			<-l.closed
			return
		}
		if !l.cross(d, len(data)) {
			return
		}
		if _, err := to.Write(data); err != nil {
			return
		}
	}
}

func (l *Link) queue(from net.Conn) <-chan []byte {
	packets := make(chan []byte, l.buffer/packet)
	go func() {
		defer close(packets)
		for {
			data := make([]byte, packet)
			n, err := from.Read(data)
			if err != nil {
				return
			}
			select {
			case packets <- data[:n]:
			case <-l.closed:
				return
			}
		}
	}()
	return packets
}

// cross takes the time that size bytes need. It returns false if the link closes first.
func (l *Link) cross(d *direction, size int) bool {
	d.turn <- struct{}{}
	defer func() { <-d.turn }()
	select {
	case <-time.After(time.Duration(size) * 8 * time.Second / time.Duration(l.bitsPerSecond.Load())):
		d.carried.Add(int64(size))
		return true
	case <-l.closed:
		return false
	}
}

// listener is the server's side of a link.
type listener struct{ link *Link }

func (l listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.link.accepted:
		return conn, nil
	case <-l.link.closed:
		return nil, net.ErrClosed
	}
}

func (l listener) Close() error {
	l.link.close()
	return nil
}

func (listener) Addr() net.Addr { return &net.TCPAddr{} }
