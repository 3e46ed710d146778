package graph

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const everyType = `
cluster: {name: demo, baseDomain: example.test, protect: true, pullSecret: '{"auths":{"r":{"auth":"YTpi"}}}'}
network: {apiAllowedCidrs: [192.0.2.0/24], sshAllowedCidrs: [192.0.2.0/24]}
registry: {storage: blob}
workers: [{name: worker, replicas: 2}, {name: infra, role: infra, replicas: 2, managedBy: machine-api}]`

// deletedWith follows the engine, which gives a child its parent's.
func (g *graph) deletedWith(name string) string {
	d := g.get(name)
	if urn := d.RegisterRPC.GetDeletedWith(); urn != "" {
		return key(urn)
	}
	if _, isChild := g.resources[d.parent()]; isChild {
		return g.deletedWith(d.parent())
	}
	return ""
}

func TestOnlyAWholeDestroyGetsPastTheGuards(t *testing.T) {
	g := declare(t, "Standard", everyType)
	exceptions := map[string]string{
		"Identity cluster":     "",
		"Preflight cluster":    "",
		"Roster c1":            "",
		"Sweeper c1-leftovers": "",
		"ClusterReady c1":      "",
		"Guard c1-machines":    "Stack openshift-azurestack-test",
		"Guard c1":             "Stack openshift-azurestack-test",
	}
	for name, d := range g.resources {
		if !d.Custom || strings.HasPrefix(d.TypeToken, "pulumi:") {
			continue
		}
		want, isException := exceptions[name]
		if !isException {
			want = "Sweeper c1-leftovers"
		}
		assert.Equal(t, want, g.deletedWith(name), name)
		assert.True(t, name == "Guard c1" || g.waitsFor("Guard c1", name), "the Guard is deleted before %s", name)
		isOutside := strings.HasPrefix(name, "Guard ") || slices.Contains([]string{"Cleanup c1", "Manifests c1", "ClusterReady c1"}, name)
		assert.True(t, isOutside || g.waitsFor("Guard c1-machines", name), "so is the Guard that outlasts a failed destroy, before %s", name)
	}
}

func TestProtectCoversAllButWhatComesAndGoesWithTheStackFile(t *testing.T) {
	g := declare(t, "Standard", everyType)
	var unprotected []string
	for name, d := range g.resources {
		isWorkers := strings.HasPrefix(d.parent(), "WorkerPool ")
		if d.Custom && !isWorkers && !strings.HasPrefix(d.TypeToken, "pulumi:") && !d.RegisterRPC.GetProtect() {
			unprotected = append(unprotected, name)
		}
		assert.False(t, isWorkers && d.RegisterRPC.GetProtect(), name)
	}
	assert.ElementsMatch(t, []string{
		"SecurityRule c1-apiserver_in_1", "SecurityRule c1-apiserver_in_2", "SecurityRule c1-ssh_in", "InfraPlacement c1",
		// These stand for nothing that a deletion would remove.
		"Preflight cluster", "ClusterSettings c1", "JoinConfig c1", "Bootstrap c1-bootstrap", "Roster c1", "Cleanup c1", "Manifests c1",
	}, unprotected)
}
