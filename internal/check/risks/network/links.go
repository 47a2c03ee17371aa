package network

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// links asks the configuration about values that are unknown until apply.
type links struct {
	*judge.Plan
	// awaited has the objects that get a new id, by address, and by address with an unknown key.
	awaited map[planfile.Address][]*planfile.ResourceChange
	// consulted counts the answers that may differ between the instances of a resource.
	consulted int
}

func steps(path string) (steps value.Path) {
	for name := range strings.SplitSeq(path, ".") {
		steps = append(steps, value.Step{Name: name})
	}
	return steps
}

func (l *links) configured(change *planfile.ResourceChange) (eval.Scope, *config.Block) {
	if l.Evaluator() == nil {
		return eval.Scope{}, nil
	}
	return l.Evaluator().Resource(change.Address)
}

// isUnset reports whether an attribute is unknown only because the provider will fill in a default.
func (l *links) isUnset(change *planfile.ResourceChange, path string) bool {
	// An object that stays has its defaults already, but for those of a new block.
	isUpdate := change.Action == planfile.Update
	if isUpdate && !strings.Contains(path, ".") || !l.isComputed(change, path) {
		return false
	}
	scope, block := l.configured(change)
	if block == nil {
		return !isUpdate
	}
	terms := scope.Settings(block, steps(path))
	if nested := block.Making(path); len(nested) > 0 {
		terms = nil
		for _, dynamic := range nested {
			terms = append(terms, scope.Term(dynamic.Attr("for_each"), nil))
		}
	}
	l.consulted += len(terms)
	return !slices.ContainsFunc(terms, func(term eval.Term) bool {
		return term.Expr != nil && !term.Scope.Value(term.Expr).IsWhollyKnown()
	})
}

func (l *links) isComputed(change *planfile.ResourceChange, path string) bool {
	block := l.Schemas.Lookup(change.Address.SchemaRef(change.Provider)).Block
	for {
		name, rest, isNested := strings.Cut(path, ".")
		attribute := block.Attribute(name)
		if attribute == nil {
			return false
		}
		if !isNested {
			return attribute.Computed || attribute.IsBlock
		}
		block, path = attribute.Nested, rest
	}
}

// reference is an attribute of a new or replaced object.
type reference struct {
	change *planfile.ResourceChange
	path   value.Path
}

// awaitedBy returns the one new or replaced object that an attribute refers to, if the configuration shows that.
func (l *links) awaitedBy(change *planfile.ResourceChange, path string) (only reference, found bool) {
	const mostTerms = 200
	l.consulted++
	scope, block := l.configured(change)
	if block == nil {
		return reference{}, false
	}
	pending, seen := scope.Settings(block, steps(path)), map[eval.TermKey]bool{}
	for ; len(pending) > 0 && len(seen) < mostTerms; pending = pending[1:] {
		for _, source := range pending[0].Sources() {
			for _, instance := range l.instancesOf(source) {
				if found && instance != only.change {
					return reference{}, false
				}
				only, found = reference{instance, source.Path}, true
			}
			// A key only chooses among the objects.
			isValue := source.Kind != eval.Key && source.Kind != eval.Instances
			if isValue && source.Term.Expr != nil && !seen[source.Term.Key()] {
				seen[source.Term.Key()] = true
				pending = append(pending, source.Term)
			}
		}
	}
	return only, found
}

// instancesOf returns the new or replaced objects that a source may be.
func (l *links) instancesOf(source eval.Source) []*planfile.ResourceChange {
	if source.Kind != eval.Resource {
		return nil
	}
	return l.awaitedAt(source.Address)
}

func (l *links) awaitedAt(address planfile.Address) []*planfile.ResourceChange {
	if l.awaited == nil {
		l.awaited = map[planfile.Address][]*planfile.ResourceChange{}
		for _, change := range l.Changes {
			if change.Action.Includes(planfile.Create) {
				l.awaited[change.Address] = []*planfile.ResourceChange{change}
				every := change.Address
				every.Key = planfile.Key{Kind: planfile.UnknownKey}
				l.awaited[every] = append(l.awaited[every], change)
			}
		}
	}
	return l.awaited[address]
}
