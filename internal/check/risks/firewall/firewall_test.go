package firewall

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func allow(services Services, peer string, targets ...Peer) *Rule {
	return &Rule{Priority: 2, Services: services, Peer: ParsePeer(peer), Targets: targets}
}

func deny(services Services, peer string, targets ...Peer) *Rule {
	return &Rule{Denies: true, Priority: 1, Services: services, Peer: ParsePeer(peer), Targets: targets}
}

func describe(t *testing.T, old, now []*Rule) string {
	t.Helper()
	openings, err := Opened(old, now)
	require.NoError(t, err)
	var lines []string
	for _, o := range openings {
		lines = append(lines,
			fmt.Sprintf("%s from %s on %v public=%t was %v", o.Services, o.Peer, o.Targets, o.IsPublic, o.Replaced))
	}
	return strings.Join(lines, "\n")
}

func TestOpened(t *testing.T) {
	ssh, web := TCP.Ports(22), Named("web")
	private, world := allow(ssh, "10.0.0.0/8"), allow(ssh, "0.0.0.0/0")
	outbound := &Rule{Direction: Outbound, Services: ssh, Peer: Anywhere}
	for name, c := range map[string]struct {
		old, now       []*Rule
		opened, closed string
	}{
		"the example": {
			[]*Rule{private}, []*Rule{allow(TCP.Range(20, 23), "0.0.0.0/0"), deny(TCP.Range(20, 21), "0.0.0.0/0")},
			"TCP 22-23 from 0.0.0.0/0 on [] public=true was [10.0.0.0/8]", "",
		},
		"two halves are the whole": {
			[]*Rule{world}, []*Rule{allow(ssh, "0.0.0.0/1"), allow(ssh, "128.0.0.0-255.255.255.255")}, "", "",
		},
		"IPv6 is a world of its own": {
			[]*Rule{world}, []*Rule{world, allow(ssh, "::/0")}, "TCP 22 from ::/0 on [] public=true was []", "",
		},
		"every address holds a name": {
			[]*Rule{world}, []*Rule{allow(ssh, "sg-1")}, "", "TCP 22 from 0.0.0.0/0 on [] public=true was [sg-1]",
		},
		"one address holds no name": {
			[]*Rule{allow(ssh, "0.0.0.0/32")}, []*Rule{allow(ssh, "0.0.0.0/32"), allow(ssh, "sg-1")},
			"TCP 22 from sg-1 on [] public=false was [0.0.0.0/32]", "",
		},
		"a block that spills out of a private range": {
			nil, []*Rule{allow(ssh, "172.0.0.0/8")}, "TCP 22 from 172.0.0.0/8 on [] public=true was []", "",
		},
		"lifting the deny of one block is not public": {
			[]*Rule{world, deny(AllTraffic, "192.0.2.0/24")}, []*Rule{world},
			"TCP 22 from 192.0.2.0/24 on [] public=false was []", "",
		},
		"lifting a wide deny opens only what is allowed": {
			[]*Rule{private, deny(AllTraffic, "0.0.0.0/0", web)}, []*Rule{private},
			"TCP 22 from 10.0.0.0/8 on [web] public=false was []", "",
		},
		"a deny wins a tie": {nil, []*Rule{world, {Denies: true, Priority: 2, Services: ssh, Peer: Anywhere}}, "", ""},
		"targets narrow": {[]*Rule{allow(ssh, "::/0")}, []*Rule{allow(ssh, "::/0", web)},
			"", "TCP 22 from ::/0 on [] public=true was []"},
		"directions do not mix": {
			[]*Rule{outbound}, []*Rule{outbound, private}, "TCP 22 from 10.0.0.0/8 on [] public=false was []", "",
		},
		"each cause is named": {
			nil, []*Rule{private, world},
			"TCP 22 from 0.0.0.0/0 on [] public=true was []\nTCP 22 from 10.0.0.0/8 on [] public=false was []", "",
		},
		"a path holds the longer ones": {
			[]*Rule{{Services: ssh, Peer: Nested("a/b", "a", "b")}}, []*Rule{{Services: ssh, Peer: Nested("a", "a")}},
			"TCP 22 from a on [] public=false was [a/b]", "",
		},
		"all ports hold a named one": {
			[]*Rule{allow(TCP.NamedPort("http"), "sg-1")}, []*Rule{allow(TCP.Range(1, LastPort), "sg-1")},
			"all TCP from sg-1 on [] public=false was []", "",
		},
	} {
		assert.Equal(t, c.opened, describe(t, c.old, c.now), name)
		assert.Equal(t, c.closed, describe(t, c.now, c.old), name)
	}
}

func blocks(count, bits int, services func(i int) Services) (rules []*Rule) {
	for i := range count {
		n := 11<<24 + i<<(32-bits)
		first := netip.AddrFrom4([4]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)})
		rules = append(rules, allow(services(i), netip.PrefixFrom(first, bits).String()))
	}
	return rules
}

func TestSmallBlocksAddUpToThePublic(t *testing.T) {
	for count, want := range map[int]bool{100: false, 200: true} {
		openings, err := Opened(nil, blocks(count, 16, func(int) Services { return AllTraffic }))
		require.NoError(t, err)
		require.Len(t, openings, count)
		assert.Equal(t, want, openings[0].IsPublic, count)
	}
}

func TestWorkIsBounded(t *testing.T) {
	openings, err := Opened(nil, blocks(3000, 24, func(i int) Services { return TCP.Ports(2 + i%100) }))
	require.NoError(t, err)
	assert.Len(t, openings, 3000)

	_, err = Opened(nil, blocks(600, 24, func(i int) Services { return TCP.Range(i, i+5000) }))
	assert.ErrorIs(t, err, ErrTooComplex)
}

func TestServicesInWords(t *testing.T) {
	for want, services := range map[string]Services{
		"":                            TCP.Range(9, 8),
		"all traffic":                 AllTraffic,
		"all traffic but TCP 80, 443": AllTraffic.Without(TCP.Ports(443, 80)),
		"TCP 22, 80-90, UDP 53":       Union(UDP.Ports(53), TCP.Range(80, 85), TCP.Range(86, 90), TCP.Ports(22)),
		"ICMP type 8, all TCP":        Union(ICMP.Ports(8), TCP.Range(1, 70000)),
		"TCP 1-1024, all protocol 99": Union(TCP.Range(0, 1024), Protocol(99).All()),
		`TCP 80, port "http"`:         Union(TCP.NamedPort("http"), TCP.Ports(80)),
	} {
		assert.Equal(t, want, services.String())
	}
}

func TestPeers(t *testing.T) {
	for text, want := range map[string]bool{
		"203.0.113.7": true, "10.1.2.3/8": false, "10.0.0.0/7": true, "10.0.0.1-10.0.0.9": false,
		"9.0.0.9-9.0.0.1": false,
		"2001:db8::/32":   true, "fd00::/8": false, "1.1.1.1-::1": false, "pl-1": false, "1.1.1.1/33": false, "": false,
	} {
		assert.Equal(t, want, ParsePeer(text).HasPublicAddress(), text)
	}
	assert.False(t, Anywhere.Except(Internet).HasPublicAddress())
	assert.False(t, Private.HasPublicAddress())
}
