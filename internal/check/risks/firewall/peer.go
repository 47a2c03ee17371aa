package firewall

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"strings"
)

// Peer is one end of a connection: some addresses, or something that has only a name.
type Peer struct {
	text  string
	spans []span
}

var (
	// Anywhere holds every address and every name.
	Anywhere = Peer{"any address", prefixes("0.0.0.0/0", "::/0")}
	// Internet holds the public addresses.
	Internet = Peer{"the internet", subtract(prefixes("0.0.0.0/0", "2000::/3"), prefixes(
		"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12",
		"192.168.0.0/16", "224.0.0.0/3",
	))}
	// Private holds the addresses of private networks.
	Private = Peer{"private networks", prefixes(
		"10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7",
	)}

	// nameHolder is the address that holds the names. No rule has a use for it.
	nameHolder = point{addr: netip.MustParseAddr("0.0.0.1")}
)

func prefixes(texts ...string) (spans []span) {
	for _, text := range texts {
		spans = append(spans, prefixSpan(netip.MustParsePrefix(text)))
	}
	return spans
}

// ParsePeer reads an address, a CIDR block or a range such as "10.0.0.4-10.0.0.9". Any other text is a name.
func ParsePeer(text string) Peer {
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return Peer{text, []span{prefixSpan(prefix)}}
	}
	firstText, lastText, isRange := strings.Cut(text, "-")
	if !isRange {
		lastText = firstText
	}
	first, _ := netip.ParseAddr(firstText)
	last, _ := netip.ParseAddr(lastText)
	if !first.IsValid() || first.BitLen() != last.BitLen() || last.Less(first) {
		return Named(text)
	}
	return Peer{text, []span{addressSpan(first, last)}}
}

// Named returns a peer whose addresses are not known, such as a group, a prefix list or a service tag.
func Named(name string) Peer { return Nested(name, name) }

// Nested is Named for a hierarchy: the peer holds every one whose path starts with its own.
func Nested(text string, path ...string) Peer { return Peer{text, []span{nameHolder.named(path...)}} }

func prefixSpan(prefix netip.Prefix) span {
	first := prefix.Masked().Addr()
	bytes := first.AsSlice()
	for bit := prefix.Bits(); bit < first.BitLen(); bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes)
	return addressSpan(first, last)
}

func addressSpan(first, last netip.Addr) span {
	if next := last.Next(); next.IsValid() {
		return span{point{addr: first}, point{addr: next}}
	}
	return span{point{addr: first}, point{addr: last, number: 1}}
}

// Except returns the peer without another.
func (p Peer) Except(other Peer) Peer {
	return Peer{p.text + " except " + other.text, subtract(p.spans, other.spans)}
}

// Called returns the peer under another name.
func (p Peer) Called(text string) Peer { return Peer{text, p.spans} }

// String returns the peer as it was written.
func (p Peer) String() string { return p.text }

// HasPublicAddress reports whether the peer is known to reach beyond private networks.
func (p Peer) HasPublicAddress() bool {
	return !slices.Equal(subtract(p.spans, Internet.spans), p.spans)
}

// publicSize measures the public addresses in a span. More than 1 is too many to be anyone in particular.
func publicSize(s span) (size float64) {
	for _, public := range Internet.spans {
		if public.from.addr.Is4() == s.from.addr.Is4() {
			size += max(0, min(offset(s.to), offset(public.to))-max(offset(s.from), offset(public.from)))
		}
	}
	return size
}

// offset counts the addresses before a point, in blocks of /9 for IPv4 and of /16 for IPv6.
func offset(p point) float64 {
	bytes := p.addr.As16()
	if p.addr.Is4() {
		return float64(binary.BigEndian.Uint32(bytes[12:])) / (1 << (32 - 9))
	}
	return float64(binary.BigEndian.Uint64(bytes[:8])) / (1 << (64 - 16))
}
