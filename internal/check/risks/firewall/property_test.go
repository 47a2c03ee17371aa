package firewall

import (
	"flag"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func property(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, holds)
}

// plain is a rule in terms that the oracle can match without the model.
type plain struct {
	Direction   Direction
	Denies      bool
	Priority    int
	Peer        string
	Target      string   // empty for all
	Protocol    Protocol // 0 for all
	First, Last int
}

type packet struct {
	direction    Direction
	peer, target string
	protocol     Protocol
	port         int
}

var (
	rulePeers = []string{
		"0.0.0.0/0", "0.0.0.0/1", "128.0.0.0/1", "10.0.0.0/8", "10.0.0.0/9", "10.128.0.0/16", "255.255.255.255/32",
		"::/0", "2001:db8::/32", "a", "ab",
	}
	// packetPeers has one member of each class that those tell apart.
	packetPeers = []string{
		"9.0.0.0", "10.0.0.0", "10.128.0.0", "10.255.255.255", "128.0.0.0", "255.255.255.255",
		"::", "2001:db8::1", "a", "ab",
	}
	packets = func() (all []packet) {
		for _, direction := range []Direction{Inbound, Outbound} {
			for _, peer := range packetPeers {
				for _, target := range []string{"web", "db", "other"} {
					all = append(all, packet{direction, peer, target, ICMP, 0})
					for port := 2; port <= 7; port++ {
						all = append(all, packet{direction, peer, target, TCP, port},
							packet{direction, peer, target, UDP, port})
					}
				}
			}
		}
		return all
	}()
	firewalls = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) plain {
		first := rapid.IntRange(2, 6).Draw(t, "first")
		return plain{
			Direction: rapid.SampledFrom([]Direction{Inbound, Inbound, Inbound, Outbound}).Draw(t, "direction"),
			Denies:    rapid.SampledFrom([]bool{false, false, true}).Draw(t, "denies"),
			Priority:  rapid.IntRange(0, 2).Draw(t, "priority"),
			Peer:      rapid.SampledFrom(rulePeers).Draw(t, "peer"),
			Target:    rapid.SampledFrom([]string{"", "", "web", "db"}).Draw(t, "target"),
			Protocol:  rapid.SampledFrom([]Protocol{TCP, TCP, UDP, 0}).Draw(t, "protocol"),
			First:     first, Last: rapid.IntRange(first, 6).Draw(t, "last"),
		}
	}), 0, 8)
)

func holdsPeer(peer, member string) bool {
	switch {
	case !strings.Contains(peer, "/"):
		return peer == member
	case !strings.ContainsAny(member, ".:"):
		return netip.MustParsePrefix(peer).Contains(nameHolder.addr)
	}
	return netip.MustParsePrefix(peer).Contains(netip.MustParseAddr(member))
}

func (r plain) matches(p packet) bool {
	return r.Direction == p.direction && (r.Target == "" || r.Target == p.target) &&
		(r.Protocol == 0 || r.Protocol == p.protocol && r.First <= p.port && p.port <= r.Last) && holdsPeer(r.Peer,
		p.peer)
}

func passes(rules []plain, p packet) bool {
	for priority := range 3 {
		for _, denies := range []bool{true, false} {
			if slices.ContainsFunc(rules,
				func(r plain) bool { return r.Priority == priority && r.Denies == denies && r.matches(p) }) {
				return !denies
			}
		}
	}
	return false
}

// build makes the rules of the model. Those that one map has seen are shared.
func build(plains []plain, shared map[plain]*Rule) (rules []*Rule) {
	for _, p := range plains {
		if shared[p] == nil {
			rule := &Rule{Direction: p.Direction, Denies: p.Denies, Priority: p.Priority,
				Peer: ParsePeer(p.Peer), Services: AllTraffic}
			if p.Protocol != 0 {
				rule.Services = p.Protocol.Range(p.First, p.Last)
			}
			if p.Target != "" {
				rule.Targets = []Peer{Named(p.Target)}
			}
			shared[p] = rule
		}
		rules = append(rules, shared[p])
	}
	return rules
}

