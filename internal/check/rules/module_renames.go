package rules

import (
	"slices"

	"github.com/planinspect/planinspect/planfile"
)

// moduleSurvey says, for each module instance and each call without its key, whether objects are in it.
type moduleSurvey struct{ before, after map[string]bool }

func surveyModules(changes []*planfile.ResourceChange) moduleSurvey {
	s := moduleSurvey{map[string]bool{}, map[string]bool{}}
	for _, change := range changes {
		if change.Address.Mode != planfile.ManagedResource {
			continue
		}
		if change.Action != planfile.Create {
			markWithParents(s.before, change.Address)
		}
		if change.Action != planfile.Delete {
			markWithParents(s.after, change.Address)
		}
	}
	return s
}

func markWithParents(modules map[string]bool, address planfile.Address) {
	if modules[address.Module] {
		return
	}
	for steps := address.ModuleSteps(); len(steps) > 0; steps = steps[:len(steps)-1] {
		modules[planfile.FormatModule(steps)] = true
		modules[planfile.FormatModule(asCall(steps))] = true
	}
}

// asCall drops the last key.
func asCall(steps []planfile.ModuleStep) []planfile.ModuleStep {
	steps = slices.Clone(steps)
	steps[len(steps)-1].Key = planfile.Key{}
	return steps
}

// renameBehind returns the renamed module that accounts for a resource's rename, if there is one:
// all of the old module goes, and all of the other is new.
func (s moduleSurvey) renameBehind(r rename) (rename, bool) {
	inside := r.from
	inside.Module = r.to.Module
	from, to := r.from.ModuleSteps(), r.to.ModuleSteps()
	if inside != r.to || len(from) == 0 || len(to) == 0 {
		return rename{}, false
	}
	for len(from) > 1 && len(to) > 1 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	if from[len(from)-1].Key == to[len(to)-1].Key {
		if call, isWhole := s.whole(asCall(from), asCall(to)); isWhole {
			return call, true
		}
	}
	return s.whole(from, to)
}

func (s moduleSurvey) whole(from, to []planfile.ModuleStep) (rename, bool) {
	r := rename{
		planfile.Address{Module: planfile.FormatModule(from)}, planfile.Address{Module: planfile.FormatModule(to)},
	}
	// A call that gains or loses its keys is in both lists, though its one instance is not.
	gainsKey := slices.Equal(asCall(to), from)
	losesKey := slices.Equal(asCall(from), to)
	return r, (!s.after[r.from.Module] || gainsKey) && (!s.before[r.to.Module] || losesKey)
}
