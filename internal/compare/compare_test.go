package compare_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/compare"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

type (
	plan = planfile.Plan
	edit = func(*plan)
)

func saved(t testing.TB, p *plan) *loaded.Plan {
	t.Helper()
	data, err := p.Bytes()
	require.NoError(t, err)
	opened, err := loaded.Open(loaded.Input{Name: "x.plan"}, data, loaded.Options{})
	require.NoError(t, err)
	return opened
}

// asJSON opens the plan's `show -json` document, after replacing old and new texts in it.
func asJSON(t testing.TB, p *plan, oldNew ...string) *loaded.Plan {
	t.Helper()
	var document bytes.Buffer
	source := saved(t, p)
	require.NoError(t, showjson.Write(&document, source.Plan, source.Config))
	text := strings.NewReplacer(oldNew...).Replace(document.String())
	opened, err := loaded.Open(loaded.Input{Name: "x.json", IsJSON: true}, []byte(text), loaded.Options{})
	require.NoError(t, err)
	return opened
}

func compared(t testing.TB, a, b *loaded.Plan) *compare.Result {
	t.Helper()
	side := func(p *loaded.Plan) compare.Side { return compare.Side{Root: p.Input.Name, Plans: []*loaded.Plan{p}} }
	result, err := compare.Sides(side(a), side(b), false)
	require.NoError(t, err)
	return result
}

// headlines gives each difference a line, without its detail.
func headlines(differences []compare.Difference) string {
	var lines []string
	for _, d := range differences {
		lines = append(lines, strings.Join(strings.Fields(d.Plan+" "+d.Kind+" "+d.Address), " ")+": "+d.Message)
	}
	return strings.Join(lines, "\n")
}

// printed is all that a user would see.
func printed(t testing.TB, result *compare.Result) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, report.Named("text").Diff(&out, report.Comparison{Result: result}, report.Options{}))
	return strings.Join(strings.Fields(out.String()), " ")
}

func address(t testing.TB, text string) *planfile.Address {
	t.Helper()
	parsed, err := planfile.ParseAddress(text)
	require.NoError(t, err)
	return &parsed
}

func invocation(t testing.TB, address, settings string, listIndex int64) planfile.Invocation {
	t.Helper()
	return planfile.Invocation{
		Address: address, Config: value.Ready(plantest.Value(t, settings)),
		Provider: planfile.Provider{Source: "registry.terraform.io/hashicorp/x"},
		Trigger:  &planfile.Trigger{Resource: "x_r.a", Event: "AfterCreate", ListIndex: listIndex},
	}
}

// ordinary returns a plan with one of everything, after some edits.
func ordinary(t testing.TB, edits ...edit) *plan {
	t.Helper()
	p := plantest.New(`variable "v" {}`, plantest.Change(t, "x_r.a", `{"n":1}`, `{"n":2}`))
	p.Variables = []planfile.Variable{{Name: "v", Value: value.NewInt(1)}}
	p.Outputs = []*planfile.OutputChange{{Name: "o", Change: plantest.Change(t, "x_r.a", "1", "2").Change}}
	p.Invocations = []planfile.Invocation{invocation(t, "action.x_a.one", `{"n":1}`, 0), invocation(t, "action.x_a.two", `{}`, 1)}
	p.SetState(&planfile.State{Lineage: "first", Serial: 1})
	for _, apply := range edits {
		apply(p)
	}
	return p
}

