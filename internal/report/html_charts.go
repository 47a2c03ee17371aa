package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/verbs"
)

// chart shows how the changes spread over plans, modules or types.
type chart struct {
	// Facet is the name of the filter that a bar sets.
	Facet string
	// Top are the bars that always show, and Rest are folded.
	Top, Rest []bar
	// Names are sorted, for the filter.
	Names []string
}

type bar struct {
	Facet, Name string
	Count       int
	// Percent is the length against the longest bar.
	Percent int
	Shares  []share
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
	all = append(all, share{Kind: deferredKind, Title: "Deferred"}, share{Kind: driftKind, Title: "Drift"})
	for _, r := range rows {
		all[slices.IndexFunc(all, func(s share) bool { return s.Kind == r.Kind })].Count++
	}
	return slices.DeleteFunc(all, func(s share) bool { return s.Count == 0 })
}

func (b bar) destroyed() (count int) {
	for _, s := range b.Shares {
		if s.Kind == verbs.Unrecognised.String() || s.Kind == verbs.Delete.String() || s.Kind == verbs.Replace.String() {
			count += s.Count
		}
	}
	return count
}

func newChart(facet string, rows []*row, nameOf func(*row) string) chart {
	const mostBars = 6
	byName, longest := map[string][]*row{}, 0
	for _, r := range rows {
		name := nameOf(r)
		byName[name] = append(byName[name], r)
		longest = max(longest, len(byName[name]))
	}
	c := chart{Facet: facet}
	var bars []bar
	for name, rows := range byName {
		c.Names = append(c.Names, name)
		bars = append(bars, bar{facet, name, len(rows), 100 * len(rows) / longest, shares(rows)})
	}
	slices.Sort(c.Names)
	slices.SortFunc(bars, func(a, b bar) int {
		return cmp.Or(b.destroyed()-a.destroyed(), b.Count-a.Count, strings.Compare(a.Name, b.Name))
	})
	if c.Top = bars; len(bars) > mostBars+1 {
		c.Top, c.Rest = bars[:mostBars], bars[mostBars:]
	}
	return c
}
