package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/internal/why"
)

// chart shows how the changes spread over causes, plans, modules or types.
type chart struct {
	// Facet is the name of the filter that a bar sets.
	Facet string
	// Top are the bars that always show, and Rest are folded.
	Top, Rest []bar
	// Choices are the bars in the order of the filter's menu.
	Choices []bar
}

type bar struct {
	// Name is the value of the filter, and Label what is shown for it.
	Facet, Name, Label string
	Count              int
	// Percent is the length against the longest bar.
	Percent int
	Shares  []share
	// Caveats are those of a plan.
	Caveats []caveat
	// Cause is set in a bar of that facet.
	Cause *why.Cause

	destroyed int
}

// share counts the rows of one kind.
type share struct {
	Kind, Title string
	Count       int
}

// shares returns the kinds that occur, the most dangerous first.
func shares(rows []*row) []share {
	var all []share
	for verb := range verbs.Count {
		all = append(all, share{Kind: verb.String(), Title: verb.Title()})
	}
	all = append(all,
		share{Kind: deferredKind, Title: "Deferred"},
		share{Kind: driftKind, Title: "Drift"},
		share{Kind: outputKind, Title: "Output"})
	for _, r := range rows {
		all[slices.IndexFunc(all, func(s share) bool { return s.Kind == r.Kind })].Count++
	}
	return slices.DeleteFunc(all, func(s share) bool { return s.Count == 0 })
}

func countDestroyed(rows []*row) (count int) {
	for _, r := range rows {
		if r.Destroys {
			count++
		}
	}
	return count
}

func newBar(name string, rows []*row) bar {
	return bar{Name: name, Label: name, Count: len(rows), Shares: shares(rows), destroyed: countDestroyed(rows)}
}

// barsBy has a bar for each name, in their order. A row with no name is in none.
func barsBy(rows []*row, nameOf func(*row) string) (bars []bar) {
	byName := map[string][]*row{}
	for _, r := range rows {
		byName[nameOf(r)] = append(byName[nameOf(r)], r)
	}
	delete(byName, "")
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		bars = append(bars, newBar(name, byName[name]))
	}
	return bars
}

func byDanger(a, b bar) int {
	return cmp.Or(len(b.Caveats)-len(a.Caveats), b.destroyed-a.destroyed, b.Count-a.Count)
}

func bySize(a, b bar) int { return b.Count - a.Count }

// newChart keeps the order of the bars for the menu, and draws them in another.
func newChart(facet string, bars []bar, order func(a, b bar) int) chart {
	const mostBars = 5
	longest := 1
	for _, b := range bars {
		longest = max(longest, b.Count)
	}
	for i := range bars {
		bars[i].Facet, bars[i].Percent = facet, 100*bars[i].Count/longest
	}
	c := chart{Facet: facet, Choices: bars, Top: slices.SortedStableFunc(slices.Values(bars), order)}
	if len(bars) > mostBars+1 {
		c.Top, c.Rest = c.Top[:mostBars], c.Top[mostBars:]
	}
	return c
}

func (p *page) addOverview(rows []*row) {
	p.Actions = shares(rows)
	p.Destructive = share{"destructive", "Destroy or replace", countDestroyed(rows)}
	if p.Several {
		var bars []bar
		for _, plan := range p.Plans {
			b := newBar(plan.Title, plan.rows())
			b.Label, b.Caveats = plan.Short, plan.Caveats
			bars = append(bars, b)
		}
		p.Charts = append(p.Charts, newChart("plan", bars, byDanger))
	}
	p.Charts = append(p.Charts,
		newChart("module", barsBy(rows, func(r *row) string { return r.Module }), byDanger),
		newChart("type", barsBy(rows, func(r *row) string { return r.Type }), byDanger))
	p.Charts = slices.DeleteFunc(p.Charts, func(c chart) bool { return len(c.Choices) == 0 })
}

// HasDestructiveTile reports whether no action's own tile stands for all that is destroyed.
func (p *page) HasDestructiveTile() bool {
	return p.Destructive.Count > 0 && p.Destructive.Count != p.Actions[0].Count
}

// addCauses draws the root causes of all plans, and gives each row its own.
func (p *page) addCauses(reports []Report) {
	var bars []bar
	for i, plan := range p.Plans {
		for _, cause := range reports[i].Causes {
			name := p.causeNames.claim(cause.Text + p.ifSeveral(" in "+plan.Short))
			if rows := plan.blame(cause.Addresses, name); rows != nil {
				b := newBar(name, rows)
				b.Cause = &cause
				bars = append(bars, b)
			}
		}
	}
	slices.SortStableFunc(bars, bySize)
	p.Causes = newChart("cause", bars, bySize)
}

// blame gives a cause to the rows of some instances, and returns them.
func (p *pagePlan) blame(addresses []string, cause string) (rows []*row) {
	for _, address := range addresses {
		for _, r := range p.byAddress[address] {
			if r.isPlanned() && !slices.Contains(r.Causes, cause) {
				r.Causes = append(r.Causes, cause)
				rows = append(rows, r)
			}
		}
	}
	return rows
}
