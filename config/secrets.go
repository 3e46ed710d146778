package config

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
)

// SecretKey is a key that can hold a secret, or that takes a URL and so could be given one.
type SecretKey struct {
	// Path has * for any entry of a map, and [] for any entry of a list.
	Path string
	Part SecretPart
}

// SecretPart says what is secret in a key's value.
type SecretPart int

const (
	// SecretValue is the whole value.
	SecretValue SecretPart = iota + 1
	// SecretFile is the contents of the file or folder that the value names.
	SecretFile
	// SecretInURL is a URL's user, password and query.
	SecretInURL
	// SecretRefused is the same, in a URL that has no use for them. Load refuses them.
	SecretRefused
)

// SecretKeys lists them all, as docs/configuration.md does. Pulumi does not tell
// a program which nested key was set with --secret, so these are treated as if they were.
func SecretKeys() []SecretKey {
	return []SecretKey{
		{Path: "credentials.clientSecret", Part: SecretValue},
		{Path: "credentials.clientCertificatePassword", Part: SecretValue},
		{Path: "credentials.cluster.clientSecret", Part: SecretValue},
		{Path: "credentials.operators.*.clientSecret", Part: SecretValue},
		{Path: "cluster.pullSecret", Part: SecretValue},
		{Path: "cluster.certificates.api.key", Part: SecretValue},
		{Path: "cluster.certificates.api.password", Part: SecretValue},
		{Path: "cluster.certificates.ingress.key", Part: SecretValue},
		{Path: "cluster.certificates.ingress.password", Part: SecretValue},
		{Path: "cluster.secrets[].data.*", Part: SecretValue},

		{Path: "credentials.clientCertificateFile", Part: SecretFile},
		{Path: "cluster.pullSecretFile", Part: SecretFile},
		{Path: "cluster.manifestsDir", Part: SecretFile},
		{Path: "cluster.mirrorResourcesDir", Part: SecretFile},
		{Path: "cluster.certificates.api.certificateFile", Part: SecretFile},
		{Path: "cluster.certificates.api.keyFile", Part: SecretFile},
		{Path: "cluster.certificates.ingress.certificateFile", Part: SecretFile},
		{Path: "cluster.certificates.ingress.keyFile", Part: SecretFile},

		{Path: "image.source", Part: SecretInURL},
		{Path: "cluster.apiProxy", Part: SecretInURL},
		{Path: "cluster.proxy.httpProxy", Part: SecretInURL},
		{Path: "cluster.proxy.httpsProxy", Part: SecretInURL},

		{Path: "stamp.armEndpoint", Part: SecretRefused},
		{Path: "stamp.endpoints.login", Part: SecretRefused},
		{Path: "stamp.endpoints.audience", Part: SecretRefused},
		{Path: "stamp.endpoints.graph", Part: SecretRefused},
		{Path: "image.blobUrl", Part: SecretRefused},
		{Path: "cluster.releaseImage", Part: SecretRefused},
		{Path: "cluster.mirrors[].source", Part: SecretRefused},
		{Path: "cluster.mirrors[].mirrors[]", Part: SecretRefused},
	}
}

// plainTextWarnings names each secret that is surely not encrypted. It takes the config before any file is folded into it.
func plainTextWarnings(cfg *Config, source Source) (warnings []string) {
	if source.HoldsSecret == nil {
		return nil
	}
	for _, key := range SecretKeys() {
		// Pulumi says only that something under the top-level key is encrypted, which may be this.
		if top, _, _ := strings.Cut(key.Path, "."); source.HoldsSecret(top) {
			continue
		}
		for _, s := range settingsAt(reflect.ValueOf(cfg), "", key.Path) {
			if key.Part == SecretValue || key.Part == SecretInURL && redact.HasSecret(s.value) {
				warnings = append(warnings, plainTextWarning(s.path, source.Stack))
			}
		}
	}
	return warnings
}

func plainTextWarning(path, stack string) string {
	command := fmt.Sprintf("pulumi config set --stack %s --secret --path %s", stack, path)
	return fmt.Sprintf("%s: holds a secret, and is plain text in Pulumi.%s.yaml; encrypt it with `%s`, and replace the secret if the file was shared",
		path, stack, command)
}

// refuseSecrets comes after the other checks, which drop the query of a portal's address.
func (c *checker) refuseSecrets(cfg *Config) {
	for _, key := range SecretKeys() {
		if key.Part != SecretRefused {
			continue
		}
		for _, s := range settingsAt(reflect.ValueOf(cfg), "", key.Path) {
			c.ok(s.path, redact.Refuse(s.value))
		}
	}
}
