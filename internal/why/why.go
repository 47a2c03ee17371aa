// Package why explains a change as a chain of causes, and a plan by its root causes.
//
// Someone puts a zone into the middle of var.azs, which module.vpc turns into subnets:
//
//	aws_subnet.a[1] must be replaced                                       a change
//	`- availability_zone forces the replacement: "east-1c" -> "east-1b"    a direct cause, from package diff
//	   |- var.suffix has its default                                       what it reads, from package eval
//	   `- var.azs is passed by the module call
//	      `- var.azs[1] is "east-1b"
//
// Each line is a link in one graph for the whole plan, which is built as far as it is asked for. A link that reads
// another change goes on among that change's direct causes. Dependents are found by walking the graph upwards.
//
// A plan holds the old values but not the old configuration or variables, so var.suffix and var.azs are both only
// suspects, and are marked as inferred. They are weighed against the evidence: the word "1b" is new in the value,
// and var.azs[1] holds it. A brief explanation keeps the paths to the likeliest suspects, and [Explainer.Group]
// lists the subnet under var.azs, with every change that leads to it.
package why

import (
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
)

// Result is the answer for several addresses, or with Causes for the whole plan.
type Result struct {
	Explanations []Explanation `json:"explanations,omitzero"`
	Causes       []Cause       `json:"causes,omitzero"`
	Caveats      []string      `json:"caveats,omitempty"`
}

// Explanation is the answer for one address. Its text is masked, but not escaped for any format.
type Explanation struct {
	Address string `json:"address"`
	// Changes has a step for what happens to the instance, and one for each of its deposed objects.
	Changes []Step `json:"changes"`
	// Dependents are the changes that follow from this one. The Causes of each are those that follow from it in turn.
	Dependents []Step `json:"drags"`
	// Folded counts the branches that a brief explanation leaves out.
	Folded int `json:"-"`
}

// Explainer works out each link once, however many chains pass through it. It is not safe for concurrent use.
type Explainer struct {
	// MaxSteps bounds the causes, and the dependents, of one explanation.
	MaxSteps int
	// All keeps every branch of an explanation. Otherwise it is brief: it has the deciding causes only.
	All bool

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
		MaxSteps: defaultSteps, plan: plan, differ: &diff.Differ{Plan: plan.Plan, Mask: plan.Mask},
		source: plan.Source(), facts: gatherFacts(plan), links: newLinks(),
	}
	if plan.Config != nil {
		x.evaluator = eval.New(plan.Plan, plan.Config)
	}
	return x
}

// Explain returns the causes and the effects of what happens at an address.
// Changes is empty if the plan does not know it.
// The address of a root output has the Type "output".
func (x *Explainer) Explain(address planfile.Address) Explanation {
	explanation := Explanation{Address: x.name(address), Changes: []Step{}, Dependents: []Step{}}
	for _, change := range x.changes[address] {
		causes := x.newWalk()
		explanation.Changes = append(explanation.Changes, causes.change(change))
		explanation.Folded += causes.folded
		if change.DeposedKey == "" {
			effects := x.newWalk()
			explanation.Dependents = append(explanation.Dependents, effects.dependentsOf(change)...)
			explanation.Folded += effects.folded
		}
	}
	return explanation
}

// Causes returns the causes of a change without the heading that would only repeat it.
func (x *Explainer) Causes(change *planfile.ResourceChange) []Step {
	return x.newWalk().change(change).Causes
}

// Caveats says what limits the explanations that were given so far.
func (x *Explainer) Caveats() (caveats []string) {
	switch {
	case x.plan.Config == nil:
		caveats = append(caveats, "the configuration could not be read, so the chains end at the attributes")
	case !x.plan.Config.HasSource:
		caveats = append(caveats, "JSON lists references but has no source, locals or lifecycle blocks, "+
			"so links are inferred or missing; the saved plan says more")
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
