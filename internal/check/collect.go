package check

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// collect turns the hits that no exception covers into one finding for each place.
func (p *Pass) collect(rule Rule) {
	type key struct {
		place            hcl.Range
		call             *config.Block
		resource         planfile.Address
		subject, message string
	}
	var groups [][]Hit
	index := map[key]int{}
	hits := p.withoutIgnored(rule)
	messages := make([]string, len(hits))
	if rule.IsRisk {
		messages = facts(hits)
	}
	for i, h := range hits {
		k := key{place: h.Place, call: usersCall(h.Module), message: messages[i]}
		if h.Place.Filename == "" {
			k.resource, k.subject = declaration(h.Address), h.Subject
		}
		group, seen := index[k]
		if !seen {
			group = len(groups)
			index[k] = group
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], h)
	}
	findings := make([]Finding, len(groups))
	for i, hits := range groups {
		findings[i] = p.finding(rule, hits)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	if rule.IsRisk {
		p.risks = append(p.risks, findings...)
	}
	if rule.Severity != "" {
		p.findings = append(p.findings, findings...)
	}
}

func (p *Pass) withoutIgnored(rule Rule) []Hit {
	return slices.DeleteFunc(p.hits, func(h Hit) bool {
		ignore := p.ignoring(rule, h.Address)
		if ignore != nil {
			p.waived[ignore]++
		}
		return ignore != nil
	})
}

// declaration returns an address without any of its keys.
func declaration(address planfile.Address) planfile.Address {
	return planfile.Address{Module: address.ModuleKey(), Mode: address.Mode, Type: address.Type, Name: address.Name}
}

// MaxVariants is how many different things about one place are spelled out.
const MaxVariants = 5

func (p *Pass) finding(rule Rule, hits []Hit) Finding {
	first := hits[0]
	f := Finding{
		Rule: rule.Name, Severity: rule.Severity, Hazard: rule.Hazard, IsRisk: rule.IsRisk, Rank: first.Rank,
		Plan: p.Title(), Fix: first.Fix,
	}
	if rule.Advise != nil {
		f.Fix = rule.Advise(p, hits)
	}
	f.Details = slices.Clone(first.Details)
	p.nameInstances(&f, hits)
	for _, h := range hits {
		if h.Attribute != "" && !slices.Contains(f.Attributes, h.Attribute) {
			f.Attributes = append(f.Attributes, h.Attribute)
		}
	}
	if rule.ListsInstances {
		f.Unnamed = f.Instances[min(mostNamed, len(f.Instances)):]
	}

	if first.IsNote {
		f.Severity = Note
	}
	place := first.Place
	if call := usersCall(first.Module); call != nil {
		if place.Filename != "" && !rule.IsRisk {
			f.Details = append(f.Details, "it is written at "+p.Position(place))
		}
		if !rule.Guards && !rule.IsRisk {
			f.Severity = Note
			f.Details = append(f.Details, "this is in a downloaded module, so the fix is for its authors")
		}
		place = call.Range
	}
	p.locate(&f, place)

	// Rules word their hits from masked parts. This search is the second defence.
	f.Subjects, f.Fact, f.Fix = p.Mask.Text(f.Subjects), p.Mask.Text(f.Fact), p.Mask.Text(f.Fix)
	f.Message = statement(f.Subjects, f.Fact)
	for i, detail := range f.Details {
		f.Details[i] = p.Mask.Text(detail)
	}
	if !p.Settings.OmitsExcerpts {
		f.Excerpt = p.excerpt(place)
		f.Fingerprint = fingerprint(f, declaration(first.Address))
	}
	// A path must go on leading to its file, so a secret that may be in it by chance stays.
	if p.Mask.Holds(f.File) {
		f.File, f.Location.Path = p.Mask.Text(f.File), p.Mask.Text(f.Location.Path)
	}
	return f
}

// nameInstances words the message of the first hit, and adds a detail for each other one.
func (p *Pass) nameInstances(f *Finding, hits []Hit) {
	var messages []string
	subjects := map[string][]string{}
	type instance struct {
		address planfile.Address
		subject string
	}
	named := make(map[instance]bool, len(hits))
	for _, h := range hits {
		if _, seen := subjects[h.Message]; !seen {
			messages = append(messages, h.Message)
			subjects[h.Message] = nil
		}
		subject := h.Subject
		if subject == "" && h.Address.Type != "" {
			subject = p.Name(h.Address)
		}
		if subject == "" {
			continue
		}
		subjects[h.Message] = append(subjects[h.Message], subject)
		if key := (instance{h.Address, subject}); !named[key] {
			named[key] = true
			f.Instances = append(f.Instances, subject)
		}
	}
	f.Subjects, f.Fact = Some(subjects[messages[0]]), messages[0]
	if len(f.Instances) > 0 {
		f.Address = f.Instances[0]
	}
	if others := len(f.Instances) - len(subjects[messages[0]]); others > 0 && f.IsRisk {
		f.Fact += " (and the like in " + diff.Count(others, "more instance") + ")"
	} else if others > 0 {
		f.Fact += " (and " + diff.Count(others, "more instance") + ")"
	}
	for _, message := range messages[1:min(len(messages), MaxVariants)] {
		f.Details = append(f.Details, statement(Some(subjects[message]), message))
	}
}

func statement(subjects, fact string) string {
	if subjects == "" {
		return fact
	}
	return subjects + ": " + fact
}

func (p *Pass) locate(f *Finding, place hcl.Range) {
	if place.Filename == "" {
		f.Location.Path = Slashed(p.Title())
		return
	}
	f.File, f.Line, f.Column = place.Filename, place.Start.Line, place.Start.Column
	f.Location = Location{f.File, f.Line, f.Column, place.End.Line, place.End.Column}
	if p.Settings.Locate == nil {
		return
	}
	path, line := p.Settings.Locate(p.Plan, f.File)
	f.Location.Path = path
	if line > 0 {
		f.Location = Location{Path: path, Line: line, Column: 1}
		f.Details = append(f.Details, "it is written at "+p.Position(place)+" of the unit's source")
	}
}

func (p *Pass) excerpt(place hcl.Range) []string {
	const mostLines = 5
	if place.Filename == "" {
		return nil
	}
	lines := p.source.Lines(place)
	return lines[:min(len(lines), mostLines)]
}

func fingerprint(f Finding, resource planfile.Address) string {
	code := strings.Fields(strings.Join(f.Excerpt, " "))
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", append(code,
		f.Rule, Slashed(f.Plan), f.File, resource.Module, resource.Type, resource.Name)))
	return hex.EncodeToString(sum[:16])
}
