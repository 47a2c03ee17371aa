package why_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/why"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var update = flag.Bool("update", false, "rewrite the golden files with what is printed")

// row is an address with two values in JSON, in which "?" is unknown.
type row = [3]string

// sample is a small plan. In its sources, a semicolon ends a line.
type sample struct {
	// local is the source of module.m, and downloaded that of module.d.
	root, local, downloaded string
	// changes and drift have the values before and after, and reads the last and the present reading of a data source.
	changes, drift, reads []row
	inputs                map[string]string
	// forces is an attribute that makes each update of it a replacement.
	forces string
	edit   func(*planfile.Plan)
}

func (s sample) plan(t *testing.T) *loaded.Plan {
	t.Helper()
	lines := func(source string) string { return strings.ReplaceAll(source, ";", "\n") }
	p := plantest.New(lines(s.root))
	p.Archive.Set(planfile.ManifestMember, []byte(`[{"Key":"","Dir":"."},{"Key":"m","Source":"./m","Dir":"m"},
		{"Key":"d","Source":"example/d/x","Dir":".terraform/modules/d"}]`))
	p.Archive.Set(planfile.SourceModule{Key: "m"}.Member("main.tf"), []byte(lines(s.local)))
	p.Archive.Set(planfile.SourceModule{Key: "d"}.Member("main.tf"), []byte(lines(s.downloaded)))
	for _, r := range s.changes {
		p.Changes = append(p.Changes, s.change(t, r))
	}
	for _, r := range s.drift {
		p.Drift = append(p.Drift, plantest.Change(t, r[0], r[1], r[2]))
	}
	last, now := &planfile.State{}, &planfile.State{}
	for _, r := range s.reads {
		c := plantest.Change(t, r[0], r[1], r[2])
		last.Instances = append(last.Instances, &planfile.Instance{Address: c.Address, Provider: c.Provider, Attributes: c.Before})
		now.Instances = append(now.Instances, &planfile.Instance{Address: c.Address, Provider: c.Provider, Attributes: c.After})
	}
	p.SetPreviousState(last)
	p.SetState(now)
	for _, name := range slices.Sorted(maps.Keys(s.inputs)) {
		p.Variables = append(p.Variables, planfile.Variable{Name: name, Value: plantest.Value(t, s.inputs[name])})
	}
	if s.edit != nil {
		s.edit(p)
	}
	data, err := p.Bytes()
	require.NoError(t, err)
	opened, err := loaded.Open(loaded.Input{Name: "x.plan"}, data, loaded.Options{})
	require.NoError(t, err)
	require.NoError(t, opened.ConfigErr)
	return opened
}

func (s sample) change(t *testing.T, r row) *planfile.ResourceChange {
	t.Helper()
	c := plantest.Change(t, r[0], r[1], r[2])
	switch {
	case r[1] == r[2]:
		c.Action = planfile.NoOp
	case c.Address.Mode == planfile.DataResource:
		c.Action = planfile.Read
	case c.Action == planfile.Update && !c.Before.Get().Get(s.forces).Equal(c.After.Get().Get(s.forces)):
		c.Action, c.ReplacePaths = planfile.DeleteThenCreate, []value.Path{{{Name: s.forces}}}
	}
	return c
}

// transcript has the plan's causes, and the brief explanation of each change.
func (s sample) transcript(t *testing.T) string {
	t.Helper()
	x := why.New(s.plan(t))
	causes := x.Group(x.Changes())
	x.CountShifts(causes)
	var text strings.Builder
	require.NoError(t, report.Named("text").Why(&text, &why.Result{Causes: causes}, report.Options{}))
	var addresses []planfile.Address
	for _, change := range x.Changes() {
		addresses = append(addresses, change.Address)
	}
	const most = 6
	return text.String() + "\n" + draw(t, x, addresses[:min(most, len(addresses))]...)
}

