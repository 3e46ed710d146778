package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Cluster describes OpenShift itself. Load folds PullSecretFile into PullSecret.
type Cluster struct {
	Name                 string            `json:"name"`
	BaseDomain           string            `json:"baseDomain"`
	PullSecret           string            `json:"pullSecret"`
	PullSecretFile       string            `json:"pullSecretFile"`
	SSHKey               string            `json:"sshKey"`
	Installer            string            `json:"installer"`
	InfraID              string            `json:"infraId"`
	ResourceGroup        string            `json:"resourceGroup"`
	APIProxy             string            `json:"apiProxy"`
	Protect              bool              `json:"protect"`
	KeepVolumes          bool              `json:"keepVolumes"`
	FIPS                 bool              `json:"fips"`
	Tags                 map[string]string `json:"tags"`
	Publish              string            `json:"publish"`
	Version              string            `json:"version"`
	ReleaseImage         string            `json:"releaseImage"`
	Channel              string            `json:"channel"`
	Acknowledge          []string          `json:"acknowledge"`
	ReleaseSignatureFile string            `json:"releaseSignatureFile"`
	Capabilities         []string          `json:"capabilities"`
	Proxy                Proxy             `json:"proxy"`
	Mirrors              []Mirror          `json:"mirrors"`
	NTPServers           []string          `json:"ntpServers"`
	ManifestsDir         string            `json:"manifestsDir"`
	MirrorResourcesDir   string            `json:"mirrorResourcesDir"`
	Certificates         Certificates      `json:"certificates"`
	TrustedCABundle      string            `json:"trustedCaBundle"`
	TrustedCABundleFile  string            `json:"trustedCaBundleFile"`
	EncryptEtcd          bool              `json:"encryptEtcd"`
	Secrets              []Secret          `json:"secrets"`
	// Manifests holds the files of ManifestsDir, and MirrorResources those of MirrorResourcesDir, by name.
	Manifests       map[string]string
	MirrorResources map[string]string
	// ReleaseSignatures holds those of ReleaseSignatureFile, and those of MirrorResourcesDir for ReleaseImage, in base64, by key.
	ReleaseSignatures map[string]string
}

// Ways to publish a cluster.
const (
	External = "External"
	Internal = "Internal"
)

// Domain is the cluster's own DNS domain.
func (c Cluster) Domain() string { return c.Name + "." + c.BaseDomain }

const (
	maxDomain = 253
	maxLabel  = 63
	// maxTags leaves room for our own under ARM's documented limit of 15.
	maxTags = 10
)

