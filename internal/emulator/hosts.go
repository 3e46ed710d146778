package emulator

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
)

// Workstation is the address that the proxy's clients come from.
const Workstation = "198.51.100.10"

// RoutedTag on a VNet gives the workstation a route into it, as a site's VPN would.
const RoutedTag = "emulated-vpn"

// route decides what answers at a host and port.
func (s *Stamp) route(hostPort string, inside bool) (*tls.Config, http.Handler, error) {
	host, port, err := net.SplitHostPort(strings.ToLower(hostPort))
	if err != nil {
		return nil, nil, err
	}
	if handler := s.service(host); handler != nil && port == "443" {
		certificate, err := s.certificate(host).TLS()
		return &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{certificate}}, handler, err
	}
	from := guest.Origin{
		Address: netip.MustParseAddr(Workstation),
		Routed:  func(vnet *arm.VNet) bool { return inside || vnet.Tags[RoutedTag] != "" },
	}
	var config *tls.Config
	var to netip.AddrPort
	s.Inspect(func(cloud *arm.Cloud, world *guest.World) {
		if address, found := cloud.Lookup(host); found {
			host = address.String()
		}
		to, err = netip.ParseAddrPort(net.JoinHostPort(host, port))
		if err != nil {
			err = fmt.Errorf("no such host: %s", host)
			return
		}
		var cluster *guest.Cluster
		cluster, err = clusterAt(world, from, to)
		if err == nil {
			config = cluster.TLSConfig()
		}
	})
	if err != nil {
		return nil, nil, err
	}
	return config, s.clusterAPI(from, to), nil
}

func clusterAt(world *guest.World, from guest.Origin, to netip.AddrPort) (*guest.Cluster, error) {
	backends, err := world.Route(from, to)
	if err != nil {
		return nil, err
	}
	return world.Clusters[backends[0].Cluster], nil
}

func (s *Stamp) service(host string) http.Handler {
	switch {
	case host == "management."+s.suffix():
		return http.HandlerFunc(s.serveARM)
	case strings.HasPrefix(s.login(), "https://"+host+"/"):
		return http.HandlerFunc(s.serveSignIn)
	case strings.HasSuffix(host, ".blob."+s.suffix()):
		return s.state.Blobs
	case host == rhcos.Host, host == rhcos.RedHatHost:
		return http.HandlerFunc(serveMirror)
	}
	return nil
}

func (s *Stamp) isPublic(host string) bool {
	return !strings.HasSuffix(host, "."+s.suffix()) && host != guest.MirrorHost
}

func (s *Stamp) certificate(host string) certs.Pair {
	cached, found := s.certificates.Load(host)
	if !found {
		issuer := s.state.CA
		if s.options.PublicCA && s.isPublic(host) {
			issuer = s.state.PublicCA
		}
		cached, _ = s.certificates.LoadOrStore(host, issuer.Issue(certs.Request{Subject: certs.Named(host), Hosts: []string{host}, Lifetime: 365 * certs.Day}))
	}
	pair, _ := cached.(certs.Pair)
	return pair
}

// trusted is a guest's view of a host on the site. Every operator asks at every step, so a yes is remembered.
func (s *Stamp) trusted(host string, roots []byte) error {
	question := [2]string{host, string(roots)}
	if _, known := s.verified.Load(question); known {
		return nil
	}
	err := s.certificate(host).Verify(host, roots, time.Now())
	if err == nil {
		s.verified.Store(question, true)
	}
	return err
}

func (s *Stamp) serveARM(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/metadata/endpoints" {
		s.serveMetadata(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body) // a cut-off body fails as malformed
	var reply arm.Reply
	s.Inspect(func(cloud *arm.Cloud, _ *guest.World) {
		if grants, refusal := s.authenticate(r); refusal != nil {
			reply = *refusal
		} else {
			reply = cloud.Serve(arm.Request{Method: r.Method, URL: r.URL, Header: r.Header, Body: body, Grants: grants})
		}
		reply.Body = encode(reply.Body)
	})
	maps.Copy(w.Header(), reply.Header)
	writeJSON(w, reply.Status, reply.Body)
}

// clusterAPI routes every request anew, since a balancer drops its connections with its last healthy member.
func (s *Stamp) clusterAPI(from guest.Origin, to netip.AddrPort) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) == "exec" {
			s.serveExec(w, r, from, to)
			return
		}
		body, _ := io.ReadAll(r.Body) // a cut-off body fails as malformed
		var status int
		var reply any
		s.Inspect(func(_ *arm.Cloud, world *guest.World) {
			if cluster, err := clusterAt(world, from, to); err == nil {
				status, reply = cluster.Serve(r, body)
			}
		})
		if status == 0 {
			panic(http.ErrAbortHandler)
		}
		writeJSON(w, status, reply)
	})
}

func serveMirror(w http.ResponseWriter, r *http.Request) {
	if !rhcos.Serves(r.URL.Path) {
		http.NotFound(w, r)
		return
	}
	image := rhcos.At(r.URL.Path)
	w.Header().Set("ETag", strconv.Quote("rhcos"+image.Mark))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(image.Gzipped()))
}

// encode fixes a body while the lock is held, since it may point into the store.
func encode(body any) any {
	if body == nil {
		return nil
	}
	data, _ := json.Marshal(body) // replies hold only plain values
	return json.RawMessage(data)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	if body == nil {
		w.WriteHeader(status)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
