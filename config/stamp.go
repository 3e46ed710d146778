package config

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Stamp locates the Azure Stack Hub installation. Load folds Domain into ARMEndpoint.
type Stamp struct {
	Region      string `json:"region"`
	ARMEndpoint string `json:"armEndpoint"`
	Domain      string `json:"domain"`
	Trust
	Endpoints    Endpoints         `json:"endpoints"`
	APIVersions  map[string]string `json:"apiVersions"`
	FaultDomains int               `json:"faultDomains"`
	VMBatch      VMBatch           `json:"vmBatch"`
	// FaultDomainsGiven tells a FaultDomains that the stack file gives from the default.
	FaultDomainsGiven bool
	// CAFromEnvironment says that the stack file names no CA, so that CABundle is that of STAMP_CA_FILE, or empty.
	CAFromEnvironment bool
}

// VMBatch is how many VMs may be started within Pause.
type VMBatch struct {
	Size  int    `json:"size"`
	Pause string `json:"pause"`
}

// Trust names a private CA. Load folds CABundleFile into CABundle.
type Trust struct {
	CABundle     string `json:"caBundle"`
	CABundleFile string `json:"caBundleFile"`
}

// Endpoints overrides what the stamp's metadata says.
type Endpoints struct {
	Login         string `json:"login"`
	Audience      string `json:"audience"`
	Graph         string `json:"graph"`
	StorageSuffix string `json:"storageSuffix"`
}

var (
	apiVersion   = regexp.MustCompile(`^\d{4}-\d\d-\d\d(-preview)?$`)
	resourceType = regexp.MustCompile(`(?i)^Microsoft\.(Network|Compute|Storage)/[a-z]+$`)
)

func (c *checker) stamp(s *Stamp) {
	s.Region = strings.ToLower(s.Region)
	if c.required("stamp.region", s.Region) && !dnsLabel.MatchString(s.Region) {
		c.failf("stamp.region", "is %q; give the region as it stands in the portal's host name", s.Region)
	}
	c.endpoint(s)
	c.caBundle(s)
	c.endpointOverrides(&s.Endpoints)
	c.apiVersions(s.APIVersions)
	s.FaultDomainsGiven = s.FaultDomains != 0
	setDefault(&s.FaultDomains, spec.DefaultFaultDomains)
	c.within("stamp.faultDomains", s.FaultDomains, 1, spec.MaxFaultDomains)
	setDefault(&s.VMBatch.Size, spec.DefaultBatchSize)
	c.within("stamp.vmBatch.size", s.VMBatch.Size, 1, maxWorkers)
	c.duration("stamp.vmBatch.pause", &s.VMBatch.Pause, spec.DefaultBatchPause)
}

func (c *checker) endpoint(s *Stamp) {
	var fromDomain string
	if s.Domain != "" && c.domain("stamp.domain", &s.Domain) {
		fromDomain = "https://management." + s.Region + "." + s.Domain
	}
	if s.ARMEndpoint == "" {
		s.ARMEndpoint = fromDomain
		if s.Domain == "" {
			c.failf("stamp.armEndpoint", "is required, as in https://management.<region>.<domain>; or set stamp.domain")
		}
		return
	}
	var err error
	s.ARMEndpoint, err = normalEndpoint(s.ARMEndpoint)
	if c.ok("stamp.armEndpoint", err) && fromDomain != "" && fromDomain != s.ARMEndpoint {
		c.failf("stamp.domain", "gives %s, but stamp.armEndpoint is %s; keep one", fromDomain, s.ARMEndpoint)
	}
}

// normalEndpoint gives every spelling of a stamp's tenant endpoint the same form.
func normalEndpoint(given string) (string, error) {
	if !strings.Contains(given, "://") {
		given = "https://" + given
	}
	u, err := url.Parse(strings.ToLower(given))
	if err != nil || u.User != nil {
		return "", errors.New("is not a URL like https://management.<region>.<domain>")
	}
	host := strings.TrimSuffix(u.Hostname(), ".")
	service, stampDomain, _ := strings.Cut(host, ".")
	_, notAnAddress := netip.ParseAddr(host)
	switch {
	case u.Scheme != "https":
		return "", fmt.Errorf("uses %s; a stamp answers on https only", u.Scheme)
	case notAnAddress == nil || stampDomain == "" || !isDomain(host):
		return "", fmt.Errorf("has the host %q; give the stamp's DNS name, which its other endpoints derive from", host)
	case stampDomain == "azure.com":
		return "", errors.New("is public Azure; give the stamp's endpoint, https://management.<region>.<domain>")
	case service == "portal" || service == "adminportal" || service == "adminmanagement":
		// Clusters live on the tenant side, whichever of the stamp's doors was copied.
		host = "management." + stampDomain
	case strings.Trim(u.Path, "/") != "" || u.RawQuery != "":
		return "", fmt.Errorf("has a path; use https://%s", host)
	}
	if port := u.Port(); port != "" && port != "443" {
		host += ":" + port
	}
	return "https://" + host, nil
}

func (c *checker) caBundle(s *Stamp) {
	fileSetting := "stamp.caBundleFile"
	s.CAFromEnvironment = s.Trust == Trust{}
	if file := c.getenv(spec.CAFileVariable); file != "" && s.CAFromEnvironment {
		s.CABundleFile, fileSetting = file, fileSetting+" (from STAMP_CA_FILE)"
	}
	path, count := c.trust("stamp.caBundle", fileSetting, &s.Trust)
	if err := ignition.CheckShimFits(s.CABundle); err != nil && count > 0 {
		c.failf(path, "has %d certificates, so %v; give only the stamp's own CA", count, err)
	}
}

// trust leaves plain PEM in t.CABundle. It returns the setting that gave it, and how many certificates it has.
func (c *checker) trust(setting, fileSetting string, t *Trust) (path string, count int) {
	path, data := setting, []byte(t.CABundle)
	switch {
	case *t == Trust{}:
		return path, 0
	case t.CABundle != "" && t.CABundleFile != "":
		c.failf(fileSetting, "is set together with %s; keep one", setting)
	case t.CABundleFile != "":
		var err error
		data, err = text.ReadBytes(t.CABundleFile)
		if !c.ok(fileSetting, err) {
			return fileSetting, 0
		}
		path = fileSetting
	}
	certificates, err := pki.Certificates(data)
	c.ok(path, err)
	c.warnOfExpiry(path, certificates)
	t.CABundle = pki.EncodeCertificates(certificates...)
	return path, len(certificates)
}

func (c *checker) endpointOverrides(e *Endpoints) {
	c.optionalURL("stamp.endpoints.login", e.Login, "https")
	c.optionalURL("stamp.endpoints.graph", e.Graph, "https")
	if e.StorageSuffix != "" {
		c.domain("stamp.endpoints.storageSuffix", &e.StorageSuffix)
	}
}

func (c *checker) apiVersions(versions map[string]string) {
	families := slices.Sorted(maps.Keys(armtype.DefaultAPIVersions()))
	for _, key := range slices.Sorted(maps.Keys(versions)) {
		path := "stamp.apiVersions." + key
		if !slices.Contains(families, key) && !resourceType.MatchString(key) {
			c.failf(path, "is neither a type such as Microsoft.Compute/disks nor a family; the nearest is %s",
				problem.Nearest(key, families, 1)[0])
		}
		// Unquoted, a date comes out of YAML as a timestamp.
		versions[key] = strings.TrimSuffix(versions[key], "T00:00:00Z")
		if !apiVersion.MatchString(versions[key]) {
			c.failf(path, "is %q; give a version such as 2019-07-01", versions[key])
		}
	}
}
