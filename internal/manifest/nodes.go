package manifest

import (
	"cmp"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_5/types"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/openshift-azurestack/openshift-azurestack/internal/ignition"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// nodeConfig is what a MachineConfig carries to the nodes.
type nodeConfig struct {
	// ignition is nil if the cluster needs no such MachineConfig.
	ignition        *ignition.Config
	kernelArguments []string
}

// machineConfigs returns a row like the model for each role, under the name 99-<role>-<suffix>.
func machineConfigs(suffix string, build func(Cluster) (nodeConfig, error), model Setting) []Setting {
	row := func(role string, effect Effect) Setting {
		forRole := func(c Cluster) (*mcfgv1.MachineConfig, error) {
			config, err := build(c)
			if err != nil || config.ignition == nil {
				return nil, err
			}
			raw, err := config.ignition.Marshal()
			return &mcfgv1.MachineConfig{
				ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{mcfgv1.MachineConfigRoleLabelKey: role}},
				Spec:       mcfgv1.MachineConfigSpec{Config: runtime.RawExtension{Raw: raw}, KernelArguments: config.kernelArguments},
			}, err
		}
		setting := model
		setting.recipe = built(kube.MachineConfigs.Named("99-"+role+"-"+suffix), forRole)
		setting.Effect = effect
		return setting
	}
	return []Setting{row(names.Master, RollsMasters), row(names.Worker, RollsWorkers)}
}

// BootstrapConfigs returns what the bootstrap machine needs as much as the nodes do. It takes no MachineConfig.
func (c Cluster) BootstrapConfigs() (configs []*ignition.Config, _ error) {
	for _, build := range []func(Cluster) (nodeConfig, error){nodeDNS, timeServers} {
		config, err := build(c)
		if err != nil {
			return nil, err
		}
		if config.ignition != nil {
			configs = append(configs, config.ignition)
		}
	}
	return configs, nil
}

func nodeDNS(c Cluster) (nodeConfig, error) {
	dns := c.NodeDNS
	if dns.APIAddress == "" {
		return nodeConfig{}, nil
	}
	dns.IngressAddress = cmp.Or(dns.IngressAddress, c.RouterAddress)
	config, err := ignition.NodeDNS(c.Domain(), dns)
	return nodeConfig{ignition: config}, err
}

func timeServers(c Cluster) (nodeConfig, error) {
	if len(c.NTPServers) == 0 {
		return nodeConfig{}, nil
	}
	config, err := ignition.TimeServers(c.NTPServers)
	return nodeConfig{ignition: config}, err
}

// sshKeys puts all keys in one entry, as the installer does. Any other form would render a new config.
func sshKeys(c Cluster) (nodeConfig, error) {
	keys := types.SSHAuthorizedKey(strings.TrimSpace(c.SSHKey))
	config := ignition.New()
	config.Passwd.Users = []types.PasswdUser{{Name: schema.AdminUser, SSHAuthorizedKeys: []types.SSHAuthorizedKey{keys}}}
	return nodeConfig{ignition: config}, nil
}

// serialConsole names the screen too, which the serial port alone would blank. The last console gets systemd's messages.
func serialConsole(Cluster) (nodeConfig, error) {
	return nodeConfig{ignition: ignition.New(), kernelArguments: []string{"console=tty0", "console=ttyS0,115200n8"}}, nil
}
