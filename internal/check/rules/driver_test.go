package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// reporting runs a rule that reports some hits.
func reporting(t *testing.T, plan *loaded.Plan, settings *check.Settings, hits func(*check.Pass) []check.Hit) []check.Finding {
	t.Helper()
	settings.Rules = []check.Rule{{Name: "mock-value", Severity: check.Warning, Run: func(p *check.Pass) error {
		for _, hit := range hits(p) {
			p.Report(hit)
		}
		return nil
	}}}
	result, err := check.Run([]*loaded.Plan{plan}, settings)
	require.NoError(t, err)
	return result.Findings
}

func address(t *testing.T, text string) planfile.Address {
	t.Helper()
	parsed, err := planfile.ParseAddress(text)
	require.NoError(t, err)
	return parsed
}

func TestHitsWithoutAPlace(t *testing.T) {
	one := address(t, "acme_a.b")
	findings := reporting(t, planOf(t), settingsOf(t, "ignore mock-value:*x"), func(*check.Pass) []check.Hit {
		return []check.Hit{
			{Message: "of the plan"}, {Address: planfile.Address{Module: "module.m"}, Message: "of a module"},
			{Address: one, Message: "first", Attribute: "size"}, {Address: one, Message: "second"},
		}
	})
	assert.Equal(t, "warning mock-value :0 of the plan\n  fix: \nwarning mock-value :0 of a module\n  fix: \n"+
		"warning mock-value :0 acme_a.b: first\n  - acme_a.b: second\n  fix: \n", spelledOut(findings))
	assert.Empty(t, findings[0].Instances)
	assert.Equal(t, check.Location{Path: "x.plan"}, findings[0].Location)
	assert.Equal(t, []string{"size"}, findings[2].Attributes)

	findings = reporting(t, planOf(t), settingsOf(t, "ignore mock-value:*"), func(*check.Pass) []check.Hit {
		return []check.Hit{{Message: "no pattern names the whole plan"}}
	})
	assert.Len(t, findings, 1)
}

func TestBlameLeavesWhatItCannotTrace(t *testing.T) {
	plan := open(t, sample("downloaded-module-rename"))
	input := value.Path{{Name: "input"}}
	findings := reporting(t, plan, &check.Settings{}, func(p *check.Pass) []check.Hit {
		elsewhere := p.About(address(t, "module.static.terraform_data.bucket"), "no block", "")
		elsewhere.Address.Name = "other"
		unplaced := p.About(address(t, "module.static.terraform_data.bucket"), "no place", "")
		unplaced.Place.Filename = ""
		return []check.Hit{
			p.Blame(p.About(address(t, "module.assets.terraform_data.bucket"), "no module", ""), input, nil),
			p.Blame(elsewhere, input, nil), p.Blame(unplaced, input, nil),
		}
	})
	const theirs = "  - this is in a downloaded module, so the fix is for its authors\n  fix: \n"
	assert.Equal(t, "warning mock-value :0 module.assets.terraform_data.bucket: no module\n  fix: \n"+
		"note mock-value main.tf:1 module.static.terraform_data.other: no block\n"+
		"  - it is written at main.tf:1 of module.static\n"+theirs+
		"note mock-value main.tf:1 module.static.terraform_data.bucket: no place\n"+theirs, spelledOut(findings))
	assert.Equal(t, []string{"input"}, findings[0].Attributes)

	fed := open(t, rulesPlan, replacing(planfile.ManifestMember, `"./lib"`, `"example.test/a/lib/null"`))
	findings = reporting(t, fed, &check.Settings{}, func(p *check.Pass) []check.Hit {
		unplaced := p.About(address(t, "module.lib.terraform_data.named"), "no place", "")
		unplaced.Place.Filename = ""
		return []check.Hit{p.Blame(unplaced, input, nil)}
	})
	assert.Equal(t, check.Note, findings[0].Severity)
}

func TestAUnitIsLocatedAndMatchedByItsTitle(t *testing.T) {
	plan := open(t, corpus("aws-stack"))
	plan.Input.Name, plan.Input.Title = "live/db/.terragrunt-cache/a/tfplan", `live\db`
	assert.Equal(t, "live/db", check.Unit(plan))
	settings := &check.Settings{Locate: func(*loaded.Plan, string) (string, int) { return "live/db/terragrunt.hcl", 3 }}
	finding := run(t, settings, plan).of(dataLoss)[0]
	assert.Equal(t, check.Location{Path: "live/db/terragrunt.hcl", Line: 3, Column: 1}, finding.Location)
	assert.Contains(t, finding.Details, "it is written at main.tf:49 of the unit's source")
}

func TestOnlyChangesToManagedObjectsAreUnjudged(t *testing.T) {
	plan := planOf(t,
		plantest.Change(t, "acme_a.a", "null", "{}"), doing(planfile.Read, plantest.Change(t, "data.acme_b.a", "null", "{}")),
		doing(planfile.NoOp, plantest.Change(t, "acme_c.a", "{}", "{}")), doing(planfile.Forget, plantest.Change(t, "acme_d.a", "{}", "null")))
	assert.Equal(t, check.Unjudged{"acme_a": 1}, run(t, &check.Settings{}, plan).Unjudged)
	assert.Empty(t, check.Unjudged{}.String())
}

func TestFindTextSeesOnlyStrings(t *testing.T) {
	path, _ := check.FindText(plantest.Value(t, `{"a": 1, "b": "1"}`), func(_ value.Path, text string) bool { return text == "1" })
	assert.Equal(t, "b", path.String())
}

func TestAFileIsEmptyOnlyIfItHoldsNothing(t *testing.T) {
	for text, want := range map[string]bool{"# nothing": true, `expect = 1`: false, `rule "errored-plan" { severity = "error" }`: false} {
		file, err := (&check.Settings{Rules: All()}).ReadConfig([]byte(text), "c.hcl")
		require.NoError(t, err)
		assert.Equal(t, want, file.IsEmpty, text)
	}
}

func TestADenialNamesItsBlock(t *testing.T) {
	plan := planOf(t, plantest.Change(t, "acme_a.a", "null", "{}"), plantest.Change(t, "acme_a.b", "null", "{}"))
	plan.Changes[1].Action = "teleport"
	settings := configured(t, "deny \"create\" {\nwhen = true\nreason = \"Ask.\"\n}")
	assert.Equal(t, "error denied-action :0 acme_a.a: create is forbidden by deny create with the condition on line 2\n"+
		"  - Ask.\n  fix: if it is meant, add --allow create:acme_a.a\n"+
		"error denied-action :0 acme_a.b: teleport is forbidden by deny create with the condition on line 2\n"+
		"  - Ask.\n  fix: \n", spelledOut(run(t, settings, plan).of(deniedAction)))

	selector, err := settings.Add(check.Deny, "create")
	require.NoError(t, err)
	assert.NoError(t, selector.CanMatch())
}
