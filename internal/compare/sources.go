package compare

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// sources compares what only the configurations say.
type sources struct {
	*comparison
	inA, inB *side
	// reported keeps one edit to a block from being listed for each of its instances.
	reported map[string]bool
}

// newSources returns nil if the configurations cannot be compared.
func (c *comparison) newSources() (*sources, error) {
	if c.a.Input.IsJSON {
		if c.a.Config == nil || c.b.Config == nil || !c.a.Since("1.2") || !c.b.Since("1.2") {
			c.skipped("provider settings, provisioners and what is behind unknown and write-only values, " +
				"which need JSON from Terraform 1.2 on, with its configuration")
			return nil, nil
		}
		c.skipped("locals, variable types, dynamic and removed blocks, connections, conditions, " +
			"and what expressions do with their references, which JSON does not record")
	}
	inA, err := newSide(c.a)
	if err != nil {
		return nil, err
	}
	inB, err := newSide(c.b)
	if err != nil {
		return nil, err
	}
	return &sources{comparison: c, inA: inA, inB: inB, reported: map[string]bool{}}, nil
}

const otherOrigin = " is not known yet, and comes from something else"

// subject is an instance that a difference is about.
type subject struct {
	// name is masked, and block is the same for all instances of one block.
	name, block string
}

// isNews notes the doubts of a verdict on a part of a block, and reports whether it is a difference yet to be listed.
func (s *sources) isNews(v verdict, of subject, part string) bool {
	place := strings.TrimSpace(of.block + " " + part)
	if !v.differs {
		s.doubt(v.doubts, place)
		return false
	}
	isFirst := !s.reported[place]
	s.reported[place] = true
	return isFirst
}

// resource takes two changes with the same action.
func (s *sources) resource(name string, a, b *planfile.ResourceChange) {
	of := subject{name, blockAddress(a.Address)}
	p := pair{s.inA.resourceSite(a.Address), s.inB.resourceSite(b.Address)}
	s.provisioners(of, provisionersOf(p.a, a), provisionersOf(p.b, b))
	afterA, afterB := a.After.Get(), b.After.Get()
	if afterA.Kind() == value.Null {
		return
	}
	if p.a.block != nil && p.b.block != nil && !s.a.Config.HasSource { // a change in JSON has no alias
		inA, inB := config.ProviderOf(p.a.block), config.ProviderOf(p.b.block)
		if s.isNews(verdict{differs: aliasOf(inA) != aliasOf(inB)}, of, "provider") {
			s.differ("provider", name, versus("provider", inA, inB))
		}
	}
	s.conditions(of, p)
	if a.Action != planfile.NoOp { // a mere move or import sends nothing to the provider
		s.arguments(of, p, s.a.Schema(a.Provider, a.Address).Block, afterA, afterB)
	}
}

func aliasOf(provider string) string {
	_, alias, _ := strings.Cut(provider, ".")
	return alias
}

// arguments compares what is behind the parts of a planned object that the plans do not hold.
func (s *sources) arguments(of subject, p pair, block *schema.Block, plannedA, plannedB value.Value) {
	for _, name := range argumentNames(p.a.block, p.b.block) {
		planned := plannedA.Get(name)
		if plannedA.Kind() == value.Unknown {
			planned = plannedA
		} else if !sameValue(planned, plannedB.Get(name)) {
			continue // it is listed among the values
		}
		var unknown, null []gap
		for _, g := range gapsIn(planned, block.Attribute(name), nil) {
			if g.isUnknown {
				unknown = append(unknown, g)
			} else {
				null = append(null, g)
			}
		}
		if s.isNews(p.judgeGaps(name, unknown), of, name) {
			s.differ("expression", of.name, name+otherOrigin, s.excerptOf(p, name)...)
		}
		// This has no excerpt: without a schema, no mask knows that it is secret.
		if s.isNews(p.judgeGaps(name, null), of, name) {
			s.differ("write-only", of.name, name+" is given another value, which the plan does not store")
		}
	}
}

// conditions compares the preconditions and postconditions that can still stop the apply.
func (s *sources) conditions(of subject, p pair) {
	inA, rangesA := openConditions(p.a)
	inB, rangesB := openConditions(p.b)
	if s.isNews(judgeEach(inA, inB, p.judge), of, "conditions") {
		s.differ("condition", of.name, "other conditions are checked during apply", s.excerpt(rangesA, rangesB)...)
	}
}

