//go:build peers

package peers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// realController runs tests/cloudcontroller on a stack's cluster, and plays the Kubernetes API's part for it.
type realController struct {
	*rig.Stack
	t *testing.T
}

type controllerReport struct {
	Nodes map[string]struct {
		ProviderID, Region string
		NodeAddresses      []corev1.NodeAddress
	}
	LoadBalancer corev1.LoadBalancerStatus
}

func (r controllerReport) address(t *testing.T) string {
	require.Len(t, r.LoadBalancer.Ingress, 1)
	return r.LoadBalancer.Ingress[0].IP
}

func (c realController) lead() { c.SetObject(guest.CloudControllerLease, struct{}{}) }

func (c realController) routerIsPending() bool {
	return len(rig.Objects[corev1.Service](c.Stamp, routerKey)) == 1 && slices.Equal(c.ReadyNodes(), rig.Machines("worker-0"))
}

// router returns the router's Service, with what a real API server would have filled in.
func (c realController) router() corev1.Service {
	service := rig.Object[corev1.Service](c.Stamp, routerKey)
	// The emulated controller takes the cluster's ID for the Service's UID.
	service.UID = rig.Object[struct{ Spec struct{ ClusterID types.UID } }](c.Stamp, "clusterversions/").Spec.ClusterID
	service.Spec.ClusterIP = "172.30.0.80"
	service.Spec.IPFamilies = []corev1.IPFamily{corev1.IPv4Protocol}
	service.Spec.HealthCheckNodePort = guest.RouterHealthPort
	for i := range service.Spec.Ports {
		service.Spec.Ports[i].NodePort = 30000 + service.Spec.Ports[i].Port
	}
	return service
}

// reconcile gives the controller nothing but what the cluster holds, and no way out but the emulator's proxy.
func (c realController) reconcile(service corev1.Service) (report controllerReport) {
	t := c.t
	t.Helper()
	input, err := json.Marshal(struct {
		InfraID     string
		CloudConfig corev1.ConfigMap
		Credentials corev1.Secret
		Nodes       []corev1.Node
		Service     corev1.Service
	}{
		InfraID:     rig.Infra,
		CloudConfig: rig.Object[corev1.ConfigMap](c.Stamp, "configmaps/openshift-config/cloud-provider-config"),
		Credentials: rig.Object[corev1.Secret](c.Stamp, "secrets/openshift-cloud-controller-manager/azure-cloud-credentials"),
		Nodes:       rig.Objects[corev1.Node](c.Stamp, "nodes/"),
		Service:     service,
	})
	require.NoError(t, err)
	trusted := rig.Object[corev1.ConfigMap](c.Stamp, "configmaps/openshift-config/user-ca-bundle").Data["ca-bundle.crt"]

	command := exec.CommandContext(t.Context(), filepath.Join(rig.Root(), "bin", "cloud-controller"))
	command.Stdin = bytes.NewReader(input)
	command.Env = []string{
		"HTTPS_PROXY=" + c.Getenv("HTTPS_PROXY"),
		"HTTP_PROXY=" + c.Getenv("HTTP_PROXY"),
		"SSL_CERT_FILE=" + rig.WriteFile(t, "trusted.pem", trusted),
		"TMPDIR=" + t.TempDir(),
	}
	require.NoError(t, json.Unmarshal([]byte(output(t, command)), &report))
	return report
}

// serviceEntries describes, in a fixed order, the entries of the balancers and the
// security group that serve Services, and the NICs that their rules lead to.
func (c realController) serviceEntries() (entries []string) {
	nics := rig.All[*arm.NIC](c.Stamp)
	for _, lb := range rig.All[*arm.Balancer](c.Stamp) {
		p := lb.Properties
		entries = slices.Concat(entries, describeParts(c.t, p.Frontends), describeParts(c.t, p.Probes), describeParts(c.t, p.Rules))
		for _, rule := range p.Rules {
			for _, nic := range nics {
				if isControllers(rule) && nic.InPool(rule.Properties.Pool.ID) {
					entries = append(entries, strings.ToLower(rule.ID+" leads to "+nic.Name))
				}
			}
		}
	}
	entries = append(entries, describeParts(c.t, rig.Named[*arm.NSG](c.Stamp, rig.Infra+"-nsg").Properties.SecurityRules)...)
	slices.Sort(entries)
	return entries
}

func describeParts[P any](t *testing.T, parts []arm.Part[P]) (entries []string) {
	for _, part := range parts {
		if !isControllers(part) {
			continue
		}
		data, err := json.Marshal(part.Properties)
		require.NoError(t, err)
		// To ARM, letter case means nothing here, and an empty list is the same as none.
		var fields map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(data, &fields))
		for name, value := range fields {
			if string(value) != "[]" {
				entries = append(entries, strings.ToLower(fmt.Sprintf("%s %s=%s", part.ID, name, value)))
			}
		}
	}
	return entries
}

// controllersName matches what a cloud controller names after a Service's UID, and its security rules.
var controllersName = regexp.MustCompile(`^(a[0-9a-f]{31}|k8s-azure-lb_)`)

func isControllers[P any](part arm.Part[P]) bool { return controllersName.MatchString(part.Name) }
