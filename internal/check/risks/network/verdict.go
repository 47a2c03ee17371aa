package network

import (
	"slices"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/firewall"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
)

var (
	// guarded are the ports of remote administration, file sharing, databases, queues and clusters.
	guarded = firewall.Union(
		firewall.TCP.Ports(
			20, 21, 22, 23, 135, 139, 389, 445, 1433, 1434, 1521, 2049, 2181, 2375, 2376, 2379, 2380, 3306, 3389, 5432,
			5439, 5601, 5672, 5900, 5984, 5985, 5986, 6379, 6380, 6443, 8086, 8182, 9042, 9092, 9200, 9300, 10250,
			11211, 26257, 27017, 27018,
		),
		firewall.UDP.Ports(161, 3389, 11211),
	)
	// web is what a public site serves.
	web = firewall.Union(
		firewall.TCP.Ports(80, 443), firewall.UDP.Ports(443), firewall.ICMP.All(), firewall.ICMPv6.All(),
	)
	// ephemeral are the ports that replies may come back to, and replies those that every system uses.
	ephemeral = firewall.Union(firewall.TCP.Range(1024, firewall.LastPort), firewall.UDP.Range(1024, firewall.LastPort))
	replies   = firewall.Union(firewall.TCP.Range(49152, 60999), firewall.UDP.Range(49152, 60999))
)

// outcome is what there is to say about a share.
type outcome struct {
	risks []judge.Risk
	// firstRules are the ordinary rules of a new firewall. Those of a whole plan become one risk.
	firstRules []string
}

// comparison is the two sides of one firewall.
type comparison struct {
	*holder
	rules [2][]*firewall.Rule
	// owners has the edited resources that give a rule on either side.
	owners [2]map[*firewall.Rule][]*share
	facts  map[*share][]fact
}

// judge sets the outcome of each share.
func (h *holder) judge() {
	if h.isGone || h.isRenamed || slices.ContainsFunc(h.shares, (*share).isLeftToSwitch) {
		return
	}
	if h.model != nil && !h.model.isRenamed {
		h.shares[0].outcome = h.model.shares[0].outcome
		return
	}
	c := newComparison(h)
	err := c.findFacts()
	for _, s := range h.shares {
		if err != nil && s.isEdited {
			message := "the firewall is not judged: " + err.Error()
			s.risks = append(s.risks, judge.Risk{Kind: judge.NotJudged, Message: message})
		}
		if s.isInDoubt() && (!h.isNew || h.isNews == nil) {
			s.risks = append(s.risks, h.doubtsRisk(s))
		}
		h.wordFacts(s, c.facts[s])
	}
}

// isLeftToSwitch reports whether a switch, which another judge reports, matters more than the rules.
func (s *share) isLeftToSwitch() bool {
	old, now := s.sides[before], s.sides[after]
	return old.isMoot || now.isMoot || s.row.opensBySwitch && s.gives[before] && !old.isOpen && now.isOpen
}

func newComparison(h *holder) *comparison {
	c := &comparison{holder: h, facts: map[*share][]fact{}}
	open := allowRest(firewall.Inbound)
	for side := range c.rules {
		c.owners[side] = map[*firewall.Rule][]*share{}
		c.rules[side] = slices.Clone(h.defaults)
		for _, s := range h.shares {
			given := s.sides[side]
			// What cannot be read may be the old rules in another form, so none of them is taken for gone.
			if side == after && len(given.doubts) > 0 && s.isInDoubt() {
				given.rules = slices.Concat(given.rules, s.sides[before].rules)
				given.isOpen = given.isOpen || s.sides[before].isOpen
			}
			if given.isOpen && !h.isNew {
				given.rules = append(slices.Clip(given.rules), open)
			}
			c.add(side, s, given.rules)
		}
	}
	return c
}

func (c *comparison) add(side int, s *share, rules []*firewall.Rule) {
	c.rules[side] = append(c.rules[side], rules...)
	for _, rule := range rules {
		if owners := c.owners[side][rule]; len(owners) == 0 || owners[len(owners)-1] != s {
			c.owners[side][rule] = append(owners, s)
		}
	}
}

