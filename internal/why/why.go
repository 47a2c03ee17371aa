// Package why explains a change as a chain of causes, down to the lines of the configuration.
//
// For a subnet whose cidr_block is computed from a variable, the chain reads:
//
//	aws_subnet.a must be replaced
//	`- cidr_block forces the replacement: "10.0.1.0/24" -> "10.0.2.0/24"     from the tree of package diff
//	   `- local.offset is set here                                           from the sources of package eval
//	      `- var.offset is 2 [inferred]
//
// Each line is a link in one graph for the whole plan, which is built as far as it is asked for. An explanation
// walks the graph down for the causes, and up for the dependents.
//
// A plan holds the old values but not the old configuration or variables. So a step that ends at a
// change in the plan is known, and one that ends at a line or a variable is inferred.
package why

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
)

// Result is the answer for several addresses.
type Result struct {
	Explanations []Explanation `json:"explanations"`
	Caveats      []string      `json:"caveats,omitempty"`
}

// Explanation is the answer for one address. Its text is masked, but not escaped for any format.
type Explanation struct {
	Address string `json:"address"`
	// Changes has a step for what happens to the instance, and one for each of its deposed objects.
	Changes []Step `json:"changes"`
	// Dependents are the changes that follow from this one. The Causes of each are those that follow from it in turn.
	Dependents []Step `json:"drags"`
}

// Explainer works out each link once, however many chains pass through it. It is not safe for concurrent use.
type Explainer struct {
	// MaxSteps bounds the causes, and the dependents, of one explanation.
	MaxSteps int

	plan      *loaded.Plan
	differ    *diff.Differ
	source    *secrets.Source
	evaluator *eval.Evaluator // nil without a configuration
	facts
	links
}

// New indexes a plan.
func New(plan *loaded.Plan) *Explainer {
	const defaultSteps = 60
	x := &Explainer{
		MaxSteps: defaultSteps, plan: plan, differ: &diff.Differ{Plan: plan.Plan, Mask: plan.Mask}, source: plan.Source(),
		facts: gatherFacts(plan), links: newLinks(),
	}
	if plan.Config != nil {
		x.evaluator = eval.New(plan.Plan, plan.Config)
	}
	return x
}

// Explain returns the causes and the effects of what happens at an address. Changes is empty if the plan does not know it.
// The address of a root output has the Type "output".
func (x *Explainer) Explain(address planfile.Address) Explanation {
	explanation := Explanation{Address: x.name(address), Changes: []Step{}, Dependents: []Step{}}
	for _, change := range x.changes[address] {
		root := x.changeLink(change)
		causes := &walk{Explainer: x, left: x.MaxSteps, seen: map[*link]bool{}}
		explanation.Changes = append(explanation.Changes, causes.step(root, false))
		if change.DeposedKey == "" {
			effects := &walk{Explainer: x, left: x.MaxSteps, seen: map[*link]bool{root: true}}
			explanation.Dependents = append(explanation.Dependents, effects.dependents(change, nil)...)
		}
	}
	return explanation
}

// Causes returns the causes of a change without the heading that would only repeat it.
func (x *Explainer) Causes(change *planfile.ResourceChange) []Step {
	causes := &walk{Explainer: x, left: x.MaxSteps, seen: map[*link]bool{}}
	return causes.step(x.changeLink(change), false).Causes
}

// Caveats says what limits the explanations that were given so far.
func (x *Explainer) Caveats() (caveats []string) {
	switch {
	case x.plan.Config == nil:
		caveats = append(caveats, "the configuration could not be read, so the chains end at the attributes")
	case !x.plan.Config.HasSource:
		caveats = append(caveats, "JSON lists references but has no source, locals or lifecycle blocks, so links are inferred or missing; the saved plan says more")
	case x.evaluator.Err() != nil:
		caveats = append(caveats, x.evaluator.Err().Error()+", so some chains are cut short or less exact")
	}
	if x.plan.Errored {
		caveats = append(caveats, "planning failed, so the plan is partial")
	}
	return caveats
}

// resource returns the block of an instance and its scope. The block is nil if it is not configured.
func (x *Explainer) resource(address planfile.Address) (eval.Scope, *config.Block) {
	switch {
	case x.evaluator == nil:
		return eval.Scope{}, nil
	case address.Type == outputType:
		return x.evaluator.Module(nil).Scope(), x.plan.Config.Root.Outputs[address.Name]
	}
	return x.evaluator.Resource(address)
}

// walk turns links, which form a graph, into a tree of bounded size.
type walk struct {
	*Explainer
	left int
	seen map[*link]bool
}

// step expands a link. With onlyKnown, an unknown value is being explained: if a change in the plan accounts for it, guesses are noise.
func (w *walk) step(l *link, onlyKnown bool) Step {
	const mostCauses = 12
	step, causes := l.Step, w.causesOf(l)
	w.left--
	if len(causes) > 0 && w.seen[l] {
		step.Text += " (see above)"
		return step
	}
	w.seen[l] = true
	if l.owner != nil {
		onlyKnown = l.isUnknown
	}
	if onlyKnown && l.target == nil && l.meetsChange {
		causes = causes[:len(causes)-l.guesses]
	}
	for i, cause := range causes {
		if w.left <= 0 || i == mostCauses && l.target == nil && l.change == nil {
			step.Causes = append(step.Causes, Step{Text: "and " + diff.Count(len(causes)-i, "more cause")})
			break
		}
		step.Causes = append(step.Causes, w.step(cause, onlyKnown))
	}
	return step
}

// causesOf crosses from a reference to the change that it meets, and keeps the causes that bear on the attribute.
func (x *Explainer) causesOf(l *link) []*link {
	if l.target == nil {
		return l.causes
	}
	all := x.changeLink(l.target).causes
	if l.attribute != "" {
		if own := slices.DeleteFunc(slices.Clone(all), func(cause *link) bool { return cause.attribute != l.attribute }); len(own) > 0 {
			return own
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(cause *link) bool { return cause.isIncidental })
}
