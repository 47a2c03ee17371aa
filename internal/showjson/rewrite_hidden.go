package showjson

import (
	"slices"
	"strconv"

	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/value"
)

// changedSecrets returns where two hidden values differ, since they read alike once they are hidden.
func changedSecrets(oldSide, newSide side) (paths []value.Path) {
	if !secrets.Hides(newSide.masked) {
		return nil
	}
	before, after := oldSide.decoded(), newSide.masked
	after.Walk(func(path value.Path, now value.Value) bool {
		if !isHidden(now) {
			return true
		}
		old, _ := before.At(path)
		if !old.Equal(now) && secrets.Blank(old).Equal(secrets.Blank(now)) {
			paths = append(paths, slices.Clone(path))
		}
		return false
	})
	return paths
}

func isHidden(v value.Value) bool {
	return v.IsSensitive() || secrets.HasCut(v.Reveal()) || secrets.HasCutKey(v)
}

// withoutSecretKeys returns the flags of after_unknown, which repeat the keys of a value, without those of a secret.
// An object in a list is taken for a block, whose keys are a schema's.
func (r *rewriter) withoutSecretKeys(flags, masked value.Value, isElement bool) value.Value {
	isSecret := func(member value.Member) bool {
		if isHidden(masked) {
			return !isElement || !r.mask.MayBeDeclared(member.Name)
		}
		return r.mask.Contains(member.Name)
	}
	if flags.Kind().IsMapping() && slices.ContainsFunc(flags.Members(), isSecret) {
		r.hidAny.Store(true)
		return value.NewBool(hasTrue(flags))
	}
	return flags.Rewrite(func(step value.Step, flag value.Value) value.Value {
		if flag.Len() == 0 {
			return flag
		}
		part, _ := masked.At(value.Path{step})
		if isHidden(masked) {
			part = part.Mark()
		}
		return r.withoutSecretKeys(flag, part, step.Kind == value.Index)
	})
}

func hasTrue(flags value.Value) bool {
	isSet := func(member value.Member) bool { return hasTrue(member.Value) }
	return flags.Reveal() == "true" || slices.ContainsFunc(flags.Members(), isSet)
}

// pathOutside copies a path as far as it leads without entering a hidden value, whose keys are secret too.
func (r *rewriter) pathOutside(before, after value.Value) {
	if r.in.Peek() != '[' {
		r.copy()
		return
	}
	steps := decode(r.in.Skip(), nil).Members()
	r.Array(func() {
		for i, step := range steps {
			text := step.Value.Reveal()
			if i > 0 && (isHidden(before) || isHidden(after)) || r.mask.Contains(text) {
				r.hidAny.Store(true)
				return
			}
			r.Item()
			r.Buf = step.Value.AppendJSON(r.Buf)
			path := value.Path{{Name: text}}
			if index, err := strconv.Atoi(text); err == nil && step.Value.Kind() == value.Number {
				path = value.Path{{Kind: value.Index, Index: index}}
			}
			before, _ = before.At(path)
			after, _ = after.At(path)
		}
	})
}
