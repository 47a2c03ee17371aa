// Package judgetest runs one judge in a test, and checks its tables against the built-in schemas.
package judgetest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Open returns a plan as the command would have it, with its secrets masked.
func Open(t testing.TB, plan *planfile.Plan) *loaded.Plan {
	t.Helper()
	data, err := plan.Bytes()
	require.NoError(t, err)
	opened, err := loaded.Open(loaded.Input{Name: "x.plan"}, data, loaded.Options{})
	require.NoError(t, err)
	return opened
}

// Run returns what a judge raises, sorted. Each reads "kind address: message", with the details after semicolons.
func Run(t testing.TB, j judge.Judge, plan *loaded.Plan) (risks []string) {
	t.Helper()
	rule := check.Rule{Name: "test", Run: func(pass *check.Pass) error {
		p := judge.New(pass)
		j.Run(p)
		for kind, hits := range p.Raised {
			for _, h := range hits {
				text := strings.Join(append([]string{h.Message}, h.Details...), "; ")
				risks = append(risks, fmt.Sprintf("%s %s: %s", kind, cmp.Or(h.Subject, p.Name(h.Address)), text))
			}
		}
		return nil
	}}
	_, err := check.Run([]*loaded.Plan{plan}, &check.Settings{Rules: []check.Rule{rule}})
	require.NoError(t, err)
	slices.Sort(risks)
	return risks
}

// Changes is Run for a plan that holds only these changes.
func Changes(t testing.TB, j judge.Judge, changes ...*planfile.ResourceChange) []string {
	t.Helper()
	return Run(t, j, Open(t, plantest.New("", changes...)))
}

// Exists requires that a built-in release has a resource type, and that each dotted path is an attribute in one.
func Exists(t testing.TB, resourceType string, paths ...string) {
	t.Helper()
	provider, _, _ := strings.Cut(resourceType, "_")
	var blocks []*schema.Block
	for _, release := range schema.Builtin(planfile.Terraform.ImpliedSource(provider)) {
		if found := release.Lookup(schema.Managed, resourceType); found != nil {
			blocks = append(blocks, found.Block)
		}
	}
	if !assert.NotEmpty(t, blocks, "no schema has %s", resourceType) {
		return
	}
	for _, path := range paths {
		has := func(block *schema.Block) bool { return hasPath(block.Type(), strings.Split(path, ".")) }
		assert.True(t, slices.ContainsFunc(blocks, has), "%s has no %s", resourceType, path)
	}
}

func hasPath(t *value.Type, names []string) bool {
	switch {
	case len(names) == 0:
		return true
	case t == nil:
		return false
	case t.Element != nil:
		return hasPath(t.Element, names)
	}
	return slices.ContainsFunc(t.Fields, func(f value.Field) bool {
		return f.Name == names[0] && hasPath(f.Type, names[1:])
	})
}
