package installer

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

// The rules in this file and its neighbours are those of openshift/installer:
// pkg/types/validation/installconfig.go and pkg/validate/validate.go, unless a comment names another file.

const (
	// FIPSName is the installer that can make a FIPS cluster.
	FIPSName = Name + "-fips"
	// FIPSVariable makes the stand-in that installer, on a host in FIPS mode, if it is set.
	FIPSVariable = "STAMP_INSTALLER_FIPS"
)

// validator gathers faults in the real installer's form, with the value quoted even if it is a secret.
type validator struct {
	config
	release string
	faults  field.ErrorList
}

// validate makes the checks that need no stamp.
func validate(c config, release string) error {
	v := &validator{config: c, release: release}
	v.oneOf("apiVersion", c.APIVersion, "v1", "v1beta3", "v1beta4")
	v.oneOf("credentialsMode", c.CredentialsMode, "", "Manual")
	v.oneOf("publish", c.Publish, "", "External", "Internal")
	v.oneOf("additionalTrustBundlePolicy", c.AdditionalTrustBundlePolicy, "", "Proxyonly", "Always")
	v.checkNames()
	v.checkSSHKey()
	v.checkFIPS()
	v.checkTrustBundle()
	v.checkPullSecret()
	v.checkCapabilities()
	v.checkNetworks()
	v.checkProxy()
	v.checkMirrors()
	v.checkPlatform()
	v.checkPools()
	return v.faults.ToAggregate()
}

// since reports whether the release is of a minor version, such as "4.18", or a later one.
func (v *validator) since(minor string) bool {
	return release.AtLeast(v.release, minor)
}

func (v *validator) invalid(path string, value any, format string, args ...any) {
	v.faults = append(v.faults, field.Invalid(field.NewPath(path), value, fmt.Sprintf(format, args...)))
}

func (v *validator) required(path, value string) {
	if value == "" {
		v.faults = append(v.faults, field.Required(field.NewPath(path), ""))
	}
}

func (v *validator) forbidden(path, why string) {
	v.faults = append(v.faults, field.Forbidden(field.NewPath(path), why))
}

func (v *validator) oneOf(path, value string, choices ...string) {
	if !slices.Contains(choices, value) {
		v.faults = append(v.faults, field.NotSupported(field.NewPath(path), value, choices))
	}
}

func isSubdomain(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }

// reservedName is Microsoft's list, which the installer has since its pull request 10221.
var reservedName = regexp.MustCompile(`microsoft|windows|^login|^(access|azure|bing|bizspark|biztalk|cortana|directx|dotnet|dynamics|excel|exchange|` +
	`forefront|groove|hololens|hyperv|kinect|lync|msdn|o365|office|office365|onedrive|onenote|outlook|powerpoint|sharepoint|skype|visio|` +
	`visualstudio|web\.config|xbox)$`)

func (v *validator) checkNames() {
	const longest = 54
	switch name := v.Metadata.Name; {
	case name == "" || name[0] < 'a' || name[0] > 'z':
		v.invalid("metadata.name", name, "must start with a lower-case letter")
	case len(name) > longest:
		v.invalid("metadata.name", name, "%s", validation.MaxLenError(longest))
	case !isSubdomain(name):
		v.invalid("metadata.name", name, "must be a lower-case DNS name")
	case v.since("4.22") && reservedName.MatchString(name):
		v.invalid("metadata.name", name, "uses a word that Azure reserves")
	case !isSubdomain(name + "." + strings.TrimSuffix(v.BaseDomain, ".")):
		v.invalid("baseDomain", v.BaseDomain, "must make a lower-case DNS name together with the cluster's")
	}
}

var fipsKeyType = regexp.MustCompile(`^(ssh-rsa|ecdsa-sha2-nistp\d+)$`)

