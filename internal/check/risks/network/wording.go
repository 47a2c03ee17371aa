package network

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/firewall"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile/value"
)

// effect is what a change does to some traffic.
type effect uint8

const (
	opens effect = iota
	closes
	// undenied and denied are for traffic that only a rule outside the plan could allow.
	undenied
	denied
)

func (e effect) widens() bool { return e == opens || e == undenied }

func (e effect) isAboutDeny() bool { return e == undenied || e == denied }

// fact is one effect of one resource's change.
type fact struct {
	firewall.Opening
	effect
	kind judge.Kind
	rank check.Rank
	// hadTargets is whether the firewall's other side has the same rule for some targets only.
	hadTargets bool
	// peers are the Peer of each fact that was joined into this one.
	peers []string
}

func (f fact) where() string { return strings.Join(textsOf(f.Targets), ",") }

const mostDetails = 10

// wordFacts gives a resource at most one risk of each kind.
func (h *holder) wordFacts(s *share, facts []fact) {
	if len(facts) == 0 {
		return
	}
	// What becomes public is not also lost to the source that it had.
	exposed := map[string]firewall.Services{}
	for _, f := range facts {
		if f.kind == judge.Exposure {
			exposed[f.where()] = firewall.Union(exposed[f.where()], f.Services)
		}
	}
	byKind := map[judge.Kind][]fact{}
	for _, f := range facts {
		if f.effect == closes && f.Cause.Direction == firewall.Inbound {
			f.Services = f.Services.Without(exposed[f.where()])
		}
		if !f.Services.IsEmpty() {
			byKind[f.kind] = append(byKind[f.kind], f)
		}
	}
	for _, kind := range []judge.Kind{judge.Exposure, judge.AccessGained, judge.AccessLost} {
		if len(byKind[kind]) > 0 {
			h.wordKind(s, joined(byKind[kind]))
		}
	}
}

func (h *holder) wordKind(s *share, facts []fact) {
	lines := make([]string, len(facts))
	for i, f := range facts {
		lines[i] = f.sentence(h.subject)
	}
	first := facts[0]
	if h.isNew && first.kind == judge.AccessGained {
		s.firstRules = lines
		return
	}
	risk := judge.Risk{
		Kind: first.kind, Rank: first.rank, Message: lines[0], Details: shortList(lines[1:]),
		Attribute: h.blamedAttribute(s, first.Cause.Direction),
	}
	if len(lines) > 1 {
		risk.Message += ", and " + diff.Count(len(lines)-1, "more change")
	}
	if first.effect == closes && h.caveat != "" && !first.Peer.HasPublicAddress() && !first.Cause.Denies {
		risk.Details = append(risk.Details, h.caveat)
	}
	if first.effect == closes && s.part != h.own && h.repeatsInline(first.Cause) {
		risk.Details = append(risk.Details,
			"the inline rules of "+h.links.Name(h.own.change.Address)+" may bring it back, but only in a later apply")
	}
	s.risks = append(s.risks, risk)
}

// blamedAttribute picks the attribute that best shows where the peers of a direction come from.
func (h *holder) blamedAttribute(s *share, direction firewall.Direction) string {
	_, now := h.links.Sides(s.change)
	for _, l := range s.row.rules {
		if !l.covers(direction) {
			continue
		}
		for _, path := range under(l.in, slices.Concat(l.peers.addresses, l.source.addresses, l.peers.names)...) {
			name, _, _ := strings.Cut(path, ".")
			if !now.Get(name).IsEmpty() {
				return name
			}
		}
	}
	return ""
}

// firstRulesRisk is the one risk for all that new firewalls allow, but for what is public.
func firstRulesRisk(plan *judge.Plan, shares []*share) judge.Risk {
	first := shares[0].firstRules
	details := slices.Clone(first[1:])
	for _, s := range shares[1:] {
		for _, line := range s.firstRules {
			if len(details) < mostDetails {
				line = plan.Name(s.change.Address) + ": " + line
			}
			details = append(details, line)
		}
	}
	message := "in a new firewall, " + first[0]
	if len(details) > 0 {
		message += ", and new firewalls have " + diff.Count(len(details), "more such rule")
	}
	return judge.Risk{Kind: judge.AccessGained, Rank: check.Routine, Message: message, Details: shortList(details)}
}

