package preflight

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// siteHost is a host that nodes must reach, with the config path that names it.
type siteHost struct {
	path, name string
}

// mirrorHosts lists each host once.
func (s *inspection) mirrorHosts() (hosts []siteHost) {
	for i, set := range s.Mirrors {
		for j, mirror := range set.Mirrors {
			name := strings.ToLower(registryHost(mirror))
			if !slices.ContainsFunc(hosts, func(h siteHost) bool { return h.name == name }) {
				hosts = append(hosts, siteHost{path: mirrorPath(i, j), name: name})
			}
		}
	}
	for _, set := range s.FolderMirrors {
		for _, mirror := range set.Mirrors {
			name := strings.ToLower(registryHost(mirror))
			if !slices.ContainsFunc(hosts, func(h siteHost) bool { return h.name == name }) {
				hosts = append(hosts, siteHost{path: folderPath, name: name})
			}
		}
	}
	return hosts
}

const folderPath = "cluster.mirrorResourcesDir"

// warnOfMissingLogins only warns, since a mirror may need no login.
func (s *inspection) warnOfMissingLogins(report *Report) {
	if len(s.Registries) == 0 {
		return
	}
	for _, set := range slices.Concat(s.Mirrors, s.FolderMirrors) {
		for _, mirror := range set.Mirrors {
			// A login may be for a whole registry, or for a path within it (containers/image, pkg/docker/config/config.go).
			covers := func(key string) bool {
				key = strings.TrimPrefix(strings.TrimPrefix(key, "https://"), "http://")
				return isWithin(mirror, strings.TrimSuffix(key, "/"))
			}
			if !slices.ContainsFunc(s.Registries, covers) {
				registry, _, _ := strings.Cut(mirror, "/")
				report.Warnings.Addf("cluster.pullSecret", `has no login for the mirror %s; add one, with "auth": "" if it needs none`, registry)
			}
		}
	}
}

func isWithin(repository, scope string) bool { return strings.HasPrefix(repository+"/", scope+"/") }

// The release image names each of its parts in a second repository, so a site needs a mirror of both.
const (
	releaseRepository = "quay.io/openshift-release-dev/ocp-release"
	partsRepository   = "quay.io/openshift-release-dev/ocp-v4.0-art-dev"
)

// warnOfHalfARelease only warns, since a site may reach the other repository itself.
func (s *inspection) warnOfHalfARelease(report *Report) {
	all := slices.Concat(s.Mirrors, s.FolderMirrors)
	mirrored := func(repository string) bool {
		return slices.ContainsFunc(all, func(m spec.Mirror) bool { return isWithin(repository, m.Source) })
	}
	// Later major releases keep their parts under other names of the same form.
	hasParts := mirrored(partsRepository) || slices.ContainsFunc(all, func(m spec.Mirror) bool { return strings.HasSuffix(m.Source, "-art-dev") })
	switch {
	case mirrored(releaseRepository) && !hasParts:
		report.Warnings.Addf("cluster.mirrors", "has the release, but not %s, which holds its parts; without the internet, no node could start", partsRepository)
	case !mirrored(releaseRepository) && hasParts:
		report.Warnings.Addf("cluster.mirrors", "has the release's parts, but not %s; without the internet, no node could start", releaseRepository)
	}
}

func mirrorPath(set, mirror int) string {
	return fmt.Sprintf("cluster.mirrors[%d].mirrors[%d]", set, mirror)
}

func registryHost(repository string) string {
	registry, _, _ := strings.Cut(repository, "/")
	if host, _, err := net.SplitHostPort(registry); err == nil {
		return host
	}
	return registry
}

func (s *inspection) checkRepositories(report *Report) {
	check := func(path, name string) {
		if !isRepository(name) {
			s.newRule(report, path, "is %.300q, which OpenShift does not take; give a registry in lower case, "+
				"or a repository's full name, such as mirror.example.com:5000/ocp/release or docker.io/library/busybox", name)
		}
	}
	for i, set := range s.Mirrors {
		check(fmt.Sprintf("cluster.mirrors[%d].source", i), set.Source)
		for j, mirror := range set.Mirrors {
			check(mirrorPath(i, j), mirror)
		}
	}
}

// isRepository accepts what both the installer and the ImageDigestMirrorSet's schema do.
func isRepository(name string) bool {
	registry, _, hasPath := strings.Cut(name, "/")
	if !hasPath {
		return len(validation.IsDNS1123Subdomain(registryHost(name))) == 0
	}
	// Any other first part is read as a user of docker.io.
	if !strings.ContainsAny(registry, ".:") && registry != "localhost" {
		return false
	}
	const longest = 255 // unlike this library, the installer counts the registry too
	named, err := reference.ParseNamed(name)
	return err == nil && reference.IsNameOnly(named) && len(name) <= longest
}

// warnOfProxiedMirrors only warns, since some sites do reach their mirror through the proxy.
func (s *inspection) warnOfProxiedMirrors(report *Report) {
	for _, host := range s.mirrorHosts() {
		if s.proxied(host.name) {
			report.Warnings.Addf("cluster.proxy.noProxy", "does not cover the mirror %s, so nodes will pull from it through the proxy; add it if it is on site", host.name)
		}
	}
}

// warnOfHostsUnderNodeDNS only warns, since the VNet's resolver may know the names too.
func (s *inspection) warnOfHostsUnderNodeDNS(report *Report) {
	// The proxy resolves the mirrors that are reached through it.
	direct := slices.DeleteFunc(s.mirrorHosts(), func(host siteHost) bool { return s.proxied(host.name) })
	for _, host := range slices.Concat(s.proxyHosts(), direct) {
		covers := func(domain string) bool { return strings.HasSuffix("."+host.name, "."+domain) }
		if slices.ContainsFunc(s.NodeDNSDomains, covers) {
			report.Warnings.Addf(host.path, "%s falls under dns.overrides or dns.forwarders, but a new node pulls images before its own DNS starts; "+
				"the VNet's resolver must know this name too (see network.dnsServers)", host.name)
		}
	}
}
