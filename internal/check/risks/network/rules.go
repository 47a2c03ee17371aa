package network

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/firewall"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile/value"
)

// The providers' words, in lower case.
var (
	outboundWords = list("egress", "outbound", "true")
	anyWords      = list("*", "any", "all", "-1")
	allowWords    = list(
		"allow", "alwaysallow", "dnat", "throttle", "rate_based_ban", "apply_security_profile_group",
		"disabled", // the mode of a filter
	)

	peerWords = map[string]firewall.Peer{
		"*": firewall.Anywhere, "any": firewall.Anywhere,
		"internet": firewall.Internet.Called("Internet"), "virtualnetwork": firewall.Private.Called("VirtualNetwork"),
	}
	// azureServices is what Azure means by the address 0.0.0.0. It takes in the resources of every customer.
	azureServices = firewall.Named("all Azure services")
	itself        = firewall.Named("the group itself")
)

func isAmong(words []string, text string) bool { return slices.Contains(words, strings.ToLower(text)) }

// read returns what one side of a resource says about a firewall.
func (p *part) read(h *holder, side diff.Value) reading {
	r := &reader{part: p, holder: h, top: block{Value: side}}
	r.isMoot, r.isPrivate = r.holds(p.row.isMoot), r.holds(p.row.isPrivate)
	if p.row.read != nil {
		p.row.read(r)
	}
	for i := range p.row.rules {
		r.readLayout(&p.row.rules[i])
	}
	r.isOpen = r.allowsRest()
	r.settle(doubt{})
	return r.reading
}

func (r *reader) allowsRest() bool {
	if action := r.text(r.top, r.row.fallback); action != "" {
		return isAmong(allowWords, action)
	}
	if r.row.openWithout == "" || len(r.rules)+len(r.doubts) > 0 {
		return false
	}
	found := r.blocks(r.top, r.row.openWithout)
	return found == nil && r.unread == nil
}

func (r *reader) readLayout(l *layout) {
	collections := r.blocks(r.top, l.in)
	r.settle(doubt{})
	for _, collection := range collections {
		rules := r.blocks(collection, l.each)
		r.settle(doubt{})
		for _, rule := range rules {
			r.readRule(l, collection, rule)
		}
	}
}

func (r *reader) readRule(l *layout, collection, b block) {
	rule := firewall.Rule{Denies: l.denies, Services: r.services(&l.services, b)}
	if rule.Services.IsEmpty() && r.unread == nil {
		return
	}
	isOff := r.text(b, l.offIf) == "true"
	if isOff {
		r.unread = nil
		return
	}
	rule.Priority = r.number(collection, l.priority, 0)
	if action := r.text(collection, l.action); action != "" {
		rule.Denies = !isAmong(allowWords, action)
	}
	far, near := &l.source, &l.destination
	direction := r.text(b, l.direction)
	if l.isOutbound || isAmong(outboundWords, direction) {
		rule.Direction = firewall.Outbound
		far, near = near, far
	}
	sourcePorts := r.texts(b, l.sourcePorts...)
	if rule.Denies && !coversAll(sourcePorts) {
		r.settle(doubt{})
		return
	}
	isDecided := r.unread == nil
	peers := r.peers(b, &l.peers, far)
	if peers == nil && r.unread == nil && l.defaultPeer != "" {
		peers = append(peers, r.holder.parsePeer(l.defaultPeer))
	}
	rule.Targets = r.targets(b, &l.targets, near)
	if isDecided {
		r.add(rule, peers...)
	}
	if r.unread == nil {
		return
	}
	known := doubt{rest: fmt.Sprint(rule, peers)}
	if isDecided {
		known.services = wording(rule.Services, rule.Direction)
	}
	r.settle(known)
}

// coversAll reports whether port ranges set no limit.
func coversAll(ranges []string) bool {
	isAll := func(text string) bool { return text == "*" || text == "0-65535" || text == "1-65535" }
	return len(ranges) == 0 || slices.ContainsFunc(ranges, isAll)
}

func (r *reader) services(s *services, rule block) firewall.Services {
	if s.protocol == "" {
		return firewall.AllTraffic
	}
	var sets []firewall.Services
	for _, b := range r.blocks(rule, s.in) {
		for _, name := range r.texts(b, s.protocol) {
			sets = append(sets, r.service(s, b, name))
		}
	}
	return firewall.Union(sets...)
}

