package provider

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/stretchr/testify/assert"
)

func TestAKnownSecretIsMaskedInEachSpellingAndByItsParts(t *testing.T) {
	secret := func(value string) resource.PropertyValue { return resource.MakeSecret(resource.NewProperty(value)) }
	var r redactor
	r.learnFrom(resource.NewProperty(resource.PropertyMap{
		"short":    secret("hunter"),
		"long":     secret(`hunter "2"/x`),
		"proxy":    secret("http://svc:pass%23word@proxy.test"),
		"image":    secret("https://images.test/a.vhd"),
		"oldState": resource.NewProperty("https://images.test/b.vhd?token=a-token-in-plain-text"),
	}), false)
	for message, want := range map[string]string{
		`bad hunter "2"/x`:                      "bad [secret]",
		`bad "hunter \"2\"/x"`:                  `bad "[secret]"`,
		"bad hunter+%222%22%2Fx":                "bad [secret]",
		"bad aHVudGVyICIyIi94":                  "bad [secret]",
		"pass#word is wrong":                    "[secret] is wrong",
		"a-token-in-plain-text has expired":     "[secret] has expired",
		"https://images.test/a.vhd answers 403": "https://images.test/a.vhd answers 403",
	} {
		assert.Equal(t, want, r.redact(message))
	}
}
