package network

import (
	"math"
	"slices"

	"github.com/planinspect/planinspect/internal/check/risks/firewall"
	"github.com/planinspect/planinspect/internal/diff"
)

// family is one kind of firewall, with all the types that give it rules.
type family struct {
	// holders are the firewalls themselves, and members the resources that add rules to one.
	holders, members []row
	// defaults are the rules that the cloud adds to each firewall.
	defaults []*firewall.Rule
	// subject names what a list of sources guards. It is empty for a firewall that knows ports.
	subject string
	// parseKey, if set, reduces the ways to refer to a holder to a name and a scope.
	parseKey func(text, scope string) (string, string)
	// isNews, if set, picks what is worth a risk in a new firewall, which without one would be open.
	isNews func(*firewall.Opening) bool
	// isLayered is whether rules outside the plan usually apply too, so that a deny matters with no allow in sight.
	isLayered bool
	// isInternal is whether the firewall lies behind others, so that "any address" is not the internet.
	isInternal bool
	// hasOneWorld is whether 0.0.0.0/0 is only another spelling of "any address". In a list of sources it always is.
	hasOneWorld bool
	// isStateless is whether replies need rules of their own.
	isStateless bool
	// caveat is a detail for each path that closes.
	caveat string
}

// row says how to read some resource types. Attributes are dotted paths, which lead through all nested blocks.
type row struct {
	types []string
	// key is the attribute that names the firewall, within scope. A holder is also known by its id.
	key, scope string
	rules      []layout
	// read, if set, reads rules that no layout can describe, from the attributes in reads.
	read  func(*reader)
	reads []string

	// fallback says "Allow" or "Deny" to what no rule matches.
	// Failing that, all is allowed while nothing is set at openWithout.
	fallback, openWithout string
	// opensBySwitch is whether another judge reports it when the fallback stops denying.
	opensBySwitch bool
	// takesOver is whether a member sets the holder's own rules, and lifts them when it is destroyed.
	takesOver bool
	// isMoot reports whether the rules have no effect. The switch that decides it is another judge's.
	isMoot *condition
	// isPrivate reports whether the endpoint cannot be reached from the internet, whatever the rules allow.
	isPrivate *condition
}

func (r *row) hasRules() bool { return r.rules != nil || r.read != nil || r.fallback != "" }

// condition is a test of an attribute's values.
type condition struct {
	path string
	test func(diff.Value) bool
}

func is(path, text string) *condition {
	return &condition{path, func(v diff.Value) bool { return v.Text() == text }}
}

// layout says where the parts of a rule are.
type layout struct {
	// in leads to the blocks that are rules, if the resource is not one itself.
	in string
	// each leads on to the rules, if those blocks are collections that have only the action and the priority.
	each string

	// direction and action are attributes. Without them, isOutbound and denies decide.
	direction, action  string
	isOutbound, denies bool
	priority           string
	// offIf is true in a rule that is not enforced.
	offIf    string
	services services
	// sourcePorts can narrow a deny, but not an allow: a client may choose its own port.
	sourcePorts []string

	// peers are the far end and targets the near one. The direction says which source and destination are.
	peers, targets, source, destination end
	// defaultPeer stands in for a far end that is not given.
	defaultPeer string
}

// covers reports whether the layout may hold rules of a direction.
func (l *layout) covers(direction firewall.Direction) bool {
	return l.direction != "" || l.isOutbound == (direction == firewall.Outbound)
}

// services says where a rule's protocols and ports are. The zero value means all traffic.
type services struct {
	// in leads to blocks that have the rest. A rule with no such block is no rule.
	in       string
	protocol string
	// Ports are given as from and to, or as texts such as "80-90".
	from, to string
	ports    []string
	// icmpType is the attribute for it, if that is not from.
	icmpType string
}

// end says where one end of a rule is.
type end struct {
	// addresses hold addresses, CIDR blocks or service tags, and names refer to other objects.
	addresses, names []string
	// first and last are the two ends of a range.
	first, last string
	// self is true in a rule about the members of the group itself.
	self string
	// lastResort is a name that counts only if the end has nothing else, since the provider computes it otherwise.
	lastResort string
}

// paths lists every attribute that the row reads, from the top of the resource.
func (r *row) paths() []string {
	paths := append([]string{r.key, r.scope, r.fallback, r.openWithout}, r.reads...)
	for _, c := range []*condition{r.isMoot, r.isPrivate} {
		if c != nil {
			paths = append(paths, c.path)
		}
	}
	for _, l := range r.rules {
		paths = append(paths, l.paths()...)
	}
	return under("", paths...)
}

func (l *layout) paths() []string {
	s := l.services
	paths := under(s.in, append([]string{s.protocol, s.from, s.to, s.icmpType}, s.ports...)...)
	paths = append(append(paths, l.direction, l.offIf), l.sourcePorts...)
	for _, e := range []end{l.peers, l.targets, l.source, l.destination} {
		paths = slices.Concat(paths, e.addresses, e.names, []string{e.first, e.last, e.self, e.lastResort})
	}
	return under(l.in, append(under(l.each, paths...), l.action, l.priority)...)
}

// under puts a block in front of paths, and drops the empty ones.
func under(block string, paths ...string) (full []string) {
	for _, path := range paths {
		if path != "" {
			full = append(full, join(block, path))
		}
	}
	return full
}

func join(block, path string) string {
	if block == "" || path == "" {
		return block + path
	}
	return block + "." + path
}

// The rest are short forms for the tables.

func list(items ...string) []string { return items }

func addresses(paths ...string) end { return end{addresses: paths} }

// sources is the layout of a plain list of allowed addresses.
func sources(paths ...string) []layout { return []layout{{peers: addresses(paths...)}} }

// bothWays is a layout for the inbound rules in "ingress" and the outbound ones in "egress".
func bothWays(l layout) []layout {
	outbound := l
	l.in = "ingress"
	outbound.in, outbound.isOutbound = "egress", true
	return []layout{l, outbound}
}

// allowList is the family of a resource that keeps its own list of sources.
func allowList(subject string, r row) *family {
	f := &family{subject: subject, holders: []row{r}}
	if r.openWithout != "" {
		f.isNews = isPublic
	}
	return f
}

// switched is allowList for a resource whose creation is another judge's, since a switch makes it public.
func switched(subject string, r row) *family {
	return &family{subject: subject, holders: []row{r}, isNews: never}
}

func isPublic(o *firewall.Opening) bool { return o.IsPublic }

func never(*firewall.Opening) bool { return false }

// allowRest allows what no other rule matches.
func allowRest(direction firewall.Direction) *firewall.Rule {
	return &firewall.Rule{
		Direction: direction, Priority: math.MaxInt, Peer: firewall.Anywhere, Services: firewall.AllTraffic,
	}
}

func allowRestBothWays() []*firewall.Rule {
	return []*firewall.Rule{allowRest(firewall.Inbound), allowRest(firewall.Outbound)}
}
