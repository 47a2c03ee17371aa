package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/internal/why"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// configured shows changes that have a configuration.
func configured(t *testing.T, source string, changes ...*planfile.ResourceChange) Report {
	t.Helper()
	plan := plantest.New(source, changes...)
	cfg, err := config.Load(plan)
	require.NoError(t, err)
	mask, err := secrets.Scan(plan, cfg, secrets.Options{})
	require.NoError(t, err)
	return Report{Plan: (&diff.Differ{Plan: plan, Mask: mask}).View(diff.Options{Config: cfg})}
}

// drawn returns a view without its first line and its verdict.
func drawn(t *testing.T, write Writer[[]Report], options Options, report Report) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, write(&out, []Report{report}, options))
	text := strings.TrimPrefix(out.String(), "Terraform will perform the following actions:\n\n")
	text, _, _ = strings.Cut(text, "\nPlan: ")
	return "\n" + text
}

func conciseOf(t *testing.T, report Report) string {
	t.Helper()
	return drawn(t, writeText, Options{Concise: true}, report)
}

func TestOnlyWhatTheConfigurationLeavesOutIsFolded(t *testing.T) {
	report := configured(t, `
		variable "nothing" { default = null }
		locals { via = thing.b.id }
		resource "thing" "a" {
		  chosen_zero = false
		  unset       = var.nothing
		  reference   = "x-${local.via}"
		  stamp       = timestamp()
		  nested      = { given = 1 }
		  dynamic "never" {
		    for_each = []
		    content { size = never.value }
		  }
		  dynamic "rule" {
		    for_each = [1]
		    content { peer = thing.b.id }
		  }
		}
		resource "thing" "b" {}`,
		plantest.Change(t, "thing.a", "null", `{"chosen_zero":false,"default_zero":0,"default_one":1,"unset":"?",
			"reference":"?","stamp":"?","nested":{"given":1,"uid":"?"},"never":"?","rule":[{"peer":"?","uid":"?"}]}`),
		plantest.Change(t, "thing.b", "null", `{"id":"?"}`))
	assert.Equal(t, `
  # thing.a will be created
  + resource "thing" "a" {
      + chosen_zero = false
      + default_one = 1
      + nested      = {
          + given = 1
        }
      + reference   = (known after apply) # waits for thing.b.id
      + rule        = [
          + {
              + peer = (known after apply) # waits for thing.b.id
            },
        ]
      + stamp       = (known after apply) # waits for timestamp()
        # (4 computed values, 1 zero default hidden)
    }

  # thing.b will be created
  + resource "thing" "b" {
        # (1 computed value hidden)
    }
`, conciseOf(t, report))
}

func TestWhatAReplacementKeepsInView(t *testing.T) {
	report := configured(t, `resource "thing" "a" { now_off = false }`, replacing(plantest.Change(t, "thing.a",
		`{"id":"t-1","ip":"1.1.1.1","backups":7,"idle":0,"now_off":null,"forced":0,"guard":true,"rest":1}`,
		`{"id":"?","ip":"?","backups":"?","idle":null,"now_off":false,"forced":null,"guard":true,"rest":1}`), "forced"))
	report.Risks = []check.Finding{{Instances: []string{"thing.a"}, Attributes: []string{"backups", "guard"}}}
	assert.Equal(t, `
  # thing.a must be replaced
-/+ resource "thing" "a" {
      ~ backups = 7 -> (known after apply)
      - forced  = 0 -> null # forces replacement
        guard   = true
      ~ id      = "t-1" -> (known after apply)
      + now_off = false
        # (1 unchanged attribute hidden)
        # (1 computed value, 1 difference of null against zero hidden)
    }
`, conciseOf(t, report))
	assert.Equal(t, `
Replace (1)
-/+ thing.a # forced by forced; also changes now_off; backups unknown until apply
`, drawn(t, writeSummary, Options{}, report))
}

func TestWhatARiskIsAboutIsNamedFirst(t *testing.T) {
	report := configured(t, "", plantest.Change(t, "thing.a", `{"a":1,"public":false}`, `{"a":2,"public":true}`))
	report.Risks = []check.Finding{{Instances: []string{"thing.a"}, Attributes: []string{"public"}}}
	assert.Equal(t, "\nUpdate (1)\n  ~ thing.a # public, a\n", drawn(t, writeSummary, Options{}, report))
}

