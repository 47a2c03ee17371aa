package compare_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/compare"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

// sample describes two plans at once: in each text, <<a|b>> is a in plan A and b in plan B. A semicolon ends a line.
type sample struct {
	// root is the root module, and child the one that it may call as module.m.
	root, child string
	// changes has a row for each change: its address, and its values before and after. Equal values make a no-op.
	changes [][3]string
	// state has a row for each stored instance: its address and its attributes.
	state [][2]string
	// input is the JSON of var.in.
	input string
	// edit is told whether the plan is B.
	edit func(p *plan, isB bool)
}

var choice = regexp.MustCompile(`<<(.*?)\|(.*?)>>`)

func (s sample) plan(t testing.TB, isB bool) *plan {
	t.Helper()
	pick := func(text string) string {
		return strings.ReplaceAll(choice.ReplaceAllString(text, map[bool]string{false: "$1", true: "$2"}[isB]), ";", "\n")
	}
	p := plantest.New(pick(s.root))
	p.Archive.Set(planfile.ManifestMember, []byte(`[{"Key":"","Dir":"."},{"Key":"m","Source":"./m","Dir":"m"}]`))
	p.Archive.Set(planfile.SourceModule{Key: "m"}.Member("main.tf"), []byte(pick(s.child)))
	for _, row := range s.changes {
		change := plantest.Change(t, pick(row[0]), pick(row[1]), pick(row[2]))
		if row[1] == row[2] {
			change.Action = planfile.NoOp
		}
		p.Changes = append(p.Changes, change)
	}
	state := &planfile.State{}
	for _, row := range s.state {
		stored := plantest.Change(t, row[0], "null", pick(row[1]))
		state.Instances = append(state.Instances, &planfile.Instance{Address: stored.Address, Provider: stored.Provider, Attributes: stored.After})
	}
	p.SetState(state)
	if s.input != "" {
		p.Variables = []planfile.Variable{{Name: "in", Value: plantest.Value(t, pick(s.input))}}
	}
	if s.edit != nil {
		s.edit(p, isB)
	}
	return p
}

// compare also checks that each plan is the same as itself, and that the order of the two does not matter.
func (s sample) compare(t *testing.T) *compare.Result {
	t.Helper()
	a, b := saved(t, s.plan(t, false)), saved(t, s.plan(t, true))
	assert.Empty(t, headlines(compared(t, a, saved(t, s.plan(t, false))).Differences), s.root)
	result := compared(t, a, b)
	assert.Len(t, compared(t, b, a).Differences, len(result.Differences), s.root)
	return result
}

func creates(address, after string) [][3]string { return [][3]string{{address, "null", after}} }

// runs is a plan that creates x_r.a with a provisioner. In it x_r.new and x_r.other are unknown, and others are stored.
func runs(command, more, child string) sample {
	const declared = `
		resource "x_r" "new" {}
		resource "x_r" "other" {}
		resource "x_r" "old" {}
		resource "x_r" "left_out" {}
		resource "x_r" "many" { count = 2 }
		data "x_d" "d" {}
		data "x_d" "keyed" { for_each = toset(["a", "b"]) }
		variable "in" {}
	`
	old := `{"same":["s"],"differs":["<<1|2>>"],"tags":{"<<a|b>>":"t"}}`
	return sample{
		root: `resource "x_r" "a" {; provisioner "local-exec" { command = ` + command + " };}" + declared + more, child: child,
		changes: [][3]string{{"x_r.a", "null", `{"id":"?"}`}, {"x_r.old", old, old}, {"x_r.many[0]", old, old}},
		state:   [][2]string{{"data.x_d.d", old}, {`data.x_d.keyed["a"]`, old}, {"x_r.left_out", old}},
		input:   `{"same":"s","differs":"<<1|2>>"}`,
	}
}

const provisionerDiffers = "provisioner x_r.a: provisioner 1 (local-exec) differs"

