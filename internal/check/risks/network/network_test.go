package network

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

// edit is one resource of a scenario. Its sides are the members of a JSON object, with ' for ". None is no object.
type edit struct {
	address, old, now string
	hidden            []string
}

const none = ""

func on(address, old, now string, hidden ...string) edit { return edit{address, old, now, hidden} }

func kept(address, side string) edit { return on(address, side, side) }

func (e edit) change(t testing.TB) *planfile.ResourceChange {
	object := func(members string) string {
		if members == none {
			return "null"
		}
		return "{" + strings.ReplaceAll(members, "'", `"`) + "}"
	}
	change := plantest.Change(t, e.address, object(e.old), object(e.now), e.hidden...)
	if e.old == e.now {
		change.Action = planfile.NoOp
	}
	return change
}

func open(t testing.TB, edits []edit) *loaded.Plan {
	var changes []*planfile.ResourceChange
	for _, e := range edits {
		changes = append(changes, e.change(t))
	}
	return judgetest.Open(t, plantest.New("", changes...))
}

type scenario struct {
	edits []edit
	want  []string
}

func given(edits ...edit) scenario { return scenario{edits: edits} }

func (s scenario) raises(want ...string) scenario { return scenario{s.edits, want} }

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) { assert.Equal(t, s.want, judgetest.Run(t, Judge, open(t, s.edits))) })
	}
}

func hits(t testing.TB, plan *loaded.Plan) (raised map[judge.Kind][]check.Hit) {
	rule := check.Rule{Name: "test", Run: func(pass *check.Pass) error {
		p := judge.New(pass)
		Judge.Run(p)
		raised = p.Raised
		return nil
	}}
	_, err := check.Run([]*loaded.Plan{plan}, &check.Settings{Rules: []check.Rule{rule}})
	require.NoError(t, err)
	return raised
}

// The plan was made by Terraform 1.15 and the AWS provider 5.100, and holds its source.
func TestARealPlan(t *testing.T) {
	for _, name := range []string{"aws.plan", "aws.json"} {
		data, err := afero.ReadFile(afero.NewOsFs(), filepath.Join("testdata", name))
		require.NoError(t, err)
		plan, err := loaded.Open(loaded.Input{Name: name, IsJSON: filepath.Ext(name) == ".json"},
			data, loaded.Options{})
		require.NoError(t, err)
		assert.Equal(t, []string{
			"access-gained aws_ec2_managed_prefix_list.partners: the prefix list opens to 203.0.113.0/24",
			`access-gained aws_security_group.cache: in a new firewall, TCP 6379 opens to aws_security_group.edge["b"]`,
			`access-gained aws_security_group_rule.office_from_edge: TCP 3000 opens to aws_security_group.edge["a"]`,
			"access-lost aws_security_group.mixed: TCP 9100 closes to 10.0.0.0/16",
			"access-lost aws_security_group_rule.ports[0]: TCP 8080 closes to 0.0.0.0/0",
			"exposure aws_network_acl_rule.no_rdp[0]: TCP 3389 opens to 0.0.0.0/0",
			"exposure aws_security_group.admin: TCP 3389 opens to 0.0.0.0/1, 128.0.0.0/1",
			`exposure aws_vpc_security_group_ingress_rule.edge_https["a"]: TCP 443 opens to 0.0.0.0/0`,
			`exposure aws_vpc_security_group_ingress_rule.edge_https["b"]: TCP 443 opens to 0.0.0.0/0`,
			"not-judged aws_security_group.admin: ingress.cidr_blocks is unknown until apply, " +
				"so the rule for TCP 22 is not judged",
			"not-judged aws_vpc_security_group_ingress_rule.office: cidr_ipv4 is hidden, " +
				"so the rule for TCP 22 is not judged",
		}, judgetest.Run(t, Judge, plan), name)
	}
}

