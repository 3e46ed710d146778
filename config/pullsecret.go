package config

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// registryLogin is an entry of a pull secret, as docker and podman write it.
type registryLogin struct {
	// Auth is empty, but present, for a registry that needs no login.
	Auth          *string `json:"auth"`
	Email         string  `json:"email,omitempty"`
	IdentityToken string  `json:"identitytoken,omitempty"`
	Username      string  `json:"username,omitempty"`
	Password      string  `json:"password,omitempty"`
	CredsStore    string  `json:"credsStore,omitempty"`
}

// normalPullSecret gives one compact form, so that saving the file another way is no change.
func normalPullSecret(document string) (string, error) {
	type pullSecret struct {
		Auths map[string]registryLogin `json:"auths"`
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
		login := secret.Auths[registry]
		auth, usable := login.auth()
		if !usable {
			return "", fmt.Errorf(`has no usable "auth" for %q; it must be user:password in base64, or "" if the registry needs no login`, registry)
		}
		if registry != text.Trim(registry) || registry == "" {
			return "", fmt.Errorf("names the registry %q; remove the blanks", registry)
		}
		secret.Auths[registry] = registryLogin{Auth: &auth, Email: text.Trim(login.Email), IdentityToken: login.IdentityToken}
	}
	compact, err := json.Marshal(secret)
	return string(compact), err
}

func (l registryLogin) auth() (auth string, usable bool) {
	if l.Auth != nil {
		auth = text.Trim(*l.Auth)
	}
	switch {
	case auth != "":
		// The installer does not decode it, but the nodes do.
		pair, err := base64.StdEncoding.DecodeString(auth)
		return auth, err == nil && strings.Contains(string(pair), ":")
	case l.Password != "":
		return base64.StdEncoding.EncodeToString([]byte(l.Username + ":" + l.Password)), true
	default:
		// The installer wants one of these two keys. No node has a credential store, so both mean no login.
		return "", l.Auth != nil || l.CredsStore != ""
	}
}