func TestARiskDoesNotUnfoldNullAgainstEmptyBesideIt(t *testing.T) {
	report := configured(t, "", plantest.Change(t, "thing.a",
		`{"rule":{"note":"","open":false},"peers":[]}`, `{"rule":{"note":null,"open":true},"peers":null}`))
	report.Risks = []check.Finding{{Instances: []string{"thing.a"}, Attributes: []string{"rule", "peers"}}}
	assert.Equal(t, `
  # thing.a will be updated in-place
  ~ resource "thing" "a" {
      ~ peers = [] -> null # differs only in null against empty
      ~ rule  = {
          ~ open = false -> true
        }
        # (1 difference of null against empty hidden)
    }
`, conciseOf(t, report))
}

func TestNoiseShowsWhereItIsAllThatChanges(t *testing.T) {
	report := configured(t, `
		resource "thing" "empty" {}
		resource "thing" "computed" {}
		resource "thing" "zero" {}`,
		plantest.Change(t, "thing.empty", `{"list":[],"version":1}`, `{"list":null,"version":"?"}`),
		plantest.Change(t, "thing.computed", `{"version":1}`, `{"version":"?"}`),
		plantest.Change(t, "thing.zero", `{"on":false,"size":1}`, `{"on":null,"size":2}`))
	assert.Equal(t, `
Update (3)
  ~ thing.empty # list
  ~ thing.computed # version unknown until apply
  ~ thing.zero # on, size
`, drawn(t, writeSummary, Options{}, report))
}

func TestAWaitingPolicyShowsItsStatementsOnce(t *testing.T) {
	read := func(name, after string) *planfile.ResourceChange {
		change := plantest.Change(t, "data.aws_iam_policy_document."+name, "null", after)
		change.Action = planfile.Read
		return change
	}
	report := configured(t, `
		data "aws_iam_policy_document" "part" {
		  statement { sid = "All" }
		}
		data "aws_iam_policy_document" "whole" { source_policy_documents = [data.aws_iam_policy_document.part.json] }
		resource "aws_iam_policy" "a" { policy = data.aws_iam_policy_document.whole.json }`,
		read("part", `{"json":"?","statement":[{"sid":"All"}]}`),
		read("whole", `{"json":"?","source_policy_documents":"?"}`),
		plantest.Change(t, "aws_iam_policy.a", `{"policy":"old"}`, `{"policy":"?"}`))
	assert.Equal(t, `
  # data.aws_iam_policy_document.part will be read during apply
 <= data "aws_iam_policy_document" "part" {
        # (1 computed value hidden)
        # (1 statement hidden, and shown with aws_iam_policy.a)
    }

  # data.aws_iam_policy_document.whole will be read during apply
 <= data "aws_iam_policy_document" "whole" {
      + source_policy_documents = (known after apply) # waits for data.aws_iam_policy_document.part.json
        # (1 computed value hidden)
    }

  # aws_iam_policy.a will be updated in-place
  ~ resource "aws_iam_policy" "a" {
      ~ policy = "old" -> (known after apply) # waits for data.aws_iam_policy_document.whole.json

      + data.aws_iam_policy_document.part { # the statements that it waits for
          + statement {
              + sid = "All"
            }
        }
    }
`, conciseOf(t, report))
}

// tagged is an update that adds a tag, and has other attributes on each side.
func tagged(t *testing.T, address, before, after string) *planfile.ResourceChange {
	return plantest.Change(t, address,
		`{`+before+`"tags":{"A":"a"},"tags_all":{"A":"a"}}`,
		`{`+after+`"tags":{"A":"a","B":"b"},"tags_all":{"A":"a","B":"b"}}`)
}

func TestASharedEditComesOnceAndLast(t *testing.T) {
	report := configured(t, "",
		tagged(t, "one.a", "", ""),
		tagged(t, "aws_db_instance.a", `"identifier":"orders",`, `"identifier":"orders",`),
		tagged(t, "two.edited", `"size":1,`, `"size":2,`),
		tagged(t, "two.flagged", "", ""))
	report.Findings = []check.Finding{{Instances: []string{"two.flagged"}}}
	assert.Equal(t, `
  # two.edited will be updated in-place
  ~ resource "two" "edited" {
      ~ size = 1 -> 2
        # (1 repeated tag hidden)
        # (for tags, see shared edit 1)
    }

  # two.flagged will be updated in-place
  ~ resource "two" "flagged" {
        # (1 repeated tag hidden)
        # (for tags, see shared edit 1)
    }

  # Shared edit 1, in 4 objects of 3 types
  ~ tags = {
      + B = "b"
    }
  # It applies to:
  ~ one.a
  ~ aws_db_instance.a # identifier = "orders"
  # (and in 2 changes above, marked with this edit's number)
`, conciseOf(t, report))
	assert.Equal(t, `
Update (2)
  ~ two.edited # size; shared edit to tags
  ~ two.flagged # shared edit to tags

Update with only a shared edit (2)
  ~ one.a # tags
  ~ aws_db_instance.a # tags; has identifier = "orders"
`, drawn(t, writeSummary, Options{}, report))
	assert.NotContains(t, drawn(t, writeSummary, Options{All: true}, report), "shared")
}

