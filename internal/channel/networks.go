package channel

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"graft/connectors"
	"graft/internal/xslices"
)

// notPublic has the ranges that netip counts as global although they are not, or can carry an address that is not.
var notPublic = xslices.Map([]string{
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
	"168.63.129.16/32", // how a machine in Azure reaches its host
	"::/96", "::ffff:0:0:0/96", "64:ff9b:1::/48", "2001::/32", "2002::/16", "fec0::/10",
}, netip.MustParsePrefix)

// translated is where a network with only IPv6 finds each IPv4 address.
var translated = netip.MustParsePrefix("64:ff9b::/96")

// Allowance is a part of the server's own network that channels may reach.
type Allowance struct {
	network netip.Prefix
	port    uint16 // zero for any
}

// ParseAllowance reads a network such as 10.0.0.0/8, an address, or an address with a port.
func ParseAllowance(text string) (Allowance, error) {
	if strings.Contains(text, "/") {
		network, err := netip.ParsePrefix(text)
		return Allowance{network: network}, explainAllowance(text, err)
	}
	if address, err := netip.ParseAddr(text); err == nil {
		return Allowance{network: only(address)}, nil
	}
	place, err := netip.ParseAddrPort(text)
	return Allowance{network: only(place.Addr()), port: place.Port()}, explainAllowance(text, err)
}

func only(address netip.Addr) netip.Prefix {
	return netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
}

func explainAllowance(text string, err error) error {
	if err != nil {
		return fmt.Errorf("%.60q is not a network such as 10.0.0.0/8, nor an address such as 10.0.0.5 or 10.0.0.5:25", text)
	}
	return nil
}

// PublicSender reaches only public addresses, and those that are allowed. It checks each address as it is dialled,
// so a name cannot lead elsewhere than where it was checked. It uses no proxy, which would dial unchecked.
func PublicSender(allowed []Allowance) Sender {
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		place, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		own, err := ownNetworks()
		if err == nil && !mayReach(place, own, allowed) {
			return connectors.ErrOwnNetwork
		}
		return err
	}}
	return Sender{Dial: dialer.DialContext}
}

// ownNetworks lists those that this machine is on. They may have public addresses, behind a firewall that Graft is already past.
func ownNetworks() ([]netip.Prefix, error) {
	addresses, err := net.InterfaceAddrs()
	return xslices.Map(addresses, func(address net.Addr) netip.Prefix {
		network, _ := netip.ParsePrefix(address.String()) // the zero prefix contains nothing
		return network
	}), err
}

func mayReach(place netip.AddrPort, own []netip.Prefix, allowed []Allowance) bool {
	address := place.Addr().Unmap().WithZone("")
	if translated.Contains(address) {
		address, _ = netip.AddrFromSlice(address.AsSlice()[12:])
	}
	holds := func(network netip.Prefix) bool { return network.Contains(address) }
	isAllowed := slices.ContainsFunc(allowed, func(a Allowance) bool { return holds(a.network) && (a.port == 0 || a.port == place.Port()) })
	isPublic := address.IsGlobalUnicast() && !address.IsPrivate() && !slices.ContainsFunc(notPublic, holds)
	return isAllowed || isPublic && !slices.ContainsFunc(own, holds)
}
