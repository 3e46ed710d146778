package ignition

import (
	_ "embed"
	"encoding/json"

	"github.com/coreos/ignition/v2/config/v3_5/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// EndpointsPath is where nodes keep the stamp's endpoints.
const EndpointsPath = "/etc/kubernetes/azurestackcloud.json"

//go:embed files/kubelet-azurestack.conf
var kubeletDropIn string

// Endpoints gives a node the stamp's endpoints document, and names it to the kubelet.
func Endpoints(document []byte) *Config {
	c := New()
	c.AddFile(EndpointsPath, 0o644, document)
	c.Systemd.Units = []types.Unit{{
		Name:    "kubelet.service",
		Dropins: []types.Dropin{{Name: "20-azurestack.conf", Contents: &kubeletDropIn}},
	}}
	return c
}

// MachineConfig carries a config to every node of a role.
type MachineConfig struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Config json.RawMessage `json:"config"`
	} `json:"spec"`
}

// MachineConfigName names a role's MachineConfig for a purpose.
func MachineConfigName(role, purpose string) string { return "99-" + role + "-azurestack-" + purpose }

// MachineConfig wraps the config for the machine config operator.
func (c *Config) MachineConfig(role, purpose string) (*MachineConfig, error) {
	mc := &MachineConfig{
		TypeMeta: metav1.TypeMeta{APIVersion: "machineconfiguration.openshift.io/v1", Kind: "MachineConfig"},
		Metadata: metav1.ObjectMeta{
			Name:   MachineConfigName(role, purpose),
			Labels: map[string]string{"machineconfiguration.openshift.io/role": role},
		},
	}
	var err error
	mc.Spec.Config, err = c.Marshal()
	return mc, err
}
