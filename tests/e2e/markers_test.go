package e2e

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/openshift-azurestack/openshift-azurestack/config"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// marked is a key that can hold a secret, and a value with a marker in its secret part.
type marked struct {
	part config.SecretPart
	// path is the key as `pulumi config set --path` takes it.
	path, value, marker string
}

type markers []marked

// markerOf is in lower case, since the program folds some values.
func markerOf(key string) string { return fmt.Sprintf("marker%.8x", sha256.Sum256([]byte(key))) }

// markEveryKey gives each of config.SecretKeys a value, and has the stamp take those that sign in.
func markEveryKey(t *testing.T, stamp *rig.Stamp) (all markers) {
	certificateFile, keyLine := addMarkedPrincipals(t, stamp)
	pullSecret := func(marker string) string {
		return `{"auths":{"registry.example.test":{"auth":"` + base64.StdEncoding.EncodeToString([]byte("user:"+marker)) + `"}}}`
	}
	manifest := "apiVersion: v1\nkind: Secret\nmetadata: {namespace: default, name: own}\nstringData: {token: " + markerOf("cluster.manifestsDir") + "}"
	mirrored := strings.NewReplacer("name: own", "name: mirrored", markerOf("cluster.manifestsDir"), markerOf("cluster.mirrorResourcesDir")).Replace(manifest)
	// MARKER stands for each key's own.
	values := map[string]string{
		"credentials.clientSecret":              "MARKER",
		"credentials.clientCertificatePassword": "MARKER",
		"credentials.cluster.clientSecret":      "MARKER",
		"credentials.operators.*.clientSecret":  "MARKER",
		"cluster.pullSecret":                    pullSecret(markerOf("cluster.pullSecret")),
		"credentials.clientCertificateFile":     certificateFile,
		"cluster.pullSecretFile":                rig.WriteFile(t, "pull-secret.json", pullSecret(markerOf("cluster.pullSecretFile"))),
		"cluster.manifestsDir":                  filepath.Dir(rig.WriteFile(t, "secret.yaml", manifest)),
		"cluster.mirrorResourcesDir":            filepath.Dir(rig.WriteFile(t, "secret.yaml", mirrored)),
		"cluster.secrets[].data.*":              "MARKER",
		"image.source":                          "https://user:MARKER@" + rhcos.Host + rhcos.Path + "?sv=2019-07-07&sp=r&sig=MARKER",
		"cluster.apiProxy":                      strings.Replace(stamp.Getenv("STAMP_TUNNEL"), "://", "://user:MARKER@", 1),
		"cluster.proxy.httpProxy":               "http://user:MARKER@" + guest.SiteProxy + ":3128",
		"cluster.proxy.httpsProxy":              "http://user:MARKER@" + guest.SiteProxy + ":3128",
		"stamp.armEndpoint":                     stamp.Endpoint() + "?sig=MARKER",
		"stamp.endpoints.login":                 "https://user:MARKER@adfs.east.stamp.test/adfs",
		"stamp.endpoints.audience":              "https://management.adfs.stamp.test/?key=MARKER",
		"stamp.endpoints.graph":                 "https://MARKER@graph.east.stamp.test",
		"image.blobUrl":                         "https://images.blob.east.stamp.test/vhd/rhcos.vhd?sig=MARKER",
		"cluster.releaseImage":                  "user:MARKER@" + guest.MirrorHost + "/release@sha256:" + strings.Repeat("a", 64),
		"cluster.mirrors[].source":              "user:MARKER@registry.example.test/release",
		"cluster.mirrors[].mirrors[]":           "https://user:MARKER@" + guest.MirrorHost + "/release",
	}
	keyLines := map[string]string{"credentials.clientCertificateFile": keyLine}
	markCertificate(t, "cluster.certificates.api.", "api.demo.example.test", values, keyLines)
	markCertificate(t, "cluster.certificates.ingress.", "*.apps.demo.example.test", values, keyLines)
	for _, key := range config.SecretKeys() {
		require.Contains(t, values, key.Path, "give the key a value with a marker")
		m := marked{part: key.Part, path: strings.NewReplacer("*", "ingress", "[]", "[0]").Replace(key.Path), marker: markerOf(key.Path)}
		m.value = strings.ReplaceAll(values[key.Path], "MARKER", m.marker)
		m.marker = cmp.Or(keyLines[key.Path], m.marker)
		all = append(all, m)
	}
	return all
}