func TestWhatThePlansHold(t *testing.T) {
	ready := func(text string) value.Lazy { return value.Ready(plantest.Value(t, text)) }
	none := func(*plan) {}
	calledTwice := func(second string) edit {
		return func(p *plan) {
			p.Invocations = []planfile.Invocation{invocation(t, "action.x_a.one", `{}`, 0), invocation(t, "action.x_a.one", second, 0)}
			for i, caller := range []string{"x_r.a", "x_r.b"} {
				p.Invocations[i].Trigger, p.Invocations[i].Caller = nil, caller
			}
		}
	}
	imports := func(id, identity string) edit {
		return func(p *plan) { p.Changes[0].Import = &planfile.Import{ID: id, Identity: plantest.Value(t, identity)} }
	}
	movesFrom := func(from string) edit { return func(p *plan) { p.Changes[0].MovedFrom = address(t, from) } }
	provider := func(source, module, alias string) edit {
		return func(p *plan) { p.Changes[0].Provider = planfile.Provider{Source: source, Module: module, Alias: alias} }
	}
	drifts := func(mode planfile.Mode, after string) edit {
		return func(p *plan) {
			p.Mode = mode
			p.Drift = []*planfile.ResourceChange{plantest.Change(t, "x_r.b", `{"n":1}`, after)}
		}
	}
	locks := func(source, version string) edit {
		return func(p *plan) {
			p.Archive.Set(planfile.LockMember, []byte("provider \""+source+"\" {\n version = \""+version+"\"\n}\n"))
		}
	}
	const x = "registry.terraform.io/hashicorp/x"
	for _, c := range []struct {
		a, b                 edit
		differences, context string
	}{
		{none, none, "", ""},
		{none, func(p *plan) { p.Changes = nil }, "action x_r.a: action: update in A, no change in B", ""},
		{none, func(p *plan) { p.Changes[0].Action = planfile.DeleteThenCreate },
			"action x_r.a: action: update in A, delete then create in B", ""},
		{none, func(p *plan) { p.Changes[0].DeposedKey = "00ff" },
			"action x_r.a: action: update in A, no change in B\naction x_r.a (deposed object 00ff): action: no change in A, update in B", ""},
		{none, func(p *plan) {
			p.Deferred = []*planfile.ResourceChange{plantest.Change(t, "x_r.b", "null", "{}")}
			p.Deferred[0].DeferredReason = "absent_prereq"
		}, "action x_r.b (deferred): action: no change in A, create in B", ""},
		{none, func(p *plan) {
			p.Changes = append(p.Changes, plantest.Change(t, "x_r.b", "{}", "{}"))
			p.Changes[1].Action = planfile.NoOp
		}, "", ""},
		{movesFrom("x_r.b"), movesFrom("x_r.c"),
			"action x_r.a: action: update and move from x_r.b in A, update and move from x_r.c in B", ""},
		{none, imports("i", "null"), "action x_r.a: action: update in A, update and import in B", ""},
		{imports("i", "null"), imports("j", "null"), "import x_r.a: another object is imported", ""},
		{imports("", `{"n":1}`), imports("", `{"n":2}`), "import x_r.a: another object is imported", ""},
		{none, func(p *plan) { p.Changes[0].Before = ready(`{"n":3}`) }, "values x_r.a: the values differ", ""},
		{none, func(p *plan) { p.Changes[0].After = ready(`{"n":"?"}`) }, "values x_r.a: the values differ", ""},
		{none, func(p *plan) { p.Changes[0].After = ready(`{"n":2,"new":null}`) }, "", ""},
		{none, func(p *plan) { p.Outputs[0].After = ready("3") }, "values output.o: the values differ", ""},
		{none, func(p *plan) { p.Outputs[0].Sensitive = true }, "values output.o: sensitive: false in A, true in B", ""},
		{drifts(planfile.NormalMode, `{"n":2}`), drifts(planfile.NormalMode, `{"n":3}`), "", ""},
		{drifts(planfile.RefreshOnlyMode, `{"n":2}`), drifts(planfile.RefreshOnlyMode, `{"n":3}`),
			"values x_r.b (changed outside): the values differ", ""},
		{none, provider("registry.opentofu.org/hashicorp/x", "", ""), "", ""},
		{none, provider("example.com/hashicorp/x", "", ""), "provider x_r.a: provider: hashicorp/x in A, example.com/hashicorp/x in B", ""},
		{none, provider(x, "", "west"), "provider x_r.a: provider: hashicorp/x in A, hashicorp/x.west in B", ""},
		{none, provider(x, "module.m", ""), "provider x_r.a: provider: hashicorp/x in A, hashicorp/x of module.m in B", ""},
		{none, func(p *plan) { p.Invocations = p.Invocations[:1] },
			"invocation action.x_a.two (on AfterCreate of x_r.a): invoked: 1 time in A, 0 times in B", ""},
		{none, func(p *plan) { p.Invocations[0].Trigger.Event = "BeforeCreate" },
			"invocation action.x_a.one (on AfterCreate of x_r.a): invoked: 1 time in A, 0 times in B\n" +
				"invocation action.x_a.one (on BeforeCreate of x_r.a): invoked: 0 times in A, 1 time in B", ""},
		{none, func(p *plan) { p.Invocations[1].DeferredReason = "absent_prereq" },
			"invocation action.x_a.two (on AfterCreate of x_r.a): invoked: 1 time in A, 0 times in B\n" +
				"invocation action.x_a.two (on AfterCreate of x_r.a) (deferred): invoked: 0 times in A, 1 time in B", ""},
		{none, func(p *plan) { p.Invocations[0].Config = ready(`{"n":2}`) },
			"invocation action.x_a.one (on AfterCreate of x_r.a): the action's settings differ", ""},
		{none, func(p *plan) { p.Invocations[0].Trigger.OnFailure = planfile.HaltOnFailure }, "", ""},
		{none, func(p *plan) { p.Invocations[0].Trigger.OnFailure = planfile.ContinueOnFailure },
			"invocation action.x_a.one (on AfterCreate of x_r.a): " +
				"on failure: ActionOnFailureHalt in A, ActionOnFailureContinue in B", ""},
		{calledTwice(`{"n":1}`), calledTwice(`{"n":2}`),
			"invocation action.x_a.one (for x_r.b): the action's settings differ", ""},
		{none, func(p *plan) { p.Invocations[0].Trigger.ListIndex = 2 },
			"invocation: the actions on AfterCreate of x_r.a run in another order", ""},
		{none, func(p *plan) { p.Invocations[0].Provider.Alias = "west" },
			"provider action.x_a.one (on AfterCreate of x_r.a): provider: hashicorp/x in A, hashicorp/x.west in B", ""},
		{none, func(p *plan) { p.Backend.Type = "s3" }, "backend: backend: local in A, s3 in B", ""},
		{none, func(p *plan) { p.Backend.Config = plantest.Value(t, `{"path":"b"}`) }, "backend: the backend's settings differ", ""},
		{none, func(p *plan) { p.Backend.Workspace = "prod" }, "workspace: workspace: default in A, prod in B", ""},
		{none, func(p *plan) { p.SetState(&planfile.State{Lineage: "second"}) }, "lineage: state lineage: first in A, second in B", ""},
		{none, func(p *plan) { p.Mode = planfile.DestroyMode }, "mode: mode: normal in A, destroy in B", ""},
		{none, func(p *plan) { p.Errored = true }, "errored: planning: succeeded in A, failed in B", ""},
		{none, func(p *plan) { p.SetState(&planfile.State{Lineage: "first", Serial: 2}) }, "", "serial: state serial: 1 in A, 2 in B"},
		{none, func(p *plan) { p.Version = "1.15.4" }, "", "release: release: Terraform 1.15.5 in A, Terraform 1.15.4 in B"},
		{none, func(p *plan) { p.Variables[0].Value = value.NewString("1") }, "", ""},
		{none, func(p *plan) { p.Variables[0].Value = value.NewInt(2) }, "", "variable: var.v differs"},
		{locks(x, "1.0.0"), locks("registry.opentofu.org/hashicorp/x", "2.0.0"), "", "provider-version: hashicorp/x: 1.0.0 in A, 2.0.0 in B"},
	} {
		result := compared(t, saved(t, ordinary(t, c.a)), saved(t, ordinary(t, c.b)))
		assert.Equal(t, c.differences, headlines(result.Differences))
		assert.Equal(t, c.context, headlines(result.Context), c.differences)
		assert.Empty(t, result.NotCompared, c.differences)
	}
}

