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
	for _, plural := range slices.Sorted(maps.Keys(resources)) {
		r := resources[plural]
		byVersion[r.apiVersion] = append(byVersion[r.apiVersion], metav1.APIResource{
			Name: plural, SingularName: strings.ToLower(r.kind), Kind: r.kind, Namespaced: r.namespaced,
			Verbs: []string{"get", "list", "create", "update", "patch", "delete"},
		})
	}
	apiVersion := strings.TrimPrefix(strings.TrimPrefix(path, "/apis/"), "/api/")
	switch {
	case path == "/version":
		kubernetes := release.Of(c.Release).Kubernetes
		major, minor, _ := strings.Cut(kubernetes, ".")
		return http.StatusOK, version.Info{Major: major, Minor: minor, GitVersion: "v" + kubernetes + ".0+emulated"}
	case path == "/api":
		return http.StatusOK, metav1.APIVersions{TypeMeta: metav1.TypeMeta{Kind: "APIVersions"}, Versions: []string{"v1"}}
	case path == "/apis":
		groups := metav1.APIGroupList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroupList"}}
		for _, groupVersion := range slices.Sorted(maps.Keys(byVersion)) {
			if group, v, grouped := strings.Cut(groupVersion, "/"); grouped {
				only := metav1.GroupVersionForDiscovery{GroupVersion: groupVersion, Version: v}
				groups.Groups = append(groups.Groups, metav1.APIGroup{Name: group, Versions: []metav1.GroupVersionForDiscovery{only}, PreferredVersion: only})
			}
		}
		return http.StatusOK, groups
	case byVersion[apiVersion] != nil:
		return http.StatusOK, metav1.APIResourceList{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: apiVersion, APIResources: byVersion[apiVersion],
		}
	}
	return failure(http.StatusNotFound, metav1.StatusReasonNotFound, "the server could not find the requested resource")
}
