// Package slab hands out short-lived slices from memory that is used again.
package slab

// Slab serves one goroutine. A nil Slab allocates each slice anew.
type Slab[T any] struct {
	room []T
	used int
}

// Make returns an empty slice with that capacity, which is valid until Reset.
func (s *Slab[T]) Make(capacity int) []T {
	if s == nil {
		return make([]T, 0, capacity)
	}
	if s.used+capacity > len(s.room) {
		s.room, s.used = make([]T, max(capacity, 2*len(s.room))), 0
	}
	start := s.used
	s.used += capacity
	return s.room[start:start:s.used]
}

// Reset takes back every slice.
func (s *Slab[T]) Reset() { s.used = 0 }
