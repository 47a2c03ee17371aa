package why

import (
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

func (s subject) createCauses() []*link {
	if drift := s.drift[s.Address]; drift != nil && drift.Action == planfile.Delete {
		return []*link{s.known("it was deleted outside " + string(s.plan.Producer) + " since the last apply")}
	}
	if !s.existed[planfile.Address{}] {
		causes := []*link{s.known("the state is empty, so everything is new")}
		if l := s.repetition(s.scope, s.block, "", "gives", s.Address.Key); l != nil {
			causes = append(causes, l)
		}
		return causes
	}
	for module := s.scope.Module; module != nil && module.Call.Module != nil; module = module.Call.Module {
		if s.existed[planfile.Address{Module: module.Address}] || !s.existed[planfile.Address{Module: module.Call.Module.Address}] {
			continue
		}
		l := s.known("the state has nothing in " + s.moduleName(module.Address))
		if repeated := s.repetition(module.Call, module.Config.Call, " of module."+module.Config.Call.Name(), "gives", lastKey(module)); repeated != nil {
			return []*link{l, repeated}
		}
		causes := []*link{l.because(s.at(s.inferred("the module call is probably new"), module.Config.Call.Range))}
		if own := s.repetition(s.scope, s.block, "", "gives", s.Address.Key); own != nil {
			causes = append(causes, own)
		}
		return causes
	}
	repeated := s.repetition(s.scope, s.block, "", "now gives", s.Address.Key)
	switch {
	case repeated == nil:
		return []*link{s.known("it is in the configuration, and not in the state")}
	case !s.existed[withoutKey(s.Address)]:
		return []*link{s.known("the state has no instance of it: the block is new, or had no instances"), repeated}
	}
	return []*link{repeated}
}

func (s subject) deleteCauses() []*link {
	removed := s.known("a removed block names it")
	switch {
	case s.plan.Mode == planfile.DestroyMode:
		return []*link{s.known("the plan was made with -destroy")}
	case s.block == nil && s.placeAt(removed, "removed"):
		return []*link{removed}
	case s.evaluator == nil:
		return s.recordedReason()
	case s.scope.Module == nil:
		return []*link{s.known("the configuration no longer calls " + s.moduleName(s.Address.Module))}
	}
	for module := s.scope.Module; module.Call.Module != nil; module = module.Call.Module {
		if module.IsCalled() {
			continue
		}
		name := "module." + module.Config.Call.Name()
		if l := s.repetition(module.Call, module.Config.Call, " of "+name, "no longer gives", lastKey(module)); l != nil {
			return []*link{l}
		}
		return []*link{s.at(s.known(name+" no longer has count or for_each"), module.Config.Call.Range)}
	}
	switch l := s.repetition(s.scope, s.block, "", "no longer gives", s.Address.Key); {
	case s.block == nil:
		return []*link{s.known("its block is not in the configuration: it was deleted, or renamed without a moved block")}
	case verbs.Reason(s.Reason) == verbs.NoModule:
	case l != nil:
		return []*link{l}
	case s.Address.Key.Kind != planfile.NoKey:
		return []*link{s.at(s.known("its block no longer has count or for_each"), s.block.Range)}
	}
	return s.recordedReason()
}

func (s subject) recordedReason() []*link {
	if reason := s.because(); reason != "" {
		return []*link{s.known(reason)}
	}
	return []*link{s.inferred("the configuration no longer has this instance")}
}

func lastKey(module *eval.Module) planfile.Key {
	steps := planfile.Address{Module: module.Address}.ModuleSteps()
	return steps[len(steps)-1].Key
}

// repetition returns the link for what the count or for_each of a block does with a key, or nil if it has neither.
func (x *Explainer) repetition(scope eval.Scope, block *config.Block, whose, verb string, key planfile.Key) *link {
	if block == nil {
		return nil
	}
	term, name := scope.Module.Repetition(block)
	switch {
	case name == "":
		return nil
	case (key.Kind == planfile.IntKey) != (name == "count") || key.Kind == planfile.NoKey:
		return x.at(x.known("the block"+whose+" now uses "+name+", which gives its instances other addresses"), term.Place())
	}
	instance := map[string]string{"count": " the index ", "for_each": " the key "}[name]
	l := x.at(x.known(name+whose+" "+verb+instance+x.plan.Mask.Key(key)), term.Place())
	l.through = name
	return l.because(x.explained(term, name, true)...)
}
