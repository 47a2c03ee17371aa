package diff

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/planinspect/planinspect/internal/document"
	"github.com/planinspect/planinspect/planfile/value"
)

// Invisible is a set of the kinds of difference that a reader cannot see.
type Invisible uint16

// The kinds.
const (
	NullOrEmpty Invisible = 1 << iota
	TypeOnly
	LineEnds
	TrailingSpace
	HiddenCharacters
	LookAlike
	JSONLayout
	Order
	Sensitivity
	Indentation
	LetterCase
	YAMLLayout
	PolicyLayout
	Packing
)

// Names returns the name of each kind in the set.
func (kinds Invisible) Names() (names []string) {
	for i, name := range [...]string{
		"null against empty", "the type", "line ends (CRLF)", "spaces or newlines at an end", "invisible characters",
		"look-alike characters", "JSON layout", "the order of the same elements", "sensitivity",
		"indentation", "letter case", "YAML layout", "the layout of the policy", "how the same text is packed",
	} {
		if kinds&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// String returns a note for a part that differs in nothing else, or "" for the empty set.
func (kinds Invisible) String() string {
	if kinds == 0 {
		return ""
	}
	return "differs only in " + strings.Join(kinds.Names(), " and ")
}

// unseen returns how two values differ if a reader can see none of it. It returns 0 if they are the same,
// or if any difference is visible. It ignores marks.
func unseen(before, after value.Value) Invisible {
	kinds, visible := differences(before, after)
	if visible {
		return 0
	}
	return kinds
}

func differences(before, after value.Value) (kinds Invisible, visible bool) {
	switch {
	case before.Identical(after):
		return 0, false
	case before.IsEmpty() && after.IsEmpty() && !before.Equal(after):
		return NullOrEmpty, false
	case before.Kind() == value.String && after.Kind() == value.String:
		kinds = unseenInText(before.Reveal(), after.Reveal())
		return kinds, kinds == 0
	case before.Kind().IsPrimitive() && after.Kind().IsPrimitive() ||
		before.Kind() == after.Kind() && before.Len()+after.Len() == 0:
		return TypeOnly, before.Reveal() != after.Reveal()
	case !alike(before, after):
		return 0, true
	case before.Kind() != after.Kind():
		kinds = TypeOnly
	}
	add := func(old, now value.Value) {
		if !visible {
			var below Invisible
			below, visible = differences(old, now)
			kinds |= below
		}
	}
	if before.Kind().IsMapping() {
		eachMember(before, after, func(_ string, old, now *value.Value) {
			switch {
			case old != nil && now != nil:
				add(*old, *now)
			case cmp.Or(old, now).Kind() == value.Null:
				kinds |= NullOrEmpty
			default:
				visible = true
			}
		})
		return kinds, visible
	}
	if before.Len() != after.Len() {
		return 0, true
	}
	old, now := before.Members(), after.Members()
	if isReordered(before, after) {
		if !areSets(before, after) {
			kinds |= Order
		}
		for _, pair := range matchSet(old, now) {
			add(old[pair.old].Value, now[pair.now].Value)
		}
		return kinds, visible
	}
	for i := range old {
		add(old[i].Value, now[i].Value)
	}
	return kinds, visible
}

func isReordered(before, after value.Value) bool {
	if before.Len() != after.Len() || before.Len() < 2 || !after.IsKnown() {
		return false
	}
	old, now := fingerprints(before.Members()), fingerprints(after.Members())
	if slices.Equal(old, now) {
		return false
	}
	slices.Sort(old)
	slices.Sort(now)
	return slices.Equal(old, now)
}

// unseenInText is unseen for two strings that differ.
func unseenInText(before, after string) (kinds Invisible) {
	filters := [...]struct {
		kind  Invisible
		clean func(string) string
	}{
		{LineEnds, func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }},
		{HiddenCharacters, withoutHiddenCharacters},
		{LookAlike, withPlainLetters},
		{TrailingSpace, withoutTrailingSpace},
	}
	agree := func(without Invisible) bool {
		old, now := before, after
		for _, filter := range filters {
			if filter.kind&without == 0 {
				old, now = filter.clean(old), filter.clean(now)
			}
		}
		return old == now
	}
	if agree(0) {
		var needless Invisible
		for _, filter := range slices.Backward(filters[:]) {
			if agree(needless | filter.kind) {
				needless |= filter.kind
			} else {
				kinds |= filter.kind
			}
		}
		return kinds
	}
	oldDocument, wasJSON := document.ParseJSON(before)
	newDocument, isJSON := document.ParseJSON(after)
	if !wasJSON || !isJSON {
		return unseenInCase(before, after)
	}
	kinds, visible := differences(oldDocument.Value, newDocument.Value)
	if visible {
		return 0
	}
	if kinds == 0 {
		return JSONLayout
	}
	return kinds
}

// unseenInCase takes one line for recased. Among several, those that differ stand out from those that do not.
func unseenInCase(before, after string) Invisible {
	if strings.EqualFold(before, after) && !hasLines(before) {
		return LetterCase
	}
	return 0
}

func withoutHiddenCharacters(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r < 0x7f || r == '\n' || r == '\t' || r == '\r':
			return r
		case unicode.Is(unicode.Zs, r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector,
			unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, text)
}

func withPlainLetters(text string) string {
	// Each Cyrillic or Greek letter, dash and quote is followed by the ASCII character that it passes for.
	const lookAlikes = "аaеeоoрpсcуyхxіiјjѕsԁdһhАAВBЕEКKМMНHОOРPСCТTХXІIЈJЅSΑAΒBΕEΖZΗHΙIΚKΜMΝNΟOΡPΤTΥYΧXοoνv" +
		"‐-‑-‒-–-—-−-‘'’'“\"”\""
	return strings.Map(func(r rune) rune {
		if r < 0x80 || unicode.IsSpace(r) {
			return r
		}
		if _, rest, found := strings.Cut(lookAlikes, string(r)); found {
			return rune(rest[0])
		}
		return r
	}, norm.NFC.String(text))
}

func withoutTrailingSpace(text string) string {
	text = strings.Trim(text, " \t\r\n")
	if !strings.Contains(text, " \n") && !strings.Contains(text, "\t\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}
