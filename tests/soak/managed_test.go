package soak

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// snapshot holds, by name, what two installs of one stack file must have alike.
type snapshot map[string]string

func (found snapshot) add(name string, values ...any) {
	encoded, _ := json.Marshal(values) // API types always encode
	found[name] = string(encoded)
}

// assertEqual compares entry by entry, so that a failure names what differs.
func (found snapshot) assertEqual(t *testing.T, want snapshot) {
	assert.ElementsMatch(t, slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(found)))
	for name, value := range want {
		assert.Equal(t, value, found[name], name)
	}
}

// managed returns all that the stack keeps, less what others have added.
func managed(t *testing.T, s *rig.Stack, theirs others) snapshot {
	found := snapshot{}
	found.addStamp(s)
	found.addSettings(t, s, theirs)
	for _, node := range rig.Objects[corev1.Node](s.Stamp, "nodes/") {
		// The Machine API names its nodes itself, and labels each only when it makes it.
		if !strings.Contains(node.Name, "-elastic-") {
			found.add("Node "+node.Name, node.Labels, fmt.Sprint(node.Spec.Taints), node.Spec.Unschedulable)
		}
	}
	found.add("ready nodes", len(s.ReadyNodes()))
	for _, set := range rig.Objects[machinev1.MachineSet](s.Stamp, "machinesets/") {
		found.add("MachineSet "+set.Name, set.Spec)
	}
	return found
}

// isTheClusters picks what the cluster's controllers make, under names of their choosing.
func isTheClusters(id string, tags map[string]string) bool {
	return strings.Contains(id, "-elastic-") || strings.Contains(id, "/pvc-") || strings.Contains(id, "/imageregistry") || tags["k8s-azure-service"] != ""
}

func (found snapshot) addStamp(s *rig.Stack) {
	for _, r := range rig.All[arm.Resource](s.Stamp) {
		if meta := r.Meta(); !isTheClusters(meta.ID, meta.Tags) {
			tags := maps.Collect(maps.All(meta.Tags))
			delete(tags, names.OwnerTag)
			found.add(meta.ID, tags)
		}
	}
	for _, vm := range rig.All[*arm.VM](s.Stamp) {
		if !strings.Contains(vm.Name, "-elastic-") {
			found.add("VM "+vm.Name, vm.Properties.HardwareProfile, vm.Properties.StorageProfile.OSDisk.DiskSizeGB)
		}
	}
	for _, rule := range rig.All[*arm.NSG](s.Stamp)[0].Properties.SecurityRules {
		if strings.Contains(rule.Name, "_in") {
			// A list that is empty means the same as one that is absent, and prints the same.
			found.add("rule "+rule.Name, fmt.Sprintf("%+v", rule.Properties))
		}
	}
	found.add("resolvers", fmt.Sprint(rig.All[*arm.VNet](s.Stamp)[0].Properties.DHCPOptions.DNSServers))
}

func (found snapshot) addSettings(t *testing.T, s *rig.Stack, theirs others) {
	for _, secret := range rig.Objects[corev1.Secret](s.Stamp, "secrets/") {
		if strings.HasSuffix(secret.Name, "-credentials") || strings.HasSuffix(secret.Name, "-certificate") || secret.Namespace == "default" {
			found.add("Secret "+secret.Namespace+"/"+secret.Name, secret.Data)
		}
	}
	for _, notes := range rig.Objects[corev1.ConfigMap](s.Stamp, "configmaps/default/") {
		found.add("ConfigMap "+notes.Name, notes.Data)
	}
	for _, mc := range rig.Objects[mcfgv1.MachineConfig](s.Stamp, "machineconfigs/") {
		// An endpoints document that was edited has the same fields in another layout.
		if !strings.HasPrefix(mc.Name, "rendered-") && !strings.HasSuffix(mc.Name, "-endpoints") {
			found.add("MachineConfig "+mc.Name, mc.Spec.Config, mc.Spec.KernelArguments)
		}
	}
	for _, set := range rig.Objects[configv1.ImageDigestMirrorSet](s.Stamp, "imagedigestmirrorsets/") {
		found.add("mirrors "+set.Name, set.Spec)
	}
	for _, name := range []string{"master-0", "worker-0"} {
		var endpoints map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(s.Guest(rig.Infra + "-" + name).Files["/etc/kubernetes/azurestackcloud.json"], &endpoints))
		found.add("endpoints on "+name, endpoints)
	}
	bundle := pki.ParseBundle(rig.Object[corev1.ConfigMap](s.Stamp, bundleKey).Data["ca-bundle.crt"])
	found.add("CAs", slices.Sorted(slices.Values(bundle.Without(pki.ParseBundle(theirs.ca)).Fingerprints())))
	registries := manifest.Registries(string(rig.Object[corev1.Secret](s.Stamp, pullSecretKey).Data[corev1.DockerConfigJsonKey]))
	found.add("registries", slices.DeleteFunc(registries, func(name string) bool { return theirs.registry && name == "theirs.test" }))
	found.add("Proxy", rig.Object[configv1.Proxy](s.Stamp, "proxies/cluster").Spec)

	api := rig.Object[configv1.APIServer](s.Stamp, "apiservers/cluster")
	found.add("APIServer", api.Spec.ServingCerts, manifest.Encrypts(api))
	router := rig.Object[operatorv1.IngressController](s.Stamp, "ingresscontrollers/").Spec
	found.add("router", router.DefaultCertificate, router.NodePlacement != nil && router.NodePlacement.NodeSelector != nil)
}
