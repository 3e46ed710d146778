package ignition

import (
	"encoding/pem"
	"fmt"
	"strings"
)

// MaxCustomData is the most that a VM's custom data holds, before base64.
const MaxCustomData = 65535

// Shim returns the custom data that sends a VM to its real config, which is
// too large to be custom data itself.
func Shim(url, caBundle string) ([]byte, error) {
	shim := New()
	shim.Ignition.Config.Replace.Source = &url
	// One entry per certificate: early Ignition releases read only the first of a bundle.
	tls := &shim.Ignition.Security.TLS
	for block, rest := pem.Decode([]byte(caBundle)); block != nil; block, rest = pem.Decode(rest) {
		tls.CertificateAuthorities = append(tls.CertificateAuthorities, inline(pem.EncodeToMemory(block)))
	}
	raw, err := shim.Marshal()
	if err == nil && len(raw) > MaxCustomData {
		return nil, fmt.Errorf("the bootstrap VM's custom data would be %d bytes, over the limit of 65,535", len(raw))
	}
	return raw, err
}

// CheckShimFits fails if Shim would, before the blob's URL is known.
func CheckShimFits(caBundle string) error {
	const roomForURL = 2048
	_, err := Shim("https://example.com/"+strings.Repeat("x", roomForURL), caBundle)
	return err
}
