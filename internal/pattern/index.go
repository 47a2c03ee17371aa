package pattern

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// Index finds, among many patterns, the few that could cover an address. The zero Index is empty.
type Index struct {
	count int
	exact map[indexKey][]int
	wild  []int
}

// indexKey is a pattern's names, and the first of its keys.
type indexKey struct{ names, key string }

// Add appends a pattern, or nil for one that covers every address.
func (x *Index) Add(p *Address) {
	position := x.count
	x.count++
	if p == nil || strings.Contains(p.plain, "*") {
		x.wild = append(x.wild, position)
		return
	}
	if x.exact == nil {
		x.exact = map[indexKey][]int{}
	}
	key := indexKey{p.names, p.firstKey}
	x.exact[key] = append(x.exact[key], position)
}

// Candidates returns, in order, the positions of the patterns that may match any of the addresses.
func (x *Index) Candidates(addresses ...planfile.Address) []int {
	if len(x.exact) == 0 {
		return x.wild
	}
	found := slices.Clone(x.wild)
	for _, address := range addresses {
		steps := stepsOf(address)
		found = x.appendExact(found, steps)
		if address.Module != "" {
			found = x.appendExact(found, steps[len(steps)-1:])
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (x *Index) appendExact(found []int, steps []planfile.ModuleStep) []int {
	var names []string
	keys := []string{""}
	for _, step := range steps {
		names = append(names, step.Name)
		keys = append(keys, plainKey(step.Key))
		for _, key := range keys {
			found = append(found, x.exact[indexKey{strings.Join(names, "."), key}]...)
		}
	}
	return found
}
