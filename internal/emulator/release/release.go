// Package release is how the releases of OpenShift differ, as far as the
// emulator plays them. Repositories named here are under github.com/openshift.
package release

import (
	"fmt"
	"slices"

	"golang.org/x/mod/semver"
	corev1 "k8s.io/api/core/v1"
)

// Minor is a minor release, such as 4.21.
type Minor struct {
	Name string
	// Next is the minor that the update service leads to.
	Next       string
	Kubernetes string
	// LoadBalancerSKU is spelt as in the installer's cloud provider config.
	LoadBalancerSKU string
	// ConfigServerSecret is the type of machine-config-server-tls. The installers
	// that make it a TLS Secret also put its CA in the cluster.
	ConfigServerSecret corev1.SecretType
	// RHCOS names the stream of the installer's boot image.
	RHCOS string
	// Sigstore says that nodes take a release image only with its Sigstore signature (cluster-update-keys).
	Sigstore bool
	// Gates must be acknowledged before the cluster leaves this minor.
	Gates []Gate
}

// Gate is an entry of the ConfigMap admin-gates. The texts are shorter than the real ones.
type Gate struct {
	Key, Text string
	// WithMirrors marks one that machine-config-operator adds only to a cluster with mirrors.
	WithMirrors bool
}

// minors leaves out the gates that a stamp's cluster does not get by itself: those for
// arm64 nodes, for Gateway API CRDs, and for boot images on other platforms.
var minors = []Minor{
	{Name: "4.16", Next: "4.17", Kubernetes: "1.29", LoadBalancerSKU: "basic", ConfigServerSecret: corev1.SecretTypeOpaque, RHCOS: "9.4"},
	{Name: "4.17", Next: "4.18", Kubernetes: "1.30", LoadBalancerSKU: "basic", ConfigServerSecret: corev1.SecretTypeOpaque, RHCOS: "9.4"},
	{
		Name: "4.18", Next: "4.19", Kubernetes: "1.31", LoadBalancerSKU: "basic", ConfigServerSecret: corev1.SecretTypeOpaque, RHCOS: "9.4",
		Gates: []Gate{{Key: "ack-4.18-kube-1.32-api-removals-in-4.19", Text: "OpenShift 4.19 no longer serves some APIs. Check that nothing uses them."}},
	},
	{
		Name: "4.19", Next: "4.20", Kubernetes: "1.32", LoadBalancerSKU: "standard", ConfigServerSecret: corev1.SecretTypeTLS, RHCOS: "9.6",
		Gates: []Gate{{
			Key:  "ack-4.19-admissionregistration-v1beta1-api-removals-in-4.20",
			Text: "OpenShift 4.20 no longer serves admissionregistration.k8s.io/v1beta1. Move its clients to v1.",
		}},
	},
	{
		Name: "4.20", Next: "4.21", Kubernetes: "1.33", LoadBalancerSKU: "standard", ConfigServerSecret: corev1.SecretTypeTLS, RHCOS: "9.6",
		Gates: []Gate{{Key: "ack-4.20-sigstore-in-4.21", Text: "From 4.21, mirrors must also hold the release's Sigstore signatures.", WithMirrors: true}},
	},
	{Name: "4.21", Next: "4.22", Kubernetes: "1.34", LoadBalancerSKU: "standard", ConfigServerSecret: corev1.SecretTypeTLS, RHCOS: "9.6", Sigstore: true},
	{Name: "4.22", Next: "5.0", Kubernetes: "1.35", LoadBalancerSKU: "standard", ConfigServerSecret: corev1.SecretTypeTLS, RHCOS: "9.8", Sigstore: true},
	{Name: "5.0", Next: "5.1", Kubernetes: "1.36", LoadBalancerSKU: "standard", ConfigServerSecret: corev1.SecretTypeTLS, RHCOS: "10.2", Sigstore: true},
}

// Minors lists the releases that are played, oldest first.
func Minors() []Minor { return slices.Clone(minors) }

// Of returns a version's minor. One that the table lacks behaves as the nearest before it, or as the oldest.
func Of(version string) Minor {
	major, minor, _ := Parts(version)
	name := fmt.Sprintf("%d.%d", major, minor)
	found := minors[0]
	for _, m := range minors {
		if AtLeast(name, m.Name) {
			found = m
		}
	}
	if found.Name != name {
		found.Name, found.Next, found.Gates = name, fmt.Sprintf("%d.%d", major, minor+1), nil
	}
	return found
}

// Parts returns a version's numbers. What is missing is 0.
func Parts(version string) (major, minor, patch int) {
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch)
	return major, minor, patch
}

// AtLeast reports whether a version is of a minor release, or of a later one.
func AtLeast(version, minor string) bool {
	return semver.Compare(semver.MajorMinor("v"+version), "v"+minor) >= 0
}
