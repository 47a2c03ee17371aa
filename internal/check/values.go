package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// findText returns the path of the first string in v that picks chooses.
func findText(v value.Value, picks func(path value.Path, text string) bool) (found value.Path, ok bool) {
	v.Walk(func(path value.Path, part value.Value) bool {
		if !ok && part.Kind() == value.String && picks(path, part.Reveal()) {
			found, ok = slices.Clone(path), true
		}
		return !ok
	})
	return found, ok
}

// openPart cuts a path where it enters a secret of any of the masked values, since the keys below are secret too.
func openPart(path value.Path, masked ...value.Value) value.Path {
	for end := 1; end < len(path); end++ {
		for _, v := range masked {
			if part, _ := v.At(path[:end]); part.IsSensitive() {
				return path[:end]
			}
		}
	}
	return path
}

// setsValues reports whether applying a change hands its new values to a provider.
func setsValues(change *planfile.ResourceChange) bool {
	return change.Action == planfile.Update || change.Action == planfile.Read || change.Action.Includes(planfile.Create)
}

// brief returns a masked value on one short line.
func brief(v value.Value) string { return shortened(v.String()) }

func shortened(text string) string {
	const most = 120
	return diff.Shortened(text, most)
}

// asciiOnly spells out the characters that could pass for others.
func asciiOnly(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

// bodies returns the nested blocks of one type, with a dynamic block's content in its place.
func bodies(parent *config.Block, blockType string) []*config.Block {
	found := parent.Nested(blockType)
	for _, dynamic := range parent.Nested("dynamic") {
		if dynamic.Name() == blockType {
			found = append(found, dynamic.Nested("content")...)
		}
	}
	return found
}
