package guest

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

// discover serves what `oc` reads before it asks for anything else.
func (c *Cluster) discover(path string) (int, any) {
	byVersion := map[string][]metav1.APIResource{}
	served := c.served()
	for _, plural := range slices.Sorted(maps.Keys(served)) {
		r := served[plural]
		byVersion[r.apiVersion] = append(byVersion[r.apiVersion], metav1.APIResource{
			Name: pluralIn(plural), SingularName: strings.ToLower(r.kind), Kind: r.kind, Namespaced: r.namespaced,
			Verbs: []string{"get", "list", "create", "update", "patch", "delete"},
		})
	}
	apiVersion := strings.TrimPrefix(strings.TrimPrefix(path, "/apis/"), "/api/")
	groups := groupsOf(slices.Sorted(maps.Keys(byVersion)))
	group := slices.IndexFunc(groups, func(g metav1.APIGroup) bool { return g.Name == apiVersion })
	switch {
	case path == "/version":
		kubernetes := release.Of(c.Release).Kubernetes
		major, minor, _ := strings.Cut(kubernetes, ".")
		return http.StatusOK, version.Info{Major: major, Minor: minor, GitVersion: "v" + kubernetes + ".0+emulated"}
	case path == "/api":
		return http.StatusOK, metav1.APIVersions{TypeMeta: metav1.TypeMeta{Kind: "APIVersions"}, Versions: []string{"v1"}}
	case path == "/apis":
		return http.StatusOK, metav1.APIGroupList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroupList"}, Groups: groups}
	case group >= 0:
		return http.StatusOK, groups[group]
	case byVersion[apiVersion] != nil:
		return http.StatusOK, metav1.APIResourceList{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: apiVersion, APIResources: byVersion[apiVersion],
		}
	}
	return failure(http.StatusNotFound, metav1.StatusReasonNotFound, "the server could not find the requested resource")
}

// groupsOf prefers each group's first version.
func groupsOf(apiVersions []string) (groups []metav1.APIGroup) {
	for _, apiVersion := range apiVersions {
		name, v, grouped := strings.Cut(apiVersion, "/")
		if !grouped {
			continue
		}
		version := metav1.GroupVersionForDiscovery{GroupVersion: apiVersion, Version: v}
		if len(groups) == 0 || groups[len(groups)-1].Name != name {
			groups = append(groups, metav1.APIGroup{Name: name, PreferredVersion: version})
		}
		groups[len(groups)-1].Versions = append(groups[len(groups)-1].Versions, version)
	}
	return groups
}
