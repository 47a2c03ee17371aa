package access

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// finding is one risk at one resource.
type finding struct {
	judge.Risk
	at *resource
	// also are the definitions that come or go with it.
	also        []*resource
	differences []ranked
}

type ranked struct {
	difference
	rank check.Rank
}

type findingKey struct {
	kind judge.Kind
	at   *resource
}

// findings keeps the order in which they were found.
type findings struct {
	list  []*finding
	byKey map[findingKey]*finding
	// isAbout has the resources that cause a difference, or define one.
	isAbout map[*resource]bool
}

func (all *findings) of(kind judge.Kind, at *resource) *finding {
	key := findingKey{kind, at}
	if all.byKey[key] == nil {
		all.byKey[key] = &finding{Risk: judge.Risk{Kind: kind, Rank: check.Routine}, at: at}
		all.list = append(all.list, all.byKey[key])
	}
	return all.byKey[key]
}

func (r *run) report(differences []difference) {
	found := &findings{byKey: map[findingKey]*finding{}, isAbout: map[*resource]bool{}}
	for _, d := range differences {
		r.file(found, d)
	}
	for _, f := range found.list {
		r.word(f)
	}
	for _, h := range r.ordered {
		for _, c := range h.blindClaims() {
			found.of(judge.AccessLost, c.from).prepend(wipeText(h, c), check.Serious)
		}
	}
	isOrdinary := sync.OnceValue(r.ordinaryDoubts)
	for _, edited := range r.edited {
		if edited.doubt.reason != "" {
			r.fileDoubt(found, edited, isOrdinary()[edited])
		}
	}
	r.raise(found.list)
}

func (r *run) file(found *findings, d difference) {
	if d.kind != judge.Exposure && d.isVague() {
		d.kind = judge.NotJudged
	}
	f := found.of(d.kind, d.cause())
	f.differences = append(f.differences, ranked{d, r.rank(d)})
	if d.defined != nil && d.defined.from.isEdited {
		f.also = append(f.also, d.defined.from)
		found.isAbout[d.defined.from] = true
	}
	found.isAbout[f.at] = true
}

const (
	// A message takes a second sentence only within shortMessage, and is cut at longestMessage.
	shortMessage, longestMessage = 200, 300
	mostDetails                  = 40
)

