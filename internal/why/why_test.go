package why_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/why"
	"github.com/planinspect/planinspect/planfile"
)

const (
	chains = "testdata/chains/tf-1.15.5.plan"
	corpus = "../../testdata/corpus/"
)

func open(t testing.TB, path string) *loaded.Plan {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	plan, err := loaded.Open(loaded.Input{Name: path, IsJSON: strings.HasSuffix(path, ".json")}, data, loaded.Options{})
	require.NoError(t, err)
	return plan
}

func draw(t *testing.T, x *why.Explainer, addresses ...planfile.Address) string {
	t.Helper()
	var explanations []why.Explanation
	for _, address := range addresses {
		explanations = append(explanations, x.Explain(address))
	}
	var text strings.Builder
	require.NoError(t, report.Named("text").Why(&text, &why.Result{Explanations: explanations}, report.Options{}))
	return text.String()
}

func TestChains(t *testing.T) {
	for _, test := range []struct {
		plan, address string
		// has is in order.
		has, lacks []string
	}{
		{chains, "terraform_data.follower[eu]", []string{
			"replace_triggered_by", `terraform_data.dns["eu"].input changes`, "local.ids", `module.app["eu"].id`, "at app/main.tf:7",
			`triggers_replace forces the replacement: "v1" -> "v2"`, "var.settings", "local.apps", `var.images["eu"] is "v2", its default [inferred]`,
		}, []string{`"us"`, "var.size", "var.unrelated is"}},
		{chains, "terraform_data.sized", []string{"input also changes", "local.defaults", `var.size is "large"`}, []string{"triggers_replace", "var.images["}},
		{chains, "module.app[ap]", []string{`for_each of module.app no longer gives the key ["ap"]`, "var.images is {"}, []string{"var.size"}},
		{chains, "module.app[sa]", []string{`for_each of module.app gives the key ["sa"]`}, nil},
		{chains, "module.app[eu]", []string{"Dependents:", `terraform_data.dns["eu"] will be updated in-place, through input`, `   |- terraform_data.follower["eu"]`, "output.eu"}, []string{`["us"]`}},
		{chains, "terraform_data.client", []string{"input.header changes: (sensitive value)", "var.token is (sensitive value)"}, []string{"var.unrelated"}},
		{chains, "terraform_data.stamped", []string{"calls timestamp"}, nil},
		{chains, "terraform_data.unset", []string{"does not set it"}, nil},
		{chains, "terraform_data.dns[us]", []string{"does not change"}, nil},
		{corpus + "aws-stack/tf-1.15.5.plan", "aws_security_group.web", []string{`cidr_blocks[0] in an element of ingress changes: "10.0.0.0/8" -> "0.0.0.0/0"`}, []string{"from_port"}},
		{corpus + "aws-stack/tf-1.15.5.plan", "aws_iam_policy.read", []string{"was read while planning, and differs"}, nil},
		{corpus + "aws-stack/tf-1.15.5.json", "aws_route_table_association.private", []string{`aws_subnet.private["b"].id changes`, "[inferred]", "var.subnet_offset"}, []string{"main.tf"}},
		{corpus + "lifecycle/tf-0.12.31.plan", "null_resource.swapped", []string{"may force the replacement", "[inferred]", "var.env"}, []string{"forces the"}},
		{corpus + "lifecycle/tf-0.12.31.plan", "null_resource.tainted", []string{"it is tainted"}, nil},
		{corpus + "lifecycle/tf-0.12.31.plan", "null_resource.counted[10]", []string{"count no longer gives the index [10]", "at main.tf:20"}, nil},
		{corpus + "lifecycle/tf-1.15.5.plan", "data.null_data_source.later", []string{"will be read", "local_file.motd.id"}, nil},
		{corpus + "drift/tf-1.15.5.plan", "null_resource.reader", []string{"local_file.a.id", "deleted outside Terraform"}, nil},
		{corpus + "destroy/tf-1.15.5.plan", "*", []string{"-destroy"}, nil},
		{corpus + "refactor/tf-1.15.5.plan", "terraform_data.old_and_edited", []string{"new_and_edited will be updated", "has moved from terraform_data.old_and_edited (main.tf:5)"}, nil},
		{corpus + "refactor/tf-1.15.5.plan", "terraform_data.on_request", []string{"-replace="}, nil},
		{corpus + "refactor/tf-1.15.5.plan", "terraform_data.released", []string{"no longer be managed", "removed block"}, nil},
		{corpus + "refactor/tf-1.15.5.plan", "terraform_data.half_swapped", []string{"deposed", "left over"}, nil},
		{corpus + "refactor/tf-1.15.5.plan", "terraform_data.single", []string{"now uses for_each"}, nil},
	} {
		x := why.New(open(t, test.plan))
		x.All = true
		addresses, err := x.Find(test.address)
		require.NoError(t, err)
		text := draw(t, x, addresses...)
		rest := text
		for _, want := range test.has {
			var found bool
			_, rest, found = strings.Cut(rest, want)
			assert.True(t, found, "%s lacks %s:\n%s", test.address, want, text)
		}
		for _, unwanted := range test.lacks {
			assert.NotContains(t, text, unwanted, test.address)
		}
	}
}

func TestEveryChangeHasACauseAndShowsNoSecret(t *testing.T) {
	paths, err := filepath.Glob(corpus + "*/t*.plan")
	require.NoError(t, err)
	for _, path := range append(paths, chains, corpus+"secrets/tf-1.15.5.json", corpus+"lifecycle/tf-1.15.5.json", corpus+"syntax/tf-1.15.5.json") {
		if scenario := filepath.Base(filepath.Dir(path)); scenario == "legacy" || scenario == "encrypted" {
			continue
		}
		plan := open(t, path)
		x := why.New(plan)
		text := draw(t, x, x.Addresses()...)
		assert.NotContains(t, text, "CANARY", path)
		assert.NotRegexp(t, `(?m)^\s*::|[\x00-\x08\x0b-\x1f]`, text, path)
		for _, change := range plan.Changes {
			if change.IsChange() {
				assert.NotEmpty(t, x.Causes(change), "%s %s", path, change.Address)
			}
		}
	}
}

func TestWithoutAConfiguration(t *testing.T) {
	plan := open(t, chains)
	plan.Config = nil
	x := why.New(plan)
	assert.Contains(t, draw(t, x, x.Addresses()...), "triggers_replace forces the replacement")
	assert.Len(t, x.Caveats(), 1)
}

func TestStepsAreBounded(t *testing.T) {
	x := why.New(open(t, chains))
	x.All, x.MaxSteps = true, 2
	addresses, err := x.Find("module.app[eu]")
	require.NoError(t, err)
	text := draw(t, x, addresses...)
	assert.Contains(t, text, "and 1 more cause")
	assert.Contains(t, text, "and more")
	assert.NotContains(t, text, "follower")
}

func TestNearest(t *testing.T) {
	x := why.New(open(t, corpus+"lifecycle/tf-1.15.5.plan"))
	assert.Equal(t, []string{"null_resource.swapped"}, x.Nearest("null_resource.swaped"))
	assert.Equal(t, []string{"module.net.module.dns.null_resource.record"}, x.Nearest("rekord"))
	assert.Empty(t, x.Nearest("zzzzzzzzzzzz"))
}

func BenchmarkExplainEveryChange(b *testing.B) {
	plan := open(b, "../../testdata/large/aws-10000.plan")
	for b.Loop() {
		x := why.New(plan)
		for _, change := range plan.Changes {
			if change.IsChange() {
				x.Explain(change.Address)
			}
		}
		require.Empty(b, x.Caveats())
	}
}