func TestOnlyWhatTheConfigurationLeavesOutIsADefault(t *testing.T) {
	const policy = "google_compute_security_policy.p"
	rule := `'rule':[{'priority':1,'action':'deny(403)','preview':'?',
		'match':[{'config':[{'src_ip_ranges':['192.0.2.1']}]}]}]`
	for _, c := range []struct {
		edit       edit
		body, want string
	}{
		{on(policy, `'rule':[]`, rule), "rule {}", "access-lost " + policy + ": the backend closes to 192.0.2.1"},
		{
			on(policy, `'rule':[]`, rule), "rule {\npreview = uuid() == \"\"\n}",
			"not-judged " + policy + ": rule.preview is unknown until apply, so access to the backend is not judged",
		},
		{on(group, none, `'ingress':'?'`), "ingress = null", ""},
		{
			on(group, none, `'ingress':'?'`), "dynamic \"ingress\" { for_each = split(\"-\", uuid()) }",
			"not-judged " + group + ": ingress is unknown until apply, so the rule is not judged",
		},
	} {
		change := c.edit.change(t)
		source := fmt.Sprintf("resource %q %q {\n%s\n}\n", change.Address.Type, change.Address.Name, c.body)
		risks := judgetest.Run(t, Judge, judgetest.Open(t, plantest.New(source, change)))
		assert.Equal(t, c.want, strings.Join(risks, "\n"), c.body)
	}
}

func TestASeparateRuleThatMovesInlineClosesForOneApply(t *testing.T) {
	const lost = "access-lost " + ingressRule + ": TCP 22 closes to 10.0.0.0/8"
	for body, want := range map[string]string{
		"egress {}":  lost,
		"ingress {}": lost + "; the inline rules of " + group + " may bring it back, but only in a later apply",
	} {
		plan := plantest.New("resource \"aws_security_group\" \"g\" {\n"+body+"\n}\n",
			kept(group, inline(port(22, "10.0.0.0/8"))).change(t),
			on(ingressRule, ingress(22, "10.0.0.0/8"), none).change(t))
		assert.Equal(t, []string{want}, judgetest.Run(t, Judge, judgetest.Open(t, plan)))
	}
}

func TestRanks(t *testing.T) {
	acl := func(from, to int) edit {
		return on("aws_network_acl_rule.r", none,
			fmt.Sprintf(`'network_acl_id':'acl-1','rule_number':1,'rule_action':'allow',
			'protocol':'tcp','from_port':%d,'to_port':%d,'cidr_block':'0.0.0.0/0'`, from, to))
	}
	for _, c := range []struct {
		edit edit
		kind judge.Kind
		rank check.Rank
	}{
		{on(ingressRule, none, ingress(22, "0.0.0.0/0")), judge.Exposure, check.Critical},
		{on(ingressRule, none, ingress(5432, "0.0.0.0/0")), judge.Exposure, check.Critical},
		{on(ingressRule, none, ingress(8080, "0.0.0.0/0")), judge.Exposure, check.Serious},
		{on(ingressRule, none, ingress(443, "0.0.0.0/0")), judge.Exposure, check.Routine},
		{on(ingressRule, none, ingress(22, "203.0.113.7/32")), judge.AccessGained, check.Serious},
		{on(ingressRule, none, ingress(22, "10.0.0.0/8")), judge.AccessGained, check.Notable},
		{on(ingressRule, ingress(22, "10.0.0.0/8"), none), judge.AccessLost, check.Notable},
		{on(group, none, inline(port(22, "10.0.0.0/8"))), judge.AccessGained, check.Routine},
		{acl(0, 65535), judge.Exposure, check.Critical},
		{acl(1024, 65535), judge.Exposure, check.Routine},
	} {
		raised := hits(t, open(t, []edit{c.edit}))[c.kind]
		require.Len(t, raised, 1, c.edit)
		assert.Equal(t, c.rank, raised[0].Rank, c.edit)
	}
}

func TestAFirewallThatIsTooComplexIsNotJudged(t *testing.T) {
	var rules []string
	for i := range 600 {
		rules = append(rules,
			fmt.Sprintf(`{'protocol':'tcp','from_port':%d,'to_port':%d,'cidr_blocks':['sg-%[1]d']}`, i, i+5000))
	}
	assert.Equal(t,
		[]string{"not-judged aws_security_group.g: the firewall is not judged: the rules overlap in too many ways"},
		judgetest.Run(t, Judge, open(t, []edit{on(group, inline(), inline(rules...))})))
}

func BenchmarkThousandGroups(b *testing.B) {
	old := inline(port(22, "10.0.0.0/8"), port(443, "0.0.0.0/0"))
	for name, sides := range map[string][2]string{
		"tagged": {old, old + `,'tags':{'Team':'a'}`},
		"edited": {old, inline(port(22, "10.0.0.0/7"), port(443, "0.0.0.0/0"))},
		"new":    {none, old},
	} {
		var edits []edit
		for i := range 1000 {
			edits = append(edits, on(fmt.Sprintf("%s[%d]", group, i), sides[0], sides[1]))
		}
		plan := open(b, edits)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				hits(b, plan)
			}
		})
	}
}
