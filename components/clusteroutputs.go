package components

import (
	"cmp"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/names"
)

func (c *Cluster) setOutputs(ctx *pulumi.Context, p *plan, base *foundation, boot *bootAssets, masters *ControlPlane, ready *ClusterReady) {
	known := func(value string) pulumi.StringOutput { return pulumi.String(value).ToStringOutput() }

	c.Kubeconfig = secret(ready.Kubeconfig)
	c.KubeadminPassword = secret(boot.assets.KubeadminPassword)
	c.SSHPrivateKey = secret(base.sshKey.PrivateKeyOpenssh)
	// With the user's own key on the nodes, the generated one opens nothing.
	if p.SSHKey != "" {
		c.SSHPrivateKey = secret(known(""))
	}

	c.APIURL = known("https://api." + p.domain() + ":6443")
	c.ConsoleURL = known("https://console-openshift-console.apps." + p.domain())
	c.APIAddress = base.balancers.APIAddress
	c.APIIntAddress = base.balancers.InternalAddress
	c.IngressAddress = cmp.Or[pulumi.StringInput](p.pinnedIngressAddress(base), ready.IngressAddress).ToStringOutput()
	c.DNSRecords = []DNSRecord{
		{Name: "api." + p.domain(), Type: "A", Value: c.APIAddress},
		{Name: "api-int." + p.domain(), Type: "A", Value: c.APIIntAddress},
		{Name: "*.apps." + p.domain(), Type: "A", Value: c.IngressAddress},
	}
	c.NameServers = base.dns.NameServers

	c.InfraID = known(p.facts.InfraID)
	c.ResourceGroup = known(p.facts.ResourceGroup)
	c.addNodes(names.Master, masters.Machines)
	for i, pool := range c.workers.pools {
		c.addNodes(c.workers.described[i].Pool.Name, pool.Machines)
	}
	c.VolumeCount, c.VolumeSizeGB = p.surveyVolumes(ctx, c.workers.common.API, ready)
}

func (c *Cluster) addNodes(pool string, machines []Machine) {
	for _, m := range machines {
		c.Nodes = append(c.Nodes, Node{Name: m.Name, Pool: pool, Address: m.Address})
	}
}

// setUnknown ends a run in which the Identity has failed, or may not be created, as when an empty stack is destroyed.
func (c *Cluster) setUnknown(ctx *pulumi.Context, p *plan) error {
	if err := p.failures.err(); err != nil {
		return err
	}
	text := p.identity.InfraID
	c.Kubeconfig, c.KubeadminPassword, c.SSHPrivateKey = secret(text), secret(text), secret(text)
	c.APIURL, c.ConsoleURL = text, text
	c.APIAddress, c.APIIntAddress, c.IngressAddress = text, text, text
	c.InfraID, c.ResourceGroup = text, text
	c.NameServers = pulumi.StringArray{}.ToStringArrayOutput()
	c.VolumeCount, c.VolumeSizeGB = p.identity.Restarts, p.identity.Restarts
	return ctx.RegisterResourceOutputs(c, nil)
}
