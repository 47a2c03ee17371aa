package rules

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// setsValues reports whether applying a change hands its new values to a provider.
func setsValues(change *planfile.ResourceChange) bool {
	return change.Action == planfile.Update || change.Action == planfile.Read || change.Action.Includes(planfile.Create)
}

// brief returns a masked value on one short line.
func brief(v diff.Value) string { return check.Shortened(v.String()) }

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

func shellQuoted(text string) string {
	if strings.ContainsRune(text, '[') {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}

// placeOf returns the header of a module's top-level block. The module may be nil.
func placeOf(module *config.Module, blockType string, labels ...string) hcl.Range {
	if module == nil {
		return hcl.Range{}
	}
	for _, block := range module.BlocksOfType(blockType) {
		if slices.Equal(block.Labels, labels) {
			return block.Range
		}
	}
	return hcl.Range{}
}
