package access

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/check/risks/policy"
)

// sentence says what some principals gain or lose, such as "role ci gains s3:GetObject on logs/*".
type sentence struct {
	lists [3][]string
	frame
}

// The lists of a sentence.
const (
	who = iota
	actions
	resources
)

// frame is what two sentences must share to become one.
type frame struct {
	isGain, byDeny bool
	// through is the policy or the role that gives the actions.
	through, conditions, remark string
}

func (h *holder) label(at *resource) string {
	switch {
	case h.kind.noun == "":
		return ""
	case slices.Contains(h.owners, at.change):
		return "this " + h.kind.noun
	case h.name == "":
		return "the " + h.kind.noun
	case h.isUnnamed, strings.HasPrefix(h.name, theNew), strings.HasPrefix(h.name, "arn:"):
		return h.name
	}
	return h.kind.noun + " " + h.name
}

func partText(part policy.Part) string {
	text := strings.Join(part.Patterns, " that matches ")
	if len(part.Except) > 0 {
		text += " (except " + strings.Join(part.Except, ", ") + ")"
	}
	return text
}

func conditionTexts(conditions []policy.Condition) []string {
	texts := make([]string, len(conditions))
	for i, c := range conditions {
		texts[i] = c.String()
	}
	return texts
}

func (d difference) sentence() sentence {
	at := d.cause()
	s := sentence{frame: frame{isGain: d.isGain, byDeny: d.Cause != policy.ByAllow, remark: d.remark()}}
	s.lists[who] = []string{d.subject(at)}
	s.lists[actions] = []string{partText(d.Action)}
	if where := d.where(at); where != "" {
		s.lists[resources] = []string{where}
	}
	if d.defined != nil && d.defined.from != at {
		s.through = d.entry.uses.label(at)
	}
	s.conditions = strings.Join(conditionTexts(d.Conditions), " and ")
	return s
}

func (d difference) subject(at *resource) string {
	name := partText(d.Principal)
	rest, isAnyone := strings.CutPrefix(name, "*")
	switch {
	case name == policy.Holder:
		return d.holder.label(at)
	case isAnyone && d.kind == judge.Exposure:
		return "anyone" + rest
	case isAnyone:
		return "any principal" + rest
	case d.kind == judge.Exposure:
		return "anyone (" + name + ")"
	}
	return name
}

func (d difference) where(at *resource) string {
	name := partText(d.Resource)
	switch {
	case d.holder.kind == tenant:
		return d.scope(name)
	case name != "*":
		return name
	case d.Principal.Patterns[0] != policy.Holder:
		return d.holder.label(at)
	case d.layer == byName || d.holder.kind.class == definition && d.holder.kind.family != role.family:
		return ""
	}
	return name
}

// scope undoes what made a pattern of an Azure scope.
func (d difference) scope(name string) string {
	if d.holder.kind != tenant {
		return name
	}
	if name == below {
		return "/"
	}
	return strings.TrimSuffix(name, below)
}

// remark says what both sides share.
func (d difference) remark() string {
	var places []string
	for _, name := range d.SharedOn {
		places = append(places, d.scope(name))
	}
	both := check.Some(d.Shared)
	if both != "" && places != nil {
		both += " on "
	}
	both += check.Some(places)
	if d.SharedIf != nil {
		both = "if " + strings.Join(conditionTexts(d.SharedIf), " and ")
	}
	isPlain := d.Cause == policy.ByAllow
	switch {
	case both == "":
	case isPlain && d.isGain:
		both = "was only " + both
	case isPlain:
		both = "now only " + both
	case d.isGain:
		both = "still denied: " + both
	default:
		both = "already denied: " + both
	}
	if d.Undecided {
		return strings.TrimPrefix(both+"; the two sides cannot be compared exactly", "; ")
	}
	return both
}

// merge joins the sentences that differ in only one list.
func merge(sentences []sentence) []sentence {
	type key struct {
		frame
		lists [3]string
	}
	for _, joined := range []int{actions, resources, who} {
		var merged []sentence
		positions := map[key]int{}
		for _, s := range sentences {
			k := key{frame: s.frame}
			for i, list := range s.lists {
				if i != joined {
					k.lists[i] = strings.Join(list, "\n")
				}
			}
			if i, found := positions[k]; found {
				merged[i].lists[joined] = append(merged[i].lists[joined], s.lists[joined]...)
				continue
			}
			positions[k] = len(merged)
			merged = append(merged, s)
		}
		for i := range merged {
			merged[i].lists[joined] = distinct(merged[i].lists[joined])
		}
		sentences = merged
	}
	return sentences
}

func distinct(names []string) []string {
	if len(names) < 2 {
		return names
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		wasSeen := seen[name]
		seen[name] = true
		return wasSeen
	})
}

func (s sentence) verb() string {
	forms := [2]string{"loses", "lose"}
	switch {
	case s.byDeny && s.isGain:
		forms = [2]string{"is no longer denied", "are no longer denied"}
	case s.byDeny:
		forms = [2]string{"is now denied", "are now denied"}
	case s.isGain:
		forms = [2]string{"gains", "gain"}
	}
	return forms[min(len(s.lists[who]), len(forms))-1]
}

// text words the sentence, with each list as join has it.
func (s sentence) text(join func([]string) string) string {
	text := join(s.lists[who]) + " " + s.verb() + " " + join(s.lists[actions])
	clauses := [][2]string{{" on ", join(s.lists[resources])}, {" if ", s.conditions}, {" through ", s.through}}
	for _, clause := range clauses {
		if clause[1] != "" {
			text += clause[0] + clause[1]
		}
	}
	if s.remark != "" {
		text += " (" + s.remark + ")"
	}
	return text
}

func all(names []string) string { return strings.Join(names, ", ") }
