package diff

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// wait is something that is unknown until apply: an attribute of a resource, a whole resource, or a function's result.
type wait struct {
	// address has an UnknownKey if any instance may be meant.
	address             planfile.Address
	attribute, function string
}

func (w wait) name(d *Differ) string {
	if w.function != "" {
		return w.function + "()"
	}
	if w.address.Key.Kind == planfile.UnknownKey {
		w.address.Key = planfile.Key{}
	}
	if w.attribute == "" {
		return d.Mask.Name(w.address)
	}
	return d.Mask.Name(w.address) + "." + d.Mask.Text(w.attribute)
}

// mostWaits is how many things one value is said to wait for. There may be more.
const mostWaits = 8

// appliedFunctions have no result before apply.
var appliedFunctions = []string{"timestamp", "uuid", "bcrypt"}

// waitTracer follows arguments to the nearest things that are unknown, and remembers what it finds.
type waitTracer struct {
	plan *planfile.Plan
	// pending has each change under its address, and under that address with an UnknownKey.
	pending   map[planfile.Address][]*planfile.ResourceChange
	ofTerms   map[eval.TermKey][]wait
	isUnknown map[wait]bool
}

func (t *waitTracer) index() {
	t.pending = map[planfile.Address][]*planfile.ResourceChange{}
	t.ofTerms, t.isUnknown = map[eval.TermKey][]wait{}, map[wait]bool{}
	for _, change := range slices.Concat(t.plan.Changes, t.plan.Deferred) {
		if change.Action == planfile.NoOp {
			continue
		}
		anyInstance := change.Address
		anyInstance.Key = planfile.Key{Kind: planfile.UnknownKey}
		t.pending[change.Address] = append(t.pending[change.Address], change)
		t.pending[anyInstance] = append(t.pending[anyInstance], change)
	}
}

func (t *waitTracer) ofAll(terms []eval.Term) (found []wait) {
	for _, term := range terms {
		found = appendWaits(found, t.of(term)...)
	}
	return found
}

func (t *waitTracer) of(term eval.Term) (found []wait) {
	if t.pending == nil {
		t.index()
	}
	key := term.Key()
	if known, isDone := t.ofTerms[key]; isDone || term.Expr == nil {
		return known
	}
	t.ofTerms[key] = nil // ends a cycle
	if function := eval.OpaqueCall(term.Narrow().Expr); slices.Contains(appliedFunctions, function) {
		found = append(found, wait{function: function})
	}
	for _, source := range term.Sources() {
		switch source.Kind {
		case eval.Resource:
			found = appendWaits(found, t.ofResource(source)...)
		case eval.Key, eval.Instances: // a plan is made only once the instances are known
		default:
			found = appendWaits(found, t.of(source.Term)...)
		}
	}
	t.ofTerms[key] = found
	return found
}

func appendWaits(waits []wait, more ...wait) []wait {
	for _, w := range more {
		if len(waits) < mostWaits && !slices.Contains(waits, w) {
			waits = append(waits, w)
		}
	}
	return waits
}

func (t *waitTracer) ofResource(source eval.Source) []wait {
	w := wait{address: source.Address}
	// Only the attribute is named: a key below it may have been computed from a secret.
	if len(source.Path) > 0 && !config.IsWild(source.Path[0]) {
		w.attribute = source.Path[0].Name
	}
	if _, isDone := t.isUnknown[w]; !isDone {
		t.isUnknown[w] = slices.ContainsFunc(t.pending[w.address], func(change *planfile.ResourceChange) bool {
			after := change.After.Get()
			if w.attribute != "" && after.Kind() != value.Unknown {
				after = after.Get(w.attribute)
			}
			return !after.IsKnown()
		})
	}
	if !t.isUnknown[w] {
		return nil
	}
	return []wait{w}
}

// Policy is a data source that will write a policy during apply, from statements that the plan holds already.
type Policy struct {
	*Resource
	// Statements is the name of their blocks.
	Statements string
}

// policyTypes has, for each such data source, the name of its statements and the arguments that take other policies.
var policyTypes = map[string]struct {
	statements string
	includes   []string
}{
	"aws_iam_policy_document": {
		"statement", []string{"source_policy_documents", "override_policy_documents", "source_json", "override_json"},
	},
	"google_iam_policy":     {statements: "binding"},
	"vault_policy_document": {statements: "rule"},
}

// policies returns the policy documents among some waits, and those that they include.
func (a *Annotator) policies(waits []wait) (found []Policy) {
	var seen []*planfile.ResourceChange
	for ; len(waits) > 0 && len(seen) < mostWaits; waits = waits[1:] {
		address := waits[0].address
		kind, isPolicy := policyTypes[address.Type]
		reads := a.tracer.pending[address]
		if !isPolicy || len(reads) != 1 || reads[0].Action != planfile.Read || slices.Contains(seen, reads[0]) {
			continue
		}
		seen = append(seen, reads[0])
		found = append(found, Policy{a.differ.Resource(reads[0]), kind.statements})
		scope, block := a.evaluator.Resource(reads[0].Address)
		for _, name := range kind.includes {
			waits = append(waits, a.tracer.ofAll(arguments(scope, block, value.Path{{Name: name}}))...)
		}
	}
	return found
}