func (r *reader) service(s *services, b block, name string) firewall.Services {
	ranges := r.texts(b, s.ports...)
	isEvery := coversAll(ranges)
	protocol, isValid := firewall.ParseProtocol(name)
	switch {
	case isAmong(anyWords, name) && isEvery:
		return firewall.AllTraffic
	case isAmong(anyWords, name):
		return firewall.Union(r.ranges(s, b, firewall.TCP, ranges), r.ranges(s, b, firewall.UDP, ranges))
	case !isValid:
		r.malformed(b, s.protocol)
		return firewall.Services{}
	case protocol.IsICMP() && s.from != "":
		if icmpType := r.number(b, cmp.Or(s.icmpType, s.from), 0); icmpType >= 0 {
			return protocol.Ports(icmpType)
		}
	case protocol.HasPorts() && s.from != "":
		if to := r.number(b, s.to, -1); to >= 0 {
			return protocol.Range(r.number(b, s.from, 0), to)
		}
	case protocol.HasPorts() && !isEvery:
		return r.ranges(s, b, protocol, ranges)
	}
	return protocol.All()
}

// ranges reads texts such as "22" and "80-90".
func (r *reader) ranges(s *services, b block, protocol firewall.Protocol, texts []string) firewall.Services {
	var sets []firewall.Services
	for _, text := range texts {
		firstText, lastText, _ := strings.Cut(text, "-")
		first, firstErr := strconv.Atoi(strings.TrimSpace(firstText))
		last, lastErr := strconv.Atoi(strings.TrimSpace(cmp.Or(lastText, firstText)))
		if firstErr != nil || lastErr != nil {
			r.malformed(b, s.ports[0])
			continue
		}
		sets = append(sets, protocol.Range(first, last))
	}
	return firewall.Union(sets...)
}

func (f *family) parsePeer(text string) firewall.Peer {
	if peer, found := peerWords[strings.ToLower(text)]; found {
		return peer
	}
	switch {
	case text == "0.0.0.0":
		return azureServices
	case text == "0.0.0.0/0" && (f.subject != "" || f.hasOneWorld):
		return firewall.Anywhere.Called(text)
	}
	return firewall.ParsePeer(text)
}

func (r *reader) peers(b block, ends ...*end) (peers []firewall.Peer) {
	for _, e := range ends {
		for _, text := range r.texts(b, e.addresses...) {
			for address := range strings.SplitSeq(text, ",") {
				peers = append(peers, r.holder.parsePeer(strings.TrimSpace(address)))
			}
		}
		switch first, last := r.text(b, e.first), r.text(b, e.last); {
		case first == "" || last == "":
		case first == last:
			peers = append(peers, r.holder.parsePeer(first))
		default:
			peers = append(peers, r.holder.parsePeer(first+"-"+last))
		}
		if self := r.text(b, e.self); self == "true" {
			peers = append(peers, itself)
		}
		peers = append(peers, r.names(b, e.names...)...)
		if peers == nil && r.unread == nil && e.lastResort != "" {
			peers = r.names(b, e.lastResort)
		}
	}
	return peers
}

// names reads references to other objects. One whose id is not known yet is named by its resource.
func (r *reader) names(b block, paths ...string) (peers []firewall.Peer) {
	for _, path := range paths {
		walk(b, path, func(b block) {
			if b.Kind() == value.Unknown && !b.IsHidden() {
				if peer, found := r.holder.awaitedPeer(r.change, b.path); found {
					peers = append(peers, peer)
					return
				}
			}
			if b.isClear() {
				peers = append(peers, r.holder.namedPeer(b.Text()))
			} else {
				r.doubt(b)
			}
		})
	}
	return peers
}

// targets reads the near end. A rule that has both names and addresses there applies where they meet.
func (r *reader) targets(b block, named, addressed *end) []firewall.Peer {
	doubts := len(r.unread)
	targets, ranges := r.peers(b, named), r.peers(b, addressed)
	slices.SortFunc(ranges, byText)
	if targets == nil {
		targets = ranges
	} else if ranges != nil {
		where := strings.Join(textsOf(ranges), ", ")
		for i, target := range targets {
			targets[i] = firewall.Nested(target.String()+" at "+where, target.String(), where)
		}
	}
	if len(r.unread) > doubts {
		targets = append(targets, firewall.Named("a target that cannot be read"))
	}
	if slices.ContainsFunc(targets, isEverywhere) {
		return nil
	}
	slices.SortFunc(targets, byText)
	return targets
}

func isEverywhere(p firewall.Peer) bool { return isAnywhere(p) || p.String() == "0.0.0.0/0" }

func isAnywhere(p firewall.Peer) bool { return p.String() == firewall.Anywhere.String() }

func byText(a, b firewall.Peer) int { return strings.Compare(a.String(), b.String()) }

func textsOf(peers []firewall.Peer) []string {
	texts := make([]string, len(peers))
	for i, peer := range peers {
		texts[i] = peer.String()
	}
	return texts
}
