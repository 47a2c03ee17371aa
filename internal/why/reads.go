package why

import (
	"cmp"
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// readCauses says why a data source is read only during apply: an argument is not known yet, or else it waits.
func (s subject) readCauses() (causes []*link) {
	if s.block != nil {
		causes = s.pendingArguments()
	}
	if s.block != nil && causes == nil {
		causes = s.dependencies()
	}
	if causes == nil {
		causes = []*link{known(cmp.Or(s.because(), "it depends on something that is not applied yet"))}
	}
	return append(causes, s.editedArguments()...)
}

// editedArguments compares what is known of a deferred read with the last reading. Otherwise an edit of a policy
// document could hide behind whatever defers it.
func (s subject) editedArguments() (causes []*link) {
	last := s.lastRead()[s.Address]
	if last == nil || s.block == nil {
		return nil
	}
	reread := *s.ResourceChange
	reread.Action, reread.Before = planfile.Update, last.Attributes
	s.ResourceChange = &reread
	return s.argumentCauses(func(d difference) bool { return d.New().IsKnown() && d.New().Kind() != value.Null })
}

func (s subject) pendingArguments() (causes []*link) {
	for _, name := range argumentNames(s.block) {
		for _, term := range s.scope.Settings(s.block, attributePath(name)) {
			if sources := meetingChanges(s.sourcesOf(term)); len(sources) > 0 {
				l := known(name + " refers to something with changes pending").at(term.Place())
				l.through, l.isUnknown = name, true
				causes = append(causes, l.because(sources...))
			}
		}
	}
	return causes
}

// argumentNames returns what a block hands to its provider.
func argumentNames(block *config.Block) []string {
	names := block.Arguments()
	for _, dynamic := range block.Nested("dynamic") {
		if !slices.Contains(names, dynamic.Makes()) {
			names = append(names, dynamic.Makes())
		}
	}
	return names
}

// dependencies finds the changes that a read waits for, whether or not what it uses of them changes: those of a
// resource that its block names, and those of anything in a depends_on, its own or that of a module around it.
func (s subject) dependencies() (causes []*link) {
	added := map[planfile.Address]bool{}
	add := func(module *eval.Module, expr *config.Expr, name string) {
		for _, address := range s.namedIn(module, expr, name == "depends_on") {
			if pending := s.waitLinks(address); len(pending) > 0 && !added[address] {
				added[address] = true
				l := known("it waits for " + s.name(address) + ", which has changes pending").at(expr.Range())
				l.through, l.isUnknown = name, true
				causes = append(causes, l.because(pending...))
			}
		}
	}
	s.block.EachExpr(func(_ *config.Block, name string, expr *config.Expr) { add(s.scope.Module, expr, name) })
	for module := s.scope.Module; module.Call.Module != nil; module = module.Call.Module {
		add(module.Call.Module, module.Config.Call.Attr("depends_on"), "depends_on")
	}
	return causes
}

// namedIn returns, without their keys, the resources that an expression names, and if asked the module calls.
func (x *Explainer) namedIn(module *eval.Module, expr *config.Expr, withModules bool) (found []planfile.Address) {
	if expr == nil {
		return nil
	}
	for _, traversal := range x.evaluator.Syntax(expr).Variables() {
		switch ref := module.Config.Scope().ResolveTraversal(traversal, nil); {
		case ref.Target == config.Resource:
			address := ref.Block.Address()
			address.Module = module.Address
			found = append(found, address)
		case ref.Target == config.ModuleCall && withModules:
			found = append(found, planfile.Address{Module: module.Qualify("module." + ref.Name)})
		}
	}
	return found
}

// waitLinks returns references to all that changes in a resource or a module call.
func (x *Explainer) waitLinks(whole planfile.Address) []*link {
	if found, isKnown := x.waits[whole]; isKnown {
		return found
	}
	addresses := x.instances[whole]
	if whole.Type == "" {
		addresses = x.instancesIn(whole.Module)
	}
	var found []*link
	for _, address := range addresses {
		if change := x.current(address); change != nil && change.IsChange() && change.Action != planfile.NoOp {
			_, block := x.plan.Config.Resource(address)
			found = append(found, x.reference(x.name(address)+" "+x.predicate(change), change).in(block))
		}
	}
	x.waits[whole] = x.bundled(found, "many of its instances change")
	return x.waits[whole]
}

func (f *facts) instancesIn(call string) []planfile.Address {
	if f.inCall == nil {
		f.inCall = map[string][]planfile.Address{}
		for _, address := range f.addresses {
			for steps := address.ModuleSteps(); len(steps) > 0; steps = steps[:len(steps)-1] {
				steps[len(steps)-1].Key = planfile.Key{}
				outer := planfile.FormatModule(steps)
				f.inCall[outer] = append(f.inCall[outer], address)
			}
		}
	}
	return f.inCall[call]
}

// readLink is for a data source that was read while planning, which the plan lists no change for.
// It is nil if the part at path is as it was at the last apply.
func (x *Explainer) readLink(address planfile.Address, name string, path value.Path) *link {
	scope, block := x.resource(address)
	last, now := x.lastRead()[address], x.read[address]
	if last == nil {
		l := inferred(name + " was read while planning, and may differ from last time").in(block)
		if block != nil {
			l.blames(x.resultOf(block)).because(x.argumentSources(scope, block)...)
		}
		return l
	}
	if !differsAt(last.Attributes, now.Attributes, path) {
		return nil
	}
	if x.rereads[address] == nil { // the two readings are explained like an update
		change := planfile.Change{Action: planfile.Update, Before: last.Attributes, After: now.Attributes}
		x.rereads[address] = &planfile.ResourceChange{Address: address, Provider: now.Provider, Change: change}
		x.changeLink(x.rereads[address])
	}
	return x.reference(name+" was read while planning, and differs from last time", x.rereads[address]).in(block)
}

func (x *Explainer) resultOf(block *config.Block) string {
	return "the result of " + x.name(block.Address())
}

func (x *Explainer) argumentSources(scope eval.Scope, block *config.Block) (found []*link) {
	for _, name := range argumentNames(block) {
		for _, term := range scope.Settings(block, attributePath(name)) {
			found = append(found, x.sourcesOf(term)...)
		}
	}
	return found
}

// rereadCauses has a link for each argument of a data source that differs from its last reading.
func (s subject) rereadCauses() (causes []*link) {
	if s.block == nil {
		return nil
	}
	causes = s.argumentCauses(func(difference) bool { return true })
	if causes == nil {
		l := inferred("no argument that is written differs: one was taken out, or what it reads has changed")
		l.blames(s.resultOf(s.block)).suspect.place = s.block.Range
		return []*link{l}
	}
	return causes
}

// argumentCauses has a link for each visible difference that counts, in a part that the configuration sets.
func (s subject) argumentCauses(counts func(difference) bool) (causes []*link) {
	for _, d := range s.differences() {
		if terms := s.settings(d); len(terms) > 0 && d.Invisible == 0 && counts(d) {
			l := s.differenceLink(d, false)
			s.trace(l, d, terms)
			causes = append(causes, l)
		}
	}
	return causes
}
