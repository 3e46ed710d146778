package components

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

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
}

type apiInputs struct {
	Kubeconfig, Address, Proxy pulumi.StringInput
	Domain                     string
}

func (apiInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.API]() }

func (a ClusterAPI) inputs() apiInputs {
	return apiInputs{Kubeconfig: conceal(a.Kubeconfig), Address: a.Address, Proxy: secret(a.Proxy), Domain: a.Domain}
}
