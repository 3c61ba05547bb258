package channel

import (
	"net/netip"
	"testing"
)

// No address here is dialled.
func TestWhichAddressesAMembersChannelMayReach(t *testing.T) {
	own := []netip.Prefix{netip.MustParsePrefix("203.0.113.7/28"), netip.MustParsePrefix("2001:db8:1::7/64")}
	var allowed []Allowance
	for _, text := range []string{"10.1.0.0/16", "192.168.0.5", "127.0.0.1:25"} {
		allowance, err := ParseAllowance(text)
		if err != nil {
			t.Fatal(err)
		}
		allowed = append(allowed, allowance)
	}
	for wanted, places := range map[bool][]string{
		true: {"198.51.100.1:443", "203.0.113.16:443", "[2001:db8:2::1]:443", "[64:ff9b::c633:6401]:443", "10.1.2.3:443", "192.168.0.5:8065", "[::ffff:127.0.0.1]:25"},
		false: {
			"127.0.0.1:26", "127.9.9.9:25", "0.0.0.0:25", "0.1.2.3:80", "[::]:80", "[::1]:25", "10.2.0.1:443", "172.16.0.1:443", "192.168.0.6:443",
			"169.254.1.1:80", "100.64.0.1:443", "224.0.0.1:80", "255.255.255.255:80", "[fd00::1]:443", "[fe80::1%eth0]:443", "[::ffff:10.2.0.1]:443",
			"[::10.2.0.1]:443", "[64:ff9b::a02:1]:443", "[2002:a02:1::]:443", "203.0.113.7:443", "203.0.113.9:443", "[2001:db8:1::8%eth0]:443",
		},
	} {
		for _, place := range places {
			if mayReach(netip.MustParseAddrPort(place), own, allowed) != wanted {
				t.Errorf("%s may be reached: %v", place, !wanted)
			}
		}
	}
	for _, text := range []string{"chat.example.org", "10.0.0.0/33", "10.0.0.1:x", ""} {
		if _, err := ParseAllowance(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
