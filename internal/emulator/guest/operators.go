package guest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

// operator is one of the cluster's operators, with the Secret that it signs in to the stamp with.
type operator struct {
	name, capability, secret string
	run                      func(c controllers, on *Guest, grants []arm.Grant) error
}

func operators() []operator {
	return []operator{
		{name: "kube-apiserver", capability: "", secret: "", run: controllers.runAPIServers},
		{name: "network", capability: "", secret: "openshift-cloud-network-config-controller/cloud-credentials", run: nil},
		{name: "machine-api", capability: "MachineAPI", secret: machineAPI + "/azure-cloud-credentials", run: controllers.runMachineAPI},
		{name: "ingress", capability: "", secret: "openshift-ingress-operator/cloud-credentials", run: controllers.runIngress},
		{name: "image-registry", capability: "ImageRegistry", secret: "openshift-image-registry/installer-cloud-credentials", run: controllers.runRegistry},
		{name: "storage", capability: "Storage", secret: "openshift-cluster-csi-drivers/azure-disk-credentials", run: controllers.runStorage},
		{name: "monitoring", capability: "", secret: "", run: controllers.runMonitoring},
		{name: "console", capability: "", secret: "", run: controllers.runConsole},
	}
}

func (c controllers) runOperators(on *Guest) {
	var degraded []string
	c.mounted(configServerSecret)
	for _, o := range operators() {
		if !c.has(o.capability) {
			continue
		}
		var grants []arm.Grant
		var err error
		if o.secret != "" {
			grants, err = c.signIn(on, o.secret)
		}
		if err == nil && o.run != nil {
			err = o.run(c, on, grants)
		}
		var message string
		if err != nil {
			message, degraded = err.Error(), append(degraded, o.name)
		}
		// The first is the likeliest cause of the rest.
		if len(degraded) == 1 {
			c.report(on, o.name+"-operator", err)
		}
		c.setStatus("clusteroperators", o.name, conditions{Conditions: []condition{
			when("Available", err == nil, message), when("Degraded", err != nil, message), when("Progressing", false, ""),
		}})
	}
	c.runCloudCredential()
	c.reportVersion(degraded)
}

// signIn is an operator's way to the stamp: its Secret, the endpoints document, trust and a token.
func (c controllers) signIn(on *Guest, secretName string) ([]arm.Grant, error) {
	secret := c.mounted(secretName)
	if secret == nil {
		return nil, fmt.Errorf("secret %q not found", secretName)
	}
	value := func(key string) string { return string(secret["azure_"+key]) }
	for _, key := range []string{"subscription_id", "client_id", "client_secret", "tenant_id", "resource_prefix", "resourcegroup", "region"} {
		if value(key) == "" {
			return nil, fmt.Errorf("secret %q has no azure_%s", secretName, key)
		}
	}
	var endpoints struct{ ResourceManagerEndpoint, ActiveDirectoryEndpoint string }
	if json.Unmarshal([]byte(c.cloudProviderConfig("endpoints")), &endpoints) != nil {
		return nil, errors.New("cloud-provider-config has no endpoints")
	}
	for _, endpoint := range []string{endpoints.ResourceManagerEndpoint, endpoints.ActiveDirectoryEndpoint} {
		u, err := url.Parse(endpoint)
		if err == nil {
			err = c.reachOut(on, u.Host, c.trustBundle())
		}
		if err != nil {
			return nil, err
		}
	}
	if value("subscription_id") != c.stamp.Subscription || value("resourcegroup") != c.group() {
		return nil, fmt.Errorf("secret %q names another subscription or group", secretName)
	}
	return c.stamp.SignIn(value("tenant_id"), value("client_id"), value("client_secret"))
}

func (c *Cluster) cloudProviderConfig(key string) string {
	return c.field("configmaps", "openshift-config/cloud-provider-config", "data", key)
}

func (c *Cluster) group() string {
	return c.field("infrastructures", "cluster", "status", "platformStatus", "azure", "resourceGroupName")
}

// write is a controller's PUT, under its own principal's rights.
func (c controllers) write(grants []arm.Grant, id string, r arm.Resource) error {
	segments := strings.Split(id, "/")
	if err := arm.Authorize(grants, segments[6]+"/"+segments[7]+"/write", id); err != nil {
		return err
	}
	return c.stamp.Cloud.Apply(id, r)
}

func (c *Cluster) ownedTag() map[string]string {
	return map[string]string{"kubernetes.io_cluster." + c.InfraID: "owned"}
}

// runConsole needs what every browser and `oc login` does.
func (c controllers) runConsole(on *Guest, _ []arm.Grant) error {
	router := load[corev1.Service](c.Cluster, "services", routerService)
	address, err := c.resolve(on, "console-openshift-console.apps."+c.Domain)
	if err != nil {
		return err
	}
	if router == nil || len(router.Status.LoadBalancer.Ingress) == 0 || router.Status.LoadBalancer.Ingress[0].IP != address.String() {
		return fmt.Errorf("*.apps resolves to %s, where no router listens", address)
	}
	if err := c.trustsRouter(); err != nil {
		return err
	}
	_, err = c.dial(on, "api."+c.Domain, apiPort)
	return err
}