var (
	dnsLabel      = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`)
	letterLabel   = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)
	resourceGroup = regexp.MustCompile(`^[-\pL\pN_().]{0,89}[-\pL\pN_()]$`)
	// ARM refuses these words in the name of anything with an endpoint, and so does the installer from 4.22.
	reservedName = regexp.MustCompile(`microsoft|windows|^login|^(azure|xbox|office|bing|skype|access)$`)
)

func (c *checker) cluster(cl *Cluster) {
	if c.required("cluster.name", cl.Name) {
		c.clusterName(&cl.Name)
	}
	if c.required("cluster.baseDomain", cl.BaseDomain) && c.domain("cluster.baseDomain", &cl.BaseDomain) {
		if longest := "console-openshift-console.apps." + cl.Domain(); len(longest) > maxDomain {
			c.failf("cluster.baseDomain", "makes the console's name %d characters long; DNS allows %d", len(longest), maxDomain)
		}
	}
	if cl.InfraID != "" {
		c.label("cluster.infraId", &cl.InfraID, names.MaxInfraID)
	}
	c.groupName("cluster.resourceGroup", cl.ResourceGroup)
	setDefault(&cl.Installer, spec.DefaultInstaller)
	c.optionalURL("cluster.apiProxy", cl.APIProxy, "http", "https", "socks5")
	c.pullSecret(cl)
	c.sshKey(cl)
	c.tags(cl.Tags)
}

// clusterName may have dots, which become dashes in the infra ID.
func (c *checker) clusterName(name *string) {
	const path = "cluster.name"
	*name = strings.ToLower(*name)
	switch word := reservedName.FindString(*name); {
	case len(*name) > maxLabel:
		// One that is only a little too long is left to the preflight, which lets an installed cluster keep it.
		c.failf(path, "is %d characters long; the limit is %d", len(*name), names.MaxClusterName)
	case !isDomain(*name) || !unicode.IsLetter(rune((*name)[0])):
		c.failf(path, "is %q; use letters, digits, dashes and dots, with a letter first, and no dash last or beside a dot", *name)
	case word != "":
		c.failf(path, "uses %q, a word that Azure reserves; choose another name", word)
	}
}

// label checks a name that becomes part of host names, where letter case means nothing.
func (c *checker) label(path string, name *string, longest int) {
	*name = strings.ToLower(*name)
	if len(*name) > longest {
		c.failf(path, "is %d characters long; the limit is %d", len(*name), longest)
	} else if !letterLabel.MatchString(*name) {
		c.failf(path, "is %q; use letters, digits and dashes, a letter first and no dash last", *name)
	}
}

func (c *checker) domain(path string, domain *string) bool {
	*domain = strings.TrimSuffix(strings.ToLower(*domain), ".")
	if !isDomain(*domain) {
		c.failf(path, "is %.80q; give a DNS name such as example.com, in its xn-- form if it is not ASCII", *domain)
		return false
	}
	return true
}

func isDomain(name string) bool {
	invalid := func(label string) bool { return !dnsLabel.MatchString(label) }
	return len(name) <= maxDomain && !slices.ContainsFunc(strings.Split(name, "."), invalid)
}

func (c *checker) groupName(path, name string) {
	if name != "" && !resourceGroup.MatchString(name) {
		c.failf(path, "is %.100q; a group's name has up to 90 letters, digits and -_(). and no final dot", name)
	}
}

func (c *checker) tags(tags map[string]string) {
	if len(tags) > maxTags {
		c.failf("cluster.tags", "has %d tags; the limit is %d, which leaves room for the cluster's own", len(tags), maxTags)
	}
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		path, folded := "cluster.tags."+key, strings.ToLower(key)
		switch {
		case key == "" || utf8.RuneCountInString(key) > 128 || strings.ContainsAny(key, `<>%&\?/`):
			c.failf(path, `is not a tag name; use up to 128 characters, none of them <>%%&\?/`)
		case folded == names.OwnerTag || strings.HasPrefix(folded, names.TagPrefix) || strings.HasPrefix(folded, names.ClusterTagPrefix):
			c.failf(path, "is reserved for recording ownership; choose another name")
		case seen[folded]:
			c.failf(path, "differs from another tag only in letter case, which ARM ignores; keep one")
		case utf8.RuneCountInString(tags[key]) > 256:
			c.failf(path, "is longer than ARM's limit of 256 characters")
		}
		seen[folded] = true
	}
}

func (c *checker) pullSecret(cl *Cluster) {
	path, document := "cluster.pullSecret", cl.PullSecret
	var err error
	switch {
	case cl.PullSecret != "" && cl.PullSecretFile != "":
		c.failf("cluster.pullSecretFile", "is set together with cluster.pullSecret; keep one")
	case strings.Contains(cl.PullSecretFile, `"auths"`):
		c.failf("cluster.pullSecretFile", "holds the pull secret itself, not a path; remove it, and set cluster.pullSecret with --secret")
		return
	case cl.PullSecretFile != "":
		path = "cluster.pullSecretFile"
		document, err = text.ReadFile(cl.PullSecretFile)
		if !c.ok(path, err) {
			return
		}
	case cl.PullSecret == "":
		c.failf(path, "is required; set it with --secret, or set cluster.pullSecretFile")
		return
	}
	cl.PullSecret, err = normalPullSecret(document)
	c.ok(path, err)
}

func (c *checker) sshKey(cl *Cluster) {
	if cl.SSHKey != "" {
		var err error
		cl.SSHKey, err = normalSSHKeys(cl.SSHKey, cl.FIPS)
		c.ok("cluster.sshKey", err)
	}
}
