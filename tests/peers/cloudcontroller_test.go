//go:build peers

package peers

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

const (
	routerKey         = "services/openshift-ingress/router-default"
	addressAnnotation = "service.beta.kubernetes.io/azure-load-balancer-ipv4"
)

// routerLayout is one way for the router to be balanced.
type routerLayout struct {
	name, release, identity string
	internal, pinned        bool
	// then is a further use of the cluster, before it is destroyed.
	then func(t *testing.T, c realController)
}

func TestTheRealCloudControllerServesTheRouter(t *testing.T) {
	t.Parallel()
	const standard, basic = "4.21.0", "4.18.0"
	for _, layout := range []routerLayout{
		{name: "Standard, public", release: standard, identity: emulator.Entra},
		{name: "Standard, public, pinned", release: standard, pinned: true, then: checkThePinByAddressIsTheSame},
		{name: "Standard, internal", release: standard, internal: true},
		{name: "Standard, internal, pinned", release: standard, internal: true, pinned: true, then: checkThePinCanMove},
		{name: "Basic, public", release: basic},
		{name: "Basic, public, pinned", release: basic, pinned: true, then: checkThePinByAddressIsTheSame},
		{name: "Basic, internal", release: basic, internal: true, then: addAPublicService},
		{name: "Basic, internal, pinned", release: basic, internal: true, pinned: true, then: checkThePinCanMove},
	} {
		t.Run(layout.name, func(t *testing.T) {
			t.Parallel()
			c := installWithRealController(t, layout)
			c.RequireHealthy("worker-0")
			written := c.serviceEntries()
			require.NotEmpty(t, written)

			c.Run("refresh", "--skip-preview", "--expect-no-changes")

			c.Edit(`cluster: {tags: {team: storage}}`)
			c.Up()
			require.Equal(t, "storage", rig.Named[*arm.NSG](c.Stamp, rig.Infra+"-nsg").Tags["team"])
			assert.Equal(t, written, c.serviceEntries(), "our update keeps the controller's entries")

			checkTheEmulatedControllerWritesTheSame(t, c, written)
			if layout.then != nil {
				layout.then(t, c)
			}
			c.Destroy()
			assert.Empty(t, c.Inventory())
		})
	}
}

// installWithRealController runs an install that can finish only if the real controller serves the router.
func installWithRealController(t *testing.T, layout routerLayout) realController {
	c := realController{t: t}
	// The leader's Lease is taken before there is a master, so the emulated controller never serves the router.
	takeLease := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, "/virtualMachines/"+rig.Infra+"-master-0") {
				c.lead()
			}
			next.ServeHTTP(w, r)
		})
	}
	c.Stack = rig.NewStack(t, emulator.Options{Release: layout.release, Identity: layout.identity, Middleware: takeLease},
		`{workers: [{name: worker, replicas: 1}], timeouts: {bootstrap: 5m, node: 5m, cluster: 5m}}`)
	if layout.pinned {
		c.Edit(`dns: {mode: node}`)
	}
	if layout.internal {
		c.Edit(`cluster: {publish: Internal, apiProxy: "` + c.Getenv("STAMP_TUNNEL") + `"}`)
	}

	var transcript bytes.Buffer
	up := c.Command("pulumi", "up", "--skip-preview", "--non-interactive")
	up.Stdout, up.Stderr = &transcript, &transcript
	require.NoError(t, up.Start())
	ended := make(chan error, 1)
	go func() { ended <- up.Wait() }()
	for !c.routerIsPending() {
		select {
		case err := <-ended:
			require.FailNow(t, "the install ended without the real controller", "%v\n%s", err, &transcript)
		case <-time.After(100 * time.Millisecond):
		}
	}
	require.Empty(t, c.serviceEntries())

	router := c.router()
	report := c.reconcile(router)
	checkTheNodesAreFound(t, c, report)
	router.Status.LoadBalancer = report.LoadBalancer
	c.SetObject(routerKey, router)
	err := <-ended
	require.NoError(t, err, transcript.String())
	assert.Equal(t, report.address(t), c.Outputs().IngressAddress)
	return c
}

func checkTheNodesAreFound(t *testing.T, c realController, report controllerReport) {
	require.Len(t, report.Nodes, 4)
	for _, vm := range rig.All[*arm.VM](c.Stamp) {
		found := report.Nodes[vm.Name]
		address := rig.Named[*arm.NIC](c.Stamp, vm.Name+"-nic").Primary().Address.String()
		assert.Equal(t, strings.ToLower("azure://"+vm.ID), strings.ToLower(found.ProviderID))
		assert.Equal(t, vm.Location, found.Region)
		assert.Contains(t, found.NodeAddresses, corev1.NodeAddress{Type: corev1.NodeInternalIP, Address: address})
	}
}

// checkTheEmulatedControllerWritesTheSame takes the real controller's entries away, and lets the emulated one lead.
func checkTheEmulatedControllerWritesTheSame(t *testing.T, c realController, written []string) {
	for _, lb := range rig.All[*arm.Balancer](c.Stamp) {
		p := &lb.Properties
		p.Frontends = slices.DeleteFunc(p.Frontends, isControllers)
		p.Probes = slices.DeleteFunc(p.Probes, isControllers)
		p.Rules = slices.DeleteFunc(p.Rules, isControllers)
		c.Seed(lb.ID, lb)
	}
	nsg := rig.Named[*arm.NSG](c.Stamp, rig.Infra+"-nsg")
	nsg.Properties.SecurityRules = slices.DeleteFunc(nsg.Properties.SecurityRules, isControllers)
	c.Seed(nsg.ID, nsg)
	require.Empty(t, c.serviceEntries())

	c.SetObject(guest.CloudControllerLease, nil)
	assert.Equal(t, written, c.serviceEntries(), "the emulated controller writes what the real one does")
	c.lead()
}

// checkThePinByAddressIsTheSame plays a cluster that an earlier version of the program pinned, and that is then patched.
func checkThePinByAddressIsTheSame(t *testing.T, c realController) {
	reserved := rig.Named[*arm.PublicIP](c.Stamp, rig.Infra+"-default-v4")
	written := c.serviceEntries()
	byName, byAddress := c.router(), c.router()
	require.Equal(t, reserved.Name, byName.Annotations["service.beta.kubernetes.io/azure-pip-name"])
	byAddress.Annotations = map[string]string{addressAnnotation: reserved.Properties.Address.String()}
	for _, service := range []corev1.Service{byAddress, byName} {
		assert.Equal(t, reserved.Properties.Address.String(), c.reconcile(service).address(t))
		assert.Equal(t, written, c.serviceEntries())
	}
	assert.Equal(t, reserved, rig.Named[*arm.PublicIP](c.Stamp, reserved.Name), "the controller leaves our public IP alone")
}

func checkThePinCanMove(t *testing.T, c realController) {
	moved := c.router()
	moved.Annotations[addressAnnotation] = "10.0.255.200"
	assert.Equal(t, "10.0.255.200", c.reconcile(moved).address(t))
}

// addAPublicService has the controller make a balancer of its own, which a destroy must find.
func addAPublicService(t *testing.T, c realController) {
	service := c.router()
	service.Namespace, service.Name, service.Annotations = "default", "shop", nil
	service.UID = "a5a5a5a5-0000-4000-8000-000000000000"
	c.reconcile(service)
	assert.Empty(t, rig.Named[*arm.Balancer](c.Stamp, rig.Infra).Tags)
}
