package guest

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

// newCloudSession returns a cloud controller that has signed in to a stamp with an empty group.
func newCloudSession(t *testing.T, version, sku string) (controllers, cloudSession) {
	cloud := arm.New(arm.Host{Subscription: "s", Region: "east"})
	require.NoError(t, cloud.Apply(cloud.GroupID("g"), &arm.Group{}))
	c := controllers{
		World:   &World{stamp: Stamp{Cloud: cloud}},
		Cluster: &Cluster{ID: "11111111-2222-3333-4444-555555555555", InfraID: "prod", Release: version},
	}
	return c, cloudSession{
		cloudConfig: cloudConfig{ResourceGroup: "g", Location: "east", LoadBalancerSku: sku},
		grants:      []arm.Grant{{Actions: []string{"*"}}},
		nsgID:       cloud.ID("g", arm.TypeNSG, "prod-nsg"),
	}
}

func TestTheCloudConfigHasTheRealDefaults(t *testing.T) {
	config, err := parseCloudConfig(`{"cloud": "azurestackcloud", "resourceGroup": "g", "unknown": 1}`)
	require.NoError(t, err)
	assert.Equal(t, arm.Standard, config.sku())
	assert.True(t, config.ExcludeMasterFromStandardLB)
	assert.Equal(t, []string{"g", "g"}, []string{config.VnetResourceGroup, config.SecurityGroupResourceGroup})
}

func TestACloudConfigThatCannotWorkOnAStampIsRefused(t *testing.T) {
	for fields, want := range map[string]string{
		`"cloud": "AzurePublicCloud"`:                             "AzurePublicCloud",
		`"useInstanceMetadata": true`:                             "instance metadata",
		`"useManagedIdentityExtension": true`:                     "managed identity",
		`"vmType": "vmss"`:                                        "scale set",
		`"loadBalancerSku": "basic", "disableOutboundSNAT": true`: "disableOutboundSNAT",
		`"excludeMasterFromStandardLB": "false"`:                  "cannot unmarshal string",
	} {
		_, err := parseCloudConfig(`{"cloud": "AzureStackCloud", ` + fields + `}`)
		assert.ErrorContains(t, err, want)
	}
}

func TestFrom420AStandardConfigDeletesTheClustersBasicBalancers(t *testing.T) {
	all := []string{"other", "prod", "prod-internal"}
	for _, tc := range []struct {
		release, sku string
		want         []string
	}{
		{release: "4.19.42", sku: "standard", want: all},
		{release: "4.20.0-rc.1", sku: "standard", want: []string{"other"}},
		{release: "5.0.0", sku: "standard", want: []string{"other"}},
		{release: "5.0.0", sku: "basic", want: all},
	} {
		c, session := newCloudSession(t, tc.release, tc.sku)
		for _, name := range all {
			require.NoError(t, c.stamp.Cloud.Apply(c.stamp.Cloud.ID("g", arm.TypeBalancer, name), &arm.Balancer{}))
		}
		require.NoError(t, c.removeBasicBalancers(session))
		var left []string
		for _, lb := range arm.All[*arm.Balancer](c.stamp.Cloud) {
			left = append(left, lb.Name)
		}
		assert.Equal(t, tc.want, left, "%s with %s", tc.release, tc.sku)
	}
}

func TestAPublicRouterIsPinnedByNameBeforeAddress(t *testing.T) {
	c, session := newCloudSession(t, "4.21.0", "basic")
	ip := &arm.PublicIP{}
	ip.Properties.Allocation = "Static"
	require.NoError(t, c.stamp.Cloud.Apply(c.stamp.Cloud.ID("g", arm.TypePublicIP, "reserved"), ip))
	pin := func(name, address string) (string, error) {
		service := newRouterService(false)
		service.Annotations = map[string]string{publicIPAnnotation: name, addressAnnotation: address}
		return c.ensurePublicIP(session, service)
	}
	for name, address := range map[string]string{"reserved": "203.0.113.99", "": ip.Properties.Address.String()} {
		id, err := pin(name, address)
		require.NoError(t, err)
		assert.Equal(t, ip.ID, id)
	}
	_, err := pin("Reserved", "")
	require.ErrorContains(t, err, "has the name Reserved")
	_, err = pin("", "203.0.113.99")
	require.ErrorContains(t, err, "has the address 203.0.113.99")
}

func TestASavedRuleForEachPortIsLeftAsItIs(t *testing.T) {
	const address = "203.0.113.12"
	c, session := newCloudSession(t, "4.19.0", "standard")
	nsg := &arm.NSG{}
	for i, port := range routerPorts {
		nsg.Properties.SecurityRules = append(nsg.Properties.SecurityRules, arm.Part[arm.SecurityRule]{
			Name: c.serviceName() + "-TCP-" + strconv.Itoa(port) + "-Internet",
			Properties: arm.SecurityRule{
				Protocol: "Tcp", Access: "Allow", Direction: "Inbound", Priority: 500 + i,
				Source: "Internet", SourcePorts: "*", DestinationAddress: address, DestinationPorts: strconv.Itoa(port),
			},
		})
	}
	require.NoError(t, c.stamp.Cloud.Apply(session.nsgID, nsg))
	require.NoError(t, c.openPorts(session, address))
	assert.Same(t, nsg, arm.Get[*arm.NSG](c.stamp.Cloud, session.nsgID))
}
