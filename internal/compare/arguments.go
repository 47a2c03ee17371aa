package compare

import (
	"fmt"
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile/value"
)

// setting is one expression in an argument: the attribute itself, or one within its nested blocks.
type setting struct {
	// position pairs the setting with that of the other plan.
	position string
	// names are the types of the blocks around it, and then its own name.
	names []string
	scope config.Scope
	expr  *config.Expr
	// path is the part of the value that counts.
	path value.Path
	// isBlock marks the entry for a nested block itself. Its expression is the for_each, if it is dynamic.
	isBlock bool
}

// argumentNames returns, sorted, the names of what the blocks give to a provider. A block may be nil.
func argumentNames(blocks ...*config.Block) (names []string) {
	for _, block := range blocks {
		if block == nil {
			continue
		}
		names = append(names, block.Arguments()...)
		for _, dynamic := range block.Nested("dynamic") {
			names = append(names, dynamic.Name())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// settings returns those of the arguments with the given names.
func (at site) settings(names ...string) (found []setting) {
	for _, name := range names {
		found = append(found, at.settingsOf(at.names, at.block, name)...)
	}
	return found
}

func (s *side) settingsOf(scope config.Scope, block *config.Block, name string) (found []setting) {
	if expr := block.Attr(name); expr != nil {
		return []setting{{position: name, names: []string{name}, scope: scope, expr: expr}}
	}
	blocks := slices.DeleteFunc(block.Making(name), func(b *config.Block) bool { return s.makesNone(scope, b) })
	for i, nested := range blocks {
		header := setting{
			position: fmt.Sprint(name, " ", i, nested.Labels), names: []string{name}, scope: scope, isBlock: true,
		}
		inner, bodies := scope, []*config.Block{nested}
		if nested.Type == "dynamic" {
			header.expr = nested.Attr("for_each")
			header.path = keysOnly
			inner = scope.InDynamic(nested)
			bodies = nested.Nested("content")
		}
		found = append(found, header)
		for _, body := range bodies {
			for _, inside := range argumentNames(&config.Block{Attrs: body.Attrs, Blocks: body.Blocks}) {
				for _, one := range s.settingsOf(inner, body, inside) {
					one.position = header.position + "." + one.position
					one.names = slices.Concat(header.names, one.names)
					found = append(found, one)
				}
			}
		}
	}
	return found
}

// makesNone reports whether a block is dynamic, and has nothing to run over in any instance.
func (s *side) makesNone(scope config.Scope, block *config.Block) bool {
	if block.Type != "dynamic" {
		return false
	}
	collection := s.meanings[nothing].evaluate(s.evaluator.Anywhere(scope), s.evaluator.Syntax(block.Attr("for_each")))
	return collection.IsKnown() && collection.Len() == 0
}

// verdict is the outcome for some settings. The doubts matter only if they do not differ.
type verdict struct {
	differs bool
	doubts  doubts
}

func (v *verdict) add(other verdict) {
	v.differs = v.differs || other.differs
	v.doubts |= other.doubts
}

// pair is a block as each plan has it.
type pair struct{ a, b site }

// arguments compares the whole of the arguments with the given names.
func (p pair) arguments(names ...string) verdict {
	return judgeEach(p.a.settings(names...), p.b.settings(names...), p.judge)
}

// judgeEach pairs settings by position. One that a plan lacks is the zero setting.
func judgeEach(inA, inB []setting, judge func(a, b setting) verdict) (v verdict) {
	byPosition := func(settings []setting) map[string]setting {
		found := make(map[string]setting, len(settings))
		for _, s := range settings {
			found[s.position] = s
		}
		return found
	}
	a, b := byPosition(inA), byPosition(inB)
	for _, position := range sortedKeys(a, b) {
		v.add(judge(a[position], b[position]))
	}
	return v
}

// namesOf returns the names of a pair of settings, of which one may be missing.
func namesOf(a, b setting) []string {
	if a.names == nil {
		return b.names
	}
	return a.names
}

// judge calls two settings the same if they mean the same, or if both evaluate to the same in this instance.
func (p pair) judge(a, b setting) verdict {
	if a.isBlock != b.isBlock {
		return verdict{differs: true}
	}
	byMeaning := p.byMeaning(a, b, nothing)
	if byMeaning == (verdict{}) {
		return byMeaning
	}
	valueA, valueB := p.a.value(a), p.b.value(b)
	if !valueA.IsKnown() || !valueB.IsKnown() {
		return byMeaning
	}
	return verdict{differs: !valueA.Matches(valueB, value.AnyCollection|value.AnySpelling)}
}

func (p pair) byMeaning(a, b setting, ignored ignoring) verdict {
	inA := p.a.meanings[ignored].expr(a.scope, a.expr, a.path)
	inB := p.b.meanings[ignored].expr(b.scope, b.expr, b.path)
	return verdict{differs: inA.digest != inB.digest, doubts: inA.doubts | inB.doubts}
}

func (at site) value(s setting) value.Value {
	if s.expr == nil {
		return value.Value{}
	}
	whole := config.FromCty(at.scope.Within(s.scope).Value(at.evaluator.Syntax(s.expr)))
	part, _ := partAt(whole, s.path)
	return part
}
