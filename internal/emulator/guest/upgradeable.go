package guest

import (
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

const (
	adminGates = "openshift-config-managed/admin-gates"
	adminAcks  = "openshift-config/admin-acks"
)

// publishGates writes the release's gates, and keeps those that others have added for it.
func (c controllers) publishGates() {
	if load[named](c.Cluster, "configmaps", adminAcks) == nil {
		c.save("configmaps", adminAcks, named{})
	}
	minor, gates := release.Of(c.Release), map[string]string{}
	if stored := load[corev1.ConfigMap](c.Cluster, "configmaps", adminGates); stored != nil {
		maps.Copy(gates, stored.Data)
	}
	for _, gate := range minor.Gates {
		gates[gate.Key] = gate.Text
		if gate.WithMirrors && len(c.mirrors()) == 0 {
			delete(gates, gate.Key)
		}
	}
	c.save("configmaps", adminGates, corev1.ConfigMap{Data: gates})
}

// runCloudCredential holds a cluster in Manual mode at its minor until an annotation names a later
// one, which it takes a moment to notice (cloud-credential-operator, UpgradeableCheck in pkg/operator/utils).
func (c controllers) runCloudCredential() {
	const name = "cloud-credential"
	readyFor := c.field("cloudcredentials", "cluster", "metadata", "annotations", "cloudcredential.openshift.io/upgradeable-to")
	completed := c.completedVersion()
	upgradeable := when("Upgradeable", true, "")
	annotated := release.AtLeast(readyFor, minorAfter(completed))
	if completed != "" && (!annotated || c.operatorBlock(name) != nil && !c.waited(name)) {
		upgradeable = denied("Upgradeable", "MissingUpgradeableAnnotation", "The annotation upgradeable-to on the CloudCredential needs updating before an upgrade.")
	}
	c.setStatus("clusteroperators", name, conditions{Conditions: []condition{when("Available", true, ""), when("Degraded", false, ""), upgradeable}})
}

// operatorBlock returns an operator's Upgradeable condition, if that is False.
func (c *Cluster) operatorBlock(name string) *condition {
	operator := load[struct{ Status conditions }](c, "clusteroperators", name)
	if operator == nil {
		return nil
	}
	for _, found := range operator.Status.Conditions {
		if found.Type == "Upgradeable" && found.Status == "False" {
			return &found
		}
	}
	return nil
}

// upgradeable returns a condition for each kind of block, and their summary. A
// single one appears only as the summary (cluster-version-operator, pkg/cvo/upgradeable.go).
func (c *Cluster) upgradeable(spec configv1.ClusterVersionSpec) []condition {
	var blocks []condition
	if overridden(spec) {
		blocks = append(blocks, denied("UpgradeableClusterVersionOverrides", "ClusterVersionOverridesSet", "Overrides prevent upgrades."))
	}
	if open := c.openGates(); len(open) > 0 {
		blocks = append(blocks, denied("UpgradeableAdminAckRequired", "AdminAckRequired", strings.Join(open, " ")))
	}
	var reason string
	var messages []string
	for _, name := range c.names("clusteroperators") {
		if block := c.operatorBlock(name); block != nil {
			reason = block.Reason
			messages = append(messages, "Cluster operator "+name+" should not be upgraded between minor versions: "+block.Message)
		}
	}
	if len(messages) > 0 {
		blocks = append(blocks, denied("UpgradeableClusterOperators", reason, strings.Join(messages, "\n* ")))
	}

	switch len(blocks) {
	case 0:
		return nil
	case 1:
		return []condition{denied("Upgradeable", blocks[0].Reason, blocks[0].Message)}
	}
	summary := []string{"Cluster should not be upgraded between minor versions for multiple reasons:"}
	for _, block := range blocks {
		summary = append(summary, block.Message)
	}
	return append(blocks, denied("Upgradeable", "MultipleReasons", strings.Join(summary, "\n* ")))
}

func overridden(spec configv1.ClusterVersionSpec) bool {
	return slices.ContainsFunc(spec.Overrides, func(o configv1.ComponentOverride) bool { return o.Unmanaged })
}

// openGates returns the texts of the last completed minor's gates, unless they are acknowledged by the very word "true".
func (c *Cluster) openGates() (texts []string) {
	gates := load[corev1.ConfigMap](c, "configmaps", adminGates).Data
	acks := load[corev1.ConfigMap](c, "configmaps", adminAcks).Data
	prefix := "ack-" + release.Of(c.completedVersion()).Name + "-"
	for _, key := range slices.Sorted(maps.Keys(gates)) {
		if strings.HasPrefix(key, prefix) && acks[key] != "true" {
			texts = append(texts, gates[key])
		}
	}
	return texts
}
