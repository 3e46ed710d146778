package e2e

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

type installation struct{ release, dns, publish string }

// installations is every release in every mode with ALL_RELEASES set, as `make soak`
// has it. Otherwise it is the two modes that other tests use least, on releases that a fixed seed picks.
func installations() (list []installation) {
	minors := release.Minors()
	picks := rand.New(rand.NewPCG(1, 10)).Perm(len(minors))
	modes := []installation{
		{dns: "zone", publish: "Internal"}, {dns: "node", publish: "Internal"},
		{dns: "zone", publish: "External"}, {dns: "node", publish: "External"},
	}
	for i, mode := range modes {
		for j, minor := range minors {
			if i < 2 && j == picks[i] || os.Getenv("ALL_RELEASES") != "" {
				mode.release = minor.Name + ".1"
				list = append(list, mode)
			}
		}
	}
	return list
}

func TestEachReleaseInstallsInEachMode(t *testing.T) {
	t.Parallel()
	for _, in := range installations() {
		t.Run(in.release+", "+in.dns+", "+in.publish, func(t *testing.T) {
			t.Parallel()
			// In node mode the VNet's resolver knows none of the cluster's names.
			s := rig.NewStack(t, emulator.Options{Release: in.release, Site: guest.Site{ZonesHidden: in.dns == "node"}}, oneWorker)
			s.Edit(`{dns: {mode: ` + in.dns + `}, cluster: {publish: ` + in.publish + `}, registry: {storage: blob}}`)
			if in.publish == "Internal" {
				s.Edit(`cluster: {apiProxy: "` + s.Getenv("STAMP_TUNNEL") + `"}`)
			}
			assert.NotContains(t, s.Up(), "is not among the releases")
			s.RequireHealthy("worker-0")

			router := rig.Object[corev1.Service](s.Stamp, "services/").Status.LoadBalancer.Ingress[0].IP
			for _, lb := range rig.All[*arm.Balancer](s.Stamp) {
				assert.Equal(t, release.Of(in.release).LoadBalancerSKU, strings.ToLower(lb.SKU.Name))
				assert.Equal(t, in.publish == "External" || lb.Internal(), len(lb.Properties.Rules) > 0, "inbound rules of %s", lb.Name)
			}
			if in.dns == "node" {
				assert.Empty(t, rig.All[*arm.Zone](s.Stamp))
				assert.Contains(t, dnsmasqOf(s, "worker-0"), "address=/apps.demo.example.test/"+router+"\n")
			}
			s.Destroy()
			assert.Empty(t, s.Inventory())
			t.Run("every body fits Microsoft's OpenAPI documents", func(t *testing.T) { checkBodies(t, s.Requests()) })
		})
	}
}
