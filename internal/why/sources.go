package why

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// explained is sourcesOf for a term whose value is known to have changed, so that something must account for it.
func (x *Explainer) explained(term eval.Term, name string, isKnown bool) []*link {
	if causes := x.sourcesOf(term); len(causes) > 0 {
		return causes
	}
	switch call := eval.OpaqueCall(term.Narrow().Expr); {
	case call != "":
		return []*link{inferred("it calls " + call + ", whose result can change without an edit")}
	case eval.IsConstant(term.Narrow().Expr):
		return []*link{inferred("it is written here, so this line was probably edited")}
	case !isKnown:
		return []*link{inferred(name + " is not known until apply")}
	}
	return []*link{inferred(name + " refers to nothing that changes, so it was probably edited")}
}

// sourcesOf returns a link for each thing that a term reads and that can have changed.
func (x *Explainer) sourcesOf(term eval.Term) (found []*link) {
	const maxDepth = 200
	if x.depth >= maxDepth {
		return []*link{known("the chain is too long to follow further")}
	}
	x.depth++
	defer func() { x.depth-- }()
	sources, added := term.Sources(), map[sourceKey]bool{}
	for _, source := range sources {
		if !x.plan.Config.HasSource && source.Address.Key.Kind == planfile.UnknownKey {
			source.Address.Key = likelyKey(sources)
		}
		key := sourceKey{source.Name + source.Path.String(), source.Term.Key(), source.Address}
		// The whole is shown either way.
		if source.Kind == eval.Input && slices.ContainsFunc(source.Path, config.IsWild) {
			key.name = source.Name + source.Path[:slices.IndexFunc(source.Path, config.IsWild)].String()
		}
		if _, seen := x.ofSource[key]; !seen {
			x.ofSource[key] = nil // ends a cycle
			x.ofSource[key] = x.sourceLinks(source)
		}
		if !added[key] {
			added[key] = true
			found = append(found, x.ofSource[key]...)
		}
	}
	return found
}

// likelyKey guesses for JSON input, which lists a[count.index] as two separate references.
func likelyKey(sources []eval.Source) planfile.Key {
	for _, source := range sources {
		switch {
		case source.Kind != eval.Key || source.Path[0] == config.Every:
		case source.Path[0].Kind == value.Index:
			return planfile.Key{Kind: planfile.IntKey, Int: int64(source.Path[0].Index)}
		default:
			return planfile.Key{Kind: planfile.StringKey, Text: source.Path[0].Name}
		}
	}
	return planfile.Key{Kind: planfile.UnknownKey}
}

func (x *Explainer) sourceLinks(source eval.Source) []*link {
	text := source.Name
	switch source.Kind {
	case eval.Resource:
		return x.resourceLinks(source)
	case eval.Input:
		return []*link{x.inputLink(source)}
	case eval.Workspace:
		return nil // a state belongs to one workspace
	case eval.Key, eval.Element:
		isOwnKey := source.Name == "count.index" || source.Name == "each.key" ||
			source.Name == "each.value" && source.Term.Scope.Value(source.Term.Expr).Type().IsSetType()
		if isOwnKey { // it is part of the address, so it cannot have changed
			return nil
		}
		if isLoopVariable := !strings.Contains(source.Name, "."); isLoopVariable { // the loop is on the line just shown
			return x.sourcesOf(source.Term)
		}
		text += " comes from this collection"
	case eval.Instances:
		text += " has its instances from this"
	case eval.Argument:
		text += " is passed by the module call"
	case eval.Default:
		text += " has its default"
	case eval.Local:
		text += " is set here"
		if source.Term.Expr == nil {
			text = source.Name + " is used, which JSON does not record"
		}
	case eval.Output:
		text += " is an output of that module"
	}
	l := known(text).at(source.Term.Narrow().Place()).suspects(source.Term).because(x.sourcesOf(source.Term)...)
	l.suspect.label, l.suspect.isDefault = source.Name, source.Kind == eval.Default
	if call := eval.OpaqueCall(source.Term.Narrow().Expr); call != "" && !l.meetsChange {
		l.text += ", and calls " + call + ", whose result can change without an edit"
	}
	l.isInferred = !l.meetsChange || !x.plan.Config.HasSource
	return []*link{l}
}

// resourceLinks returns a link for each instance in which the part that is read changes.
func (x *Explainer) resourceLinks(source eval.Source) (found []*link) {
	addresses := []planfile.Address{source.Address}
	if source.Address.Key.Kind == planfile.UnknownKey {
		addresses = x.instances[withoutKey(source.Address)]
	}
	for _, address := range addresses {
		if l := x.instanceLink(address, source.Path); l != nil {
			l.isInferred = l.isInferred || !x.plan.Config.HasSource
			found = append(found, l)
		}
	}
	return x.bundled(found, "it reads many instances of "+x.name(withoutKey(source.Address)))
}

// bundled makes one link of many, so that they cost each reader one edge.
func (x *Explainer) bundled(links []*link, text string) []*link {
	const mostSeparate = 3
	if len(links) <= mostSeparate {
		return links
	}
	bundle := known(text).because(links...)
	bundle.isInferred = !bundle.meetsChange || !x.plan.Config.HasSource
	return []*link{bundle}
}

// reference starts a link that goes on among the causes of a change.
func (x *Explainer) reference(text string, change *planfile.ResourceChange) *link {
	l := &link{text: text, target: change, meetsChange: true}
	x.references[change] = append(x.references[change], l)
	return l
}

func (x *Explainer) instanceLink(address planfile.Address, path value.Path) *link {
	change := x.current(address)
	if change == nil {
		return nil
	}
	// Only the attribute is named: a key below it may have been computed from a secret.
	name, attribute := x.name(address), ""
	if len(path) > 0 && !config.IsWild(path[0]) {
		attribute = path[0].Name
		name += "." + attribute
	}
	changesWhole := change.Action == planfile.Create || change.Action == planfile.Delete ||
		change.Action == planfile.Read && attribute == ""
	var l *link
	switch drift := x.drift[address]; {
	case x.read[address] != nil && change.Action != planfile.Read:
		return x.readLink(address, name, path)
	case change.Action != planfile.NoOp && (changesWhole || differsAt(change.Before, change.After, path)):
		text := name + " " + x.predicate(change)
		if attribute != "" {
			text = name + " changes, as that resource " + x.predicate(change)
		}
		l = x.reference(text, change)
		l.attribute = attribute
	case drift != nil && differsAt(drift.Before, drift.After, path):
		l = x.drifted(name)
		x.references[change] = append(x.references[change], l)
	default:
		return nil
	}
	_, block := x.plan.Config.Resource(address)
	return l.in(block)
}

// differsAt compares as deep along a path as both values go.
func differsAt(before, after value.Lazy, path value.Path) bool {
	old, now := before.Get(), after.Get()
	for _, step := range path {
		oldPart, inOld := old.At(value.Path{step})
		nowPart, inNow := now.At(value.Path{step})
		if !inOld || !inNow {
			mayHold := inOld || inNow || config.IsWild(step) || now.Kind() == unknown || old.Kind() == value.Set
			return mayHold && !old.Equal(now)
		}
		old, now = oldPart, nowPart
	}
	return !old.Equal(now)
}
