package access

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// settings returns the expressions that set a part of a resource, and whether the plan has the resource's block.
func (r *run) settings(address planfile.Address, path value.Path) (terms []eval.Term, found bool) {
	if r.Evaluator() == nil {
		return nil, false
	}
	scope, block := r.Evaluator().Resource(address)
	if block == nil {
		return nil, false
	}
	return scope.Settings(block, path), true
}

// isConfigured reports whether the user sets an attribute. Modules often pass a null, or make no dynamic block.
func (o object) isConfigured(attribute string) bool {
	terms, found := o.run.settings(o.from.change.Address, o.pathTo(attribute))
	if !found {
		return o.from.change.Action == planfile.Update
	}
	return terms != nil && !valueOf(terms[0]).IsEmpty()
}

// valueOf evaluates a term. Its result is not masked.
func valueOf(term eval.Term) value.Value {
	term = term.Narrow()
	part, found := config.FromCty(term.Scope.Value(term.Expr)).At(term.Path)
	if !found {
		return value.NewUnknown(nil)
	}
	return part
}

// mostTerms bounds how far references are followed.
const mostTerms = 200

// sources returns all that a part of a resource is made from, through variables, locals and outputs.
func (r *run) sources(address planfile.Address, path value.Path) (sources []eval.Source) {
	pending, _ := r.settings(address, path)
	seen := map[eval.TermKey]bool{}
	for ; len(pending) > 0 && len(seen) < mostTerms; pending = pending[1:] {
		for _, source := range pending[0].Sources() {
			if source.Kind == eval.Key || source.Kind == eval.Instances { // those only choose an instance
				continue
			}
			sources = append(sources, source)
			if source.Term.Expr != nil && !seen[source.Term.Key()] {
				seen[source.Term.Key()] = true
				pending = append(pending, source.Term)
			}
		}
	}
	return sources
}

// referenced returns the resources and data sources in the plan that a part of a resource is made from.
func (r *run) referenced(address planfile.Address, path value.Path) (changes []*planfile.ResourceChange) {
	for _, source := range r.sources(address, path) {
		if change := r.changeOf(source, address); change != nil && !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}

// changeOf finds the resource that a source stands for, or nil.
func (r *run) changeOf(source eval.Source, reader planfile.Address) *planfile.ResourceChange {
	if source.Kind != eval.Resource {
		return nil
	}
	if r.changes == nil {
		r.changes = make(map[planfile.Address]*planfile.ResourceChange, len(r.Changes))
		for _, change := range r.Changes {
			if change.DeposedKey == "" {
				r.changes[change.Address] = change
			}
		}
	}
	address := source.Address
	if address.Key.Kind == planfile.UnknownKey { // JSON does not record an index such as [each.key]
		address.Key = reader.Key
	}
	return r.changes[address]
}

func isCreated(change *planfile.ResourceChange) bool { return change.Action == planfile.Create }

// created returns the new resources that an attribute is made from.
func (o object) created(attribute string) []*planfile.ResourceChange {
	referenced := o.run.referenced(o.from.change.Address, o.pathTo(attribute))
	return slices.DeleteFunc(referenced, func(change *planfile.ResourceChange) bool { return !isCreated(change) })
}

// awaited names the resources that may keep an attribute unknown.
func (r *run) awaited(from *resource, attribute string) (names []string) {
	for _, change := range r.referenced(from.change.Address, value.Path{{Name: attribute}}) {
		if change.Action == planfile.Read || change.Action.Includes(planfile.Create) {
			names = append(names, r.Name(change.Address))
		}
	}
	return names
}
