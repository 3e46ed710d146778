package guest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	latest "github.com/coreos/ignition/v2/config/v3_6_experimental"
	"github.com/coreos/ignition/v2/config/v3_6_experimental/types"
	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
)

const poolLabel = "machineconfiguration.openshift.io/role"

// machineConfigs returns a role's, in the order of their names.
func (c *Cluster) machineConfigs(role string) []*mcfgv1.MachineConfig {
	return slices.DeleteFunc(list[mcfgv1.MachineConfig](c, "machineconfigs"), func(mc *mcfgv1.MachineConfig) bool {
		return mc.Labels[poolLabel] != role
	})
}

// render merges a role's MachineConfigs. One may have no Ignition config at all
// (machine-config-operator, MergeMachineConfigs in pkg/controller/common/helpers.go).
func (c *Cluster) render(role string) (rendered types.Config, _ error) {
	for _, mc := range c.machineConfigs(role) {
		if mc.Spec.Config.Raw == nil {
			continue
		}
		config, err := parse(mc.Spec.Config.Raw)
		if err != nil {
			return rendered, fmt.Errorf("MachineConfig %s: %w", mc.Name, err)
		}
		rendered = latest.Merge(rendered, config)
	}
	return rendered, nil
}

// kernelArguments returns those that a role's MachineConfigs add, each split at blanks (pkg/daemon/update.go).
func (c *Cluster) kernelArguments(role string) (arguments []string) {
	for _, mc := range c.machineConfigs(role) {
		arguments = append(arguments, strings.Fields(strings.Join(mc.Spec.KernelArguments, " "))...)
	}
	return arguments
}

// renderedName stands for all that a role's nodes are given. Beside the MachineConfigs, the operator's own
// templates carry the release, the proxy, the CAs, the pull secret and the mirrors (machine-config-operator,
// templates/common/_base/files). A node takes the last three, and SSH keys, without a reboot
// (pkg/apihelpers/apihelpers.go), so the name has one digest for each kind of change.
func (c *Cluster) renderedName(role string) string {
	rebooting, gentle := sha256.New(), sha256.New()
	for _, mc := range c.machineConfigs(role) {
		digest := rebooting
		if strings.HasSuffix(mc.Name, "-ssh") {
			digest = gentle
		}
		digest.Write(mc.Spec.Config.Raw)
		fmt.Fprint(digest, mc.Spec.KernelArguments)
	}
	fmt.Fprint(rebooting, c.Release)
	if proxy := load[configv1.Proxy](c, "proxies", "cluster"); proxy != nil {
		fmt.Fprintln(rebooting, proxy.Spec.HTTPProxy, proxy.Spec.HTTPSProxy, proxy.Spec.NoProxy)
	}
	// The kubelet's config has it (pkg/controller/template/template_controller.go).
	if api := load[configv1.APIServer](c, "apiservers", "cluster"); api != nil && api.Spec.TLSSecurityProfile != nil {
		fmt.Fprint(rebooting, api.Spec.TLSSecurityProfile.Type)
	}
	c.hashSpecs(rebooting, "kubeletconfigs", "containerruntimeconfigs", "nodes.config.openshift.io")
	c.hashSpecs(gentle, "imagetagmirrorsets", "imagecontentsourcepolicies", "images")
	gentle.Write(c.nodeTrustBundle())
	if secret := load[corev1.Secret](c, "secrets", pullSecret); secret != nil {
		gentle.Write(secret.Data[corev1.DockerConfigJsonKey])
	}
	_ = json.NewEncoder(gentle).Encode(c.mirrors()) // a hash takes every write
	return fmt.Sprintf("rendered-%s-%.8x-%.8x", role, rebooting.Sum(nil), gentle.Sum(nil))
}

// hashSpecs stands for the controllers that turn objects into MachineConfigs. It gives each to every pool.
func (c *Cluster) hashSpecs(digest io.Writer, plurals ...string) {
	for _, plural := range plurals {
		for _, object := range list[struct{ Spec json.RawMessage }](c, plural) {
			fmt.Fprint(digest, string(object.Spec))
		}
	}
}

// needsReboot reports whether a node reboots between two rendered configs.
func needsReboot(from, to string) bool {
	rebooting := func(name string) string { return name[:strings.LastIndex(name, "-")+1] }
	return rebooting(from) != rebooting(to)
}

// nodeTrustBundle is what nodes trust, whatever the Proxy says (machine-config-operator, pkg/operator/sync.go).
func (c *Cluster) nodeTrustBundle() []byte {
	return []byte(c.field("configmaps", "openshift-config/user-ca-bundle", "data", "ca-bundle.crt"))
}
