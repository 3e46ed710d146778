package stacks

import (
	"cmp"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
)

func (p *plan) export(ctx *pulumi.Context, base *foundation, boot *bootAssets, ready *components.ClusterReady, nodes pulumi.StringMapArray) {
	domain := p.Cluster.Domain()
	record := func(host string, address pulumi.StringInput) pulumi.StringMap {
		return pulumi.StringMap{"name": pulumi.String(host + "." + domain), "type": pulumi.String("A"), "value": address}
	}
	ingress := cmp.Or[pulumi.StringInput](p.pinnedIngressAddress(base), ready.IngressAddress)
	// With the user's own key on the nodes, the generated one opens nothing.
	var sshPrivateKey pulumi.StringInput = pulumi.String("")
	if p.Cluster.SSHKey == "" {
		sshPrivateKey = base.sshKey.PrivateKeyOpenssh
	}
	for name, value := range (pulumi.Map{
		"infraId":        pulumi.String(p.InfraID),
		"resourceGroup":  pulumi.String(p.ResourceGroup),
		"apiUrl":         pulumi.String("https://api." + domain + ":6443"),
		"consoleUrl":     pulumi.String("https://console-openshift-console.apps." + domain),
		"apiAddress":     base.balancers.APIAddress,
		"apiIntAddress":  base.balancers.InternalAddress,
		"ingressAddress": ingress,
		"nameServers":    base.dns.NameServers,
		"dnsRecords": pulumi.StringMapArray{
			record("api", base.balancers.APIAddress),
			record("api-int", base.balancers.InternalAddress),
			record("*.apps", ingress),
		},
		"nodes":             nodes,
		"volumes":           p.volumes(ctx, base, boot, ready),
		"kubeconfig":        pulumi.ToSecret(ready.Kubeconfig),
		"kubeadminPassword": pulumi.ToSecret(boot.assets.KubeadminPassword),
		"sshPrivateKey":     pulumi.ToSecret(sshPrivateKey),
	}) {
		ctx.Export(name, value)
	}
}

func (p *plan) nodes(masters *components.ControlPlane, workers []*components.WorkerPool) (nodes pulumi.StringMapArray) {
	add := func(pool string, machines []components.Machine) {
		for _, m := range machines {
			nodes = append(nodes, pulumi.StringMap{"name": pulumi.String(m.Name), "pool": pulumi.String(pool), "address": m.Address})
		}
	}
	add(names.Master, masters.Machines)
	for i, pool := range workers {
		add(p.Workers[i].Name, pool.Machines)
	}
	return nodes
}