func (h *holder) doubtsRisk(s *share) judge.Risk {
	doubts := s.sides[after].doubts
	if len(doubts) == 0 {
		doubts = s.sides[before].doubts
	}
	var lines []string
	for _, d := range doubts {
		lines = append(lines, d.sentence(h.subject))
	}
	lines = slices.Compact(lines)
	risk := judge.Risk{Kind: judge.NotJudged, Message: lines[0], Details: shortList(lines[1:])}
	if h.isNew {
		risk.Rank = check.Routine
	}
	return risk
}

func (d doubt) sentence(subject string) string {
	part, why := d.parts[0], " cannot be read"
	switch {
	case part.Kind() == value.Unknown:
		why = " is unknown until apply"
	case part.IsHidden():
		why = " is hidden"
	}
	what := "the rule"
	switch {
	case subject != "":
		what = "access to " + subject
	case d.services != "":
		what = "the rule for " + d.services
	}
	return part.path + why + ", so " + what + " is not judged"
}

func shortList(lines []string) []string {
	if len(lines) <= mostDetails {
		return lines
	}
	return append(lines[:mostDetails:mostDetails], "and "+diff.Count(len(lines)-mostDetails, "other"))
}

// joined joins the facts about one peer, and then those about the same services. The most urgent comes first.
func joined(facts []fact) []fact {
	for i := range facts {
		facts[i].peers = []string{facts[i].Peer.String()}
	}
	facts = joinBy(facts, func(f fact) string { return f.peers[0] })
	facts = joinBy(facts, func(f fact) string { return f.Services.String() })
	slices.SortStableFunc(facts, func(a, b fact) int { return cmp.Compare(a.rank, b.rank) })
	return facts
}

func joinBy(facts []fact, alike func(fact) string) (result []fact) {
	type key struct {
		effect                   effect
		rank                     check.Rank
		direction                firewall.Direction
		alike, targets, replaced string
	}
	var groups [][]fact
	index := map[key]int{}
	for _, f := range facts {
		k := key{f.effect, f.rank, f.Cause.Direction, alike(f), f.where(), strings.Join(textsOf(f.Replaced), ",")}
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], f)
	}
	for _, group := range groups {
		f := group[0]
		sets := []firewall.Services{f.Services}
		for _, other := range group[1:] {
			sets = append(sets, other.Services)
			f.peers = append(f.peers, other.peers...)
		}
		f.Services, f.peers = firewall.Union(sets...), slices.Compact(f.peers)
		result = append(result, f)
	}
	return result
}

// sentence gives, for example, "TCP 22 on bastion opens to 0.0.0.0/0 (was 10.0.0.0/8)".
func (f fact) sentence(subject string) string {
	text := cmp.Or(subject, wording(f.Services, f.Cause.Direction))
	switch {
	case len(f.Targets) > 0:
		text += " on " + some(textsOf(f.Targets))
	case f.hadTargets && f.effect == opens:
		text += " on every target"
	case f.hadTargets && f.effect == closes:
		text += " on the other targets"
	}
	peers := some(f.peers)
	switch f.effect {
	case undenied:
		return "a deny no longer covers " + text + " for " + peers
	case denied:
		return "a deny now covers " + text + " for " + peers
	case opens:
		return text + " opens to " + peers + aside("was", f.Replaced)
	}
	return text + " closes to " + peers + aside("now", f.Replaced)
}

func aside(when string, peers []firewall.Peer) string {
	if len(peers) == 0 {
		return ""
	}
	return " (" + when + " " + some(textsOf(peers)) + ")"
}

func some(names []string) string {
	for i, name := range names {
		names[i] = check.Shortened(name)
	}
	return check.Some(names)
}

func wording(services firewall.Services, direction firewall.Direction) string {
	const mostWords = 8
	words := services.Words()
	text := strings.Join(words[:min(len(words), mostWords)], ", ")
	if len(words) > mostWords {
		text += " and " + diff.Count(len(words)-mostWords, "other")
	}
	if direction == firewall.Inbound {
		return text
	}
	if rest, isAll := strings.CutPrefix(text, "all "); isAll {
		return "all outbound " + rest
	}
	return "outbound " + text
}