func opened(t *rapid.T, old, now []plain) []*Opening {
	shared := map[plain]*Rule{}
	oldRules := build(old, shared)
	if !rapid.Bool().Draw(t, "shares") {
		clear(shared)
	}
	openings, err := Opened(oldRules, build(now, shared))
	require.NoError(t, err)
	return openings
}

func (o *Opening) covers(p packet) bool {
	return o.Cause.Direction == p.direction && holdsPeer(o.Peer.text,
		p.peer) && o.Services.Overlaps(p.protocol.Ports(p.port))
}

// agree requires that the openings cover each packet that gains, and that each of their ports has one.
func agree(t *rapid.T, openings []*Opening, gains func(packet) bool) {
	gained := slices.DeleteFunc(slices.Clone(packets), func(p packet) bool { return !gains(p) })
	for _, p := range gained {
		if !slices.ContainsFunc(openings, func(o *Opening) bool { return o.covers(p) }) {
			t.Fatalf("%v is missed", p)
		}
	}
	for _, o := range openings {
		var want, got []Services
		for _, p := range packets {
			if o.covers(p) {
				got = append(got, p.protocol.Ports(p.port))
			}
		}
		for _, p := range gained {
			if o.covers(p) {
				want = append(want, p.protocol.Ports(p.port))
			}
		}
		require.NotEmpty(t, want, "%v opens nothing", o)
		require.Equal(t, Union(want...), Union(got...))
	}
}

// edited draws two firewalls that have some rules in common.
func edited(t *rapid.T) (old, now []plain) {
	common := firewalls.Draw(t, "common")
	return slices.Concat(common, firewalls.Draw(t, "old")), slices.Concat(common, firewalls.Draw(t, "new"))
}

func TestAgreesWithBruteForce(t *testing.T) {
	property(t, func(t *rapid.T) {
		old, now := edited(t)
		agree(t, opened(t, old, now), func(p packet) bool { return passes(now, p) && !passes(old, p) })
	})
}

func TestTheReverseGivesWhatIsLost(t *testing.T) {
	property(t, func(t *rapid.T) {
		old, now := edited(t)
		agree(t, opened(t, now, old), func(p packet) bool { return passes(old, p) && !passes(now, p) })
	})
}

func TestAFirewallAgainstItselfIsQuiet(t *testing.T) {
	property(t, func(t *rapid.T) {
		rules := firewalls.Draw(t, "rules")
		require.Empty(t, opened(t, rules, rules))
	})
}

// split cuts each rule in two by its ports and by its addresses, and shuffles the parts.
func split(t *rapid.T, rules []plain) (parts []plain) {
	halves := map[string][]string{
		"0.0.0.0/0": {"0.0.0.0/1", "128.0.0.0/1"}, "10.0.0.0/8": {"10.0.0.0/9", "10.128.0.0/9"},
		"::/0": {"::/1", "8000::/1"},
	}
	for _, rule := range rules {
		peers := halves[rule.Peer]
		if peers == nil {
			peers = []string{rule.Peer}
		}
		for _, rule.Peer = range peers {
			low, high := rule, rule
			low.Last = rapid.IntRange(rule.First, rule.Last).Draw(t, "cut")
			high.First = low.Last + 1
			parts = append(parts, low, high)
		}
	}
	return rapid.Permutation(parts).Draw(t, "order")
}

func TestSplittingAndReorderingChangeNothing(t *testing.T) {
	summary := func(openings []*Opening) string {
		var all, public [2]Services
		for _, o := range openings {
			all[o.Cause.Direction] = Union(all[o.Cause.Direction], o.Services)
			if o.IsPublic {
				public[o.Cause.Direction] = Union(public[o.Cause.Direction], o.Services)
			}
		}
		return fmt.Sprint(all, public)
	}
	property(t, func(t *rapid.T) {
		old, now := edited(t)
		parts := split(t, now)
		require.Empty(t, opened(t, now, parts))
		require.Empty(t, opened(t, parts, now))
		require.Equal(t, summary(opened(t, old, now)), summary(opened(t, split(t, old), parts)))
	})
}
