package report

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
)

// newFolder returns the folder of a view that reads the configuration. It is concise unless all is asked for.
func newFolder(report Report, options Options) folder {
	f := folder{all: options.All, concise: !options.All, annotator: report.Annotator, concerns: map[string][]string{}}
	for _, finding := range slices.Concat(report.Risks, report.Findings) {
		for _, address := range finding.Instances {
			f.concerns[address] = append(f.concerns[address], finding.Attributes...)
		}
	}
	return f
}

// noiseCount is how much of each kind of noise is left out of a difference.
type noiseCount struct {
	// empties are the differences of null against empty, which every view folds beside a real edit.
	empties int
	byKind  [diff.Repeated + 1]int
}

func (n noiseCount) String() string {
	var counts []string
	add := func(count int, noun, rest string) {
		if count > 0 {
			counts = append(counts, diff.Count(count, noun)+rest)
		}
	}
	add(n.byKind[diff.Computed], "computed value", "")
	add(n.byKind[diff.ZeroDefault], "zero default", "")
	add(n.byKind[diff.ZeroAgainstNull], "difference", " of null against zero")
	add(n.empties, "difference", " of null against empty")
	add(n.byKind[diff.Repeated], "repeated tag", "")
	if counts == nil {
		return ""
	}
	return strings.Join(counts, ", ") + " hidden"
}

func (n noiseCount) appendTo(body []part) []part {
	if n == (noiseCount{}) {
		return body
	}
	return append(body, remark(n.String()))
}

// isAllNoise reports whether a part changes, and only by noise.
func (p *part) isAllNoise() bool {
	if p.noise != 0 || p.empties > 0 {
		return true
	}
	return !p.forces && p.isOnlyItsChildren() && anyChanges(p.children) && !hasSubstance(p.children)
}

func anyChanges(parts []part) bool {
	for i := range parts {
		if parts[i].op != diff.Same {
			return true
		}
	}
	return false
}

// hasSubstance reports whether anything changes that is no noise.
func hasSubstance(parts []part) bool {
	for i := range parts {
		if p := &parts[i]; p.forces || p.op != diff.Same && !p.isAllNoise() {
			return true
		}
	}
	return false
}

// isOnlyItsChildren reports whether a part has nothing to say once their edits are gone.
// A block or an element that comes or goes says that much even when it is empty.
func (p *part) isOnlyItsChildren() bool {
	if p.op == diff.Edited {
		return p.note == "" && !p.old.Exists() && !p.now.Exists()
	}
	return p.shape == objectShape && p.label != ""
}

// keep declares that nothing in some parts is noise, unless it is of the kind that is spared.
func keep(parts []part, spared diff.Noise) {
	for i := range parts {
		p := &parts[i]
		if p.noise != spared {
			p.noise = 0
		}
		p.empties = 0
		keep(p.children, spared)
	}
}

// keepForcing keeps what forces a replacement, with all that is in it.
func keepForcing(parts []part) {
	for i := range parts {
		switch p := &parts[i]; {
		case p.forces:
			keep(parts[i:i+1], 0)
		case p.hasForcing():
			p.noise, p.empties = 0, 0
			keepForcing(p.children)
		}
	}
}

func (c *change) keepWhatMatters() {
	keepForcing(c.body)
	for i := range c.body {
		switch p := &c.body[i]; {
		case !slices.Contains(c.pinned, p.name):
		case p.empties > 0 && p.shape != blockShape:
			keep(c.body[i:i+1], 0)
		default:
			p.keepVisible()
		}
	}
}

// keepVisible keeps all of a part but null against empty, which every view folds beside a real edit.
func (p *part) keepVisible() {
	p.noise = 0
	for i := range p.children {
		p.children[i].keepVisible()
	}
}

// settleNoise decides what is noise in an edit. Where nothing else explains the edit, the noise is what matters.
func (c *change) settleNoise() {
	c.keepWhatMatters()
	for _, spared := range []diff.Noise{diff.Computed, 0} {
		if !c.IsExplained() && !hasSubstance(c.body) {
			keep(c.body, spared)
		}
	}
}

// foldNoise leaves the noise out, and counts it. What says which object this is, or was, stays.
func (c *change) foldNoise() {
	c.body = slices.DeleteFunc(c.body, func(p part) bool {
		hasValue := !p.old.IsEmpty() || !p.now.IsEmpty() && !p.becomesUnknown()
		identifies := hasValue && c.isIdentity(p.name)
		return !identifies && c.folded.takesWhole(&p)
	})
	for i := range c.body {
		c.folded.takeBelow(&c.body[i])
	}
	c.body = c.folded.appendTo(c.body)
}

// takesWhole counts a part that is all noise, and reports whether it is.
func (n *noiseCount) takesWhole(p *part) bool {
	switch {
	case p.op == diff.Same || !p.isAllNoise():
		return false
	case p.noise != 0:
		n.byKind[p.noise]++
	case p.empties > 0:
		n.empties += p.empties
	default:
		n.takeBelow(p)
	}
	return true
}

func (n *noiseCount) takeBelow(p *part) {
	p.children = slices.DeleteFunc(p.children, func(child part) bool { return n.takesWhole(&child) })
	for i := range p.children {
		n.takeBelow(&p.children[i])
	}
}

// waitsFor words what a value waits for.
func waitsFor(names []string) string {
	const most = 3
	switch {
	case len(names) == 0:
		return ""
	case len(names) > most:
		return "waits for " + strings.Join(names[:most], ", ") + " and more"
	}
	return "waits for " + strings.Join(names, ", ")
}
