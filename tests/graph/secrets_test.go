package graph

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnImageSourceIsSecretOnlyIfItHasASecretPart(t *testing.T) {
	for source, secret := range map[string]bool{
		"https://images.test/rhcos.vhd":              false,
		"https://images.test/rhcos.vhd?sig=hunter2":  true,
		"https://user:hunter2@images.test/rhcos.vhd": true,
	} {
		g := declare(t, "Standard", `image: {source: "`+source+`"}`)
		assert.Equal(t, secret, g.get("Identity cluster").input("image.source").IsSecret(), source)
		assert.Equal(t, "rhcos.vhd.gz", g.get("Preflight cluster").text("image.source"), "what Identity froze is a path, and stays readable")
	}
}
