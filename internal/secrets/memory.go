package secrets

import (
	"hash/maphash"
	"sync"

	"github.com/planinspect/planinspect/internal/memo"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// memory spares a mask from doing its work twice. It holds only for one set of known secrets.
type memory struct {
	// clean has texts in which a search found nothing. A plan repeats its keys, and most of its values, many times.
	clean memo.Hashes
	// sides has a sidesFunc for each *planfile.ResourceChange.
	sides sync.Map
}

type sidesFunc = func(*planfile.ResourceChange) [2]value.Value

// newMemory is small for a small plan, since one run may hold thousands of those.
func newMemory(changes int) *memory {
	const textsPerChange, mostTexts = 16, 8000
	return &memory{clean: memo.NewHashes(min(textsPerChange*changes, mostTexts))}
}

var valueSeed, messageSeed = maphash.MakeSeed(), maphash.MakeSeed()

// hashAt tells a message from a value, since they are searched by different rules.
func hashAt(text string, at site) uint64 {
	if at.isMessage {
		return maphash.String(messageSeed, text)
	}
	return maphash.String(valueSeed, text)
}

// Sides is Change for the rules and the views, which all read the same changes, and alter none.
func (m *Mask) Sides(c *planfile.ResourceChange) (before, after value.Value) {
	if m.memory == nil {
		return m.Change(c)
	}
	masked, isKnown := m.memory.sides.Load(c)
	if !isKnown {
		masked, _ = m.memory.sides.LoadOrStore(c, memo.UntilCollected(m.bothSides))
	}
	sides := masked.(sidesFunc)(c)
	return sides[0], sides[1]
}

func (m *Mask) bothSides(c *planfile.ResourceChange) [2]value.Value {
	before, after := m.Change(c)
	return [2]value.Value{before, after}
}
