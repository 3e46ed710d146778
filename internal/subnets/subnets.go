// Package subnets does the arithmetic of a stamp's IPv4 subnets.
package subnets

import (
	"encoding/binary"
	"net/netip"
)

// Reserved is how many addresses of each subnet a stamp keeps: the first four and the last.
const Reserved = 5

// Split halves an IPv4 machine network into the master and worker subnets.
func Split(machine netip.Prefix) (master, worker netip.Prefix) {
	master = netip.PrefixFrom(machine.Masked().Addr(), machine.Bits()+1)
	return master, netip.PrefixFrom(lastAddress(master).Next(), master.Bits())
}

// Usable returns how many machines an IPv4 subnet holds.
func Usable(subnet netip.Prefix) int {
	return max(0, 1<<(32-subnet.Bits())-Reserved)
}

func lastAddress(subnet netip.Prefix) netip.Addr {
	address := subnet.Masked().Addr().As4()
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(address[:])|^uint32(0)>>subnet.Bits())
	return netip.AddrFrom4(address)
}

// HighestUsable returns the address that dynamic leases reach last.
func HighestUsable(subnet netip.Prefix) netip.Addr { return lastAddress(subnet).Prev() }

// IsUsable reports whether a machine in the subnet may have the address.
func IsUsable(subnet netip.Prefix, address netip.Addr) bool {
	return subnet.Contains(address.Next()) && subnet.Contains(address.Prev().Prev().Prev().Prev())
}
