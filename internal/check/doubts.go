package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agext/levenshtein"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
)

// CanMatch returns an error if the selector's pattern goes on into an attribute.
func (s *Selector) CanMatch() error {
	if s.pattern == nil || s.pattern.Outline().Attribute == "" {
		return nil
	}
	return fmt.Errorf("it can never match: %s is an attribute, and attributes are not addresses; "+
		"to gate on a value, use when or only_attributes in a --config file", s.pattern.Outline().Attribute)
}

// Doubts returns a warning for each setting that does not do what it seems to.
func (s *Settings) Doubts(plans []*loaded.Plan) (warnings []*diag.Diagnostic) {
	known := sync.OnceValue(func() names { return namesIn(plans) })
	for _, selector := range slices.Concat(s.deny.all, s.allow.all, s.ignore.all) {
		warn := func(code, summary string, hints ...string) {
			warnings = append(warnings, &diag.Diagnostic{
				Code: code, Severity: diag.Warning, Summary: selector.String() + ": " + summary, Hints: hints,
			})
		}
		if selector.hasExpired(s.Now) {
			warn("exception-expired", "it expired on "+selector.Expires+", and waives nothing",
				"remove it, or give it a later date")
		}
		if selector.rule.Mandatory != "" {
			warn("cannot-ignore", selector.rule.Mandatory)
		}
		if selector.kind == Deny && !slices.ContainsFunc(plans, selector.coversUnit) {
			warn("unknown-unit", "none of the plans is of that unit")
		}
		if selector.pattern == nil {
			continue
		}
		if err := selector.CanMatch(); err != nil {
			warn("attribute-in-address", err.Error(), "end the pattern at the resource's name")
		}
		outline := selector.pattern.Outline()
		if outline.ModuleKey != "" && !known().modules[outline.ModuleKey] {
			warn("unknown-module", "no plan has "+moduleAddress(outline.ModuleKey)+", so the pattern matches nothing",
				known().nearestModule(outline.ModuleKey))
		}
		if outline.Type == "" {
			continue
		}
		if !known().types[outline.Type] && schemaOf(plans[0], outline) == nil {
			warn("unknown-type",
				"no schema and no plan knows the type "+outline.Type+", so the pattern matches nothing",
				"check its spelling")
		}
		for _, name := range selector.unknownAttributes(plans, outline) {
			warn("unknown-attribute", "the schema of "+outline.Type+" has no "+name, "check its spelling")
		}
	}
	return warnings
}

// names are the module keys and the types that occur in any plan.
type names struct{ modules, types map[string]bool }

func namesIn(plans []*loaded.Plan) names {
	found := names{map[string]bool{}, map[string]bool{}}
	instances := map[string]bool{}
	add := func(address planfile.Address) {
		found.types[address.Type] = true
		if instances[address.Module] {
			return
		}
		instances[address.Module] = true
		var calls []string
		for _, step := range address.ModuleSteps() {
			calls = append(calls, step.Name)
			found.modules[strings.Join(calls, ".")] = true
		}
	}
	for _, plan := range plans {
		for _, change := range slices.Concat(plan.Changes, plan.Deferred) {
			add(change.Address)
			if change.MovedFrom != nil {
				add(*change.MovedFrom)
			}
		}
		for i := range plan.Invocations {
			add(pattern.InvocationAddresses(&plan.Invocations[i])[0])
		}
		if plan.Config != nil {
			for key := range plan.Config.Modules {
				found.modules[key] = true
			}
		}
	}
	delete(found.modules, "")
	return found
}

func (n names) nearestModule(key string) string {
	if len(n.modules) == 0 {
		return "there are no modules"
	}
	nearest := slices.MinFunc(slices.Sorted(maps.Keys(n.modules)), func(a, b string) int {
		return levenshtein.Distance(key, a, nil) - levenshtein.Distance(key, b, nil)
	})
	return "the nearest is " + moduleAddress(nearest)
}

func moduleAddress(key string) string { return (&config.Module{Key: key}).Address() }

// unknownAttributes finds a mistyped name before the day that a change needs the gate, and also inside try.
func (s *Selector) unknownAttributes(plans []*loaded.Plan, outline pattern.Outline) (names []string) {
	paths := slices.Clone(s.only)
	if s.when != nil {
		paths = append(paths, s.when.Paths...)
	}
	for _, path := range paths {
		mayHave := func(plan *loaded.Plan) bool { return hasPath(schemaOf(plan, outline).Type(), path) }
		// An invocation matches by the resource that triggers it too, but has its own attributes.
		if !slices.ContainsFunc(plans, mayHave) && !s.actions.Cover(pattern.Invoke) {
			names = append(names, path.String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// schemaOf may return nil. For a type that occurs in no plan any plan serves: only the table or --schema can know it.
func schemaOf(plan *loaded.Plan, outline pattern.Outline) *schema.Block {
	name, _, _ := strings.Cut(outline.Type, "_")
	provider := planfile.Provider{Source: plan.Producer.ImpliedSource(name)}
	ref := planfile.Address{Mode: outline.Mode, Type: outline.Type}.SchemaRef(provider)
	if outline.Mode == pattern.ActionMode {
		ref.Category = schema.Action
	}
	return plan.Schemas.Lookup(ref).Block
}
