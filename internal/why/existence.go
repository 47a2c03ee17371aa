package why

import (
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

func (s subject) createCauses() []*link {
	if s.differ.Resource(s.ResourceChange).RecreatesDeleted() {
		l := known("it was deleted " + s.outside() + " since the last apply")
		return []*link{l.blames("a deletion " + s.outside())}
	}
	if !s.existed[planfile.Address{}] {
		return s.withRepetition(known("the state is empty, so everything is new").blames("an empty state"))
	}
	for module := s.scope.Module; module != nil && module.Call.Module != nil; module = module.Call.Module {
		existed := func(m *eval.Module) bool { return s.existed[planfile.Address{Module: m.Address}] }
		if existed(module) || !existed(module.Call.Module) {
			continue
		}
		l := known("the state has nothing in " + s.moduleName(module.Address))
		whose := " of module." + module.Config.Call.Name()
		if repeated := s.repetition(module.Call, module.Config.Call, whose, "gives", lastKey(module)); repeated != nil {
			return []*link{l, repeated}
		}
		call := inferred("the module call is probably new").at(module.Config.Call.Range)
		call.blamesIn(module.Call.Module.Config, "the new "+module.Config.Address())
		return s.withRepetition(l.because(call))
	}
	repeated := s.repetition(s.scope, s.block, "", "now gives", s.Address.Key)
	switch {
	case repeated == nil && s.hasUnrecordedKeys():
		return []*link{s.unrecordedRepetition("gives")}
	case repeated == nil:
		return []*link{s.blamesBlock(known("it is in the configuration, and not in the state"), "new configuration")}
	case !s.existed[withoutKey(s.Address)]:
		return []*link{known("the state has no instance of it: the block is new, or had no instances"), repeated}
	}
	return []*link{repeated}
}

// withRepetition adds what gives the instance its key to a cause that decides without it.
func (s subject) withRepetition(cause *link) []*link {
	l := s.repetition(s.scope, s.block, "", "gives", s.Address.Key)
	if l == nil {
		return []*link{cause}
	}
	l.isContext = true
	return []*link{cause, l}
}

// removedBlocks is the root cause of whatever is no longer configured.
const removedBlocks = "deleted or renamed configuration"

func (s subject) deleteCauses() []*link {
	removed := known("a removed block names it").blames("a removed block")
	switch {
	case s.plan.Mode == planfile.DestroyMode:
		return []*link{known("the plan was made with -destroy").blames("-destroy")}
	case s.block == nil && s.placeAt(removed, "removed"):
		return []*link{removed}
	case s.evaluator == nil:
		return s.recordedReason()
	case s.scope.Module == nil:
		l := known("the configuration no longer calls " + s.moduleName(s.Address.Module))
		return []*link{l.blames("the removal of " + s.missingCall())}
	}
	for module := s.scope.Module; module.Call.Module != nil; module = module.Call.Module {
		if module.IsCalled() {
			continue
		}
		name := "module." + module.Config.Call.Name()
		l := s.repetition(module.Call, module.Config.Call, " of "+name, "no longer gives", lastKey(module))
		if l != nil {
			return []*link{l}
		}
		l = known(name + " no longer has count or for_each").at(module.Config.Call.Range)
		return []*link{l.blamesIn(module.Call.Module.Config, "dropping count or for_each from "+name)}
	}
	switch l := s.repetition(s.scope, s.block, "", "no longer gives", s.Address.Key); {
	case s.block == nil:
		l = known("its block is not in the configuration: it was deleted, or renamed without a moved block")
		return []*link{s.blamesBlock(l, removedBlocks)}
	case verbs.Reason(s.Reason) == verbs.NoModule:
	case l != nil:
		return []*link{l}
	case s.hasUnrecordedKeys():
		return []*link{s.unrecordedRepetition("no longer gives")}
	case s.Address.Key.Kind != planfile.NoKey:
		l = known("its block no longer has count or for_each").at(s.block.Range)
		return []*link{s.blamesBlock(l, "dropping count or for_each from "+s.name(s.block.Address()))}
	}
	return s.recordedReason()
}

// hasUnrecordedKeys reports whether a block without count or for_each has instances with keys all the same.
// JSON leaves out such an expression if it has a call and no reference.
func (s subject) hasUnrecordedKeys() bool {
	isKeyed := s.Address.Key.Kind != planfile.NoKey
	return isKeyed && s.block != nil && !s.plan.Config.HasSource
}

func (s subject) unrecordedRepetition(verb string) *link {
	name := "for_each"
	if s.Address.Key.Kind == planfile.IntKey {
		name = "count"
	}
	l := inferred(name + ", which JSON does not record, " + verb + " " + s.plan.Mask.Key(s.Address.Key))
	return l.blames(name + " of " + s.name(s.block.Address()))
}

// missingCall returns the outermost module around the resource that the configuration does not call.
func (s subject) missingCall() string {
	module := s.plan.Config.Root
	var calls []planfile.ModuleStep
	for _, step := range s.Address.ModuleSteps() {
		calls = append(calls, planfile.ModuleStep{Name: step.Name})
		module = module.Children[step.Name]
		if module == nil {
			break
		}
	}
	return planfile.FormatModule(calls)
}

func (s subject) recordedReason() []*link {
	if reason := s.because(); reason != "" {
		return []*link{known(reason).blames(removedBlocks)}
	}
	return []*link{inferred("the configuration no longer has this instance").blames(removedBlocks)}
}

func lastKey(module *eval.Module) planfile.Key {
	steps := planfile.Address{Module: module.Address}.ModuleSteps()
	return steps[len(steps)-1].Key
}

// repetition returns the link for what the count or for_each of a block does with a key, or nil if it has neither.
func (s subject) repetition(scope eval.Scope, block *config.Block, whose, verb string, key planfile.Key) *link {
	if block == nil {
		return nil
	}
	term, name := scope.Module.Repetition(block)
	switch {
	case name == "":
		return nil
	case (key.Kind == planfile.IntKey) != (name == "count") || key.Kind == planfile.NoKey:
		text := "the block" + whose + " now uses " + name + ", which gives its instances other addresses"
		return known(text).at(term.Place()).suspects(term)
	}
	instance := map[string]string{"count": " the index ", "for_each": " the key "}[name]
	l := known(name + whose + " " + verb + instance + s.plan.Mask.Key(key)).at(term.Place())
	l.through = name
	l.evidence = &evidence{topic: s.Address.Type + " " + s.Address.Name}
	if s.Action == planfile.Create {
		l.evidence.key = key.Text
	}
	return l.suspects(term).because(s.explained(term, name, true)...)
}
