package diff_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const secret = "x9Kq2mVb7Lp"

// withSecret returns the differ of a plan that declares the secret, and marks none of its copies.
func withSecret(t *testing.T, plan *planfile.Plan) *diff.Differ {
	t.Helper()
	plan.Archive.Set(planfile.SourceModule{}.Member("secret.tf"), []byte(`variable "s" { sensitive = true }`))
	plan.Variables = []planfile.Variable{{Name: "s", Value: value.NewString(secret)}}
	opened := judgetest.Open(t, plan)
	return &diff.Differ{Plan: opened.Plan, Mask: opened.Mask}
}

// leaves writes the two sides of each part that has no parts.
func leaves(nodes ...diff.Node) (lines []string) {
	for i := range nodes {
		n := &nodes[i]
		_, parts := n.Parts()
		if len(parts) == 0 {
			lines = append(lines, n.Old().String()+" -> "+n.New().String())
		}
		lines = append(lines, leaves(parts...)...)
	}
	return lines
}

func TestBothSidesOfAnOutputAreMasked(t *testing.T) {
	plan := plantest.New("")
	plan.Outputs = []*planfile.OutputChange{{Name: "o", Change: planfile.Change{
		Action: planfile.Update,
		Before: value.Ready(value.NewString("a " + secret)), After: value.Ready(value.NewString("b " + secret)),
	}}}
	d := withSecret(t, plan)
	assert.Equal(t, []string{`"a (sensitive value)" -> "b (sensitive value)"`}, leaves(d.Output(d.Plan.Outputs[0]).Nodes...))
}

func TestBothSidesOfAnIdentityAreMasked(t *testing.T) {
	edited := plantest.Change(t, "terraform_data.a", `{"input":1}`, `{"input":2}`)
	edited.BeforeIdentity = value.Ready(plantest.Value(t, `{"id":"a `+secret+`"}`))
	edited.AfterIdentity = value.Ready(plantest.Value(t, `{"id":"b `+secret+`"}`))
	same := plantest.Change(t, "terraform_data.b", `{"input":1}`, `{"input":2}`)
	same.BeforeIdentity, same.AfterIdentity = edited.BeforeIdentity, edited.BeforeIdentity
	d := withSecret(t, plantest.New("", edited, same))
	assert.Equal(t, []string{`"a (sensitive value)" -> "b (sensitive value)"`},
		leaves(d.Resource(d.Plan.Changes[0]).Identity()...))
	assert.Empty(t, d.Resource(d.Plan.Changes[1]).Identity())
}

func TestAnUnchangedObjectIsMasked(t *testing.T) {
	const object = `{"input":"a ` + secret + `"}`
	change := plantest.Change(t, "terraform_data.a", object, object)
	change.Action = planfile.NoOp
	d := withSecret(t, plantest.New("", change))
	old, _ := d.Sides(d.Plan.Changes[0])
	assert.Equal(t, "a (sensitive value)", old.Get("input").Text())
}

func TestAMarkOnAWholeObjectHidesEachAttribute(t *testing.T) {
	change := plantest.Change(t, "terraform_data.a", "null", `{"input":"a"}`)
	d := withSecret(t, plantest.New("", change))
	now := d.Attributes(change.Address, change.Provider, value.Ready(change.After.Get().Mark()))
	require.Equal(t, 1, now.Len())
	for _, attribute := range now.Members() {
		assert.True(t, attribute.IsHidden())
		assert.Empty(t, attribute.Text())
	}
}

func TestASecretThatJSONEscapesIsMaskedOnceItIsRead(t *testing.T) {
	escaped := `\\u0078` + secret[1:]
	change := plantest.Change(t, "terraform_data.a", "null", `{"input":"{\"a\":\"is `+escaped+`\"}"}`)
	d := withSecret(t, plantest.New("", change))
	lines := leaves(*d.Resource(d.Plan.Changes[0]).Tree())
	assert.Contains(t, fmt.Sprint(lines), `"is (sensitive value)"`)
}

func TestAShiftNamesNoSecretKey(t *testing.T) {
	const counted = `module.m["` + secret + `"].terraform_data.a`
	d := withSecret(t, plantest.New("",
		plantest.Change(t, counted+"[0]", `{"input":"a"}`, `{"input":"b"}`),
		plantest.Change(t, counted+"[1]", `{"input":"b"}`, "null")))
	shifts := d.Shifts()
	require.Len(t, shifts, 1)
	assert.NotContains(t, shifts[0].Counted, secret)
}

func TestAWaitNamesNoSecretKey(t *testing.T) {
	const source = `
resource "terraform_data" "a" { for_each = nonsensitive(toset([var.s])) }
resource "terraform_data" "part" { input = terraform_data.a[nonsensitive(var.s)].id }
resource "terraform_data" "whole" { input = terraform_data.a[nonsensitive(var.s)] }`
	plan := plantest.New(source,
		plantest.Change(t, `terraform_data.a["`+secret+`"]`, "null", `{"id":"?"}`),
		plantest.Change(t, "terraform_data.part", "null", `{"input":"?"}`),
		plantest.Change(t, "terraform_data.whole", "null", `{"input":"?"}`))
	withSecret(t, plan)
	opened := judgetest.Open(t, plan)
	view := (&diff.Differ{Plan: opened.Plan, Mask: opened.Mask}).View(diff.Options{Config: opened.Config})
	var waits []string
	for _, r := range view.Changes {
		for _, names := range view.Annotator.Annotate(r, r.Tree()).Waits {
			waits = slices.Concat(waits, names)
		}
	}
	require.Len(t, waits, 2)
	assert.NotContains(t, fmt.Sprint(waits), secret)
	assert.Contains(t, waits[0], "terraform_data.a[")
}
