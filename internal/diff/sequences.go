package diff

import (
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile/value"
)

func areSets(a, b value.Value) bool { return a.Kind() == value.Set && b.Kind() == value.Set }

func (p place) element(sequence *value.Value, i int) place {
	at := p.below(value.Step{Kind: value.Index, Index: i}, layout{block: p.block})
	if sequence.Kind() == value.Set {
		at.step = config.Every
	}
	return at
}

func (p place) compareElements(before, after *value.Value) (nodes []Node) {
	old, now := before.Members(), after.Members()
	pairUp := matchList
	if areSets(*before, *after) {
		pairUp = matchSet
	}
	for _, step := range script(pairUp(old, now), len(old), len(now)) {
		switch {
		case step.now < 0:
			nodes = append(nodes, p.element(before, step.old).only(Removed, &old[step.old].Value))
		case step.old < 0:
			nodes = append(nodes, p.element(after, step.now).only(Added, &now[step.now].Value))
		default:
			nodes = p.element(after, step.now).appendPair(nodes, &old[step.old].Value, &now[step.now].Value)
		}
	}
	return nodes
}

func (p place) wholeElements(op Op, sequence *value.Value) []Node {
	p.forces = nil // the list says so for all its elements
	elements := sequence.Members()
	nodes := make([]Node, len(elements))
	for i := range elements {
		nodes[i] = p.element(sequence, i).only(op, &elements[i].Value)
	}
	return nodes
}
