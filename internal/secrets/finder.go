package secrets

import (
	"slices"

	"github.com/planinspect/planinspect/planfile/value"
)

// markWhere marks each string or number that isSecret picks, and each mapping with a key that isSecretKey picks.
func markWhere(v value.Value, isSecret, isSecretKey func(string) bool) value.Value {
	return (&finder{isSecret: isSecret, isSecretKey: isSecretKey}).mark(v)
}

func (f *finder) mark(v value.Value) value.Value {
	f.at = make(value.Path, 0, 4)
	f.visit(&v)
	return v.MarkPaths(f.found)
}

// finder runs over every value that is shown, so it copies nothing until it has found something.
type finder struct {
	isSecret, isSecretKey func(string) bool
	// isBlock is whether the outermost keys are attribute names, which a provider chose.
	isBlock bool
	at      value.Path
	found   []value.Path
}

func (f *finder) visit(v *value.Value) {
	kind, members := v.Kind(), v.Members()
	if v.IsSensitive() {
		return
	}
	picked := (kind == value.String || kind == value.Number) && f.isSecret(v.Reveal())
	hasDataKeys := kind.IsMapping() && (len(f.at) > 0 || !f.isBlock)
	for i := 0; i < len(members) && hasDataKeys && !picked; i++ {
		picked = f.isSecretKey(members[i].Name)
	}
	if picked {
		f.found = append(f.found, slices.Clone(f.at))
		return
	}
	for i := range members {
		step := value.Step{Name: members[i].Name}
		if kind.IsSequence() {
			step = value.Step{Kind: value.Index, Index: i}
		}
		f.at = append(f.at, step)
		f.visit(&members[i].Value)
		f.at = f.at[:len(f.at)-1]
	}
}
