package userfile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// DigestMirrors returns the mirrors that objects give for images named by digest, as a release's are.
func DigestMirrors(objects []Object) (mirrors []spec.Mirror, _ error) {
	for _, o := range objects {
		if o.Kind != "ImageDigestMirrorSet" && o.Kind != "ImageContentSourcePolicy" {
			continue
		}
		var set struct {
			Spec struct{ ImageDigestMirrors, RepositoryDigestMirrors []configv1.ImageDigestMirrors }
		}
		if json.Unmarshal(o.JSON, &set) != nil {
			return nil, fmt.Errorf("%s: %s does not list sources, each with its mirrors", o.Source, o)
		}
		for _, entry := range slices.Concat(set.Spec.ImageDigestMirrors, set.Spec.RepositoryDigestMirrors) {
			mirror := spec.Mirror{Source: entry.Source}
			for _, name := range entry.Mirrors {
				mirror.Mirrors = append(mirror.Mirrors, string(name))
			}
			mirrors = append(mirrors, mirror)
		}
	}
	return mirrors, nil
}

// WithReleaseMirrors adds to the given mirrors those of a folder's that serve the release. The bootstrap machine finds the
// release only through the installer's own mirror set (installer, bootkube.sh.template). The installer would refuse some of
// the others, such as docker.io/grafana, and they come with sets of their own.
func WithReleaseMirrors(given, folder []spec.Mirror) []spec.Mirror {
	const releases = "quay.io/openshift-release-dev/"
	all := slices.Clone(given)
	for _, m := range folder {
		isForRelease := strings.HasPrefix(m.Source+"/", releases) || strings.HasPrefix(releases, m.Source+"/")
		if isForRelease && !slices.ContainsFunc(all, func(other spec.Mirror) bool { return other.Source == m.Source }) {
			all = append(all, m)
		}
	}
	return all
}
