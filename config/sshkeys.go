package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// normalSSHKeys takes public keys, or the path of a file with them, and returns one key to a line.
func normalSSHKeys(given string, fips bool) (string, error) {
	if strings.HasSuffix(given, ".pub") && !strings.Contains(given, " AAAA") {
		var err error
		given, err = text.ReadFile(given)
		if err != nil {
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
		line = text.Trim(line)
		// From 4.21 the installer wants a key on every line.
		if line == "" || line[0] == '#' {
			continue
		}
		key, comment, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
		switch {
		case err != nil || slices.ContainsFunc(options, isStrayWord):
			return "", errors.New("is not an OpenSSH public key on one line, such as those in ~/.ssh/*.pub")
		case fips && key.Type() != ssh.KeyAlgoRSA && !strings.HasPrefix(key.Type(), "ecdsa-"):
			return "", fmt.Errorf("is an %s key, which cluster.fips does not allow; use RSA or ECDSA", key.Type())
		}
		encoded := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
		keys = append(keys, strings.TrimSpace(strings.Join(options, ",")+" "+encoded+" "+comment))
	}
	if len(keys) == 0 {
		return "", errors.New("holds no key")
	}
	return strings.Join(keys, "\n"), nil
}

// keyOption matches the options of authorized_keys, such as from="192.0.2.0/24".
var keyOption = regexp.MustCompile(`(?i)^([a-z-]+=".*"|restrict|cert-authority|(no-)?(pty|user-rc|(agent|port|x11)-forwarding|touch-required|verify-required))$`)

// isStrayWord finds text before a key, such as a host's name. The parser takes any as an option, but sshd then ignores the key.
func isStrayWord(option string) bool { return !keyOption.MatchString(option) }
