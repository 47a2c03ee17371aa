package why

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
)

// link is a node in the graph of causes.
type link struct {
	// text is made of masked parts.
	text       string
	isInferred bool
	place      hcl.Range
	showsCode  bool

	// causes end with the guesses: those that meet no change in the plan.
	causes      []*link
	guesses     int
	meetsChange bool
	effects     []*link

	// change is set on the link for a whole change, and owner on each of its direct causes.
	change, owner *planfile.ResourceChange
	// target is set on a reference to something that changes. The chain goes on among that change's causes.
	target *planfile.ResourceChange
	// attribute is the one that a reference reads, or that a direct cause is about.
	attribute string
	// through names a direct cause in a list of effects.
	through string
	// isUnknown marks a direct cause whose new value is not known, and isIncidental one that did not decide the action.
	isUnknown, isIncidental bool
	// forces marks a direct cause that forces a replacement.
	forces bool
	// isContext marks a direct cause that is true, but adds nothing to another.
	isContext bool

	// evidence is set on a direct cause, and suspect on whatever can be a root cause.
	evidence *evidence
	suspect  *suspect
	// verdict is that on the evidence. It is nil until it is needed.
	verdict *verdict
}

// links is the part of the graph that has been built.
type links struct {
	ofChange map[*planfile.ResourceChange]*link
	ofSource map[sourceKey][]*link
	// references are those to each change. They are all there once isWhole.
	references map[*planfile.ResourceChange][]*link
	isWhole    bool
	depth      int
	// waits are the links to all that changes in a resource or a module call, and rereads those to data sources.
	waits   map[planfile.Address][]*link
	rereads map[planfile.Address]*planfile.ResourceChange

	// Many links show the same code, variable or block, which is worked out once.
	code         map[hcl.Range]string
	lines        map[hcl.Range][]string
	inputs       map[string]input
	targets      map[*config.Module]map[target]*config.Block
	vocabularies map[wording]*vocabulary
	// settings say where each expression of a module is written.
	settings map[*config.Module]map[hclsyntax.Expression]setting
	// roots are those of each direct cause, and votes count the direct causes that have no other suspect.
	roots map[*link][]root
	votes map[rootKey]int
	// shifts is nil until it is needed.
	shifts map[*planfile.ResourceChange]string
}

type sourceKey struct {
	name    string
	term    eval.TermKey
	address planfile.Address
}

func newLinks() links {
	return links{
		ofChange: map[*planfile.ResourceChange]*link{}, ofSource: map[sourceKey][]*link{},
		references: map[*planfile.ResourceChange][]*link{}, code: map[hcl.Range]string{}, inputs: map[string]input{},
		targets: map[*config.Module]map[target]*config.Block{}, waits: map[planfile.Address][]*link{},
		rereads: map[planfile.Address]*planfile.ResourceChange{}, lines: map[hcl.Range][]string{},
		settings: map[*config.Module]map[hclsyntax.Expression]setting{},
		roots:    map[*link][]root{}, votes: map[rootKey]int{}, vocabularies: map[wording]*vocabulary{},
	}
}

// known starts a link for something that the plan records.
func known(text string) *link { return &link{text: text} }

// inferred starts a link for something that is only likely.
func inferred(text string) *link { return &link{text: text, isInferred: true} }

// at gives a link a place whose code is shown.
func (l *link) at(place hcl.Range) *link {
	l.place, l.showsCode = place, true
	return l
}

// in gives a link the place of a block, which may be nil.
func (l *link) in(block *config.Block) *link {
	if block != nil {
		l.place = block.Range
	}
	return l
}

// stepOf returns a link as it is shown, without its causes. Searching its text is the second defence.
func (x *Explainer) stepOf(l *link) Step {
	step := Step{Text: x.plan.Mask.Text(l.text), Inferred: l.isInferred}
	if l.place.Filename == "" {
		return step
	}
	step.File, step.Line = x.plan.Mask.Text(l.place.Filename), l.place.Start.Line
	if l.showsCode {
		step.Code = x.codeAt(l.place)
	}
	return step
}

// codeAt returns what is written at a place, masked and on one line.
func (x *Explainer) codeAt(place hcl.Range) string {
	if _, isKnown := x.code[place]; !isKnown {
		x.code[place] = oneLine(x.source.Text(place))
	}
	return x.code[place]
}

func oneLine(code string) string {
	return diff.Shortened(strings.Join(strings.Fields(code), " "), codeWidth)
}

// because adds causes, each once, and keeps the guesses last.
func (l *link) because(causes ...*link) *link {
	isNew := make(map[*link]bool, len(causes))
	for _, cause := range causes {
		isNew[cause] = true
	}
	for _, cause := range l.causes {
		isNew[cause] = false
	}
	for _, cause := range causes {
		if !isNew[cause] {
			continue
		}
		isNew[cause] = false
		cause.effects = append(cause.effects, l)
		if cause.meetsChange {
			l.causes = slices.Insert(l.causes, len(l.causes)-l.guesses, cause)
			l.meetsChange = true
		} else {
			l.causes = append(l.causes, cause)
			l.guesses++
		}
	}
	return l
}
