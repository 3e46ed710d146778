package soak

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const (
	bundleKey     = "configmaps/openshift-config/user-ca-bundle"
	pullSecretKey = "secrets/openshift-config/pull-secret"
	theirRegistry = `"theirs.test":{"auth":"YTpi"}`
)

// others is what administrators have added by hand, which must stay.
type others struct {
	ca                 string
	registry, rescaled bool
}

func (o others) requireIntact(t *testing.T, s *rig.Stack) {
	assert.Contains(t, rig.Object[corev1.ConfigMap](s.Stamp, bundleKey).Data["ca-bundle.crt"], o.ca)
	logins := string(rig.Object[corev1.Secret](s.Stamp, pullSecretKey).Data[corev1.DockerConfigJsonKey])
	assert.Equal(t, o.registry, strings.Contains(logins, theirRegistry))
}

func (s *sequence) changeByHand() {
	changes := []struct {
		name string
		make func()
	}{
		{name: "delete an operator's Secret", make: func() { s.SetObject("secrets/openshift-machine-api/azure-cloud-credentials", nil) }},
		{name: "delete a manifest's object", make: func() { s.SetObject("configmaps/default/site-a", nil) }},
		{name: "delete a MachineConfig", make: func() { s.SetObject("machineconfigs/99-worker-azurestack-ntp", nil) }},
		{name: "delete a Node", make: func() { s.editWorker(nil) }},
		{name: "remove a label", make: func() { s.editWorker(func(node *corev1.Node) { delete(node.Labels, "tier") }) }},
		{name: "delete a record", make: s.deleteRecord},
		{name: "edit the Proxy", make: func() {
			rig.EditObject(s.Stamp, "proxies/cluster", func(proxy *configv1.Proxy) { proxy.Spec.TrustedCA.Name = "missing" })
		}},
		{name: "scale a MachineSet", make: s.rescale},
		{name: "add a CA", make: s.addCA},
		{name: "add a registry", make: s.addRegistry},
	}
	for range 2 {
		change := changes[s.dice.IntN(len(changes))]
		s.t.Log("by hand:", change.name)
		change.make()
	}
}

// editWorker deletes the Node if there is no edit.
func (s *sequence) editWorker(edit func(*corev1.Node)) {
	name := rig.Infra + "-worker-1"
	switch {
	case !slices.Contains(s.ReadyNodes(), name):
	case edit == nil:
		s.SetObject("nodes/"+name, nil)
	default:
		rig.EditObject(s.Stamp, "nodes/"+name, edit)
	}
}

func (s *sequence) deleteRecord() {
	id := rig.ID(rig.Infra+"-rg", arm.TypeZone, "demo.example.test") + "/A/" + []string{"api", "*.apps"}[s.dice.IntN(2)]
	if slices.Contains(s.Inventory(), id) {
		s.Remove(id)
	}
}

func (s *sequence) rescale() {
	for _, set := range rig.Objects[machinev1.MachineSet](s.Stamp, "machinesets/") {
		set.Spec.Replicas = new(int32(3))
		s.SetObject("machinesets/"+set.Namespace+"/"+set.Name, set)
		s.others.rescaled = true
	}
}

func (s *sequence) addCA() {
	if s.others.ca == "" {
		s.others.ca = string(rig.NewCA("theirs").Cert)
		rig.EditObject(s.Stamp, bundleKey, func(bundle *corev1.ConfigMap) { bundle.Data["ca-bundle.crt"] += s.others.ca })
	}
}

func (s *sequence) addRegistry() {
	if s.others.registry {
		return
	}
	s.others.registry = true
	rig.EditObject(s.Stamp, pullSecretKey, func(secret *corev1.Secret) {
		logins := strings.Replace(string(secret.Data[corev1.DockerConfigJsonKey]), `{"auths":{`, `{"auths":{`+theirRegistry+",", 1)
		secret.Data[corev1.DockerConfigJsonKey] = json.RawMessage(logins)
	})
}