// checkSSHKey is content with the first key in the text. From 4.21, and without FIPS, every line must be one.
func (v *validator) checkSSHKey() {
	texts := []string{v.SSHKey}
	if v.since("4.21") && !v.FIPS {
		texts = strings.Split(v.SSHKey, "\n")
	}
	for _, text := range texts {
		if text == "" {
			continue
		}
		key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(text))
		if err != nil {
			v.invalid("sshKey", text, "%v", err)
		} else if v.FIPS && !fipsKeyType.MatchString(key.Type()) {
			v.invalid("sshKey", text, "a key of type %s is unavailable with FIPS", key.Type())
		}
	}
}

// checkFIPS follows pkg/hostcrypt, whose message also has two lines.
func (v *validator) checkFIPS() {
	if v.FIPS && os.Getenv(FIPSVariable) == "" && os.Getenv("OPENSHIFT_INSTALL_SKIP_HOSTCRYPT_VALIDATION") == "" {
		v.forbidden("fips", "this binary cannot install a cluster in FIPS mode.\nUse "+FIPSName+" on a host with FIPS enabled.")
	}
}

// checkTrustBundle allows nothing after the last certificate, not even an empty line.
func (v *validator) checkTrustBundle() {
	for rest := []byte(v.AdditionalTrustBundle); len(rest) > 0; {
		var block *pem.Block
		block, rest = pem.Decode(rest)
		if block == nil {
			v.invalid("additionalTrustBundle", v.AdditionalTrustBundle, "invalid block")
			return
		}
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			v.invalid("additionalTrustBundle", v.AdditionalTrustBundle, "%v", err)
			return
		}
	}
}

func (v *validator) checkPullSecret() {
	var secret struct {
		Auths map[string]map[string]json.RawMessage
	}
	if json.Unmarshal([]byte(v.PullSecret), &secret) != nil || len(secret.Auths) == 0 {
		v.invalid("pullSecret", v.PullSecret, "auths required")
	}
	for _, registry := range slices.Sorted(maps.Keys(secret.Auths)) {
		if login := secret.Auths[registry]; login["auth"] == nil && login["credsStore"] == nil {
			v.invalid("pullSecret", v.PullSecret, "%q has neither auth nor credsStore", registry)
		}
	}
}

// checkCapabilities knows the names of openshift/api, config/v1/types_cluster_version.go.
func (v *validator) checkCapabilities() {
	if v.Capabilities == nil {
		return
	}
	known := []string{
		"baremetal", "Build", "CloudControllerManager", "CloudCredential", "Console", "CSISnapshot", "DeploymentConfig", "ImageRegistry",
		"Ingress", "Insights", "MachineAPI", "marketplace", "NodeTuning", "openshift-samples", "OperatorLifecycleManager", "Storage",
	}
	if v.since("4.18") {
		known = append(known, "OperatorLifecycleManagerV1")
	}
	enabled := v.Capabilities.AdditionalEnabledCapabilities
	for i, name := range enabled {
		v.oneOf(fmt.Sprintf("capabilities.additionalEnabledCapabilities[%d]", i), name, known...)
	}
	// The stand-in plays only these two baselines.
	v.oneOf("capabilities.baselineCapabilitySet", v.Capabilities.BaselineCapabilitySet, "None", "vCurrent")
	if v.Capabilities.BaselineCapabilitySet != "None" {
		return
	}
	for _, name := range []string{"CloudControllerManager", "CloudCredential", "Ingress"} {
		if !slices.Contains(enabled, name) {
			v.invalid("capabilities", enabled, "the %s capability is required", name)
		}
	}
	needs := func(name, other string) {
		if slices.Contains(enabled, name) && !slices.Contains(enabled, other) {
			v.invalid("additionalEnabledCapabilities", enabled, "%s needs the %s capability", name, other)
		}
	}
	needs("marketplace", "OperatorLifecycleManager")
	if !v.since("4.17") {
		needs("baremetal", "MachineAPI")
	}
}
