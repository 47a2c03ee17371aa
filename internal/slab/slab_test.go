package slab

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSlicesStayApart(t *testing.T) {
	for _, s := range []*Slab[int]{nil, {room: make([]int, 4)}} {
		first, second, third := s.Make(2), s.Make(2), s.Make(3)
		second = append(second, 4, 5)
		third = append(third, 6, 7, 8)
		first = append(first, 1, 2, 3) // past its capacity

		assert.Equal(t, [][]int{{1, 2, 3}, {4, 5}, {6, 7, 8}}, [][]int{first, second, third})
	}
}

func TestMemoryIsUsedAgainAfterReset(t *testing.T) {
	var s Slab[int]
	first := append(s.Make(1), 1)
	s.Reset()
	second := append(s.Make(1), 2)

	assert.Same(t, &first[0], &second[0])
}