func TestStateStores(t *testing.T) {
	storing := func(source, settings string) *loaded.Plan {
		p := saved(t, ordinary(t))
		p.Backend.Store = &planfile.StateStore{Source: source, Config: plantest.Value(t, settings)}
		return p
	}
	a := storing("a/b", `{"n":1}`)
	for want, b := range map[string]*loaded.Plan{
		"": storing("a/b", `{"n":1}`),
		"backend: backend: local in A, local in B":                   saved(t, ordinary(t)),
		"backend: provider of the state store: a/b in A, c/b in B":   storing("c/b", `{"n":1}`),
		"backend: the settings of the state store's provider differ": storing("a/b", `{"n":2}`),
	} {
		assert.Equal(t, want, headlines(compared(t, a, b).Differences))
	}
}

func TestHiddenValuesAreNotCalledTheSame(t *testing.T) {
	unmasked := asJSON(t, ordinary(t))
	assert.NotContains(t, printed(t, compared(t, unmasked, unmasked)), "secrets")
	for _, oldNew := range [][]string{
		{`"n":2`, `"n":"(sensitive value)"`}, {`"n":2`, `"n":"REDACTED_SENSITIVE"`}, {`"errored"`, `"plan_format_version":"1.2","errored"`},
	} {
		masked := asJSON(t, ordinary(t), oldNew...)
		for _, result := range []*compare.Result{compared(t, masked, unmasked), compared(t, saved(t, ordinary(t)), masked)} {
			assert.Contains(t, result.NotCompared, "secrets, since masked JSON hides their values", oldNew)
		}
	}
	redacted := saved(t, ordinary(t))
	redacted.Redacted = true
	for _, result := range []*compare.Result{compared(t, redacted, unmasked), compared(t, unmasked, redacted)} {
		assert.Contains(t, result.NotCompared, "secrets, since a redacted plan holds only placeholders")
	}
}