func TestWhatIsNeverShared(t *testing.T) {
	countShared := func(types []string, edit func(address string) *planfile.ResourceChange) int {
		var changes []*planfile.ResourceChange
		for i := range leastSharers {
			changes = append(changes, edit(fmt.Sprintf("%s.a%d", types[i%len(types)], i)))
		}
		report := configured(t, "", changes...)
		folded, err := newFolder(report, Options{}).changes(report.Changes)
		require.NoError(t, err)
		return len(shareEdits(folded))
	}
	update := func(before, after string, sensitive ...string) func(string) *planfile.ResourceChange {
		return func(address string) *planfile.ResourceChange {
			return plantest.Change(t, address, before, after, sensitive...)
		}
	}
	mixed, resize := []string{"one", "two"}, update(`{"size":1}`, `{"size":2}`)
	rules := []string{"aws_security_group_rule", "aws_network_acl_rule"}
	assert.Equal(t, 1, countShared(mixed, resize))
	assert.Zero(t, countShared([]string{"one"}, resize), "one type")
	assert.Zero(t, countShared(rules, resize), "rules")
	assert.Zero(t, countShared(mixed, update(`{"size":1}`, `{"size":"?"}`)), "unknown")
	assert.Zero(t, countShared(mixed, update(`{"size":1}`, `{"size":2}`, "size")), "hidden")
	assert.Zero(t, countShared(mixed, update("null", `{"size":2}`)), "new objects")
	assert.Zero(t, countShared(mixed, func(address string) *planfile.ResourceChange {
		return replacing(resize(address), "size")
	}), "forcing")
}

func TestRulesWithOtherPortsAreOtherEdits(t *testing.T) {
	opened := func(i, port int) *planfile.ResourceChange {
		const rule = `{"from_port":%d,"cidr_blocks":[%q],"description":"%d"}`
		return plantest.Change(t, fmt.Sprintf("aws_security_group_rule.in[%d]", i),
			fmt.Sprintf(rule, port, "10.0.0.0/8", i), fmt.Sprintf(rule, port, "0.0.0.0/0", i))
	}
	assert.Len(t, groupEdits(foldedOf(t, opened(0, 22), opened(1, 443))), 2)
	assert.Len(t, groupEdits(foldedOf(t, opened(0, 22), opened(1, 22))), 1)
}

func TestIdentitiesAreInTheSchemas(t *testing.T) {
	for resourceType, attributes := range identities {
		provider, _, _ := strings.Cut(resourceType, "_")
		source := "registry.terraform.io/hashicorp/" + provider
		if provider == "cloudflare" {
			source = "registry.terraform.io/cloudflare/cloudflare"
		}
		for _, attribute := range attributes {
			isKnown := slices.ContainsFunc(schema.Builtin(source), func(release schema.BuiltinRelease) bool {
				found := release.Lookup(schema.Managed, resourceType)
				return found != nil && found.Block.Attribute(attribute) != nil
			})
			assert.True(t, isKnown, "%s.%s", resourceType, attribute)
		}
	}
}

// JSON tells less of the configuration than the saved plan does, so it must never be the one to fold more.
func TestJSONShowsEveryUnknownThatTheSavedPlanDoes(t *testing.T) {
	unknown := regexp.MustCompile(`(?m)^ *[+~] (\w+) += .*\(known after apply\)`)
	unknownsOf := func(name string) map[string]int {
		from := loaded.Input{IsJSON: strings.HasSuffix(name, ".json")}
		plan, err := loaded.Open(from, plantest.Read(t, name), loaded.Options{})
		require.NoError(t, err)
		view := (&diff.Differ{Plan: plan.Plan, Mask: plan.Mask}).View(diff.Options{Config: plan.Config})
		counts := map[string]int{}
		for _, match := range unknown.FindAllStringSubmatch(conciseOf(t, Report{Plan: view}), -1) {
			counts[match[1]]++
		}
		return counts
	}
	for _, scenario := range []string{"aws-stack", "churn", "lifecycle", "tangle", "values"} {
		inJSON := unknownsOf(scenario + "/tf-1.15.5.json")
		for attribute, count := range unknownsOf(scenario + "/tf-1.15.5.plan") {
			assert.GreaterOrEqual(t, inJSON[attribute], count, "%s in %s", attribute, scenario)
		}
	}
}

