package provider

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const mask = "[secret]"

// secretForms find secrets that never came to us as a value of their own. Their groups are kept.
var secretForms = []*regexp.Regexp{
	regexp.MustCompile(`(\bsig(?:=|%3[dD]))[\w%+/=]+`),
	regexp.MustCompile(`("auth\\?": ?\\?")[\w+/=]+`),
	regexp.MustCompile(`(://[^/\s:@]+:)[^/\s@]+(@)`),
	regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)`),
}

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
	for _, form := range secretForms {
		message = form.ReplaceAllString(message, "${1}"+mask+"${2}")
	}
	return message
}

// Redact masks secrets in text that leaves the plugin by another way than the engine.
func (c *Call) Redact(text string) string { return c.server.redactor.redact(text) }