func TestWhatJSONLacksIsListed(t *testing.T) {
	result := compared(t, saved(t, ordinary(t)), asJSON(t, ordinary(t)))
	assert.Empty(t, result.Differences)
	assert.Regexp(t, "mode, backend.* locals, variable types", printed(t, result))

	bare := asJSON(t, ordinary(t), `"configuration"`, `"other"`)
	assert.Contains(t, printed(t, compared(t, bare, bare)), "Not compared: mode, backend")
	assert.Contains(t, printed(t, compared(t, bare, bare)), "provider settings, provisioners and what is behind")
}

func TestTreesPairByPlace(t *testing.T) {
	tree := func(root string, names ...string) compare.Side {
		side := compare.Side{Root: root}
		for _, name := range names {
			p := saved(t, ordinary(t))
			p.Input.Name = name
			p.Errored = strings.Contains(name, "failed")
			side.Plans = append(side.Plans, p)
		}
		return side
	}
	const onlyOne = "one plan: only A has this plan: A/one/x\ntwo plan: only B has this plan: B/two/x"
	for _, c := range []struct {
		a, b compare.Side
		want string
	}{
		{tree("A", "A/one/x", "A/two/x"), tree("B", "B/one/y", "B/two/failed"), "two errored: planning: succeeded in A, failed in B"},
		{tree("A/*/x", "A/one/x", "A/two/x"), tree("B/*/x", "B/one/x", "B/two/x"), ""},
		{tree("A/**/x", "A/one/x", "A/b/c/x"), tree("B", "B/one/x", "B/b/c/x"), ""},
		{tree("./A/p?.plan", "A/p1.plan", "A/p2.plan"), tree("B/p*", "B/p1.plan", "B/p2.plan"), ""},
		{tree("A[1]", "A[1]/one/x", "A[1]/two/x"), tree("B", "B/one/x", "B/two/x"), ""},
		{tree("out/old-*/x", "out/old-1/x"), tree("out/new-*/x", "out/new-2/x"), ""},
		{tree("A", "A/one/x"), tree("B", "B/two/x"), onlyOne},
		{tree("A/*/x", "A/one/x"), tree("B/*/x", "B/two/x"), onlyOne},
	} {
		result, err := compare.Sides(c.a, c.b, false)
		require.NoError(t, err)
		assert.Equal(t, c.want, headlines(result.Differences), c.a.Root)
	}
}

func TestStrictCountsTheContext(t *testing.T) {
	a, b := saved(t, ordinary(t)), saved(t, ordinary(t, func(p *plan) { p.Variables = nil }))
	result, err := compare.Sides(compare.Side{Plans: []*loaded.Plan{a}}, compare.Side{Plans: []*loaded.Plan{b}}, true)
	require.NoError(t, err)
	assert.Equal(t, "variable: var.v differs", headlines(result.Differences))
}
