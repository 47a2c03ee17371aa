package memo

import (
	"math/bits"
	"sync/atomic"
)

// Hashes is a set of a fixed size, in which a new hash may push out an old one. It is safe for concurrent use.
// The hashes must come from a random seed, so that no input can make two things pass for one.
type Hashes []atomic.Uint64

// NewHashes returns a set with room for at least so many hashes.
func NewHashes(room int) Hashes { return make(Hashes, 1<<bits.Len(uint(room))) }

// Has reports whether a hash was added, and is still remembered.
func (h Hashes) Has(hash uint64) bool { return hash != 0 && h.slot(hash).Load() == hash }

// Add remembers a hash.
func (h Hashes) Add(hash uint64) { h.slot(hash).Store(hash) }

func (h Hashes) slot(hash uint64) *atomic.Uint64 { return &h[hash&uint64(len(h)-1)] }
