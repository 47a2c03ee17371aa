package why_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/internal/why"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const (
	secret = "CANARY-plain-Secret1"
	leak   = "CANARY|Secret1|7315"
)

// everything explains a whole plan, and returns all that is printed.
func everything(t *testing.T, x *why.Explainer) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, report.Named("json").Why(&text, &why.Result{Causes: x.Group(x.Changes())}, report.Options{}))
	text.WriteString(draw(t, x, x.Addresses()...))
	x.All = true
	return text.String() + draw(t, x, x.Addresses()...)
}

func TestLinksAreMadeOfMaskedParts(t *testing.T) {
	const key, inModule = `["` + secret + `"]`, `module.m["` + secret + `"].`
	s := sample{
		root: `variable "s" {;sensitive = true;};variable "pin" {;sensitive = true;};variable "map" {;sensitive = true;}
			resource "x_r" "keyed" {;for_each = nonsensitive(toset([var.s]));pin = var.pin;}
			resource "x_r" "a" {;w = upper("` + secret + `");x = [;"new", "` + secret + `";];y = var.map[var.s];}
			resource "x_r" "reads" {;v = x_r.keyed[var.s].pin;};resource "x_r" "unrecorded" {;for_each = toset([]);}
			module "m" {;source = "./m";for_each = nonsensitive(toset([var.s]));}`,
		local: `resource "x_r" "in" {;count = 4;};data "x_d" "waits" {;depends_on = [x_r.in];}
			resource "x_r" "all" {;v = x_r.in[*].id;}`,
		inputs: map[string]string{"s": `"` + secret + `"`, "pin": "7315", "map": `{"` + secret + `":7315}`},
		changes: slices.Concat([]row{
			{"x_r.moved", `{"a":1}`, `{"a":1}`}, {"x_r.keyed" + key, `{"pin":1}`, `{"pin":"?"}`},
			{"x_r.a", `{"w":"a","x":["old"],"y":1}`, `{"w":"b","x":["new"],"y":2}`},
			{"x_r.reads", `{"v":1}`, `{"v":"?"}`}, {"x_r.unrecorded" + key, "{}", "null"},
			{"x_r.requested" + key, `{"a":1}`, `{"a":2}`}, {"module.gone" + key + ".x_r.a", "{}", "null"},
			{inModule + "data.x_d.waits", "null", "{}"}, {inModule + "x_r.all", `{"v":1}`, `{"v":"?"}`},
		}, repeated(4, row{inModule + "x_r.in[#]", "null", `{"id":"?"}`})),
		edit: func(p *planfile.Plan) {
			p.Changes[0].MovedFrom = &plantest.Change(t, "x_r.old"+key, "null", "null").Address
			p.Changes[5].Action, p.Changes[5].Reason = planfile.DeleteThenCreate, "replace_by_request"
		},
	}
	saved := s.plan(t)
	var document bytes.Buffer
	require.NoError(t, showjson.Write(&document, saved.Plan, saved.Config))
	asJSON, err := loaded.Open(loaded.Input{Name: "x.json", IsJSON: true}, document.Bytes(), loaded.Options{})
	require.NoError(t, err)
	for _, plan := range []*loaded.Plan{saved, asJSON} {
		x := why.New(plan)
		said := everything(t, x)
		assert.NotRegexp(t, leak, said)
		assert.Contains(t, said, "var.pin is (sensitive value)")
		assert.NotRegexp(t, leak, strings.Join(x.Unsearched(), "\n"))
	}
}

func TestNamesAndFilesAreSearchedForSecrets(t *testing.T) {
	s := sample{
		root:    `variable "s" {;sensitive = true;}`,
		inputs:  map[string]string{"s": `"` + secret + `"`},
		changes: []row{{"x_r.a", `{"v":"a","w":"a"}`, `{"v":"b","w":"c"}`}},
		edit: func(p *planfile.Plan) {
			source := `variable "` + secret + `" {};resource "x_r" "a" {;v = "b";w = var.` + secret + `;}`
			p.Archive.Set(planfile.SourceModule{}.Member(secret+".tf"), []byte(strings.ReplaceAll(source, ";", "\n")))
			p.Variables = append(p.Variables, planfile.Variable{Name: secret, Value: value.NewString("c")})
		},
	}
	said := everything(t, why.New(s.plan(t)))
	assert.NotRegexp(t, leak, said)
	assert.Contains(t, said, "var.(sensitive value) is ")
}
