// Package transport makes the HTTP client for a site: its proxy, its CA, and a watch for dead connections.
package transport

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// Proxy applies HTTPS_PROXY and NO_PROXY.
func Proxy(getenv func(string) string) func(*url.URL) (*url.URL, error) {
	config := httpproxy.Config{
		HTTPSProxy: cmp.Or(getenv("HTTPS_PROXY"), getenv("https_proxy")),
		NoProxy:    cmp.Or(getenv("NO_PROXY"), getenv("no_proxy")),
	}
	return config.ProxyFunc()
}

// New trusts caBundle beside the system's roots, not in their place: Entra ID
// has a public certificate even where the stamp does not.
func New(caBundle string, getenv func(string) string) (*http.Client, error) {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if caBundle != "" && !roots.AppendCertsFromPEM([]byte(caBundle)) {
		return nil, errors.New("stamp.caBundle: holds no PEM certificate")
	}
	proxy := Proxy(getenv)
	base := &http.Transport{
		Proxy:       func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSClientConfig: &tls.Config{
			RootCAs:    roots,
			MinVersion: tls.VersionTLS12,
			// As in the Azure SDK's own transport: Windows servers renegotiate.
			Renegotiation: tls.RenegotiateFreelyAsClient,
		},
		TLSHandshakeTimeout: 15 * time.Second,
		IdleConnTimeout:     90 * time.Second,
		MaxIdleConnsPerHost: 64,
		// A .gz download must arrive as the bytes that its checksum covers.
		DisableCompression: true,
	}
	return &http.Client{Transport: &StallGuard{Base: base}}, nil
}

// Untrusted reports whether err comes from a certificate that did not verify.
func Untrusted(err error) bool {
	var failed *tls.CertificateVerificationError
	return errors.As(err, &failed)
}

// Cause strips the URL from a client's error, since it may carry a signature.
func Cause(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