func TestExpressionsThatDiffer(t *testing.T) {
	for _, command := range []string{
		`"<<a|b>>"`, `x_r.<<new|other>>.id`, `x_r.new.<<id|arn>>`, `self.<<id|arn>>`, `<<path.root|path.module>>`,
		`"<<a|b>> ${x_r.new.id}"`, `x_r.new.n <<+|->> 1`, `<<-|!>>x_r.new.n`, `<<upper|lower>>(x_r.new.id)`,
		`f(x_r.new.l<<|...>>)`, `f(<<1|"1">>)`, `f(<<toset|tolist>>(["a"]))`, `f(<<1e99999|2e99999>>)`, `f(x_r.new.id).<<a|b>>`,
		`<<length|keys>>(x_r.new.m)`, `length(x_r.<<new|other>>.m)`, `keys(x_r.new.m)[<<0|1>>]`,
		`x_r.<<new|other>>.on ? 1 : 2`, `x_r.new.on ? <<1|3>> : 2`, `x_r.new.on ? 1 : <<2|3>>`,
		`<<true|false>> ? x_r.new.id : x_r.other.id`, `true ? x_r.<<new|other>>.id : ""`, `false ? "" : x_r.<<new|other>>.id`,
		`["a", "b"][x_r.<<new|other>>.n]`, `["a", "<<b|c>>"][x_r.new.n]`, `x_r.new.l[0 + <<0|1>>]`,
		`f({ <<a|b>> = x_r.new.id })`, `f({ a = x_r.<<new|other>>.id })`, `{ a = "1", (x_r.new.id) = "<<2|3>>" }.a`,
		`{ (x_r.new.id) = { a = 1, b = 2 } }.k.<<a|b>>`, `{ (x_r.new.id) = 1, (x_r.other.id) = 2 }.<<a|b>>`,
		`f({ <<(x_r.new.id) = 1, a = 2|a = 2, (x_r.new.id) = 1>> })`, `[x_r.new.id, "<<a|b>>"]`,
		`[for k, v in x_r.new.m : <<k|v>>]`, `[for v in x_r.<<new|other>>.l : 1]`, `[for v in x_r.new.l : v.<<a|b>>]`,
		`[for a in x_r.new.l : [for b in x_r.new.l : <<a|b>>]]`, `{ for v in x_r.new.l : v => v<<|...>> }`,
		`[for v in x_r.new.l : v if <<true|false>>]`, `[for v in x_r.new.l : v][<<0|1>>]`,
		`[for v in [{ a = <<1|2>> }] : f(v.a)]`, `[for k, v in { <<a|b>> = x_r.new.id } : f(k)]`,
		`x_r.new.l[*].<<a|b>>`, `x_r.<<new|other>>.l[*].a`, `(x_r.new.l[*].a)[<<0|1>>]`, `{ a = f(<<1|2>>) }[*].a`,
		`{ a = { a = 1, b = f(<<1|2>>) } }[*].a`, `[["a", "b"]][x_r.new.n]["<<0|1>>"]`, `[f(1), f(2)]["<<0|1>>"]`,
		`[for k, v in x_r.new.set : k.<<a|b>>]`,
		`var.in.differs`, `f(var.in)`, `x_r.old.differs`, `f(x_r.old)`, `x_r.left_out.differs`, `keys(x_r.old.tags)`,
		`x_r.many[0].differs`, `x_r.many[*].differs`, `x_r.many[x_r.new.n].differs`,
		`data.x_d.d.differs`, `data.x_d.keyed["a"].differs`, `[for d in data.x_d.keyed : d.differs]`,
	} {
		assert.Equal(t, provisionerDiffers, headlines(runs(command, "", "").compare(t).Differences), command)
	}
}

func TestExpressionsThatMeanTheSame(t *testing.T) {
	for _, command := range []string{
		`<<"a"|lower("A")>>`, `<<2|"2">>`, `<<x_r.new.id|(x_r.new["id"]) /* comment */>>`, `<<x_r.new.id|"${resource.x_r.new.id}">>`,
		`f(<<2|1 + 1>>)`, `f(<<"s"|var.in.same>>)`, `<<x_r.new.id|{ a = x_r.new.id, b = 1 }.a>>`,
		`f({ <<a = x_r.new.id, b = 1|b = 1, a = x_r.new.id>> })`, `[for <<a|b>> in x_r.new.l : <<a|b>>]`,
		`true ? x_r.new.id : "<<a|b>>"`, `false ? file("<<a|b>>") : x_r.new.id`, `length({ a = f(<<1|2>>) })`,
		`x_r.old.same`, `x_r.many[*].same`, `x_r.many[x_r.new.n].same`, `x_r.many[1].differs`, `f(length(x_r.many))`,
		`data.x_d.d.same`, `[for d in data.x_d.keyed : d.same]`,
	} {
		result := runs(command, "", "").compare(t)
		assert.Empty(t, headlines(result.Differences), command)
		assert.Empty(t, result.NotCompared, command)
	}
}