func TestWithoutAConfigurationOnlyIdsAreFolded(t *testing.T) {
	plan := viewOf(plantest.Change(t, "aws_sqs_queue.a", "null", `{"arn":"?","id":"?","policy":"?","delay_seconds":0}`))
	assert.Equal(t, `
  # aws_sqs_queue.a will be created
  + resource "aws_sqs_queue" "a" {
      + delay_seconds = 0
      + policy        = (known after apply)
        # (2 computed values hidden)
    }
`, conciseOf(t, Report{Plan: plan}))
}

func TestDriftIsNamedOnTheChangeAndCounted(t *testing.T) {
	plan := plantest.New("",
		plantest.Change(t, "thing.resized", `{"size":2}`, `{"size":1}`),
		plantest.Change(t, "thing.gone", "null", `{"size":1}`))
	plan.Drift = []*planfile.ResourceChange{
		plantest.Change(t, "thing.resized", `{"size":1}`, `{"size":2}`),
		plantest.Change(t, "thing.gone", `{"size":1}`, "null"),
		plantest.Change(t, "thing.read", `{"a":1,"b":1}`, `{"a":2,"b":2}`),
	}
	plan.Relevant = []planfile.ResourceAttribute{{Resource: "thing.read", Path: value.Path{{Name: "a"}}}}
	view := (&diff.Differ{Plan: plan, Mask: secrets.Reveal()}).View(diff.Options{})
	assert.Equal(t, `
Update (1)
  ~ thing.resized # size; undoes a change to size made outside of Terraform

Create (1)
  + thing.gone # recreates what was deleted outside of Terraform

Changed outside of Terraform (1)
  ~ thing.read # a

Changed outside of Terraform and not shown: 2 objects, and 1 attribute of the objects listed. --all shows all drift.
`, drawn(t, writeSummary, Options{}, Report{Plan: view}))
}

func TestARuleAddedByHandKeepsItsZeros(t *testing.T) {
	plan := plantest.New(`resource "thing" "a" {}`)
	plan.Mode = planfile.RefreshOnlyMode
	plan.Drift = []*planfile.ResourceChange{
		plantest.Change(t, "thing.a", `{"rules":[{"port":1}]}`, `{"rules":[{"port":1},{"note":"","port":0}]}`),
	}
	cfg, err := config.Load(plan)
	require.NoError(t, err)
	view := (&diff.Differ{Plan: plan, Mask: secrets.Reveal()}).View(diff.Options{Config: cfg})
	assert.Contains(t, conciseOf(t, Report{Plan: view}), `
      ~ rules = [
          + {
              + port = 0
            },
            # (1 unchanged element hidden)
        ]
        # (1 zero default hidden)
    }
`)
}

func TestMarkdownNamesTheLargestCauses(t *testing.T) {
	lone := why.Cause{Text: "an edit", Addresses: []string{"c.c"}}
	causes := []why.Cause{
		{Text: "an edit", File: "main.tf", Line: 3, Inferred: true, Addresses: []string{"b.a", "b.b"}},
		lone,
		{Text: "var.azs", Code: `["a", "b"]`, Addresses: []string{"a.a", "a.b", "a.c"}, Shifted: 1},
	}
	_, list, _ := strings.Cut(markdownOf(t, Options{}, Report{Plan: viewOf(), Causes: causes}), "\n\n")
	assert.Equal(t, strings.ReplaceAll(`### Largest causes

- **3 changes** come from 'var.azs': '["a", "b"]'; the count index moves in 1
- **2 changes** probably come from an edit ('main.tf:3')
- and 1 other cause, which 'planinspect why' lists
`, "'", "`")+marker, list)
	assert.NotContains(t, markdownOf(t, Options{}, Report{Plan: viewOf(), Causes: []why.Cause{lone}}), "cause")
}
