package firewall

import (
	"slices"
	"strconv"
	"strings"
)

// Protocol is an IP protocol number.
type Protocol uint8

// The protocols that have ports. The types of ICMP count as its ports.
const (
	ICMP   Protocol = 1
	TCP    Protocol = 6
	UDP    Protocol = 17
	ICMPv6 Protocol = 58
	SCTP   Protocol = 132
)

var protocolNames = map[Protocol]string{
	ICMP: "ICMP", 4: "IPIP", TCP: "TCP", UDP: "UDP", 47: "GRE", 50: "ESP", 51: "AH", ICMPv6: "ICMPv6", SCTP: "SCTP",
}

// ParseProtocol reads a protocol's name, in any case, or its number.
func ParseProtocol(text string) (Protocol, bool) {
	for protocol, name := range protocolNames {
		if strings.EqualFold(name, text) {
			return protocol, true
		}
	}
	number, err := strconv.ParseUint(text, 10, 8)
	return Protocol(number), err == nil
}

func (p Protocol) String() string {
	if name, found := protocolNames[p]; found {
		return name
	}
	return "protocol " + strconv.Itoa(int(p))
}

// HasPorts reports whether the protocol has real ports.
func (p Protocol) HasPorts() bool { return p == TCP || p == UDP || p == SCTP }

// IsICMP reports whether the protocol has types in the place of ports.
func (p Protocol) IsICMP() bool { return p == ICMP || p == ICMPv6 }

// LastPort is the highest port. It holds the ports that have only a name.
const LastPort = 1<<16 - 1

func (p Protocol) at(port int) point { return point{number: int(p)*(LastPort+1) + port} }

func (p point) service() (Protocol, int) {
	return Protocol(p.number / (LastPort + 1)), p.number % (LastPort + 1)
}

// Services is a set of ports of any protocols. The zero value is empty.
type Services struct{ spans []span }

// AllTraffic holds every port of every protocol.
var AllTraffic = Services{[]span{{to: Protocol(255).at(LastPort + 1)}}}

// All returns every port of the protocol.
func (p Protocol) All() Services { return p.Range(0, LastPort) }

// Range returns the ports from first to last.
func (p Protocol) Range(first, last int) Services {
	first, last = max(first, 0), min(last, LastPort)
	if first > last {
		return Services{}
	}
	if p.HasPorts() && first == 1 {
		first = 0 // nothing listens there, so "1-65535" is all
	}
	return Services{[]span{{p.at(first), p.at(last + 1)}}}
}

// Ports returns single ports.
func (p Protocol) Ports(ports ...int) Services {
	sets := make([]Services, len(ports))
	for i, port := range ports {
		sets[i] = p.Range(port, port)
	}
	return Union(sets...)
}

// NamedPort returns a port whose number is not known.
func (p Protocol) NamedPort(name string) Services {
	return Services{[]span{p.at(LastPort).named(name)}}
}

// Union returns what is in any of the sets.
func Union(sets ...Services) Services {
	var spans []span
	for _, set := range sets {
		spans = append(spans, set.spans...)
	}
	return Services{merged(spans)}
}

// IsEmpty reports whether the set holds nothing.
func (s Services) IsEmpty() bool { return len(s.spans) == 0 }

// Without returns what is in s and not in other.
func (s Services) Without(other Services) Services { return Services{subtract(s.spans, other.spans)} }

// Overlaps reports whether the sets share a port.
func (s Services) Overlaps(other Services) bool {
	return !slices.Equal(s.Without(other).spans, s.spans)
}

// String gives, for example, "TCP 22, 80-90, UDP 53" or "all traffic but TCP 443".
func (s Services) String() string { return strings.Join(s.Words(), ", ") }

// Words gives the parts of String.
func (s Services) Words() []string {
	if s.IsEmpty() || s.spans[len(s.spans)-1].to != AllTraffic.spans[0].to {
		return s.list()
	}
	words := AllTraffic.Without(s).list()
	if len(words) == 0 {
		return []string{"all traffic"}
	}
	words[0] = "all traffic but " + words[0]
	return words
}

func (s Services) list() (words []string) {
	previous := ""
	add := func(protocol Protocol, ports string) {
		if name := protocol.String(); name != previous {
			ports, previous = name+" "+ports, name
		}
		words = append(words, ports)
	}
	for _, part := range s.spans {
		from, end := part.from, part.to.number
		if part.to.name != "" {
			end++
		}
		if from.name != "" {
			if name, isWhole := strings.CutSuffix(from.name, nameStart); isWhole {
				protocol, _ := from.service()
				add(protocol, "port "+strconv.Quote(name))
			}
			from.number++
		}
		for from.number < end {
			protocol, first := from.service()
			last := min(first+end-from.number-1, LastPort)
			if first == 0 && last == LastPort {
				words = append(words, "all "+protocol.String())
			} else {
				add(protocol, portsText(protocol, first, last))
			}
			from = protocol.at(last + 1)
		}
	}
	return words
}

func portsText(protocol Protocol, first, last int) string {
	if protocol.HasPorts() && first == 0 {
		first = min(1, last)
	}
	text := strconv.Itoa(first)
	if last > first {
		text += "-" + strconv.Itoa(last)
	}
	if protocol.IsICMP() {
		return "type " + text
	}
	return text
}
