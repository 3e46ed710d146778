package config

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// normalPullSecret gives one compact form, so that saving the file another way is no change.
func normalPullSecret(document string) (string, error) {
	type registryAuth struct {
		Auth     string `json:"auth"`
		Email    string `json:"email,omitempty"`
		Username string `json:"username,omitempty"`
		Password string `json:"password,omitempty"`
	}
	type pullSecret struct {
		Auths map[string]registryAuth `json:"auths"`
	}
	document = text.Trim(document)
	// install-config.yaml has it in single quotes, and they get copied with it.
	if len(document) > 1 && document[0] == '\'' && document[len(document)-1] == '\'' {
		document = document[1 : len(document)-1]
	}
	secret, err := text.SecretJSON[pullSecret](document)
	if err != nil {
		return "", err
	}
	if len(secret.Auths) == 0 {
		return "", errors.New(`has no "auths"; download the pull secret from console.redhat.com`)
	}
	for _, registry := range slices.Sorted(maps.Keys(secret.Auths)) {
		entry := secret.Auths[registry]
		if entry.Auth = text.Trim(entry.Auth); entry.Auth == "" && entry.Password != "" {
			entry.Auth = base64.StdEncoding.EncodeToString([]byte(entry.Username + ":" + entry.Password))
		}
		if pair, err := base64.StdEncoding.DecodeString(entry.Auth); err != nil || !strings.Contains(string(pair), ":") {
			return "", fmt.Errorf(`has no usable "auth" for %q; it must be user:password in base64`, registry)
		}
		if registry != text.Trim(registry) || registry == "" {
			return "", fmt.Errorf("names the registry %q; remove the blanks", registry)
		}
		secret.Auths[registry] = registryAuth{Auth: entry.Auth, Email: text.Trim(entry.Email)}
	}
	compact, err := json.Marshal(secret)
	return string(compact), err
}

// normalSSHKeys takes public keys, or the path of a file with them, and returns one key to a line.
func normalSSHKeys(given string, fips bool) (string, error) {
	if strings.HasSuffix(given, ".pub") && !strings.Contains(given, " AAAA") {
		var err error
		if given, err = text.ReadFile(given); err != nil {
			return "", err
		}
	}
	if strings.Contains(given, "PRIVATE KEY") || strings.HasPrefix(given, "PuTTY-User-Key-File") {
		return "", errors.New("is a private key; give the public one, and replace this key if the stack file was shared")
	}
	if strings.Contains(given, "BEGIN SSH2 PUBLIC KEY") {
		return "", errors.New("is in PuTTY's format; convert it with `ssh-keygen -i -f FILE`")
	}
	var keys []string
	for line := range strings.Lines(given) {
		if line = text.Trim(line); line == "" || line[0] == '#' {
			continue
		}
		key, comment, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
		switch {
		case err != nil || len(options) > 0:
			return "", errors.New("is not an OpenSSH public key on one line, such as those in ~/.ssh/*.pub")
		case fips && key.Type() != ssh.KeyAlgoRSA && !strings.HasPrefix(key.Type(), "ecdsa-"):
			return "", fmt.Errorf("is an %s key, which cluster.fips does not allow; use RSA or ECDSA", key.Type())
		}
		keys = append(keys, strings.TrimSpace(strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))+" "+comment))
	}
	if len(keys) == 0 {
		return "", errors.New("holds no key")
	}
	return strings.Join(keys, "\n"), nil
}
