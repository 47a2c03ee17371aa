package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// sources compares what only the configurations say: provider settings, provisioners, and what is behind unknown values.
type sources struct {
	*comparison
	inA, inB *meanings
	// reported keeps one edit to a block from being listed for each of its instances.
	reported map[string]bool
}

// newSources returns nil if the configurations cannot be compared.
func (c *comparison) newSources() (*sources, error) {
	if c.a.Input.IsJSON {
		if c.a.Config == nil || c.b.Config == nil || !c.a.Since("1.2") || !c.b.Since("1.2") {
			c.skipped("provider settings, provisioners and what is behind unknown values, which need JSON from Terraform 1.2 on, with its configuration")
			return nil, nil
		}
		c.skipped("locals, dynamic blocks, connections, and what expressions do with their references, which JSON does not record")
	}
	s := &sources{comparison: c, reported: map[string]bool{}}
	var err error
	if s.inA, err = newMeanings(c.a); err != nil {
		return nil, err
	}
	s.inB, err = newMeanings(c.b)
	return s, err
}

// scope is a block and the module that it is in. Either may be nil.
type scope struct {
	module *config.Module
	block  *config.Block
}

func (s *sources) resource(name string, a, b *planfile.ResourceChange) {
	var inA, inB scope
	inA.module, inA.block = s.a.Config.Resource(a.Address)
	inB.module, inB.block = s.b.Config.Resource(b.Address)
	once := func(what string) bool {
		key := a.Address.ModuleKey() + " " + planfile.Address{Mode: a.Address.Mode, Type: a.Address.Type, Name: a.Address.Name}.String() + " " + what
		defer func() { s.reported[key] = true }()
		return !s.reported[key]
	}
	if (a.Action.Includes(planfile.Create) || a.Action.Includes(planfile.Delete)) && once("provisioner "+string(a.Action)) {
		s.provisioners(name, s.provisionersOf(s.inA, inA, a), s.provisionersOf(s.inB, inB, b))
	}
	if inA.block == nil || inB.block == nil {
		return
	}
	afterA, afterB := a.After.Get(), b.After.Get()
	for _, member := range afterA.Members() {
		if member.Value.IsKnown() || !sameValue(member.Value, afterB.Get(member.Name)) {
			continue
		}
		for _, path := range unknownPaths(member.Value) {
			if s.inA.argument(inA, member.Name, path) != s.inB.argument(inB, member.Name, path) && once(member.Name) {
				s.differ("expression", name, member.Name+" is not known yet, and comes from something else",
					s.excerpt(rangesOf(inA.block, member.Name), rangesOf(inB.block, member.Name))...)
			}
		}
	}
}

// unknownPaths returns where a value is unknown, as far as names lead.
func unknownPaths(v value.Value) (paths []value.Path) {
	v.Walk(func(path value.Path, part value.Value) bool {
		if !part.Kind().IsMapping() && !part.IsKnown() {
			paths = append(paths, slices.Clone(path))
		}
		return part.Kind().IsMapping()
	})
	return paths
}

func rangesOf(block *config.Block, name string) (ranges []hcl.Range) {
	if expr := block.Attr(name); expr != nil {
		return []hcl.Range{expr.Range}
	}
	for _, nested := range blocksMaking(block, name) {
		ranges = append(ranges, nested.Whole)
	}
	return ranges
}

// excerpt shows how the text of two places differs, or says that the cause is further back.
func (s *sources) excerpt(inA, inB []hcl.Range) []Node {
	a, b := s.quote(s.inA, inA), s.quote(s.inB, inB)
	if !s.a.Config.HasSource {
		return nil
	}
	if strings.Join(a, "") == strings.Join(b, "") {
		return noteDetail("it reads the same in both: a secret in it differs, or something that it refers to")
	}
	return textDetail(strings.Join(a, "\n"), strings.Join(b, "\n"))
}