func (c *comparison) findFacts() error {
	for _, e := range []effect{opens, closes, undenied, denied} {
		if c.isNew && e != opens || e.isAboutDeny() && !c.mayHaveUnseenRules() {
			continue
		}
		if err := c.find(e); err != nil {
			return err
		}
	}
	return nil
}

// mayHaveUnseenRules reports whether a deny may hold back an allow that is not in the plan.
func (c *comparison) mayHaveUnseenRules() bool {
	denies := func(rule *firewall.Rule) bool { return rule.Denies }
	return (c.isLayered || c.own == nil) && slices.ContainsFunc(slices.Concat(c.rules[:]...), denies)
}

// find adds the facts of one effect.
func (c *comparison) find(e effect) error {
	from, to := before, after
	if !e.widens() {
		from, to = after, before
	}
	narrow, wide := c.rules[from], c.rules[to]
	if e.isAboutDeny() {
		unseen := allowRestBothWays()
		narrow, wide = slices.Concat(narrow, unseen), slices.Concat(wide, unseen)
	}
	openings, err := firewall.Opened(narrow, wide)
	told, targeted := c.told(e), untargeted(narrow)
	for _, o := range openings {
		owners := c.owners[to][o.Cause]
		if o.Cause.Denies {
			owners = c.owners[from][o.Cause]
		}
		for _, s := range owners {
			if !told[s] && (o.Cause.Denies || !e.isAboutDeny()) {
				c.note(s, fact{Opening: *o, effect: e, hadTargets: targeted[o.Cause.String()]})
			}
		}
	}
	return err
}

// untargeted returns how the rules that have targets would read without them.
func untargeted(rules []*firewall.Rule) map[string]bool {
	texts := map[string]bool{}
	for _, rule := range rules {
		if rule.Targets != nil {
			wide := *rule
			wide.Targets = nil
			texts[wide.String()] = true
		}
	}
	return texts
}

// told returns the resources of which a change to a deny would say nothing new.
func (c *comparison) told(e effect) map[*share]bool {
	told := map[*share]bool{}
	for s, facts := range c.facts {
		told[s] = e.isAboutDeny() && slices.ContainsFunc(facts, func(f fact) bool { return f.widens() == e.widens() })
	}
	return told
}

// note gives a fact its kind and rank, and keeps it if it is news.
func (c *comparison) note(s *share, f fact) {
	isInbound := f.Cause.Direction == firewall.Inbound
	if c.isNew && (!isInbound || c.isNews != nil && !c.isNews(&f.Opening)) {
		return
	}
	isBehindOthers := s.sides[after].isPrivate || c.isInternal && isAnywhere(f.Peer)
	switch {
	case f.effect == opens && isInbound && f.IsPublic && !isBehindOthers:
		f.kind = judge.Exposure
	case f.widens():
		f.kind = judge.AccessGained
	default:
		f.kind = judge.AccessLost
	}
	if f.isAboutDeny() {
		f.Peer, f.Targets, f.Replaced = f.Cause.Peer, f.Cause.Targets, nil
	}
	f.rank = c.rank(f)
	c.facts[s] = append(c.facts[s], f)
}

func (c *comparison) rank(f fact) check.Rank {
	isGuarded := f.Services.Overlaps(guarded)
	isForReplies := c.isStateless && f.Services.Overlaps(replies) && f.Services.Without(ephemeral).IsEmpty()
	switch {
	case f.effect == denied || isForReplies && f.widens():
		return check.Routine
	case f.effect != opens || f.Cause.Direction == firewall.Outbound:
		return check.Notable
	case f.kind == judge.Exposure && isGuarded:
		return check.Critical
	case f.kind == judge.Exposure && f.Services.Without(web).IsEmpty():
		return check.Routine
	case f.kind == judge.Exposure:
		return check.Serious
	case isGuarded && (f.Peer.HasPublicAddress() || f.Peer.String() == azureServices.String()):
		return check.Serious
	}
	return check.Notable
}
