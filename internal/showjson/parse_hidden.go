package showjson

import (
	"slices"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const (
	// hiddenChangesKey lists, in a change that we masked, the paths whose secrets differ.
	hiddenChangesKey = "hidden_changes"
	// sanitizedValue is what the sanitizer of terraform-json puts in the place of a secret.
	sanitizedValue = `REDACTED_SENSITIVE"`
	// changedSecret takes the new side's place where both sides have the same stand-in. They then differ
	// for every view, rule and gate, as the secrets did.
	changedSecret = "(changed sensitive value)"
)

// withChangesAt returns after, made to differ from before at each path.
func withChangesAt(paths []value.Path, before, after value.Value) value.Value {
	return withMarkedChanged(before, after.MarkPaths(paths)).Unmark()
}

func withMarkedChanged(before, after value.Value) value.Value {
	if after.IsSensitive() && after.Kind() != value.Null && after.Equal(before) {
		return value.NewString(changedSecret)
	}
	return after.Rewrite(func(step value.Step, member value.Value) value.Value {
		old, _ := before.At(value.Path{step})
		return withMarkedChanged(old, member)
	})
}

// presumedChanges returns the secrets that must account for a change in a sanitized document, which does not list them:
// those that force a replacement in which nothing else differs, or all of them in an update with nothing else to show.
func presumedChanges(c *planfile.ResourceChange, after value.Value) (paths []value.Path) {
	causes := c.ReplacePaths
	marksStay := slices.EqualFunc(c.Before.Sensitive, c.After.Sensitive, slices.Equal)
	if c.Action == planfile.Update && marksStay {
		causes = []value.Path{{}}
	}
	before := c.Before.Get()
	after = after.MarkPaths(c.After.Sensitive)
	for _, cause := range causes {
		old, _ := before.At(cause)
		now, _ := after.At(cause)
		if !old.Matches(now, value.AnyCollection|value.MissingAsNull|value.UnknownAsAny) {
			continue
		}
		for _, secret := range now.SensitivePaths() {
			paths = append(paths, slices.Concat(cause, secret))
		}
	}
	return paths
}
