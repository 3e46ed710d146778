package components

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// ClusterAPI says how the plugins reach a cluster. It is an input of each
// resource, since unknown provider config would skip their checks.
type ClusterAPI struct {
	Kubeconfig pulumi.StringInput
	// Address is the balancer's, so that this machine needs no DNS for the cluster.
	Address pulumi.StringInput
	// Domain is <cluster name>.<base domain>.
	Domain string
	// Proxy, if set, is used in place of HTTPS_PROXY.
	Proxy string
	// After is the step that a resource which uses this API waits for. The API of a BootstrapComplete has it set.
	After pulumi.Resource
}

func (a ClusterAPI) after(step pulumi.Resource) ClusterAPI {
	a.After = step
	return a
}