func openConditions(at site) (open []setting, ranges []hcl.Range) {
	for _, lifecycle := range at.block.Nested("lifecycle") {
		for _, block := range slices.Concat(lifecycle.Nested("precondition"), lifecycle.Nested("postcondition")) {
			condition := setting{position: count(len(open), block.Type), scope: at.names, expr: block.Attr("condition")}
			if condition.expr != nil && at.value(condition).Reveal() != "true" {
				open = append(open, condition)
				ranges = append(ranges, condition.expr.Range())
			}
		}
	}
	return open, ranges
}

// output takes the planned value that both plans have.
func (s *sources) output(name string, planned value.Value) {
	rootA, rootB := s.a.Config.Root, s.b.Config.Root
	p := pair{s.inA.anywhere(rootA, rootA.Outputs[name]), s.inB.anywhere(rootB, rootB.Outputs[name])}
	of := subject{"output." + name, "output." + name}
	if s.isNews(p.judgeGaps("value", gapsIn(planned, &schema.Attribute{}, nil)), of, "") {
		s.differ("expression", of.name, "it"+otherOrigin, s.excerptOf(p, "value")...)
	}
}

func (s *sources) providers() {
	a, b := providerBlocks(s.inA), providerBlocks(s.inB)
	for _, name := range sortedKeys(a, b) {
		p := pair{a[name], b[name]}
		p.a.side = s.inA
		p.b.side = s.inB
		var differing []string
		for _, argument := range argumentNames(p.a.block, p.b.block) {
			v := judgeEach(p.a.settings(argument), p.b.settings(argument), p.judgeProviderSetting)
			if s.isNews(v, subject{name, name}, argument) {
				differing = append(differing, argument)
			}
		}
		if len(differing) > 0 {
			message := "its configuration differs in " + strings.Join(differing, ", ")
			s.differ("provider-config", name, message, s.excerptOf(p, differing...)...)
		}
	}
}

// judgeProviderSetting only doubts a setting that differs in nothing but a credential from a data source.
func (p pair) judgeProviderSetting(a, b setting) verdict {
	v := p.judge(a, b)
	if !v.differs || a.isBlock != b.isBlock {
		return v
	}
	ignored := dataCredentials
	if names := namesOf(a, b); namesCredential(names[len(names)-1]) {
		ignored = allData
	}
	v = p.byMeaning(a, b, ignored)
	v.doubts |= freshCredentials
	return v
}

func providerBlocks(in *side) map[string]site {
	found := map[string]site{}
	for _, module := range in.plan.Config.Sorted() {
		for _, block := range module.BlocksOfType("provider") {
			name := strings.TrimSuffix("provider."+block.Name()+"."+block.Attr("alias").Text(), ".")
			found[qualified(module.Address(), name)] = in.anywhere(module, block)
		}
	}
	return found
}

// encryption compares how OpenTofu is told to encrypt the state that the apply writes.
func (s *sources) encryption() {
	settings := func(in *side) site {
		all := &config.Block{}
		for _, block := range in.plan.Config.Root.BlocksOfType("terraform") {
			all.Blocks = append(all.Blocks, block.Nested("encryption")...)
		}
		return in.anywhere(in.plan.Config.Root, all)
	}
	p := pair{settings(s.inA), settings(s.inB)}
	if s.isNews(p.arguments("encryption"), subject{block: "state"}, "encryption") {
		s.differ("backend", "", "the state is encrypted in another way")
	}
}

// excerptOf shows how the text of some arguments differs.
func (s *sources) excerptOf(p pair, names ...string) []Detail {
	return s.excerpt(rangesOf(p.a.block, names), rangesOf(p.b.block, names))
}

func rangesOf(block *config.Block, names []string) (ranges []hcl.Range) {
	for _, name := range names {
		if expr := block.Attr(name); expr != nil {
			ranges = append(ranges, expr.Range())
		}
		for _, nested := range block.Making(name) {
			ranges = append(ranges, nested.Whole)
		}
	}
	return ranges
}

// excerpt shows how the text of two places differs, or says that the cause is further back.
func (s *sources) excerpt(inA, inB []hcl.Range) []Detail {
	if !s.a.Config.HasSource {
		return nil
	}
	a, b := s.quote(s.inA, inA), s.quote(s.inB, inB)
	if a == b {
		return noteDetail("it reads the same in both: a secret in it differs, or something that it refers to")
	}
	return textDetail(a, b)
}

func (s *sources) quote(in *side, ranges []hcl.Range) string {
	var lines []string
	for _, place := range ranges {
		lines = append(lines, in.source.Lines(place)...)
	}
	return s.text(strings.Join(lines, "\n"))
}