// word puts the weightiest differences into the message. If that is not all, the details have them in full.
func (r *run) word(f *finding) {
	slices.SortStableFunc(f.differences, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	first := f.differences[0]
	f.Rank = first.rank
	written := first.entry
	if written.from != f.at {
		written = first.defined
	}
	f.Attribute, _, _ = strings.Cut(written.attribute, ".")
	sentences := make([]sentence, len(f.differences))
	for i, d := range f.differences {
		sentences[i] = d.sentence()
	}
	sentences = merge(sentences)
	own := r.standInEnd(f.at)
	var short, full []string
	for i, s := range sentences[:min(len(sentences), mostDetails)] {
		text := strings.ReplaceAll(s.text(check.Some), own, ")")
		if i == 0 || len(short) == i && len(strings.Join(short, "; "))+len(text) < shortMessage {
			short = append(short, diff.Shortened(text, longestMessage))
		}
		full = append(full, strings.ReplaceAll(s.text(all), own, ")"))
	}
	f.Message = strings.Join(short, "; ")
	if more := len(sentences) - len(short); more > 0 {
		f.Message += "; and " + diff.Count(more, "more change")
	}
	for i, text := range full {
		if i >= len(short) || text != short[i] {
			f.Details = append(f.Details, text)
		}
	}
	if more := len(sentences) - len(full); more > 0 {
		f.Details = append(f.Details, "and "+diff.Count(more, "more change"))
	}
}

func (f *finding) prepend(text string, rank check.Rank) {
	f.Message = strings.TrimSuffix(text+"; "+f.Message, "; ")
	f.Rank = min(f.Rank, rank)
}

// blindClaims returns the new claims that take away what the plan cannot see.
func (h *holder) blindClaims() (claims []claim) {
	// A role and a dataset list all that they have.
	if len(h.claims[after]) == 0 || h.isCreated() || h.owners != nil && (h.kind == role || h.kind == dataset) {
		return nil
	}
	had := map[string]bool{}
	for _, c := range h.claims[before] {
		had[c.group] = true
	}
	for _, c := range h.claims[after] {
		if !had[c.group] && !had[everything] {
			claims = append(claims, c)
		}
	}
	return claims
}

func wipeText(h *holder, c claim) string {
	if h.kind.class == identity {
		return h.label(c.from) + " loses any " + c.group + " that are not listed here, which the plan cannot see"
	}
	return "whoever is not listed here loses " + c.group + " on " + h.label(c.from) +
		", and the plan cannot see who has it"
}

// ordinaryDoubts says which resources write only to holders that the plan destroys, or creates and cannot expose.
func (r *run) ordinaryDoubts() map[*resource]bool {
	isOrdinary := map[*resource]bool{}
	for _, h := range r.ordered {
		isHarmless := h.isDestroyed() || h.isCreated() && h.kind.class != reachable
		for _, e := range slices.Concat(h.entries[:]...) {
			was, isSeen := isOrdinary[e.from]
			isOrdinary[e.from] = (was || !isSeen) && isHarmless
		}
	}
	return isOrdinary
}

func (r *run) fileDoubt(found *findings, at *resource, isOrdinary bool) {
	isReported := found.isAbout[at]
	if at.doubt.isForeseen && isReported && !at.doubt.isPartial {
		return
	}
	f := found.of(judge.NotJudged, at)
	f.Attribute = at.doubt.attribute
	switch {
	case f.Message != "":
		f.Message = at.doubt.reason + "; as written, " + f.Message
	case at.doubt.isForeseen && !isReported && !at.doubt.isPartial:
		f.Message = at.doubt.reason + "; as written, it changes no one's access"
	case at.doubt.isForeseen || isOrdinary:
		f.Message = at.doubt.reason
	default:
		f.prepend(at.doubt.reason, check.Notable)
	}
	if awaited := r.awaited(at, at.doubt.attribute); awaited != nil && strings.HasSuffix(at.doubt.reason, isUnknown) {
		f.Details = append(f.Details, "it waits for "+check.Some(awaited))
	}
}

// mostRoutine is how many routine risks of a kind are listed one by one.
const mostRoutine = 3

var routineMessages = map[judge.Kind]string{
	judge.AccessGained: "ordinary grants that come with new resources",
	judge.NotJudged:    "policies that come with new resources are unknown until apply, or hidden",
}

func (r *run) raise(found []*finding) {
	type groupKey struct {
		kind  judge.Kind
		block planfile.Address
	}
	groups := map[groupKey][]*finding{}
	keyOf := func(f *finding) (key groupKey, isRoutine bool) {
		key.kind = f.Kind
		if address := f.at.change.Address; r.Config == nil || !r.Config.HasSource { // only a place can join two blocks
			key.block = planfile.Address{Module: address.ModuleKey(), Type: address.Type, Name: address.Name}
		}
		return key, f.Rank == check.Routine && routineMessages[f.Kind] != "" && isCreated(f.at.change)
	}
	for _, f := range found {
		if key, isRoutine := keyOf(f); isRoutine {
			groups[key] = append(groups[key], f)
		}
	}
	for _, f := range found {
		key, isRoutine := keyOf(f)
		switch group := groups[key]; {
		case !isRoutine || len(group) <= mostRoutine:
			r.raiseAt(f)
		case group[0] == f:
			r.raiseAt(r.joined(group))
		}
	}
}

func (r *run) joined(group []*finding) *finding {
	kind := group[0].Kind
	risk := judge.Risk{Kind: kind, Rank: check.Routine, Message: routineMessages[kind]}
	joined := &finding{Risk: risk, at: group[0].at}
	for i, f := range group {
		joined.also = append(append(joined.also, f.at), f.also...)
		if i < mostDetails {
			joined.Details = append(joined.Details, r.Name(f.at.change.Address)+": "+f.Message)
		}
	}
	if more := len(group) - mostDetails; more > 0 {
		joined.Details = append(joined.Details, "and "+diff.Count(more, "more resource"))
	}
	return joined
}

// raiseAt names a finding's other resources as instances of the same risk, by giving their hits the same place.
func (r *run) raiseAt(f *finding) {
	r.Raise(f.at.change, f.Risk)
	hit := r.Raised[f.Kind][len(r.Raised[f.Kind])-1]
	seen := map[*resource]bool{f.at: true}
	for _, other := range f.also {
		if !seen[other] {
			seen[other] = true
			hit.Address = other.change.Address
			r.Raised[f.Kind] = append(r.Raised[f.Kind], hit)
		}
	}
}
