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

// isUnset reports whether an attribute is unknown only because the provider will fill in a new object's default.
func (l *links) isUnset(change *planfile.ResourceChange, path string) bool {
	if change.Action == planfile.Update || !l.isComputed(change, path) {
		return false
	}
	scope, block := l.configured(change)
	if block == nil {
		return true
	}
	terms := scope.Settings(block, steps(path))
	if nested := block.Making(path); nested != nil {
		terms = nil
		for _, dynamic := range nested {
			terms = append(terms, scope.Term(dynamic.Attr("for_each"), nil))
		}
	}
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

// awaitedBy returns the new or replaced objects that an attribute may refer to.
func (l *links) awaitedBy(change *planfile.ResourceChange, path string) (found []*planfile.ResourceChange) {
	const mostTerms, mostFound = 200, 4
	scope, block := l.configured(change)
	if block == nil {
		return nil
	}
	pending, seen := scope.Settings(block, steps(path)), map[eval.TermKey]bool{}
	for ; len(pending) > 0 && len(seen) < mostTerms; pending = pending[1:] {
		for _, source := range pending[0].Sources() {
			if source.Kind == eval.Resource {
				instances := l.awaitedAt(source.Address)
				found = appendMissing(found, instances[:min(len(instances), mostFound)]...)
			}
			// A key only chooses among the objects.
			isValue := source.Kind != eval.Key && source.Kind != eval.Instances
			if isValue && source.Term.Expr != nil && !seen[source.Term.Key()] {
				seen[source.Term.Key()] = true
				pending = append(pending, source.Term)
			}
		}
	}
	return found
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

func appendMissing[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}