func (s *sources) quote(in *meanings, ranges []hcl.Range) (lines []string) {
	for _, place := range ranges {
		for _, line := range in.source.Lines(place) {
			lines = append(lines, s.text(line))
		}
	}
	return lines
}

type provisioner struct {
	kind, meaning string
	place         hcl.Range
}

// provisionersOf returns the provisioners that a change runs, and the connection that they share.
func (s *sources) provisionersOf(in *meanings, at scope, change *planfile.ResourceChange) (found []provisioner) {
	if at.block == nil && at.module != nil {
		for _, removed := range at.module.BlocksOfType("removed") {
			if removed.Attr("from").Traversal() == change.Address.Type+"."+change.Address.Name {
				at.block = removed
			}
		}
	}
	for _, block := range at.block.Nested("provisioner") {
		step := planfile.Create
		if block.Attr("when").Traversal() == "destroy" {
			step = planfile.Delete
		}
		if change.Action.Includes(step) || !in.plan.Config.HasSource {
			found = append(found, provisioner{block.Name(), in.block(at, block), block.Whole})
		}
	}
	for _, block := range at.block.Nested("connection") {
		if len(found) > 0 {
			found = append(found, provisioner{"connection", in.block(at, block), block.Whole})
		}
	}
	return found
}

func (s *sources) provisioners(name string, a, b []provisioner) {
	for i := range max(len(a), len(b)) {
		var inA, inB provisioner
		if i < len(a) {
			inA = a[i]
		}
		if i < len(b) {
			inB = b[i]
		}
		message := "provisioner " + strconv.Itoa(i+1) + " (" + inA.kind + ") differs"
		if inA.kind != inB.kind {
			message = versus("provisioner "+strconv.Itoa(i+1), inA.kind, inB.kind)
		}
		if inA.kind != inB.kind || inA.meaning != inB.meaning {
			s.differ("provisioner", name, message, s.excerpt([]hcl.Range{inA.place}, []hcl.Range{inB.place})...)
		}
	}
}

func (s *sources) output(name string) {
	a, b := scope{s.a.Config.Root, s.a.Config.Root.Outputs[name]}, scope{s.b.Config.Root, s.b.Config.Root.Outputs[name]}
	if s.inA.argument(a, "value", nil) != s.inB.argument(b, "value", nil) {
		s.differ("expression", "output."+name, "it is not known yet, and comes from something else", s.excerpt(rangesOf(a.block, "value"), rangesOf(b.block, "value"))...)
	}
}

func (s *sources) providers() {
	a, b := providerBlocks(s.a), providerBlocks(s.b)
	for _, name := range sortedKeys(a, b) {
		var differing []string
		var inA, inB []hcl.Range
		for _, argument := range sortedKeys(settingsOf(a[name].block), settingsOf(b[name].block)) {
			if s.inA.setting(a[name], argument) != s.inB.setting(b[name], argument) {
				differing = append(differing, argument)
				inA, inB = append(inA, rangesOf(a[name].block, argument)...), append(inB, rangesOf(b[name].block, argument)...)
			}
		}
		if len(differing) > 0 {
			s.differ("provider-config", name, "its configuration differs in "+strings.Join(differing, ", "), s.excerpt(inA, inB)...)
		}
	}
}

func settingsOf(block *config.Block) map[string]bool {
	names := map[string]bool{}
	if block != nil {
		for _, name := range block.Arguments() {
			names[name] = true
		}
		for _, dynamic := range block.Nested("dynamic") {
			names[dynamic.Name()] = true
		}
	}
	return names
}

func providerBlocks(plan *loaded.Plan) map[string]scope {
	found := map[string]scope{}
	for _, module := range plan.Config.Modules {
		for _, block := range module.BlocksOfType("provider") {
			found[strings.Trim(module.Address()+".provider."+block.Name()+"."+block.Attr("alias").Text(), ".")] = scope{module, block}
		}
	}
	return found
}