// repeated returns n rows, with # replaced by 0, 1 and so on.
func repeated(n int, r row) (rows []row) {
	for i := range n {
		number := strings.NewReplacer("#", fmt.Sprint(i))
		rows = append(rows, row{number.Replace(r[0]), number.Replace(r[1]), number.Replace(r[2])})
	}
	return rows
}

func repeatedSource(n int, source string) (all string) {
	for _, r := range repeated(n, row{source}) {
		all += r[0]
	}
	return all
}

// kept keeps the state from being empty.
var kept = row{"x_r.kept", `{"a":1}`, `{"a":1}`}

var samples = map[string]sample{
	"the-new-word-decides": {
		root: `variable "env" {};variable "size" {};locals {;team = "red";}
			resource "x_r" "a" {;name = "${var.env}-${local.team}-${var.size}";}
			resource "x_r" "b" {;name = "${var.env}-blue";}
			resource "x_r" "c" {;name = var.env == "prod" ? "big" : "small";}
			resource "x_r" "d" {;names = [var.env];}`,
		inputs: map[string]string{"env": `"prod"`, "size": `"xl"`},
		changes: []row{
			{"x_r.a", `{"name":"prod-red-xs"}`, `{"name":"prod-red-xl"}`},
			{"x_r.b", `{"name":"prod-green"}`, `{"name":"prod-blue"}`},
			{"x_r.c", `{"name":"small"}`, `{"name":"big"}`},
			{"x_r.d", `{"names":["prod","gone"]}`, `{"names":["prod"]}`},
		},
	},
	"old-words-clear-a-suspect": {
		root: `variable "env" {};variable "n" {};variable "on" {}
			resource "x_r" "a" {;name = join("", [var.env, upper(local.suffix)]);}
			locals {;suffix = "-two";}
			resource "x_r" "b" {;port = var.n * 2;};resource "x_r" "c" {;flags = [var.on, !var.on];}`,
		inputs: map[string]string{"env": `"prod"`, "n": `4`, "on": "true"},
		changes: []row{
			{"x_r.a", `{"name":"prod-ONE"}`, `{"name":"prod-TWO"}`},
			{"x_r.b", `{"port":4}`, `{"port":8}`},
			{"x_r.c", `{"flags":[true]}`, `{"flags":[true,false]}`},
		},
	},
	"a-large-cause-hides-no-edit": {
		root: `provider "aws" {;default_tags {;tags = { Team = "decoy" };};}
			provider "aws" {;alias = "west";default_tags {;tags = { Team = var.team, Cost = "1" };};}
			variable "team" {};module "m" {;source = "./m";providers = { aws = aws.west };}`,
		local: `provider "aws" {};resource "aws_r" "a" {};resource "aws_r" "b" {;days = 1;}
			resource "aws_r" "c" {;tags = { Own = "new" };};resource "aws_r" "d" {;tags = { Own = "new" };}`,
		inputs: map[string]string{"team": `"blue"`},
		changes: []row{
			{"module.m.aws_r.a", `{"tags_all":{"Team":"red"}}`, `{"tags_all":{"Team":"blue"}}`},
			{"module.m.aws_r.b", `{"days":365,"tags_all":{"Team":"red"}}`, `{"days":1,"tags_all":{"Team":"blue"}}`},
			{
				"module.m.aws_r.c", `{"tags":{"Own":"old"},"tags_all":{"Own":"old","Team":"red"}}`,
				`{"tags":{"Own":"new"},"tags_all":{"Own":"new","Team":"blue"}}`,
			},
			{"module.m.aws_r.d", `{"tags":{"Own":"old"},"tags_all":{"Own":"old"}}`, `{"tags":{"Own":"new"},"tags_all":{"Own":"new"}}`},
		},
	},
	"default-labels": {
		root: `provider "google" {;default_labels = { team = "blue" };};resource "google_r" "a" {};resource "aws_r" "a" {}`,
		changes: []row{
			{"google_r.a", `{"effective_labels":{"team":"red"}}`, `{"effective_labels":{"team":"blue"}}`},
			{"aws_r.a", `{"tags_all":{"team":"red"}}`, `{"tags_all":{}}`},
		},
	},
	"only-the-length-counts": {
		root: `variable "zones" {};locals {;net = "10.0.0.0/16";prefix = "z";}
			module "d" {;source = "example/d/x"
			subnets = [for i, z in var.zones : cidrsubnet(local.net, 8, i)]
			names = [for z in ["a"] : local.prefix];}`,
		downloaded: `variable "subnets" {;type = list(string);};variable "names" {;type = set(string);}
			resource "x_subnets" "a" {;count = length(var.subnets);};resource "x_r" "b" {;for_each = var.names;}`,
		inputs:  map[string]string{"zones": `["a","b"]`},
		changes: []row{{"module.d.x_subnets.a[0]", "{}", "{}"}, {"module.d.x_subnets.a[1]", "null", "{}"}, {`module.d.x_r.b["z"]`, "null", "{}"}},
	},
	"other-changes-break-a-tie": {
		root: `variable "a" {};variable "b" {};variable "c" {;default = 1;};variable "d" {;default = 1;}
			resource "x_r" "sum" {;n = var.a + var.b;};resource "x_r" "b" {;n = var.b;}
			resource "x_r" "set" {;n = var.c + var.d;}`,
		inputs:  map[string]string{"a": "1", "b": "2", "c": "1", "d": "5"},
		changes: []row{{"x_r.sum", `{"n":9}`, `{"n":3}`}, {"x_r.b", `{"n":8}`, `{"n":2}`}, {"x_r.set", `{"n":9}`, `{"n":6}`}},
	},
	"downloaded-module": {
		root: `module "d" {;source = "example/d/x";create = true;attach_admin = true;versioned = false;size = 2;kind = "b";}`,
		downloaded: `variable "create" {};variable "attach_admin" {};variable "versioned" {};variable "size" {};variable "kind" {}
			variable "protect" {;default = false;};variable "other" {;default = "x";};locals {;size = var.size;}
			resource "x_r" "admin" {;count = var.create && var.attach_admin ? 1 : 0;}
			resource "x_r" "a" {;status = format("%s Suspended", var.versioned);}
			resource "x_r" "b" {;guard = var.other == "x" && var.protect;};resource "x_r" "c" {;n = 1 + length(var.other);o = 3;}
			resource "x_r" "d" {;size = local.size;kind = "${var.kind}-new";};resource "x_r" "new" {}`,
		changes: []row{
			{"module.d.x_r.admin[0]", "null", "{}"}, {"module.d.x_r.a", `{"status":"Enabled"}`, `{"status":"Suspended"}`},
			{"module.d.x_r.b", `{"guard":true}`, `{"guard":false}`}, {"module.d.x_r.c", `{"n":7,"o":1}`, `{"n":2,"o":3}`},
			{"module.d.x_r.d", `{"size":1,"kind":"a"}`, `{"size":2,"kind":"b-new"}`}, {"module.d.x_r.new", "null", "{}"},
		},
	},
	"data-sources": {
		root: `data "x_d" "edited" {;same = "s";part {;text = "two";};};data "x_d" "newest" {;owner = "me";};data "x_d" "still" {}
			resource "x_r" "a" {;v = data.x_d.edited.out;};resource "x_r" "b" {;v = "${data.x_d.newest.out}${data.x_d.still.out}";}`,
		reads: []row{
			{"data.x_d.edited", `{"same":"s","part":[{"text":"one"}],"out":"1"}`, `{"same":"s","part":[{"text":"two"}],"out":"2"}`},
			{"data.x_d.newest", `{"owner":"me","out":"1"}`, `{"owner":"me","out":"2"}`},
			{"data.x_d.still", `{"out":"","at":1}`, `{"out":"","at":2}`},
		},
		changes: []row{{"x_r.a", `{"v":"1"}`, `{"v":"2"}`}, {"x_r.b", `{"v":"1"}`, `{"v":"2"}`}},
	},
	"deferred-reads": {
		root: `resource "x_r" "a" {;tag = "two";};resource "x_r" "kept" {}
			data "x_d" "names" {;id = x_r.a.id;again = x_r.a.id;other = x_r.kept.a;}
			data "x_d" "after" {;depends_on = [module.m];};data "x_d" "output" {;id = module.m.id;}
			module "m" {;source = "./m";depends_on = [x_r.a];}`,
		local: `data "x_d" "inner" {};output "id" {;value = 1;}`,
		changes: []row{
			kept, {"x_r.a", `{"id":"i","tag":"one"}`, `{"id":"i","tag":"two"}`}, {"data.x_d.names", "null", `{"out":"?"}`},
			{"data.x_d.after", "null", `{"out":"?"}`}, {"data.x_d.output", "null", `{"out":"?"}`},
			{"module.m.data.x_d.inner", "null", `{"out":"?"}`},
		},
	},
	"drift": {
		root: `resource "x_r" "undone" {;size = "s";};resource "x_r" "edited" {;size = "m";}
			resource "x_r" "both" {;ports = [1, 3];};resource "x_r" "deleted" {};resource "x_r" "other" {;size = "l";}`,
		drift: []row{
			{"x_r.undone", `{"size":"s"}`, `{"size":"xl"}`}, {"x_r.edited", `{"size":"s"}`, `{"size":"xl"}`},
			{"x_r.both", `{"ports":[1]}`, `{"ports":[1,2,4]}`}, {"x_r.deleted", `{"a":1}`, "null"},
			{"x_r.other", `{"size":"s","a":1}`, `{"size":"s","a":2}`},
		},
		changes: []row{
			{"x_r.undone", `{"size":"xl"}`, `{"size":"s"}`}, {"x_r.edited", `{"size":"xl"}`, `{"size":"m"}`},
			{"x_r.both", `{"ports":[1,2,4]}`, `{"ports":[1,3]}`}, {"x_r.deleted", "null", `{"a":1}`},
			{"x_r.other", `{"size":"s","a":2}`, `{"size":"l","a":2}`},
		},
	},
	"shift": {
		root:   `variable "names" {};resource "x_r" "a" {;count = length(var.names);name = var.names[count.index];}`,
		inputs: map[string]string{"names": `["beta","gamma"]`}, forces: "name",
		changes: []row{
			{"x_r.a[0]", `{"name":"alpha"}`, `{"name":"beta"}`}, {"x_r.a[1]", `{"name":"beta"}`, `{"name":"gamma"}`},
			{"x_r.a[2]", `{"name":"gamma"}`, "null"},
		},
	},
	"documents": {
		root: `variable "image" {};resource "x_r" "json" {;doc = jsonencode({;keep = "k";image = var.image;run = ["sh", "deploy"];});}
			resource "x_r" "text" {;script = <<-EOT;  set -e;  listen 8443;  start;  EOT;};resource "x_r" "many" {;doc = file("a");}`,
		inputs: map[string]string{"image": `"v2"`},
		changes: []row{
			{
				"x_r.json", `{"doc":"{\"keep\":\"k\",\"image\":\"v1\",\"run\":[\"sh\"]}"}`,
				`{"doc":"{\"keep\":\"k\",\"image\":\"v2\",\"run\":[\"sh\",\"deploy\"]}"}`,
			},
			{"x_r.text", `{"script":"set -e\nlisten 8080\nstart\n"}`, `{"script":"set -e\nlisten 8443\nstart\n"}`},
			{"x_r.many", `{"doc":"{\"a\":[1],\"b\":[1,2],\"c\":1,\"d\":1}"}`, `{"doc":"{\"a\":\"*\",\"b\":[1],\"c\":2,\"e\":1}"}`},
		},
	},
	"repeats-are-folded": {
		root: `variable "zone" {};variable "stamp" {;default = null;}
			resource "x_r" "a" {;count = 5;zone = var.zone;note = "n2";stamp = var.stamp;code = var.stamp;}
			resource "x_r" "all" {;ids = x_r.a[*].id;first = "${x_r.a[0].id}-x";}`,
		inputs: map[string]string{"zone": `"b"`}, forces: "zone",
		changes: append(
			repeated(5, row{"x_r.a[#]", `{"id":"#","zone":"a","note":"n1","stamp":"s"}`, `{"id":"?","zone":"b","note":"n2","stamp":"?"}`}),
			row{"x_r.all", `{"ids":["0"],"first":"0"}`, `{"ids":"?","first":"?"}`},
		),
	},
	"zero-against-null": {
		root: `variable "none" {;default = null;};resource "x_r" "a" {;code = var.none;size = 2;};resource "x_r" "b" {;code = var.none;}`,
		changes: []row{
			{"x_r.a", `{"code":null,"size":1}`, `{"code":0,"size":2}`}, {"x_r.b", `{"code":null}`, `{"code":0}`},
		},
	},
	"long-lists-are-counted": {
		root: `resource "x_r" "all" {;count = 30;};` + repeatedSource(24, `resource "x_r" "r#" {;n = 2;};`) +
			repeatedSource(5, `resource "x_r" "new#" {};`),
		changes: slices.Concat(repeated(30, row{"x_r.all[#]", "null", "{}"}), repeated(24, row{"x_r.r#", `{"n":1}`, `{"n":2}`}),
			repeated(5, row{"x_r.new#", "null", "{}"})),
	},
	"a-new-statement-repeats-words": {
		root:   `variable "env" {};resource "x_r" "a" {;doc = jsonencode([;{ can = "read", on = var.env },;{ can = "purge", on = var.env },;]);}`,
		inputs: map[string]string{"env": `"prod"`},
		changes: []row{{
			"x_r.a", `{"doc":"[{\"can\":\"read\",\"on\":\"prod\"}]"}`,
			`{"doc":"[{\"can\":\"read\",\"on\":\"prod\"},{\"can\":\"purge\",\"on\":\"prod\"}]"}`,
		}},
	},
	"drift-that-does-not-count": {
		root:    `resource "x_r" "a" {;tags = { a = "1" };size = "m";port = 1;}`,
		drift:   []row{{"x_r.a", `{"tags":null,"size":"s","port":1}`, `{"tags":[],"size":"xl","port":2}`}},
		changes: []row{{"x_r.a", `{"tags":[],"size":"xl","port":2}`, `{"tags":{"a":"1"},"size":"m","port":1}`}},
	},
	"null-forces": {
		root:    `variable "none" {;default = null;};resource "x_r" "a" {;zone = var.none;}`,
		changes: []row{{"x_r.a", `{"zone":"a"}`, `{"zone":"?"}`}}, forces: "zone",
	},
	"tags-that-are-no-repeat": {
		root: `provider "aws" {;default_tags {;tags = { Team = "blue" };};};resource "x_r" "new" {}
			resource "aws_r" "unknown" {;tags = x_r.new.tags;};resource "aws_r" "emptied" {;tags = {};}`,
		changes: []row{
			{"x_r.new", "null", `{"tags":"?"}`},
			{"aws_r.unknown", `{"tags":{},"tags_all":{"Team":"blue"}}`, `{"tags":"?","tags_all":{"Team":"?"}}`},
			{"aws_r.emptied", `{"tags":null,"tags_all":null}`, `{"tags":{},"tags_all":{"Team":"blue"}}`},
		},
	},
	"equal-suspects": {
		root: `variable "s" {;sensitive = true;};variable "a" {};variable "b" {};variable "who" {};variable "flag" {}
			locals {;one = "v2";two = "v2";both = "alpha-beta";alias = x_r.kept.a;star = "*";no = false;}
			resource "x_r" "kept" {};resource "x_r" "new" {};resource "x_r" "secret" {;pin = var.s;}
			resource "x_r" "twice" {;v = [local.one, local.two];};resource "x_r" "rewired" {;v = max(local.alias, var.a);}
			resource "x_r" "unknown" {;v = [x_r.new.id, local.one];};resource "x_r" "anyone" {;v = [var.who, local.star];}`,
		inputs: map[string]string{"s": `"CANARY-Secret1"`, "a": "1", "b": "2", "who": `"me"`, "flag": "true"},
		changes: []row{
			kept, {"x_r.new", "null", `{"id":"?"}`}, {"x_r.secret", `{"pin":"CANARY-Secret1 "}`, `{"pin":"CANARY-Secret1"}`},
			{"x_r.twice", `{"v":[]}`, `{"v":["v2","v2"]}`}, {"x_r.rewired", `{"v":5}`, `{"v":7}`},
			{"x_r.unknown", `{"v":[]}`, `{"v":["?","v2"]}`}, {"x_r.anyone", `{"v":[]}`, `{"v":["*"]}`},
		},
	},
	"alike-but-not-merged": {
		root: `module "m" {;source = "./m";a = "a2";b = "b2";};locals {;x = "x2";y = "y2";};resource "x_r" "l" {;x = local.x;y = local.y;}
			resource "x_r" "z" {;zone = "z2";note = "n2";};resource "x_r" "reads" {;note = x_r.z.note;}`,
		local: `variable "a" {};variable "b" {};resource "x_r" "r0" {;a = var.a;b = var.b;};resource "x_r" "r1" {;a = var.a;}
			resource "x_r" "r2" {;b = var.b;};resource "x_r" "r3" {;a = var.a;again = var.a;b = var.b;}`,
		forces: "zone",
		changes: []row{
			{"x_r.l", `{"x":"1","y":"1"}`, `{"x":"x2","y":"y2"}`},
			{"x_r.z", `{"zone":"1","note":"1"}`, `{"zone":"z2","note":"n2"}`}, {"x_r.reads", `{"note":"1"}`, `{"note":"n2"}`},
			{"module.m.x_r.r0", `{"a":"1","b":"1"}`, `{"a":"a2","b":"b2"}`}, {"module.m.x_r.r1", `{"a":"1"}`, `{"a":"a2"}`},
			{"module.m.x_r.r2", `{"b":"1"}`, `{"b":"b2"}`},
			{"module.m.x_r.r3", `{"a":"1","again":"1","b":"1"}`, `{"a":"a2","again":"a2","b":"b2"}`},
		},
	},
	"an-edit-behind-a-deferred-read": {
		root: `resource "x_r" "a" {;tag = "two";};resource "x_r" "policy" {;json = data.x_d.p.json;}
			data "x_d" "p" {;on = x_r.a.id;can = ["read", "purge"];effect = null;none = [];}`,
		reads: []row{{"data.x_d.p", `{"on":"i","can":["read"],"effect":"Allow","none":null,"json":"j"}`, `{}`}},
		changes: []row{
			{"x_r.a", `{"id":"i","tag":"one"}`, `{"id":"i","tag":"two"}`}, {"x_r.policy", `{"json":"j"}`, `{"json":"?"}`},
			{"data.x_d.p", "null", `{"on":"i","can":["read","purge"],"effect":null,"none":[],"json":"?"}`},
		},
	},
	"close-calls": {
		root: `variable "p" {};variable "q" {};variable "n" {};variable "i" {};variable "j" {};variable "k" {}
			resource "x_r" "reused" {;doc = jsonencode({ a = "${var.p}-${var.q}" });}
			resource "x_r" "chosen" {;v = "pre-${var.n > 1 ? "a" : "b"}";}
			resource "x_r" "tie1" {;n = var.i + var.k;};resource "x_r" "tie2" {;n = var.j + var.k;}
			module "m" {;source = "./m";given = 3;}`,
		local: `variable "given" {};variable "flag_name" {;default = 4;};variable "on" {;default = false;}
			resource "x_r" "sum" {;n = var.flag_name + var.given;};resource "x_r" "flag" {;flag = var.flag_name > 0 && var.on;}`,
		inputs: map[string]string{"p": `"x"`, "q": `"y"`, "n": "0", "i": "1", "j": "1", "k": "1"},
		changes: []row{
			{"x_r.reused", `{"doc":"{\"a\":\"x-1\",\"b\":\"y \"}"}`, `{"doc":"{\"a\":\"x-y\",\"b\":\"y\"}"}`},
			{"x_r.chosen", `{"v":"pre-a"}`, `{"v":"pre-b"}`}, {"x_r.tie1", `{"n":9}`, `{"n":2}`}, {"x_r.tie2", `{"n":9}`, `{"n":2}`},
			{"module.m.x_r.sum", `{"n":9}`, `{"n":7}`}, {"module.m.x_r.flag", `{"flag":true}`, `{"flag":false}`},
		},
	},
	"merged-tags-force": {
		root: `resource "aws_r" "a" {;tags = { a = "2" };}`, forces: "tags_all",
		changes: []row{{"aws_r.a", `{"tags":{"a":"1"},"tags_all":{"a":"1"}}`, `{"tags":{"a":"2"},"tags_all":{"a":"2"}}`}},
	},
	"a-read-waits-for-no-move": {
		root: `resource "x_r" "moved" {};resource "x_r" "new" {};data "x_d" "p" {;on = x_r.new.id;}
			data "x_d" "q" {;depends_on = [x_r.moved];}`,
		reads: []row{{"data.x_d.p", `{"on":"i"}`, `{}`}},
		changes: []row{
			{"x_r.moved", "{}", "{}"}, {"x_r.new", "null", `{"id":"?"}`},
			{"data.x_d.p", "null", `{"on":"?"}`}, {"data.x_d.q", "null", "{}"},
		},
		edit: func(p *planfile.Plan) {
			p.Changes[0].MovedFrom = &planfile.Address{Mode: planfile.ManagedResource, Type: "x_r", Name: "old"}
		},
	},
	"no-changes": {changes: []row{kept}},
	"outputs-only": {
		root: `output "a" {;value = jsonencode({ a = "same", b = "two" });}`,
		edit: func(p *planfile.Plan) {
			side := func(b string) value.Lazy { return value.Ready(value.NewString(`{"a":"same","b":"` + b + `"}`)) }
			change := planfile.Change{Action: planfile.Update, Before: side("one"), After: side("two")}
			p.Outputs = []*planfile.OutputChange{{Name: "a", Change: change}}
		},
	},
}

func TestSamples(t *testing.T) {
	for name, s := range samples {
		t.Run(name, func(t *testing.T) {
			fsys, golden, got := afero.NewOsFs(), "testdata/golden/"+name+".txt", s.transcript(t)
			if *update {
				require.NoError(t, afero.WriteFile(fsys, golden, []byte(got), 0o644))
			}
			want, err := afero.ReadFile(fsys, golden)
			require.NoError(t, err)
			assert.Equal(t, string(want), got, "if the change is meant: go test ./internal/why -run Samples -update")
		})
	}
}

func TestAWildcardCoversModules(t *testing.T) {
	s := sample{changes: []row{{"x_r.a", "{}", "null"}, {"module.m.x_r.a", "{}", "null"}}}
	x := why.New(s.plan(t))
	for pattern, want := range map[string]string{
		"*": "[x_r.a module.m.x_r.a]", "x_r.*": "[x_r.a module.m.x_r.a]", "x_r.a": "[x_r.a]", "module.*": "[module.m.x_r.a]",
	} {
		found, err := x.Find(pattern)
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(found), pattern)
	}
}
