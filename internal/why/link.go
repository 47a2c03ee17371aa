package why

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
)

// link is a node in the graph of causes.
type link struct {
	Step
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
}

// links is the part of the graph that has been built.
type links struct {
	ofChange map[*planfile.ResourceChange]*link
	ofSource map[sourceKey][]*link
	// references are those to each change. They are all there once isWhole.
	references map[*planfile.ResourceChange][]*link
	isWhole    bool
	depth      int

	// Many links show the same code, variable or block, which is worked out once.
	code    map[hcl.Range]string
	inputs  map[string]input
	targets map[*config.Module]map[target]*config.Block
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
		targets: map[*config.Module]map[target]*config.Block{},
	}
}

// known starts a link for something that the plan records.
// The text is made of masked parts; searching it is the second defence.
func (x *Explainer) known(text string) *link { return &link{Step: Step{Text: x.plan.Mask.Text(text)}} }

func (x *Explainer) inferred(text string) *link {
	l := x.known(text)
	l.Inferred = true
	return l
}

// at gives a link its place, and the code there.
func (x *Explainer) at(l *link, place hcl.Range) *link {
	if place.Filename == "" {
		return l
	}
	if _, known := x.code[place]; !known {
		x.code[place] = diff.Shortened(strings.Join(strings.Fields(x.source.Text(place)), " "), codeWidth)
	}
	l.File, l.Line, l.Code = place.Filename, place.Start.Line, x.code[place]
	return l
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
