package emulator

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"time"
)

// proxy ends every tunnel itself.
type proxy struct {
	stamp *Stamp
	// outside is the workstation's way in. Inside stands for a tunnel into the clusters' VNets.
	outside, inside net.Listener
	front, back     *http.Server
	tunnels         chan net.Conn
	closed          chan struct{}
}

// tunnel is a client's connection, with what it leads to.
type tunnel struct {
	net.Conn
	handler http.Handler
}

type tunnelKey struct{}

func listen(s *Stamp) (_ *proxy, err error) {
	p := &proxy{stamp: s, tunnels: make(chan net.Conn), closed: make(chan struct{})}
	for _, listener := range []*net.Listener{&p.outside, &p.inside} {
		*listener, err = (&net.ListenConfig{}).Listen(context.Background(), "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
	}
	quiet := log.New(io.Discard, "", 0) // clients that distrust the CA are expected
	p.front = &http.Server{Handler: http.HandlerFunc(p.connect), ReadHeaderTimeout: time.Minute, ErrorLog: quiet}
	p.back = &http.Server{
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          quiet,
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			secured, _ := conn.(*tls.Conn)
			return context.WithValue(ctx, tunnelKey{}, secured.NetConn())
		},
		Handler: s.wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			t, _ := r.Context().Value(tunnelKey{}).(tunnel)
			t.handler.ServeHTTP(w, r)
		})),
	}
	// Each ends with an error when it is closed.
	go func() { _ = p.front.Serve(p.outside) }()
	go func() { _ = p.front.Serve(p.inside) }()
	go func() { _ = p.back.Serve(p) }()
	return p, nil
}

func (p *proxy) connect(w http.ResponseWriter, r *http.Request) {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	config, handler, err := p.stamp.route(r.Host, local.String() == p.inside.Addr().String())
	if r.Method != http.MethodConnect {
		err = errors.New("the emulator speaks only HTTPS")
	}
	if err != nil {
		p.stamp.log.write(entry{Method: r.Method, URL: r.Host, Status: http.StatusBadGateway})
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n") // a failure shows at the handshake
	select {
	case p.tunnels <- tls.Server(tunnel{Conn: conn, handler: handler}, config):
	case <-p.closed:
		conn.Close()
	}
}

// Accept, Addr and Close make the tunnels a listener.
func (p *proxy) Accept() (net.Conn, error) {
	select {
	case conn := <-p.tunnels:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *proxy) Addr() net.Addr { return p.outside.Addr() }

func (p *proxy) Close() error {
	close(p.closed)
	return nil
}

func (p *proxy) close() {
	p.front.Close()
	p.back.Close()
}
