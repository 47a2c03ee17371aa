package compare

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
)

// provisioner is one that a change runs, or the connection that they share.
type provisioner struct {
	site
	kind string
	// step is Create or Delete.
	step planfile.Action
}

// fileArguments are those that name a file which a provisioner reads when it runs.
var fileArguments = map[string][]string{"file": {"source"}, "remote-exec": {"script", "scripts"}}

// provisionersOf returns what a change runs.
func provisionersOf(at site, change *planfile.ResourceChange) (found []provisioner) {
	if removed, isRemoved := at.removed[blockAddress(change.Address)]; isRemoved && at.block == nil {
		at = removed
	}
	for _, step := range []planfile.Action{planfile.Delete, planfile.Create} {
		if at.block == nil || !change.Action.Includes(step) {
			continue
		}
		in := at
		if step == planfile.Delete {
			if change.Reason == "replace_because_tainted" { // a tainted object goes without its provisioners
				continue
			}
			in = at.anywhere(at.names.Module, at.block) // self is the old object here, but the evaluator has the new
		}
		found = append(found, in.provisionersAt(step)...)
		if !at.plan.Config.HasSource { // those were all, since JSON does not record when they run
			break
		}
	}
	return found
}

func (at site) provisionersAt(step planfile.Action) (found []provisioner) {
	for _, block := range at.block.Nested("provisioner") {
		destroys := block.Attr("when").Traversal() == "destroy"
		if destroys == (step == planfile.Delete) || !at.plan.Config.HasSource {
			found = append(found, provisioner{at.nested(block), block.Name(), step})
		}
	}
	if len(found) == 0 {
		return nil
	}
	for _, block := range at.block.Nested("connection") {
		found = append(found, provisioner{at.nested(block), "connection", step})
	}
	return found
}

func (s *sources) provisioners(of subject, a, b []provisioner) {
	for i := range max(len(a), len(b)) {
		var inA, inB provisioner
		if i < len(a) {
			inA = a[i]
		}
		if i < len(b) {
			inB = b[i]
		}
		title := "provisioner " + strconv.Itoa(i+1)
		v, message := verdict{differs: true}, versus(title, inA.kind, inB.kind)
		if inA.kind == inB.kind {
			message = title + " (" + inA.kind + ") differs"
		}
		if inA.kind == inB.kind && inA.step == inB.step {
			v = inA.judge(inB)
		}
		if inA.step == planfile.Delete {
			title = "destroy-time " + title
		}
		if s.isNews(v, of, title) {
			s.differ("provisioner", of.name, message, s.excerpt(wholeOf(inA.block), wholeOf(inB.block))...)
		}
	}
}

func (p provisioner) judge(other provisioner) verdict {
	names := append(argumentNames(p.block, other.block), "on_failure", "connection")
	v := pair{p.site, other.site}.arguments(names...)
	if slices.ContainsFunc(fileArguments[p.kind], func(name string) bool { return p.block.Attr(name) != nil }) {
		v.doubts |= files
	}
	return v
}

func wholeOf(block *config.Block) []hcl.Range {
	if block == nil {
		return nil
	}
	return []hcl.Range{block.Whole}
}
