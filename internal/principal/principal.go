// Package principal finds the service principal: in stack config, then in
// ARM_* variables, then in the installer's osServicePrincipal.json.
package principal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// Principal is a service principal and the subscription that it works in.
// Its JSON form is the installer's credentials file.
type Principal struct {
	SubscriptionID      string `json:"subscriptionId"`
	TenantID            string `json:"tenantId"`
	ClientID            string `json:"clientId"`
	Secret              string `json:"clientSecret,omitempty"`
	CertificateFile     string `json:"clientCertificate,omitempty"`
	CertificatePassword string `json:"clientCertificatePassword,omitempty"`
}

var guid = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// Resolve fills in what given lacks. The tenant may stay empty: AD FS needs none.
func Resolve(given Principal, getenv func(string) string) (Principal, problem.List) {
	var problems problem.List
	p := given.tidy().fill(fromEnvironment(getenv))
	if p.SubscriptionID == "" || p.ClientID == "" || p.TenantID == "" || !p.hasProof() {
		file, err := fromFile(getenv)
		// A tenant alone is no reason to insist on a file that may be somebody else's.
		if p.SubscriptionID == "" || p.ClientID == "" || !p.hasProof() {
			problems.Add("credentials", err)
		}
		p = p.fill(file)
		if len(problems) > 0 {
			return p, problems
		}
	}
	switch {
	case p.SubscriptionID == "":
		problems.Addf("credentials.subscriptionId", "is required; set it, or ARM_SUBSCRIPTION_ID")
	case !guid.MatchString(p.SubscriptionID):
		problems.Addf("credentials.subscriptionId", "is not a GUID; give the subscription's ID, not its name")
	}
	if p.ClientID == "" {
		problems.Addf("credentials.clientId", "is required; set it, or ARM_CLIENT_ID")
	}
	if !p.hasProof() {
		problems.Addf("credentials.clientSecret",
			"is required unless there is a clientCertificateFile; set it with --secret, or ARM_CLIENT_SECRET")
	}
	if p.CertificateFile != "" {
		_, err := p.Certificate()
		problems.Add("credentials.clientCertificateFile", err)
	}
	return p, problems
}

// Certificate loads the principal's certificate and key.
func (p Principal) Certificate() (*pki.ClientCertificate, error) {
	data, err := text.ReadBytes(p.CertificateFile)
	if err != nil {
		return nil, err
	}
	certificate, err := pki.ReadClientCertificate(data, p.CertificatePassword)
	if err != nil {
		return nil, fmt.Errorf("%s %w", p.CertificateFile, err)
	}
	return certificate, nil
}

func (p Principal) hasProof() bool { return p.Secret != "" || p.CertificateFile != "" }

func (p Principal) tidy() Principal {
	id := func(s string) string { return strings.ToLower(strings.Trim(text.Trim(s), "{}")) }
	return Principal{
		SubscriptionID:      id(p.SubscriptionID),
		TenantID:            id(p.TenantID),
		ClientID:            text.Trim(p.ClientID), // on AD FS not always a GUID
		Secret:              text.Trim(p.Secret),
		CertificateFile:     text.Trim(p.CertificateFile),
		CertificatePassword: strings.TrimRight(p.CertificatePassword, "\r\n"),
	}
}

// fill takes p's gaps from next, but never the proof of another client.
func (p Principal) fill(next Principal) Principal {
	p.SubscriptionID = cmp.Or(p.SubscriptionID, next.SubscriptionID)
	p.TenantID = cmp.Or(p.TenantID, next.TenantID)
	p.ClientID = cmp.Or(p.ClientID, next.ClientID)
	if next.ClientID != "" && !strings.EqualFold(next.ClientID, p.ClientID) {
		return p
	}
	if !p.hasProof() {
		p.CertificateFile = next.CertificateFile
	}
	p.Secret = cmp.Or(p.Secret, next.Secret)
	p.CertificatePassword = cmp.Or(p.CertificatePassword, next.CertificatePassword)
	return p
}

func fromEnvironment(getenv func(string) string) Principal {
	return Principal{
		SubscriptionID:      getenv("ARM_SUBSCRIPTION_ID"),
		TenantID:            getenv("ARM_TENANT_ID"),
		ClientID:            getenv("ARM_CLIENT_ID"),
		Secret:              getenv("ARM_CLIENT_SECRET"),
		CertificateFile:     getenv("ARM_CLIENT_CERTIFICATE_PATH"),
		CertificatePassword: getenv("ARM_CLIENT_CERTIFICATE_PASSWORD"),
	}.tidy()
}

func fromFile(getenv func(string) string) (Principal, error) {
	named := getenv("AZURE_AUTH_LOCATION")
	path := cmp.Or(named, filepath.Join(getenv("HOME"), ".azure", "osServicePrincipal.json"))
	document, err := text.ReadFile(path)
	if named == "" && errors.Is(err, fs.ErrNotExist) {
		return Principal{}, nil
	}
	if err != nil {
		return Principal{}, err
	}
	p, err := Parse(document)
	if err != nil {
		return Principal{}, fmt.Errorf("%s %w", path, err)
	}
	return p, nil
}

// Parse reads the installer's credentials file, or what `az ad sp create-for-rbac` prints.
func Parse(document string) (Principal, error) {
	type either struct {
		Principal
		AppID    string `json:"appId"`
		Password string `json:"password"`
		Tenant   string `json:"tenant"`
		PEMFile  string `json:"fileWithCertAndPrivateKey"`
	}
	// az prints warnings ahead of its JSON, and they get saved with it.
	if start := strings.Index(document, "\n{"); start >= 0 && strings.HasPrefix(text.Trim(document), "WARNING") {
		document = document[start:]
	}
	file, err := text.SecretJSON[either](text.Trim(document))
	if err != nil {
		return Principal{}, err
	}
	az := Principal{ClientID: file.AppID, Secret: file.Password, TenantID: file.Tenant, CertificateFile: file.PEMFile}
	if file.ClientID != "" && az.ClientID != "" && !strings.EqualFold(file.ClientID, az.ClientID) {
		return Principal{}, errors.New("has both clientId and appId, and they differ; keep one")
	}
	return file.tidy().fill(az.tidy()), nil
}