func TestNamesStandForWhatSuppliesThem(t *testing.T) {
	const passes = `output "o" { value = var.v };`
	call := func(arguments string) string { return `module "m" {; source = "./m";` + arguments + ";}" }
	for _, c := range []struct {
		command, root, child string
		differs              bool
	}{
		{"local.l", `locals { l = x_r.<<new|other>>.id }`, "", true},
		{"local.l.a", `locals { l = { a = x_r.new.id, b = <<1|2>> } }`, "", false},
		{"<<local.l|x_r.new.id>>", `locals { l = x_r.new.id }`, "", false},
		{"f(var.v)", `variable "v" { default = "<<a|b>>" }`, "", true},
		{"f(var.v)", `variable "v" {; type = <<string|number>>; default = 1;}`, "", true},
		{"var.v.<<a|b>>", `variable "v" { ephemeral = true }`, "", true},
		{"module.m.o", call("v = x_r.<<new|other>>.id"), passes + `variable "v" {}`, true},
		{"module.m.<<o|p>>", call(""), `output "o" { value = f(1) }; output "p" { value = f(2) }`, true},
		{"f(module.m)", call(""), `output "<<o|p>>" { value = f(1) }`, true},
		{"module.m.o", call(""), `output "o" { value = f(1) }; output "p" { value = f(<<1|2>>) }`, false},
		{"module.m.o", call("v = x_r.new.id"), passes + `variable "v" { default = "<<a|b>>" }`, false},
		{"module.m.o", call("v = x_r.new.id"), passes + `variable "v" { type = <<string|number>> }`, true},
		{"module.m.o", call("v = x_r.new.id"), passes + `variable "v" {; nullable = false; default = "<<a|b>>";}`, true},
		{"module.m.o", call("v = null"), passes + `variable "v" {; nullable = false; default = "<<a|b>>";}`, true},
		{"module.m.o", call(`v = "set"`), passes + `variable "v" {; nullable = false; default = "<<a|b>>";}`, false},
		{"module.m.o.a", call("v = {}"), passes + `variable "v" { type = object({ a = optional(string, "<<a|b>>") }) }`, true},
		{"module.m.o.a", call(`v = { a = "set" }`), passes + `variable "v" { type = object({ a = optional(string, "<<a|b>>") }) }`, false},
		{"module.m.o[0].a", call("v = x_r.new.l"), passes + `variable "v" { type = list(object({ a = optional(string, "<<a|b>>") })) }`, true},
		{"module.m.o", call("v = x_r.new.m"), passes + `variable "v" { type = object({ a = optional(any<<, 1|>>), b = optional(any<<|, 1>>) }) }`, true},
		{"module.m.o.a", call("v = x_r.new.m"), passes + `variable "v" { type = object({ a = string<<|, b = optional(bool, true)>> }) }`, false},
		{"module.m[*].o", call("count = <<1|2>>"), `output "o" { value = f(1) }`, true},
		{"module.m[<<0|1>>].o", call("count = 2; v = f(count.index)"), passes + `variable "v" {}`, true},
		{`module.m["k"].o`, call("for_each = { k = f(<<1|2>>) }; v = each.value"), passes + `variable "v" {}`, true},
		{`module.m["k"].o`, call("for_each = { k = f(<<1|2>>) }; v = f(each)"), passes + `variable "v" {}`, true},
		{`module.m["k"].o`, call("for_each = { k = f(1) }; v = f(each.<<key|value>>)"), passes + `variable "v" {}`, true},
		{`module.m["k"].o`, call("for_each = { k = { a = f(1), b = <<1|2>> } }; v = each.value.a"), passes + `variable "v" {}`, false},
	} {
		got := headlines(runs(c.command, c.root, c.child).compare(t).Differences)
		assert.Equal(t, map[bool]string{true: provisionerDiffers}[c.differs], got, "%v", c)
	}
}

func resource(body string) string { return `resource "x_r" "a" {;` + body + ";};" }

