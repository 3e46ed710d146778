package preflight

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// tableResolver answers from a table, and notes what it was asked.
type tableResolver struct {
	addresses map[string]string
	asked     []string
}

func (r *tableResolver) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	r.asked = append(r.asked, host)
	address, known := r.addresses[host]
	if !known {
		return nil, errors.New("no such host")
	}
	return []netip.Addr{netip.MustParseAddr(address)}, nil
}

// checkResolving makes the address check on a machine that believes itself to have no proxy.
// Its requests still go to the emulator: a client's pipeline keeps the transport that it was made with.
func checkResolving(t *testing.T, resolver *tableResolver, arrange func(scene)) (report Report) {
	s := scene{Stamp: rig.Start(t, emulator.Options{}), plan: new(healthyPlan())}
	if arrange != nil {
		arrange(s)
	}
	client := s.Client()
	var err error
	client.HTTP, err = transport.New("", func(string) string { return "" })
	require.NoError(t, err)
	direct, ok := client.HTTP.Transport.(*transport.StallGuard)
	require.True(t, ok)
	direct.Base.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("a test dials only the emulator")
	}
	require.NoError(t, (&inspection{Preflight: *s.plan, client: client, resolver: resolver}).checkAddresses(t.Context(), &report))
	return report
}

func TestARangeThatHidesTheStampIsRefused(t *testing.T) {
	report := checkResolving(t, &tableResolver{addresses: map[string]string{
		"management.east.stamp.test": "10.0.96.63",
		"adfs.east.stamp.test":       "::ffff:10.130.0.5",
	}}, nil)
	require.Len(t, report.Problems, 2)
	assert.Contains(t, report.Problems[0].String(), "network.machineCidr: 10.0.0.0/16 holds 10.0.96.63, the address of https://management.east.stamp.test")
	assert.Contains(t, report.Problems[1].String(), "network.podCidr: 10.128.0.0/14 holds 10.130.0.5, the address of https://adfs.east.stamp.test/adfs")
}

func TestTheRangeOfAnExistingNetworkMayHoldTheSitesHosts(t *testing.T) {
	resolver := &tableResolver{addresses: map[string]string{"management.east.stamp.test": "10.7.200.1"}}
	assert.Equal(t, Report{}, checkResolving(t, resolver, func(s scene) {
		s.useNetwork()
		s.plan.Proxy.HTTPSProxy = "http://10.7.2.2:3128"
	}))
}

func TestANameThatDoesNotResolveIsNoFault(t *testing.T) {
	resolver := &tableResolver{}
	assert.Equal(t, Report{}, checkResolving(t, resolver, nil))
	assert.Equal(t, []string{"management.east.stamp.test", "adfs.east.stamp.test"}, resolver.asked)
}

func TestAHostBehindAProxyIsNotLookedUp(t *testing.T) {
	resolver := &tableResolver{}
	s := &inspection{Preflight: healthyPlan(), client: rig.Start(t, emulator.Options{}).Client(), resolver: resolver}
	require.NoError(t, s.checkAddresses(t.Context(), &Report{}))
	assert.Empty(t, resolver.asked)
}

func TestBehindAProxyTheStampsPublicIPsShowAnOverlap(t *testing.T) {
	report := check(t, arm.Profile{}, 0, func(s scene) {
		ip := &arm.PublicIP{}
		ip.Properties.Allocation = "Static"
		s.Seed(rig.ID("other", arm.TypePublicIP, "somebodys-ip"), ip)
		s.plan.Topology.ServiceCIDR = "203.0.113.0/24"
	})
	require.Len(t, report.Problems, 1, report)
	assert.Regexp(t, `^network.serviceCidr: 203.0.113.0/24 holds \S+, the address of the stamp's public IP somebodys-ip`, report.Problems[0].String())
}
