package input

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
)

func TestADocumentOfASavedPlanIsDropped(t *testing.T) {
	plan := func(name, unit, size string) *loaded.Plan {
		change := plantest.Change(t, "thing.a", "null", `{"size": "`+size+`"}`)
		input := loaded.Input{Name: name, Title: unit, IsJSON: name[len(name)-1] == 'j'}
		return &loaded.Plan{Plan: plantest.New("", change), Input: input}
	}
	timeless := func(p *loaded.Plan) *loaded.Plan {
		p.Time = time.Time{}
		return p
	}
	type plans = []*loaded.Plan
	for name, c := range map[string]struct {
		plans plans
		want  []string
	}{
		"beside":        {plans{plan("a/j", "", "s"), plan("a/p", "", "s"), plan("a/jj", "", "s")}, []string{"a/p"}},
		"another value": {plans{plan("a/p", "", "s"), plan("a/j", "", "m")}, []string{"a/p", "a/j"}},
		"one to one": {
			plans{plan("a/p", "", "s"), plan("b/j", "", "s"), plan("c/j", "", "s")}, []string{"a/p", "c/j"},
		},
		"neighbours first": {
			plans{plan("a/j", "", "s"), plan("b/j", "", "s"), plan("b/p", "", "s")}, []string{"a/j", "b/p"},
		},
		"no timestamp": {
			plans{timeless(plan("a/p", "", "s")), timeless(plan("b/j", "", "s"))}, []string{"a/p", "b/j"},
		},
		"the unit's own": {
			plans{timeless(plan("u/c/p", "u", "s")), timeless(plan("u/j", "", "s"))}, []string{"u/c/p"},
		},
		"a unit's, apart": {plans{plan("u/c/p", "u", "s"), plan("out/j", "", "s")}, []string{"u/c/p"}},
		"two units":       {plans{plan("u/c/p", "u", "s"), plan("v/c/j", "v", "s")}, []string{"u/c/p", "v/c/j"}},
		"stale": {
			plans{plan("u/c/p", "u", "s"), plan("u/d/j", "u", "m")}, []string{"u/c/p", "u/d/j", "stale-json"},
		},
	} {
		kept, err := WithoutDuplicates(c.plans)
		var got []string
		for _, p := range kept {
			got = append(got, p.Input.Name)
		}
		for _, d := range diag.From(err) {
			got = append(got, d.Code)
		}
		assert.Equal(t, c.want, got, name)
	}
}

func BenchmarkWithoutDuplicates(b *testing.B) {
	plan := plantest.Open(b, "destroy/tf-1.15.5.plan")
	for _, count := range []int{500, 5000} {
		var plans []*loaded.Plan
		for i := range count {
			plans = append(plans,
				&loaded.Plan{Plan: plan, Input: loaded.Input{Name: fmt.Sprintf("plans/%d/tfplan", i)}},
				&loaded.Plan{Plan: plan, Input: loaded.Input{Name: fmt.Sprintf("json/%d/tfplan.json", i), IsJSON: true}})
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				kept, err := WithoutDuplicates(plans)
				require.NoError(b, err)
				require.Len(b, kept, count)
			}
		})
	}
}
