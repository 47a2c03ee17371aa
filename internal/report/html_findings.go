package report

import (
	"cmp"
	"slices"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
)

// pageFinding is a risk or a finding.
type pageFinding struct {
	placedFinding
	Plan string
	// Row is the key of the first change that it is about.
	Row string
}

// weight orders risks and findings alike: an error or a hazard is as a critical risk, and a note as a routine one.
func (f pageFinding) weight() check.Rank {
	switch {
	case f.Severity == check.Error || f.Hazard != "":
		return check.Critical
	case f.IsRisk:
		return f.Rank
	case f.Severity == check.Warning:
		return check.Serious
	}
	return check.Routine
}

var weightClasses = map[check.Rank]string{
	check.Critical: "critical", check.Serious: "serious", check.Notable: "notable", check.Routine: "routine",
}

// Class gives it its colour.
func (f pageFinding) Class() string { return weightClasses[f.weight()] }

func byWeight(a, b pageFinding) int { return cmp.Compare(a.weight(), b.weight()) }

// findingList shows its Top, and folds the Rest under RestTitle.
type findingList struct {
	Count     int
	Top, Rest []pageFinding
	RestTitle string
}

// riskRoom is how long the list may grow with risks of each weight. What does not fit is folded.
var riskRoom = map[check.Rank]int{check.Critical: 30, check.Serious: 20, check.Notable: 10}

func newRiskList(risks []pageFinding) findingList {
	slices.SortStableFunc(risks, byWeight)
	shown := 0
	for shown < len(risks) && shown < riskRoom[risks[shown].weight()] {
		shown++
	}
	if shown < len(risks) && risks[shown].weight() == check.Routine {
		return foldAt(risks, shown, "routine risk")
	}
	return foldAt(risks, shown, "more risk")
}

func foldAt(all []pageFinding, at int, noun string) findingList {
	at = min(at, len(all))
	return findingList{len(all), all[:at], all[at:], diff.Count(len(all)-at, noun)}
}

// addFindings lists the risks and findings, and tags the rows that they are about. Those rows lead their sections.
func (p *page) addFindings(reports []Report) {
	const mostFindings = 6
	p.Risks = newRiskList(p.attach(risksByRank(reports)))
	p.Findings = foldAt(p.attach(findingsByUrgency(reports)), mostFindings, "more finding")
	for i, plan := range p.Plans {
		for _, reason := range unchecked(reports[i]) {
			p.Unchecked = append(p.Unchecked, p.ifSeveral(plan.Short+": ")+reason)
		}
		for _, s := range plan.Sections {
			slices.SortStableFunc(s.Rows, func(a, b *row) int { return cmp.Compare(a.weight(), b.weight()) })
		}
	}
}

// attach links findings and rows.
func (p *page) attach(found []placedFinding) (all []pageFinding) {
	for _, f := range found {
		plan := p.Plans[f.report]
		finding := pageFinding{placedFinding: f, Plan: p.ifSeveral(plan.Short)}
		for _, address := range f.Instances {
			if r := plan.rowOf(address); r != nil {
				finding.Row = cmp.Or(finding.Row, r.Key)
				r.add(&finding)
			}
		}
		all = append(all, finding)
	}
	return all
}

// rowOf prefers an instance's current object to a deposed one. It is nil if the instance has no row.
func (p *pagePlan) rowOf(address string) *row {
	rows := p.byAddress[address]
	if len(rows) == 0 {
		return nil
	}
	current := slices.IndexFunc(rows, func(r *row) bool { return r.Address == address && r.isPlanned() })
	return rows[max(current, 0)]
}

func (r *row) add(f *pageFinding) {
	if f.IsRisk {
		r.Risks = append(r.Risks, f)
	}
	if !slices.ContainsFunc(r.Tags, func(tag *pageFinding) bool { return tag.Rule == f.Rule }) {
		r.Tags = append(r.Tags, f)
		slices.SortStableFunc(r.Tags, func(a, b *pageFinding) int { return byWeight(*a, *b) })
	}
}

// weight is that of the row's weightiest tag. An exception among its like is notable.
func (r *row) weight() check.Rank {
	weight := check.Routine
	if r.Oddity != "" {
		weight = check.Notable
	}
	if len(r.Tags) > 0 {
		weight = min(weight, r.Tags[0].weight())
	}
	return weight
}
