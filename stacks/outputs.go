package stacks

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/components"
)

func export(ctx *pulumi.Context, c *components.Cluster) {
	var records, nodes pulumi.StringMapArray
	for _, r := range c.DNSRecords {
		records = append(records, pulumi.StringMap{"name": pulumi.String(r.Name), "type": pulumi.String(r.Type), "value": r.Value})
	}
	for _, n := range c.Nodes {
		nodes = append(nodes, pulumi.StringMap{"name": pulumi.String(n.Name), "pool": pulumi.String(n.Pool), "address": n.Address})
	}
	ctx.Export("kubeconfig", c.Kubeconfig)
	ctx.Export("kubeadminPassword", c.KubeadminPassword)
	ctx.Export("sshPrivateKey", c.SSHPrivateKey)
	ctx.Export("apiUrl", c.APIURL)
	ctx.Export("consoleUrl", c.ConsoleURL)
	ctx.Export("apiAddress", c.APIAddress)
	ctx.Export("apiIntAddress", c.APIIntAddress)
	ctx.Export("ingressAddress", c.IngressAddress)
	ctx.Export("dnsRecords", records)
	ctx.Export("nameServers", c.NameServers)
	ctx.Export("infraId", c.InfraID)
	ctx.Export("resourceGroup", c.ResourceGroup)
	ctx.Export("nodes", nodes)
	ctx.Export("volumes", pulumi.IntMap{"count": c.VolumeCount, "sizeGB": c.VolumeSizeGB})
}