func TestWhatOnlyTheConfigurationSays(t *testing.T) {
	const (
		unknown   = "expression x_r.a: v is not known yet, and comes from something else"
		writeOnly = "write-only x_r.a: v is given another value, which the plan does not store"
		onCreate  = `provisioner "local-exec" { command = "<<a|b>>" };`
		onDestroy = `provisioner "local-exec" {; when = destroy; command = "<<a|b>>";};`
		fixed     = `provisioner "local-exec" { command = "c" };`
		data      = `data "x_d" "d" {};`
	)
	created, destroyed := creates("x_r.a", "{}"), [][3]string{{"x_r.a", "{}", "null"}}
	replaces := func(reasonInB string) func(*plan, bool) {
		return func(p *plan, isB bool) {
			p.Changes[0].Action = planfile.DeleteThenCreate
			if isB {
				p.Changes[0].Reason = reasonInB
			}
		}
	}
	outputs := func(p *plan, _ bool) {
		p.Outputs = []*planfile.OutputChange{{Name: "o", Change: plantest.Change(t, "x_r.a", "null", `{"a":"?"}`).Change}}
	}
	invokes := func(p *plan, _ bool) {
		p.Invocations = []planfile.Invocation{invocation(t, `module.m.action.x_a.a["k"]`, `{"v":"?"}`, 0)}
	}
	read := [][2]string{{"data.x_d.d", `{"host":"<<a|b>>","token":"<<a|b>>","result":{"out":"<<a|b>>"}}`}}
	for name, c := range map[string]struct {
		sample
		want string
	}{
		"unknown":           {sample{root: resource("v = f(<<1|2>>)"), changes: creates("x_r.a", `{"v":"?"}`)}, unknown},
		"wholly unknown":    {sample{root: resource("v = f(<<1|2>>)"), changes: creates("x_r.a", `"?"`)}, unknown},
		"set in one":        {sample{root: resource("<<v = f(1)|>>"), changes: creates("x_r.a", `{"v":"?"}`)}, unknown},
		"null in one":       {sample{root: resource("<<v = null|>>"), changes: creates("x_r.a", `{"v":"?"}`)}, ""},
		"known":             {sample{root: resource("v = f(<<1|2>>)"), changes: creates("x_r.a", `{"v":1}`)}, ""},
		"known part":        {sample{root: resource("v = { a = f(1), b = f(<<1|2>>) }"), changes: creates("x_r.a", `{"v":{"a":"?","b":1}}`)}, ""},
		"unknown in a set":  {sample{root: resource("v = [f(<<1|2>>), 1]"), changes: creates("x_r.a", `{"v":[1,"?"]}`)}, unknown},
		"other values":      {sample{root: resource("v = [f(1), <<1|2>>]"), changes: creates("x_r.a", `{"v":["?",<<1|2>>]}`)}, "values x_r.a: the values differ"},
		"unknown in blocks": {sample{root: resource("v { a = 1 }; v { a = f(<<1|2>>) }"), changes: creates("x_r.a", `{"v":[{"a":1},{"a":"?"}]}`)}, unknown},
		"unknown blocks":    {sample{root: resource("v {}; <<v {}|>>"), changes: creates("x_r.a", `{"v":"?"}`)}, unknown},
		"blocks pair otherwise": {sample{
			root:    resource("v {; a = f(1); b = <<1|2>>;}; v {; a = f(2); b = <<2|1>>;}"),
			changes: creates("x_r.a", `{"v":[{"a":"?","b":1},{"a":"?","b":2}]}`),
		}, unknown},
		"dynamic content": {sample{
			root:    resource(`dynamic "v" {; for_each = [{ a = f(<<1|2>>) }]; content { a = v.value.a };}`),
			changes: creates("x_r.a", `{"v":[{"a":"?"}]}`),
		}, unknown},
		"dynamic collection": {sample{
			root: resource(`dynamic "v" {; for_each = f(<<1|2>>); content { a = 1 };}`), changes: creates("x_r.a", `{"v":"?"}`),
		}, unknown},
		"dynamic over nothing": {sample{
			root:    resource(`v {}; dynamic "v" {; for_each = []; content { a = f(<<1|2>>) };}`),
			changes: creates("x_r.a", `{"v":[{"a":"?"}]}`),
		}, ""},
		"once for all instances": {sample{
			root:    resource("count = 2; v = f(<<1|2>>)"),
			changes: append(creates("x_r.a[0]", `{"v":"?"}`), creates("x_r.a[1]", `{"v":"?"}`)...),
		}, strings.Replace(unknown, "x_r.a", "x_r.a[0]", 1)},
		"a later instance": {sample{
			root:    resource(`for_each = { a = 1, b = <<1|2>> }; provisioner "local-exec" { command = each.value }`),
			changes: append(creates(`x_r.a["a"]`, "{}"), creates(`x_r.a["b"]`, "{}")...),
		}, `provisioner x_r.a["b"]: provisioner 1 (local-exec) differs`},
		"output": {sample{root: `output "o" { value = { a = f(<<1|2>>) } }`, edit: outputs},
			"expression output.o: it is not known yet, and comes from something else"},
		"output with other values": {sample{root: `output "o" { value = f(<<1|2>>) }`, edit: func(p *plan, isB bool) {
			outputs(p, isB)
			if isB {
				p.Outputs[0].After = p.Outputs[0].Before
			}
		}}, "values output.o: the values differ"},
		"action": {sample{
			root: `module "m" { source = "./m" }`, edit: invokes,
			child: `action "x_a" "a" {; for_each = { k = f(<<1|2>>) }; config { v = each.value };}`,
		}, `expression module.m.action.x_a.a["k"] (on AfterCreate of x_r.a): v is not known yet, and comes from something else`},

		"write-only":         {sample{root: resource(`v = "<<a|b>>"`), changes: creates("x_r.a", `{"v":null}`)}, writeOnly},
		"write-only, nested": {sample{root: resource(`v { a = "<<a|b>>" }`), changes: creates("x_r.a", `{"v":[{"a":null}]}`)}, writeOnly},
		"beside a null":      {sample{root: resource(`v { b = f(<<1|2>>) }`), changes: creates("x_r.a", `{"v":[{"a":null,"b":1}]}`)}, ""},
		"write-only by schema": {sample{
			root:    `resource "aws_ssm_parameter" "a" {; value_wo = f(<<1|2>>); description = f(<<1|2>>);}`,
			changes: creates("aws_ssm_parameter.a", `{"value_wo":null,"description":null}`),
		}, "write-only aws_ssm_parameter.a: value_wo is given another value, which the plan does not store"},
		"ephemeral with other arguments": {sample{
			root: resource("v = ephemeral.x_e.e.out") + `ephemeral "x_e" "e" { id = <<1|2>> }`, changes: creates("x_r.a", `{"v":null}`),
		}, writeOnly},
		"another ephemeral variable": {sample{
			root:    resource("v = var.<<a|b>>") + `variable "a" { ephemeral = true }; variable "b" { ephemeral = true }`,
			changes: creates("x_r.a", `{"v":null}`),
		}, writeOnly},
		"postcondition": {sample{root: resource(`lifecycle {; <<postcondition { condition = f(self.id) }|>>;}`), changes: created},
			"condition x_r.a: other conditions are checked during apply"},
		"condition that holds": {sample{root: resource(`lifecycle {; <<precondition { condition = 1 < 2 }|>>;}`), changes: created}, ""},

		"added provisioner": {sample{root: resource(`<<|provisioner "file" {}>>`), changes: created},
			"provisioner x_r.a: provisioner 1: none in A, file in B"},
		"another provisioner": {sample{root: resource(`provisioner "<<chef|puppet>>" {}`), changes: created},
			"provisioner x_r.a: provisioner 1: chef in A, puppet in B"},
		"on_failure":            {sample{root: resource(`provisioner "local-exec" { on_failure = <<fail|continue>> }`), changes: created}, provisionerDiffers},
		"own connection":        {sample{root: resource(`provisioner "local-exec" {; connection { host = "<<a|b>>" };}`), changes: created}, provisionerDiffers},
		"shared connection":     {sample{root: resource(fixed + `connection { host = "<<a|b>>" }`), changes: created}, "provisioner x_r.a: provisioner 2 (connection) differs"},
		"unused connection":     {sample{root: resource(`connection { host = "<<a|b>>" }`), changes: created}, ""},
		"not run on an update":  {sample{root: resource(onCreate + onDestroy), changes: [][3]string{{"x_r.a", `{"n":1}`, `{"n":2}`}}}, ""},
		"not run on a create":   {sample{root: resource(onDestroy), changes: created}, ""},
		"not run on a destroy":  {sample{root: resource(onCreate), changes: destroyed}, ""},
		"destroy-time":          {sample{root: resource(onDestroy), changes: destroyed}, provisionerDiffers},
		"removed block":         {sample{root: "removed {; from = x_r.a;" + onDestroy + "}", changes: destroyed}, provisionerDiffers},
		"run at the other time": {sample{root: resource(`provisioner "local-exec" { when = <<create|destroy>> }`), changes: created, edit: replaces("")}, provisionerDiffers},
		"removed from a module": {sample{
			root: "removed {; from = module.gone.x_r.a;" + onDestroy + "}", changes: [][3]string{{"module.gone[0].x_r.a", "{}", "null"}},
		}, "provisioner module.gone[0].x_r.a: provisioner 1 (local-exec) differs"},
		"self is the old object": {sample{
			root:    resource(`provisioner "local-exec" {; when = destroy; command = self.<<a|b>>;}`),
			changes: [][3]string{{"x_r.a", `{"a":"x","b":"y"}`, `{"a":"z","b":"z"}`}}, edit: replaces(""),
		}, provisionerDiffers},
		"plantimestamp": {sample{
			root: resource(`provisioner "local-exec" { command = plantimestamp() }`), changes: created,
			edit: func(p *plan, isB bool) { p.Time = time.Unix(map[bool]int64{false: 1, true: 2}[isB], 0) },
		}, provisionerDiffers},
		"workspace": {sample{
			root: resource(`provisioner "local-exec" { command = terraform.workspace }`), changes: created,
			edit: func(p *plan, isB bool) { p.Backend.Workspace = map[bool]string{false: "a", true: "b"}[isB] },
		}, "workspace: workspace: a in A, b in B\n" + provisionerDiffers},
		"module folder": {sample{
			root: `module "m" { source = "./m" }`, child: resource(`provisioner "local-exec" { command = path.module }`),
			changes: creates("module.m.x_r.a", "{}"), edit: func(p *plan, isB bool) {
				p.Archive.Set(planfile.ManifestMember, fmt.Appendf(nil, `[{"Key":"","Dir":"."},{"Key":"m","Source":"./m","Dir":"%t"}]`, isB))
			},
		}, "provisioner module.m.x_r.a: provisioner 1 (local-exec) differs"},

		"provider": {sample{root: `provider "x" {; alias = "w"; a = <<1|2>>; b = 1; c { d = <<1|2>> };}`},
			"provider-config provider.x.w: its configuration differs in a, c"},
		"provider in one":     {sample{root: `<<provider "x" { a = 1 }|>>`}, "provider-config provider.x: its configuration differs in a"},
		"empty block in one":  {sample{root: `provider "x" {; <<a {}|>>;}`}, "provider-config provider.x: its configuration differs in a"},
		"provider in a child": {sample{root: `module "m" { source = "./m" }`, child: `provider "x" { a = <<1|2>> }`}, "provider-config module.m.provider.x: its configuration differs in a"},
		"provider's host":     {sample{root: data + `provider "x" { a = data.x_d.d.host }`, state: read}, "provider-config provider.x: its configuration differs in a"},
		"provider's input": {sample{root: `variable "in" {}; provider "x" { token = var.in }`, input: `"<<a|b>>"`},
			"provider-config provider.x: its configuration differs in token"},
		"another part of an input": {sample{root: `variable "in" {}; provider "x" { a = var.in["<<0|1>>"] }`, input: `["a","b"]`},
			"provider-config provider.x: its configuration differs in a"},
		"encryption": {sample{root: `terraform {; encryption {; method "<<aes_gcm|unencrypted>>" "m" {};};}`},
			"backend: the state is encrypted in another way"},
	} {
		result := c.compare(t)
		assert.Equal(t, c.want, headlines(result.Differences), name)
		assert.Empty(t, result.NotCompared, name)
	}

	tainted := sample{
		root: resource(`provisioner "local-exec" { when = destroy }`), changes: created, edit: replaces("replace_because_tainted"),
	}
	assert.Equal(t, "provisioner x_r.a: provisioner 1: local-exec in A, none in B", headlines(tainted.compare(t).Differences))
}

