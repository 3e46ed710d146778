package subnets

import (
	"math/rand/v2"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSubnetsTileTheNetwork(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		address := netip.AddrFrom4([4]byte{byte(random.Uint()), byte(random.Uint()), byte(random.Uint()), byte(random.Uint())})
		network := netip.PrefixFrom(address, 1+random.IntN(30)).Masked()
		master, worker := Split(network)
		require.Equal(t, network.Addr(), master.Addr())
		require.Equal(t, []int{network.Bits() + 1, network.Bits() + 1}, []int{master.Bits(), worker.Bits()})
		require.Equal(t, worker.Masked(), worker)
		require.True(t, network.Contains(worker.Addr()))
		require.NotEqual(t, master.Contains(address), worker.Contains(address))
	}
	assert.Equal(t, 251, Usable(netip.MustParsePrefix("10.0.0.0/24")))
}
