package secrets

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATextThatIsCleanAtOneSiteIsSearchedAtAnother(t *testing.T) {
	shared, own := &known{}, &known{}
	shared.add("swordfish", looseWord)
	own.add("marlin", ownWord)
	m := &Mask{known: shared, memory: newMemory(100)}
	for _, c := range []struct {
		text         string
		clean, other site
		want         string
	}{
		{"a swordfish", site{name: "name"}, site{name: "command"}, "a (sensitive value)"},
		{"a marlin", site{}, site{own: own}, "a (sensitive value)"},
		{"password=letmein", site{isMessage: true}, site{}, "password=(sensitive value)"},
		{"token=letmein", site{trustsUser: true}, site{}, "token=(sensitive value)"},
	} {
		assert.Equal(t, c.text, m.cut(c.text, c.clean))
		assert.Equal(t, c.want, Plain(m.cut(c.text, c.other)))
	}
}

func TestTheMemoryOfASmallPlanIsSmall(t *testing.T) {
	assert.Len(t, newMemory(0).clean, 1)
	assert.Len(t, newMemory(3).clean, 64)
	assert.Len(t, newMemory(10_000).clean, 8192)
}

func TestEveryHintingWordPassesTheQuickTest(t *testing.T) {
	words := slices.Concat(gluedWords, slices.Collect(maps.Keys(hints)), slices.Collect(maps.Keys(strongPairs)),
		slices.Collect(maps.Keys(formWords)))
	for _, word := range words {
		for _, name := range []string{word, "db_" + word, "db" + strings.ToUpper(word), word + "_2"} {
			assert.True(t, mayHint(name), name)
		}
	}
}