func TestWhatCannotBeComparedIsListed(t *testing.T) {
	const fresh = "credentials that data sources gave, which are not the same in both plans, for provider.x "
	provider := func(body string) sample {
		return sample{
			root: `data "x_d" "d" {}; data "aws_ssm_parameter" "p" {}; provider "x" { ` + body + " }",
			state: [][2]string{
				{"data.x_d.d", `{"token":"<<a|b>>","out":"<<a|b>>"}`}, {"data.aws_ssm_parameter.p", `{"value":"<<a|b>>"}`},
			},
		}
	}
	const files = "files that are read during apply, for "
	for want, s := range map[string]sample{
		files + "x_r.a provisioner 1": runs(`local.l`, `locals { l = "a${file("b")}" }`, ""),
		files + "x_r.a v": {
			root: resource(`v = templatefile("a", f(1)); w = file("a")`), changes: creates("x_r.a", `{"v":"?","w":"known"}`),
		},
		files + "x_r.a w": {
			root:    resource(`v {; a = f(1); b = file("a");}; w { a = { b = file("a") } }`),
			changes: creates("x_r.a", `{"v":[{"a":"?","b":"known"}],"w":[{"a":{"b":"?"}}]}`),
		},
		files + "x_r.a provisioner 1, x_r.a provisioner 2, x_r.a provisioner 3 and 1 more": {
			root: resource(strings.Repeat(`provisioner "file" { source = "a" };`, 4)), changes: creates("x_r.a", "{}"),
		},
		"the time and random values during apply, for x_r.a provisioner 1": runs("timestamp()", "", ""),
		"paths of the machine that applies, for x_r.a provisioner 1":       runs("path.cwd", "", ""),
		"ephemeral values, which no plan stores, for x_r.a provisioner 1":  runs("var.e", `variable "e" { ephemeral = true }`, ""),
		"ephemeral values, which no plan stores, for x_r.a v": {
			root:    resource("for_each = { k = 1 }; v = ephemeral.x_e.e.out") + `ephemeral "x_e" "e" {}`,
			changes: creates(`x_r.a["k"]`, `{"v":null}`),
		},
		fresh + "a":     provider("a = { b = data.x_d.d.token }"),
		fresh + "b":     provider("b = data.aws_ssm_parameter.p.value"),
		fresh + "token": provider("token = data.x_d.d.out"),
	} {
		result := s.compare(t)
		assert.Empty(t, headlines(result.Differences), want)
		assert.Equal(t, []string{want}, result.NotCompared)
	}
}

