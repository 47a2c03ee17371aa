package rules

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

const denyAll = "deny create,update,destroy,replace,forget,import,move,read,invoke"

func TestWholeFindings(t *testing.T) {
	downloaded := replacing(planfile.ManifestMember, `"./lib"`, `"example.test/a/lib/null"`)
	var text strings.Builder
	add := func(title string, plan *loaded.Plan, flags ...string) {
		found := run(t, settingsOf(t, append(flags, "ignore data-loss")...), plan)
		fmt.Fprintf(&text, "# %s\n%s\n", title, spelledOut(found.Findings))
	}
	for _, path := range []string{typesPlan, rulesPlan} {
		add(path, open(t, path), "ignore invisible-change")
		add("downloaded", open(t, path, downloaded), "ignore mixed-type-comparison:*", "ignore machine-path:*",
			"ignore crlf-script:*", "ignore invisible-change", "ignore missing-moved:*", "ignore mock-value")
	}
	for _, name := range []string{"module-rename", "mock-id-missed", "null-map-key"} {
		add(name, open(t, sample(name)))
	}
	add("downloaded-module-rename", open(t, sample("downloaded-module-rename")), denyAll)
	add("secret-in-key", open(t, sample("secret-in-key")), denyAll)
	add("actions", open(t, corpus("actions")), denyAll)
	matchGolden(t, "findings", text.String())
}

func TestInvokeIsDeniedByAnyOfItsAddresses(t *testing.T) {
	const notify = "action.local_command.notify[0]"
	for _, c := range []struct {
		flags []string
		want  []string
	}{
		{[]string{"deny invoke"}, []string{notify}},
		{[]string{"deny invoke:action.local_command.*"}, []string{notify}},
		{[]string{"deny invoke:local_command"}, []string{notify}},
		{[]string{"deny invoke:terraform_data.a"}, []string{notify}},
		{[]string{"deny invoke:terraform_data.b"}, nil},
		{[]string{"deny destroy,update"}, nil},
		{[]string{"deny invoke", "allow invoke:terraform_data.a"}, []string{notify}},
		{[]string{"deny invoke", "allow invoke:action.local_command.notify"}, nil},
	} {
		assert.Equal(t, c.want, run(t, settingsOf(t, c.flags...), open(t, corpus("actions"))).instances(deniedAction), c.flags)
	}
	deferred := open(t, corpus("actions"))
	deferred.Invocations[0].DeferredReason = "deferred_prereq"
	assert.Empty(t, run(t, settingsOf(t, "deny invoke"), deferred).of(deniedAction))
}

// suggestedAllow matches a flag of a fix as a shell would read it.
var suggestedAllow = regexp.MustCompile(`--allow ((?:'[^']*'|\\'|[\w.:*-])+)(?: |$)`)

func TestSuggestedAllowsCoverEveryInstance(t *testing.T) {
	plans := map[string]*loaded.Plan{}
	for _, name := range []string{"lifecycle", "refactor", "actions", "syntax", "tangle"} {
		plans[name] = open(t, corpus(name))
	}
	for _, name := range []string{"secret-in-key", "dotted-key", "downloaded-module-rename"} {
		plans[name] = open(t, sample(name))
	}
	for _, key := range []string{`it's`, `a]b`, `$${x}`, `a b,c:d`, `\"`, `\\`, "é", ``} {
		plans["key "+key] = planOf(t, plantest.Change(t, `module.m["`+key+`"].acme_a.b["`+key+`"]`, "null", "{}"))
	}
	for name, plan := range plans {
		flags := []string{denyAll}
		for _, finding := range run(t, settingsOf(t, denyAll), plan).of(deniedAction) {
			for _, match := range suggestedAllow.FindAllStringSubmatch(finding.Fix, -1) {
				flags = append(flags, "allow "+strings.NewReplacer(`\'`, "'", "'", "").Replace(match[1]))
			}
		}
		require.Greater(t, len(flags), 1, name)
		assert.Empty(t, run(t, settingsOf(t, flags...), plan).messages(deniedAction), name)
	}
}

func TestFewInstancesAreAllowedExactly(t *testing.T) {
	var changes []*planfile.ResourceChange
	for _, want := range []string{"[0]'", "[0]' --allow 'create:acme_a.b[1]'", "", "[*]'"} {
		changes = append(changes, plantest.Change(t, fmt.Sprintf("acme_a.b[%d]", len(changes)), "null", "{}"))
		if want != "" {
			fix := run(t, settingsOf(t, "deny create"), planOf(t, changes...)).of(deniedAction)[0].Fix
			assert.Equal(t, "if it is meant, add --allow 'create:acme_a.b"+want, fix)
		}
	}
}

func TestNoFindingPointsIntoADownloadedModule(t *testing.T) {
	plans := []*loaded.Plan{open(t, sample("downloaded-module-rename"))}
	for _, path := range []string{typesPlan, rulesPlan} {
		plans = append(plans, open(t, path,
			replacing(planfile.ManifestMember, `"./lib"`, `"example.test/a/lib/null"`),
			replacing(planfile.ManifestMember, `"Dir": "lib"`, `"Dir": ".terraform/modules/lib"`)))
	}
	for _, plan := range plans {
		require.Contains(t, fmt.Sprint(plan.Config.Files), ".terraform/modules")
		findings := run(t, settingsOf(t, denyAll), plan).Findings
		require.NotEmpty(t, findings)
		for _, finding := range findings {
			finding.Excerpt = nil
			assert.NotContains(t, fmt.Sprint(finding), ".terraform/modules")
		}
	}
}

