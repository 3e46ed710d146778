package manifest

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
)

// dockerConfig keeps each login as it was written.
type dockerConfig struct {
	Auths map[string]json.RawMessage `json:"auths"`
}

// Registries lists those that a pull secret has a login for.
func Registries(pullSecret string) []string {
	var config dockerConfig
	_ = json.Unmarshal([]byte(pullSecret), &config) // what is unreadable has none
	return slices.Sorted(maps.Keys(config.Auths))
}

func registries(c Cluster) []string { return Registries(c.PullSecret) }

func pullSecret(c Cluster, live corev1.Secret, former []string) (*corev1.Secret, []blank, error) {
	document, err := mergeLogins(c.PullSecret, live.Data[corev1.DockerConfigJsonKey], former)
	secret := secretWith(map[string]string{corev1.DockerConfigJsonKey: document})
	secret.Type = corev1.SecretTypeDockerConfigJson
	return secret, nil, err
}

// mergeLogins keeps the very text if the logins come out the same, since any other is rolled out to every node.
func mergeLogins(wanted string, live []byte, former []string) (string, error) {
	var found, merged dockerConfig
	if json.Unmarshal(live, &found) != nil || len(found.Auths) == 0 {
		return wanted, nil //nolint:nilerr // nobody can use what is unreadable
	}
	if json.Unmarshal([]byte(wanted), &merged) != nil || merged.Auths == nil {
		return "", errors.New(`cluster.pullSecret: is not JSON with "auths"`)
	}
	ours := len(merged.Auths)
	for registry, login := range found.Auths {
		if merged.Auths[registry] == nil && !slices.Contains(former, registry) {
			merged.Auths[registry] = login
		}
	}
	if maps.EqualFunc(merged.Auths, found.Auths, func(a, b json.RawMessage) bool { return jsonpatch.Equal(a, b) }) {
		return string(live), nil
	}
	if len(merged.Auths) == ours {
		return wanted, nil
	}
	document, err := json.Marshal(merged)
	return string(document), err
}