// markCertificate gives one private key to all three settings that can hold it. A line of it is their marker.
func markCertificate(t *testing.T, prefix, host string, values, keyLines map[string]string) {
	pair := certs.Pair{}.Issue(certs.Request{Subject: certs.Named(host), Hosts: []string{host}, Lifetime: certs.TenYears})
	loaded, err := pair.TLS()
	require.NoError(t, err)
	pfx, err := pkcs12.Modern.Encode(loaded.PrivateKey, loaded.Leaf, nil, markerOf(prefix+"password"))
	require.NoError(t, err)
	values[prefix+"password"] = "MARKER"
	values[prefix+"certificateFile"] = rig.WriteFile(t, "site.pfx", pfx)
	values[prefix+"keyFile"] = rig.WriteFile(t, "site.key", pair.Key)
	values[prefix+"key"] = string(pair.Key)
	for _, name := range []string{"certificateFile", "keyFile", "key"} {
		keyLines[prefix+name] = strings.Split(string(pair.Key), "\n")[2]
	}
}

// addMarkedPrincipals returns the deployer's PFX file, and a line of its private key in PEM.
func addMarkedPrincipals(t *testing.T, stamp *rig.Stamp) (file, keyLine string) {
	pair, err := certs.Pair{}.Issue(certs.Request{Subject: certs.Named("deployer"), Client: true, Lifetime: time.Hour, RSA: true}).TLS()
	require.NoError(t, err)
	password := markerOf("credentials.clientCertificatePassword")
	pfx, err := pkcs12.Modern.Encode(pair.PrivateKey, pair.Leaf, nil, password)
	require.NoError(t, err)
	certificate, err := pki.ReadClientCertificate(pfx, password)
	require.NoError(t, err)
	// The first lines hold the public modulus, and this one a part of the private exponent.
	keyLine = strings.Split(string(certificate.PEM()), "\n")[9]

	everything := []arm.Grant{{Actions: []string{"*"}}}
	stamp.SetPrincipal(emulator.ClientID, emulator.Principal{Secret: markerOf("credentials.clientSecret"), Certificate: pair.Leaf.Raw, Grants: everything})
	stamp.SetPrincipal("for-the-cluster", emulator.Principal{Secret: markerOf("credentials.cluster.clientSecret"), Grants: everything})
	stamp.SetPrincipal("for-ingress", emulator.Principal{Secret: markerOf("credentials.operators.*.clientSecret"), Grants: everything})
	return rig.WriteFile(t, "deployer.pfx", pfx), keyLine
}

func (ms markers) withPart(parts ...config.SecretPart) markers {
	return slices.DeleteFunc(slices.Clone(ms), func(m marked) bool { return !slices.Contains(parts, m.part) })
}

func (ms markers) without(paths ...string) markers {
	return slices.DeleteFunc(slices.Clone(ms), func(m marked) bool { return slices.Contains(paths, m.path) })
}

func (ms markers) paths() (paths []string) {
	for _, m := range ms {
		paths = append(paths, m.path)
	}
	return paths
}

// flags gives the values to set. How is --plaintext or --secret.
func (ms markers) flags(how string) (flags []string) {
	for _, m := range ms {
		flags = append(flags, how, m.path+"="+m.value)
	}
	return flags
}

func setAll(s *rig.Stack, flags ...[]string) {
	s.Run(append([]string{"config", "set-all", "--path"}, slices.Concat(flags...)...)...)
}

// foundIn returns, for each key whose marker is in one of the named texts, the names of those texts.
func (ms markers) foundIn(texts map[string]string) map[string][]string {
	found := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		text := rig.Decoded(texts[name])
		for _, m := range ms {
			if strings.Contains(text, m.marker) {
				found[m.path] = append(found[m.path], name)
			}
		}
	}
	return found
}
