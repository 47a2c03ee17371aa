package compare_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Each case puts a secret where a difference would show it. Only one plan declares it, and that is tried both ways.
func TestASecretOfEitherPlanIsHiddenInBoth(t *testing.T) {
	const (
		plain    = "CANARY-0123456789"
		quoted   = `CANARY-"9876543210`
		declares = `variable "s" { sensitive = true };`
	)
	// The key holds a secret in JSON. An address quotes that once more, in a way that no search knows.
	key := planfile.Key{Kind: planfile.StringKey, Text: strconv.Quote(quoted)}.String()
	object := func(name, text string) value.Value {
		return value.NewMapping(value.Object, value.Member{Name: name, Value: value.NewString(text)})
	}
	// short is too short to be searched for, so only a mark hides it.
	short := func(knows bool) string { return map[bool]string{true: "ZQ1", false: "ZQ2"}[knows] }
	for name, c := range map[string]struct {
		// known is what the plan that knows the secret adds to its source.
		known string
		edit  func(p *plan, knows bool)
	}{
		"address": {declares, func(p *plan, knows bool) {
			if !knows {
				p.Changes[0].Address = *address(t, "module.m"+key+".x_r.a"+key)
			}
		}},
		"moved from": {declares, func(p *plan, knows bool) {
			p.Changes[0].MovedFrom = address(t, "x_r."+map[bool]string{true: "b", false: "c"}[knows]+key)
		}},
		"provider key": {declares, func(p *plan, knows bool) {
			p.Changes[0].Provider.Alias = map[bool]string{true: "b", false: "c"}[knows] + key
		}},
		"action": {declares, func(p *plan, knows bool) {
			if !knows {
				p.Invocations[0].Address += key
				p.Invocations[0].Trigger.Resource += key
			}
		}},
		"order of actions": {declares, func(p *plan, knows bool) {
			p.Invocations[0].Trigger.Resource += key
			p.Invocations[1].Trigger.Resource += key
			p.Invocations[0].Trigger.ListIndex = map[bool]int64{true: 2}[knows]
		}},
		"deposed key": {declares, func(p *plan, knows bool) { p.Changes[0].DeposedKey = map[bool]string{true: plain}[knows] }},
		"message":     {declares, func(p *plan, knows bool) { p.Backend.Workspace = map[bool]string{true: "w", false: plain}[knows] }},
		"resource": {"", func(p *plan, knows bool) {
			p.Changes[0].After = value.Ready(object("n", short(knows)).MarkPaths(map[bool][]value.Path{true: {{{Name: "n"}}}}[knows]))
		}},
		"resource's password": {"", func(p *plan, knows bool) { p.Changes[0].After = value.Ready(object("password", short(knows))) }},
		"copy in one side": {declares, func(p *plan, knows bool) {
			p.Changes[0].After = value.Ready(plantest.Value(t, map[bool]string{true: `{}`, false: `{"n":"` + plain + `"}`}[knows]))
		}},
		"action's mark in one plan": {"", func(p *plan, knows bool) {
			settings := plantest.Value(t, map[bool]string{true: `{"n":null}`, false: `{"n":"ZQ"}`}[knows])
			p.Invocations[0].Config = value.Ready(settings.MarkPaths(map[bool][]value.Path{true: {{{Name: "n"}}}}[knows]))
		}},
		"output": {"", func(p *plan, knows bool) {
			p.Outputs[0].After = value.Ready(value.NewString(short(knows)))
			p.Outputs[0].Sensitive = knows
		}},
		"variable": {`variable "w" { sensitive = true }`, func(p *plan, knows bool) {
			p.Variables = append(p.Variables, planfile.Variable{Name: "w", Value: value.NewString(short(knows))})
		}},
		"backend": {"", func(p *plan, knows bool) { p.Backend.Config = object("password", short(knows)) }},
		"action's mark": {"", func(p *plan, knows bool) {
			p.Invocations[0].Config = value.Ready(object("n", short(knows)).MarkPaths(map[bool][]value.Path{true: {{{Name: "n"}}}}[knows]))
		}},
		"action's password": {"", func(p *plan, knows bool) { p.Invocations[0].Config = value.Ready(object("password", short(knows))) }},
		"excerpt": {declares, func(p *plan, knows bool) {
			addFile(p, map[bool]string{false: `provider "x" { a = "` + plain + `" }`}[knows])
		}},
		"own excerpt": {"", func(p *plan, knows bool) { addFile(p, `provider "x" { password = "`+short(knows)+`" }`) }},
		"write-only": {"", func(p *plan, knows bool) {
			addFile(p, `resource "x_r" "a" { v = "`+short(knows)+`" }`)
		}},
	} {
		build := func(knows bool) *loaded.Plan {
			p := ordinary(t)
			if knows {
				p.Archive.Set(planfile.SourceModule{}.Member("known.tf"), []byte(strings.ReplaceAll(c.known, ";", "\n")))
				secrets := value.NewSequence(value.Tuple, value.NewString(plain), value.NewString(quoted))
				p.Variables = append([]planfile.Variable{{Name: "s", Value: secrets}}, p.Variables...)
			}
			if c.known != declares {
				p.Variables = ordinary(t).Variables
			}
			c.edit(p, knows)
			return saved(t, p)
		}
		knowing, other := build(true), build(false)
		for _, text := range []string{printed(t, compared(t, knowing, other)), printed(t, compared(t, other, knowing))} {
			assert.NotRegexp(t, "CANARY|ZQ", text, name)
			assert.Regexp(t, "sensitive value|a secret in it|does not store", text, name)
		}
	}
}

func addFile(p *plan, source string) {
	p.Archive.Set(planfile.SourceModule{}.Member("more.tf"), []byte(source))
}

func TestADifferenceShowsBothSides(t *testing.T) {
	assert.Contains(t, printed(t, runs(`"<<a|b>>"`, "", "").compare(t)),
		`- provisioner "local-exec" { command = "a" } + provisioner "local-exec" { command = "b" }`)
	assert.Contains(t, printed(t, runs("x_r.old.differs", "", "").compare(t)), "it reads the same in both")
	other := ordinary(t, func(p *plan) { p.Changes[0].After = value.Ready(plantest.Value(t, `{"n":3}`)) })
	assert.Contains(t, printed(t, compared(t, saved(t, ordinary(t)), saved(t, other))), "~ n = 2 -> 3")
}
