package provider

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
)

// redactor keeps secrets out of messages. The engine masks none that a plugin sends.
type redactor struct {
	mu sync.RWMutex
	// learnt holds each secret as it was given, and known every text to be masked.
	learnt, known map[string]bool
}

func (r *redactor) learn(secrets ...string) {
	const shortest = 4 // masking less would only garble the message
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil {
		r.learnt, r.known = map[string]bool{}, map[string]bool{}
	}
	for _, secret := range secrets {
		// Pulumi marks the whole of a URL, or none of it. One with nothing to hide is of use in a message.
		if r.learnt[secret] || redact.IsURL(secret) && !redact.HasSecret(secret) {
			continue
		}
		r.learnt[secret] = true
		for _, part := range append(redact.Parts(secret), secret) {
			if len(part) < shortest {
				continue
			}
			for _, spelling := range spellings(part) {
				r.known[spelling] = true
			}
		}
	}
}

// spellings returns a secret as it would stand in a URL, a header, a Kubernetes Secret, JSON or a quoted string.
func spellings(secret string) []string {
	const longest = 4 << 10 // beyond that it is a document, which no message holds whole
	if len(secret) > longest {
		return []string{secret}
	}
	asJSON, _ := json.Marshal(secret) // never fails for a string
	quoted := strconv.Quote(secret)
	return []string{
		secret,
		url.QueryEscape(secret),
		base64.StdEncoding.EncodeToString([]byte(secret)),
		string(asJSON[1 : len(asJSON)-1]),
		quoted[1 : len(quoted)-1],
	}
}

func (r *redactor) learnFrom(v resource.PropertyValue, secret bool) {
	switch {
	case v.IsSecret():
		r.learnFrom(v.SecretValue().Element, true)
	case v.IsString() && (secret || isSecretURL(v.StringValue())):
		r.learn(v.StringValue())
	case v.IsArray():
		for _, item := range v.ArrayValue() {
			r.learnFrom(item, secret)
		}
	case v.IsObject():
		for _, field := range v.ObjectValue() {
			r.learnFrom(field, secret)
		}
	}
}

// isSecretURL finds a URL that an older state holds without a secret's mark.
func isSecretURL(value string) bool {
	return redact.IsURL(value) && redact.HasSecret(value)
}

func (r *redactor) redact(message string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	// Masking a secret that is within another would leave the rest of that one.
	longestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) }
	for _, secret := range slices.SortedFunc(maps.Keys(r.known), longestFirst) {
		message = strings.ReplaceAll(message, secret, redact.Mask)
	}
	return redact.Text(message)
}

// Redact masks secrets in text that leaves the plugin by another way than the engine.
func (c *Call) Redact(text string) string { return c.Host.Redact(text) }

func (s *server) Redact(text string) string { return s.redactor.redact(text) }
