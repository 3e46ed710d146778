package redact

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAURLLosesItsLoginAndQueryHoweverItIsMistyped(t *testing.T) {
	for given, want := range map[string]string{
		"https://host/a.vhd?sv=1&sig=hunter2":     "https://host/a.vhd",
		"https://host?token=hunter2":              "https://host",
		"https://host/a#hunter2":                  "https://host/a",
		"https://host/a?mail=a@b&sig=hunter2":     "https://host/a",
		"http://user:hunter2@proxy:3128":          "http://proxy:3128",
		"https://hunter2@host/a":                  "https://host/a",
		"https://user@corp:hun@ter2@host/a?b=c":   "https://host/a",
		"http://user:hun/ter2@proxy:3128":         "http://[secret]",
		"http://user:123?hunter2@proxy":           "http://[secret]",
		"http://user:hun#ter2@proxy":              "http://[secret]",
		"host/a.vhd?sig=hunter2":                  "host/a.vhd",
		"https:/host/a.vhd?sig=hunter2":           "https:/host/a.vhd",
		"host/a?sig=hunter2&from=https://other":   "host/a",
		"user:hunter2@registry:8443/a@sha256:abc": "registry:8443/a@sha256:abc",
	} {
		assert.Equal(t, want, URL(given))
		assert.True(t, HasSecret(given), given)
	}
}

func TestOrdinaryURLsAndPathsHaveNoSecret(t *testing.T) {
	for _, value := range []string{
		"", "https://host:8443/a.vhd", "https://host/images@4.21/a.vhd", "http://[2001:db8::1]:3128",
		"/home/me@corp/rhcos #2.vhd", "me@corp.vhd", "registry:8443/release@sha256:abc",
	} {
		assert.False(t, HasSecret(value), value)
	}
}

func TestQuotedInputLosesTheSecretsOfItsURLs(t *testing.T) {
	assert.Equal(t, "open https://host/a: no such file", URLs("open https://hunter2@host/a?token=hunter2: no such file"))
	const advice = "is not a URL that starts with http:// or https://; use https://management.<region>.<domain>"
	assert.Equal(t, advice, URLs(advice))
}

func TestThePartsOfASecretAreThoseThatMayBeQuotedAlone(t *testing.T) {
	for secret, want := range map[string][]string{
		"http://svc:hunter%232@proxy:3128":                                               {"hunter%232", "hunter#2", "svc:hunter#2"},
		"https://host/a?sv=2019-07-07&token=hunter2%2Bhunter2":                           {"hunter2%2Bhunter2", "hunter2+hunter2"},
		`{"auths":{"r":{"auth":"YTpodW50ZXIy","identitytoken":"refresh"}}}`:              {"YTpodW50ZXIy", "hunter2", "refresh"},
		"-----BEGIN PRIVATE KEY-----\naHVudGVyMmh1bnRlcjI=\n-----END PRIVATE KEY-----\n": {"aHVudGVyMmh1bnRlcjI="},
		"kind: Secret\ndata: {a: aHVudGVyMmh1bnRlcjI=}\nstringData: {b: a long value}":   {"aHVudGVyMmh1bnRlcjI=", "hunter2hunter2", "a long value"},
	} {
		assert.Subset(t, Parts(secret), want)
		assert.NotContains(t, Parts(secret), "2019-07-07", "an API version is no secret")
	}
}