func TestDoubts(t *testing.T) {
	plans := []*loaded.Plan{open(t, corpus("lifecycle")), open(t, corpus("actions")), open(t, sample("dotted-key"))}
	block := func(actions, address, setting string) string {
		return fmt.Sprintf("deny %q {\naddress = %q\n%s\n}", actions, address, setting)
	}
	at := func(address string) string { return block("update", address, "") }
	for config, want := range map[string]string{
		at("module.net.module.dns"):           "",
		at("module.*.null_resource.a"):        "",
		at(`module.u["a[0].b"]`):              "",
		at("aws_db_instance"):                 "",
		at("data.aws_ami.*"):                  "",
		at("aws_*"):                           "",
		at("action.local_command.*"):          "",
		at("action.aws_lambda_invoke.*"):      "",
		denying("update", `unit = "live/*"`):  "",
		denying("update", `unit = "stage/*"`): "unknown-unit: none of the plans is of that unit",

		"ignore \"data-loss\" {\nunit = \"stage\"\nreason = \"r\"\n}": "",

		at("module.nets"): "unknown-module: no plan has module.nets, so the pattern matches nothing; the nearest is module.net",
		at("module.net.module.dn"): "unknown-module: no plan has module.net.module.dn, so the pattern matches nothing; " +
			"the nearest is module.net.module.dns",
		at("aws_db"): "unknown-type: no schema and no plan knows the type aws_db, so the pattern matches nothing; " +
			"check its spelling",
		at("aws_vpc.*.tags"): "attribute-in-address: it can never match: tags is an attribute, and attributes are not " +
			"addresses; to gate on a value, use when or only_attributes in a --config file; end the pattern at the resource's name",

		block("update", "aws_vpc", `when = after != null && after.tags.Any == before["cidr_block"]`):  "",
		block("update", "aws_instance", `when = after.root_block_device[0].encrypted`):                "",
		block("update", "aws_instance", `only_attributes = ["root_block_device.tags.Any"]`):           "",
		block("update", "terraform_data", `when = after.input.any`):                                   "",
		block("update", "null_resource", `when = after.id == ""`):                                     "",
		block("update", "aws_*", `when = after.any`):                                                  "",
		block("invoke", "aws_vpc", `when = after.command == ""`):                                      "",
		block("update", "aws_vpc", `when = try(after.tag, 1) != try(before.tag, 1)`):                  "unknown-attribute: the schema of aws_vpc has no tag; check its spelling",
		block("update", "aws_instance", `only_attributes = ["tags", "root_block_device.volume_sze"]`): "unknown-attribute: the schema of aws_instance has no root_block_device.volume_sze; check its spelling",
	} {
		var got []string
		for _, doubt := range configured(t, config).Doubts(plans) {
			_, summary, _ := strings.Cut(doubt.Summary, ": ")
			got = append(append(got, doubt.Code+": "+summary), doubt.Hints...)
		}
		assert.Equal(t, want, strings.Join(got, "; "), config)
	}
}

func TestDoubtsKnowWhatOnlyThePlanNames(t *testing.T) {
	moved := plantest.Change(t, "acme_new.a", "{}", "{}")
	moved.MovedFrom = &planfile.Address{Module: "module.old[0]", Mode: planfile.ManagedResource, Type: "acme_old", Name: "a"}
	assert.Empty(t, settingsOf(t, "deny move:module.old.acme_old.a").Doubts([]*loaded.Plan{planOf(t, moved)}))
	settings := configured(t, "deny \"update\" {\naddress = \"acme_new\"\nwhen = after.any\n}")
	assert.Empty(t, settings.Doubts([]*loaded.Plan{planOf(t, moved)}))
	assert.Empty(t, settingsOf(t, "deny move:module.lib").Doubts([]*loaded.Plan{open(t, typesPlan)}), "a module without resources")
	assert.Equal(t, []string{"there are no modules"}, settingsOf(t, "deny move:module.a").Doubts([]*loaded.Plan{planOf(t)})[0].Hints)
}

func TestFailOnRisks(t *testing.T) {
	for list, want := range map[string]check.Severity{"all": check.Error, "other, data-loss": check.Error, "other": check.Warning} {
		settings := &check.Settings{Rules: append(All(), check.Rule{Name: "other", IsRisk: true})}
		require.NoError(t, settings.FailOnRisks(list))
		assert.Equal(t, want, run(t, settings, open(t, corpus("aws-stack"))).of(dataLoss)[0].Severity, list)
	}
	for _, list := range []string{"", "mock-value", "data-loss,"} {
		assert.ErrorContains(t, (&check.Settings{Rules: All()}).FailOnRisks(list), "is not a risk; give all, or some of data-loss")
	}
}
