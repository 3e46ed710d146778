package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// shortestValue is the least length of a query's or a Secret's value that counts as a secret by itself.
// Shorter ones are mostly dates and words, and masking those would garble other messages.
const shortestValue = 12

// Parts returns the pieces of a secret that another program may quote without the rest.
// It knows URLs, pull secrets, private keys and the manifests of Secrets.
func Parts(secret string) []string {
	switch {
	case IsURL(secret):
		return urlParts(secret)
	case strings.Contains(secret, `"auths"`) && json.Valid([]byte(secret)):
		return pullSecretParts(secret)
	case secretKind.MatchString(secret):
		return manifestParts(secret)
	case strings.Contains(secret, "PRIVATE KEY-----"):
		return keyLine.FindAllString(secret, -1)
	}
	return nil
}

var (
	secretKind = regexp.MustCompile(`\bkind"?:\s*["']?Secret\b`)
	keyLine    = regexp.MustCompile(`(?m)^[A-Za-z0-9+/=]{16,}$`)
)

func urlParts(value string) (parts []string) {
	l := parse(value)
	if l.login != "" {
		// A proxy or a server gets the login decoded, and may quote it so.
		decoded, _ := url.PathUnescape(l.login)
		for _, login := range []string{l.login, decoded} {
			_, password, _ := strings.Cut(login, ":")
			parts = append(parts, login, password)
		}
	}
	for pair := range strings.FieldsFuncSeq(l.query, func(r rune) bool { return strings.ContainsRune("?&#", r) }) {
		value := pair[strings.Index(pair, "=")+1:]
		if len(value) >= shortestValue {
			decoded, _ := url.QueryUnescape(value)
			parts = append(parts, value, decoded)
		}
	}
	return append(parts, l.query)
}

func pullSecretParts(document string) (parts []string) {
	var secret struct {
		Auths map[string]struct{ Auth, IdentityToken string }
	}
	_ = json.Unmarshal([]byte(document), &secret) // another document has no parts
	for _, login := range secret.Auths {
		pair, _ := base64.StdEncoding.DecodeString(login.Auth)
		_, password, _ := strings.Cut(string(pair), ":")
		parts = append(parts, login.Auth, login.IdentityToken, password)
	}
	return parts
}

func manifestParts(document string) (parts []string) {
	var secret struct {
		Data       map[string]string `yaml:"data"`
		StringData map[string]string `yaml:"stringData"`
	}
	_ = yaml.Unmarshal([]byte(document), &secret) // another document has no parts
	add := func(value string) {
		if len(value) >= shortestValue {
			parts = append(parts, value)
		}
	}
	for _, encoded := range secret.Data {
		decoded, _ := base64.StdEncoding.DecodeString(encoded)
		add(encoded)
		add(string(decoded))
	}
	for _, value := range secret.StringData {
		add(value)
	}
	return parts
}
