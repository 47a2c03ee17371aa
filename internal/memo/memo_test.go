package memo

import (
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

func TestUntilCollected(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var computed, got []string
	upper := UntilCollected(func(text string) string {
		computed = append(computed, text)
		return strings.ToUpper(text)
	})
	got = append(got, upper("a"), upper("a"), upper("b"), upper("b"))
	runtime.GC()
	got = append(got, upper("b"))

	if want := []string{"A", "A", "B", "B", "B"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []string{"a", "b", "b"}; !slices.Equal(computed, want) {
		t.Errorf("computed %q, want %q", computed, want)
	}
}

func TestHashes(t *testing.T) {
	hashes := NewHashes(3)
	hashes.Add(1)
	hashes.Add(2)
	hashes.Add(6) // takes the place of 2
	var got []uint64
	for hash := range uint64(12) {
		if hashes.Has(hash) {
			got = append(got, hash)
		}
	}
	if want := []uint64{1, 6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
