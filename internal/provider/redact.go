package provider

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const mask = "[secret]"

// secretForms finds secrets that never came to us as a value of their own.
var secretForms = regexp.MustCompile(`(\bsig(?:=|%3[dD])|\\?"auth\\?": ?\\?"|://[^/\s:@"]+:)(?:[^\s&"\\@/]+(@)|[A-Za-z0-9%+/=]{16,})` +
	`|(?s:-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$))`)

// redactor keeps secrets out of messages. The engine masks none that a plugin sends.
type redactor struct {
	mu    sync.RWMutex
	known map[string]bool
}

func (r *redactor) learn(secrets ...string) {
	const shortest = 4 // masking less would only garble the message
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil {
		r.known = map[string]bool{}
	}
	for _, secret := range secrets {
		if len(secret) >= shortest {
			r.known[secret] = true
		}
	}
}

func (r *redactor) learnFrom(v resource.PropertyValue, secret bool) {
	switch {
	case v.IsSecret():
		r.learnFrom(v.SecretValue().Element, true)
	case v.IsString() && secret:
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

func (r *redactor) redact(message string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for secret := range r.known {
		message = strings.ReplaceAll(message, secret, mask)
	}
	return secretForms.ReplaceAllString(message, "${1}"+mask+"${2}")
}

// Redact masks secrets in text that leaves the plugin by another way than the engine.
func (c *Call) Redact(text string) string { return c.server.redactor.redact(text) }