func TestJSONIsComparedByItsReferences(t *testing.T) {
	for want, samples := range map[string][]sample{
		provisionerDiffers: {
			runs(`"<<a|b>>"`, "", ""), runs("x_r.<<new|other>>.id", "", ""), runs(`"${var.in.differs} ${self.id}"`, "", ""),
			runs("x_r.old.differs", "", ""), runs("local.<<a|b>>", "", ""),
			{root: resource(`provisioner "local-exec" { command = "<<a|b>>" }`), changes: creates("x_r.a", "{}"),
				edit: func(p *plan, _ bool) { p.Changes[0].Action = planfile.DeleteThenCreate }},
		},
		"provider x_r.a: provider: x.a in A, x.b in B": {{
			root:    `provider "x" { alias = "a" }; provider "x" { alias = "b" };` + resource("provider = x.<<a|b>>"),
			changes: creates("x_r.a", "{}"),
		}},
		"": {runs("x_r.old.same", "", ""), runs("<<upper|lower>>(x_r.new.id)", "", "")},
	} {
		for _, s := range samples {
			result := compared(t, asJSON(t, s.plan(t, false)), saved(t, s.plan(t, true)))
			assert.Equal(t, want, headlines(result.Differences), s.root)
		}
	}
}

func TestWhatIsTooTangledIsNotTheSame(t *testing.T) {
	var source strings.Builder
	for i := range 1100 {
		fmt.Fprintf(&source, "l%d = local.l%d\n", i, i+1)
	}
	p := saved(t, plantest.New("provider \"x\" { a = local.l0 }\nlocals {\n"+source.String()+"}"))
	assert.Contains(t, headlines(compared(t, p, p).Differences), "too tangled")
}

func BenchmarkForEach(b *testing.B) {
	for _, size := range []int{200, 2000} {
		var entries strings.Builder
		var changes [][3]string
		for i := range size {
			fmt.Fprintf(&entries, "k%d = { a = f(%d) };", i, i)
			changes = append(changes, creates(fmt.Sprintf(`x_r.a["k%d"]`, i), `{"v":"?"}`)...)
		}
		s := sample{root: "locals { m = {;" + entries.String() + "} };" + resource("for_each = local.m; v = file(each.value.a)"), changes: changes}
		p := saved(b, s.plan(b, false))
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				compared(b, p, p)
			}
		})
	}
}
