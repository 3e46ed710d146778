package openshift

import (
	"context"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster/clustertest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// scene is an emulated stamp and an API in memory, with no engine. It hosts the plugin's calls.
type scene struct {
	*rig.Stamp
	client   *stamp.Client
	api      *clustertest.API
	clusters *clusters
	warnings []string
}

func newScene(t *testing.T) *scene {
	s := &scene{Stamp: rig.Start(t, emulator.Options{}), api: clustertest.New(t)}
	s.client = s.Client()
	s.clusters = &clusters{clients: map[schema.API]*cluster.Client{{}: s.api.Client}, silent: map[schema.API]time.Time{}}
	return s
}

func (s *scene) Session(context.Context) (*stamp.Client, error) { return s.client, nil }

func (*scene) Redact(text string) string { return text }

func (s *scene) Log(_ string, severity pulumirpc.LogSeverity, message string, _ bool) {
	if severity == pulumirpc.LogSeverity_WARNING {
		s.warnings = append(s.warnings, message)
	}
}

// call is one for a resource that exists.
func (s *scene) call() *provider.Call {
	return &provider.Call{Host: s, OldInputs: property.Map{"exists": true}}
}

// seedCluster leaves on the stamp what tells that the cluster c1 in the group rg has begun, and whether it is live.
func (s *scene) seedCluster(live bool) {
	set := &arm.AvailabilitySet{SKU: arm.SKU{Name: "Aligned"}}
	set.Tags = map[string]string{names.OwnerTag: "owner"}
	set.Properties.FaultDomains = 2
	set.Properties.UpdateDomains = 5
	if live {
		set.Tags[names.BootstrapTag] = names.Complete
	}
	s.Seed(rig.ID("rg", arm.TypeSet, names.Cluster("c1").AvailabilitySet(names.Standard, names.Master)), set)
}
