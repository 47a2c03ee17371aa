package objects_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
	"github.com/planinspect/planinspect/internal/check/risks/objects"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

type change = planfile.ResourceChange

// judged returns the risks of a plan, one a line.
func judged(t *testing.T, source string, changes ...*change) string {
	t.Helper()
	return strings.Join(judgetest.Run(t, objects.Judge, judgetest.Open(t, plantest.New(source, changes...))), "\n")
}

// withoutAddress is judged for one change to a resource of a type.
func withoutAddress(t *testing.T, source string, c *change) string {
	t.Helper()
	return strings.ReplaceAll(judged(t, source, c), " "+c.Address.String(), "")
}

// holding returns an object with a value at a path, in which each step but the last is a block.
func holding(path, text string) string {
	name, rest, isBlock := strings.Cut(path, ".")
	if isBlock {
		text = "[" + holding(rest, text) + "]"
	}
	return fmt.Sprintf("{%q:%s}", name, text)
}

func replacing(c *change, action planfile.Action) *change {
	c.Action = action
	return c
}

func TestSettingsRaiseARiskInOneDirectionOnly(t *testing.T) {
	for _, test := range []struct{ resourceType, path, old, now, want string }{
		{"aws_redshift_cluster", "publicly_accessible", "false", "true",
			"exposure: will be reachable from the internet: publicly_accessible goes from false to true"},
		{"azurerm_key_vault", "network_acls", `[{"default_action":"Deny"}]`, "[]",
			`exposure: will be reachable from the internet: network_acls.default_action goes from "Deny" to none`},
		{"google_compute_instance", "network_interface.access_config", "[]", `[{"nat_ip":""}]`,
			"exposure: will give out a public address: network_interface.access_config is added"},
		{"aws_ssm_document", "permissions", `{"account_ids":"1"}`, `{"account_ids":"All"}`,
			`exposure: will be open to anyone, without signing in: permissions[account_ids] goes from "1" to "All"`},
		{"aws_db_parameter_group", "parameter", `[{"name":"rds.force_ssl","value":"1"},{"name":"a","value":"0"}]`,
			`[{"name":"rds.force_ssl","value":"0"}]`,
			`weaker-safeguard: encryption in transit is reduced: parameter[rds.force_ssl] goes from "1" to "0"`},
		{"aws_lb", "subnets", `["a","b","c"]`, `["a","b"]`,
			`weaker-safeguard: redundancy is reduced: subnets loses "c"`},
		{"aws_instance", "iam_instance_profile", `""`, `"admin"`, "access-gained: will run with the permissions of " +
			`another identity: iam_instance_profile goes from none to "admin"`},
		{"aws_rds_cluster", "backup_retention_period", "35", "7",
			"weaker-safeguard: backups are reduced: backup_retention_period goes from 35 to 7"},
		{"aws_cloudwatch_log_group", "retention_in_days", "0", "30",
			"weaker-safeguard: data is kept for less time: retention_in_days goes from 0 to 30"},
		{"google_pubsub_topic", "message_retention_duration", `"604800s"`, "null",
			`weaker-safeguard: data is kept for less time: message_retention_duration goes from "604800s" to none`},
		{"azurerm_mssql_database", "long_term_retention_policy.weekly_retention", `"P1Y"`, `"P12W"`,
			`weaker-safeguard: backups are reduced: ` +
				`long_term_retention_policy.weekly_retention goes from "P1Y" to "P12W"`},
		{"google_kms_crypto_key", "rotation_period", `"7776000s"`, `""`,
			`weaker-safeguard: rotation is reduced: rotation_period goes from "7776000s" to none`},
		{"azurerm_mysql_flexible_server", "high_availability", `[{"mode":"SameZone"}]`, "[]",
			`weaker-safeguard: redundancy is reduced: high_availability.mode goes from "SameZone" to none`},
		{"azurerm_storage_account", "account_replication_type", `"GZRS"`, `"LRS"`,
			`weaker-safeguard: redundancy is reduced: account_replication_type goes from "GZRS" to "LRS"`},
		{"azurerm_storage_account", "min_tls_version", `"TLS1_2"`, `"TLS1_0"`,
			`weaker-safeguard: encryption in transit is reduced: min_tls_version goes from "TLS1_2" to "TLS1_0"`},
		{"aws_eks_cluster", "enabled_cluster_log_types", `["api","audit"]`, `["api"]`,
			`weaker-safeguard: audit logging is reduced: enabled_cluster_log_types loses "audit"`},
		{"google_compute_subnetwork", "log_config", `[{"flow_sampling":1}]`, "[]",
			"weaker-safeguard: logging is reduced: log_config is removed"},
		{"aws_alb", "enable_deletion_protection", "true", "false",
			"weaker-safeguard: deletion protection is turned off: enable_deletion_protection goes from true to false"},
		{"aws_elasticache_replication_group", "num_cache_clusters", "3", "1",
			"weaker-safeguard: redundancy is reduced: num_cache_clusters goes from 3 to 1"},
		{"aws_ecs_service", "desired_count", "2", "0",
			"outage: will be scaled to zero: desired_count goes from 2 to 0"},
		{"kubernetes_cron_job_v1", "spec.suspend", "false", "true",
			"outage: will be stopped: spec.suspend goes from false to true"},
		{"google_dns_record_set", "rrdatas", `["a","b"]`, `["a"]`,
			`outage: traffic will go elsewhere: rrdatas loses "b"`},
	} {
		old, now := holding(test.path, test.old), holding(test.path, test.now)
		assert.Equal(t, test.want, withoutAddress(t, "", plantest.Change(t, test.resourceType+".a", old, now)))
		assert.Empty(t, judged(t, "", plantest.Change(t, test.resourceType+".a", now, old)), test.want)
	}
}

func TestUpdates(t *testing.T) {
	const internal = `"metadata":[{"annotations":{"networking.gke.io/load-balancer-type":"Internal"}}]`
	const balancer = `"spec":[{"type":"LoadBalancer"}]`
	for name, test := range map[string]struct{ resourceType, old, now, want string }{
		"a tag on what is weak already": {
			"aws_db_instance", `{"publicly_accessible":true}`, `{"publicly_accessible":true,"tags":{"a":"b"}}`, "",
		},
		"fewer, but some": {"aws_ecs_service", `{"desired_count":4}`, `{"desired_count":1}`, ""},
		"left to data-loss": {
			"aws_db_instance", `{"deletion_protection":true}`, `{"deletion_protection":false}`, "",
		},
		"another kind of encryption": {
			"aws_sqs_queue", `{"sqs_managed_sse_enabled":true}`,
			`{"sqs_managed_sse_enabled":false,"kms_master_key_id":"?"}`, "",
		},
		"a firewall that is not in use": {
			"azurerm_key_vault", `{"network_acls":[{"default_action":"Deny"}]}`,
			`{"public_network_access_enabled":false}`, "",
		},
		"a zero for what is unset": {
			"google_container_node_pool", `{"node_config":[{}]}`, `{"node_config":[{"disk_size_gb":0}]}`, "",
		},
		"a text record": {"aws_route53_record", `{"type":"TXT","records":["a"]}`, `{"type":"TXT","records":["b"]}`, ""},
		"one effect": {
			"aws_s3_bucket_public_access_block", `{"block_public_policy":true,"block_public_acls":true}`,
			`{"block_public_policy":false,"block_public_acls":false}`,
			"exposure: will no longer block public access: block_public_policy goes from true to false; " +
				"block_public_acls goes from true to false",
		},
		"at once": {
			"aws_db_instance", `{"port":1}`, `{"port":2,"apply_immediately":true}`,
			"outage: will be restarted: port goes from 1 to 2",
		},
		"later": {
			"aws_db_instance", `{"port":1}`, `{"port":2,"apply_immediately":false}`,
			"outage: will be restarted in its next maintenance window: port goes from 1 to 2",
		},
		"a script": {
			"aws_instance", `{"user_data":"a\nb"}`, `{"user_data":"a\nc"}`,
			"outage: will be restarted: user_data changes",
		},
		"an internal balancer": {"kubernetes_service", `{}`, `{` + internal + `,` + balancer + `}`, ""},
		"no longer internal": {
			"kubernetes_service", `{` + internal + `,` + balancer + `}`, `{` + balancer + `}`,
			`exposure: will be reachable from the internet: spec.type is "LoadBalancer", and what kept it private goes`,
		},
	} {
		assert.Equal(t, test.want, withoutAddress(t, "", plantest.Change(t, test.resourceType+".a",
			test.old, test.now)), name)
	}
}

func TestWhatCannotBeRead(t *testing.T) {
	const source = `
		resource "aws_db_instance" "a" { publicly_accessible = x_y.z.id }
		resource "aws_route" "a" { nat_gateway_id = x_y.z.id }`
	public := plantest.Change(t, "aws_db_instance.a", `{"publicly_accessible":false}`, `{"publicly_accessible":"?"}`)
	assert.Equal(t, "not-judged: a setting that matters changes, and cannot be read: "+
		"publicly_accessible goes from false to (known after apply)", withoutAddress(t, source, public))
	assert.Empty(t, judged(t, `resource "aws_db_instance" "a" {}`, public), "the provider computes it")

	route := plantest.Change(t, "aws_route.a", `{"nat_gateway_id":"nat-1"}`, `{"nat_gateway_id":"?"}`)
	assert.Equal(t, `outage: traffic may go elsewhere: nat_gateway_id goes from "nat-1" to (known after apply)`,
		withoutAddress(t, source, route))

	added := plantest.Change(t, "aws_route53_record.a", `{"records":["a"]}`, `{"records":["a","?"]}`)
	assert.Empty(t, judged(t, `resource "aws_route53_record" "a" { records = ["a", x_y.z.id] }`, added))

	swapped := plantest.Change(t, "aws_lb.a", `{"subnets":["a","b"]}`, `{"subnets":["a","?"]}`)
	assert.Empty(t, judged(t, `resource "aws_lb" "a" { subnets = ["a", x_y.z.id] }`, swapped))

	const period = "backup_retention_period"
	hidden := plantest.Change(t, "aws_db_instance.a", holding(period, "35"), holding(period, "7"), period)
	assert.Equal(t, "not-judged: a setting that matters changes, and cannot be read: backup_retention_period changes",
		withoutAddress(t, source, hidden))
}

func TestNewObjects(t *testing.T) {
	created := func(source, resourceType, object string) string {
		return withoutAddress(t, source, plantest.Change(t, resourceType+".a", "null", object))
	}
	assert.Equal(t, `exposure: will be open to anyone, without signing in: authorization_type is "NONE"`,
		created("", "aws_lambda_function_url", `{"authorization_type":"NONE"}`))
	assert.Empty(t, created("", "aws_db_instance", `{"publicly_accessible":false,"skip_final_snapshot":true}`))

	const open = `{"public_network_access_enabled":true}`
	assert.Empty(t, created(`resource "azurerm_key_vault" "a" {}`, "azurerm_key_vault", open), "the default")
	assert.Equal(t, "exposure: will be reachable from the internet: public_network_access_enabled is true",
		created(`resource "azurerm_key_vault" "a" { public_network_access_enabled = true }`, "azurerm_key_vault", open))
}

func TestLosses(t *testing.T) {
	const block, bucket = `{"id":"b","bucket":"b","block_public_acls":true}`, `{"id":"b","bucket":"b"}`
	gone := func(address, object string) *change { return plantest.Change(t, address, object, "null") }
	replaced := func(address, old, now string, action planfile.Action) *change {
		return replacing(plantest.Change(t, address, old, now), action)
	}
	deposed := gone("aws_instance.a", "{}")
	deposed.DeposedKey = "0000abcd"
	for name, test := range map[string]struct {
		changes []*change
		want    string
	}{
		"destroyed": {
			[]*change{gone("aws_nat_gateway.a", "{}")}, "outage aws_nat_gateway.a: this NAT gateway will be destroyed",
		},
		"replaced, and so not restarted": {
			[]*change{replaced("aws_instance.a", `{"instance_type":"a"}`, `{"instance_type":"b"}`,
				planfile.DeleteThenCreate)},
			"outage aws_instance.a: this machine will be replaced",
		},
		"the new one first": {
			[]*change{
				replaced("aws_acm_certificate.a", "{}", "{}", planfile.CreateThenDelete),
				replaced("aws_eks_node_group.a", "{}", "{}", planfile.CreateThenDelete),
			},
			"outage aws_eks_node_group.a: this node group will be replaced, the new one first",
		},
		"with its owner": {
			[]*change{gone("aws_lb.a", `{"arn":"x"}`), gone("aws_lb_listener.a", `{"load_balancer_arn":"x"}`)},
			"outage aws_lb.a: this load balancer will be destroyed",
		},
		"a link": {
			[]*change{gone("aws_cloudwatch_event_target.a", `{"rule":"r"}`)},
			"outage aws_cloudwatch_event_target.a: this event target will be destroyed",
		},
		"a link that is made again": {
			[]*change{
				replaced("aws_kms_alias.a", "{}", "{}", planfile.DeleteThenCreate),
				gone("aws_cloudwatch_event_target.a", `{"rule":"r"}`),
				plantest.Change(t, "aws_cloudwatch_event_target.b", "null", `{"rule":"r"}`),
			}, "",
		},
		"a link has its owner's id, and is not the owner": {
			[]*change{
				replaced("aws_s3_bucket_notification.a", bucket, bucket, planfile.DeleteThenCreate),
				gone("aws_s3_bucket_logging.a", bucket),
			},
			`weaker-safeguard aws_s3_bucket_logging.a: this access log will be removed from "b"`,
		},
		"deposed": {[]*change{deposed}, ""},
		"forgotten": {
			[]*change{replacing(gone("aws_lb.a", `{"enable_deletion_protection":true}`), planfile.Forget)}, "",
		},
		"abandoned": {[]*change{gone("google_project.a", `{"deletion_policy":"ABANDON"}`)}, ""},
		"a proof":   {[]*change{gone("aws_route53_record.a", `{"records":["_a.acm-validations.aws."]}`)}, ""},
		"a guard": {
			[]*change{gone("aws_flow_log.a", "{}")}, "weaker-safeguard aws_flow_log.a: this flow log will be removed",
		},
		"a guard against exposure": {
			[]*change{gone("aws_s3_bucket_public_access_block.a", block), gone("aws_s3_bucket_policy.a", bucket)},
			`exposure aws_s3_bucket_public_access_block.a: this public access block will be removed from "b"`,
		},
		"a guard and what it guards": {
			[]*change{gone("aws_s3_bucket_public_access_block.a", block), gone("aws_s3_bucket.a", bucket)}, "",
		},
		"a guard that is renamed": {
			[]*change{
				gone("aws_s3_bucket_public_access_block.a", block),
				plantest.Change(t, "aws_s3_bucket_public_access_block.b", "null", block),
			}, "",
		},
		"a guard that is off": {[]*change{gone("aws_guardduty_detector.a", `{"enable":false}`)}, ""},
		"protected": {
			[]*change{gone("aws_cognito_user_pool.a", `{"deletion_protection":"ACTIVE"}`)},
			`apply-will-fail aws_cognito_user_pool.a: cannot be destroyed while deletion_protection is "ACTIVE"`,
		},
		"unprotected too late": {
			[]*change{replaced("aws_rds_cluster.a", `{"deletion_protection":true}`, "{}", planfile.DeleteThenCreate)},
			"apply-will-fail aws_rds_cluster.a: cannot be replaced while deletion_protection is true; " +
				"the new value comes too late, since it is for the new object only",
		},
		"protected from purging only": {
			[]*change{gone("azurerm_key_vault.a", `{"purge_protection_enabled":true}`)}, "",
		},
		"forced": {
			[]*change{gone("aws_instance.a", `{"disable_api_termination":true,"force_destroy":true}`)},
			"outage aws_instance.a: this machine will be destroyed",
		},
	} {
		assert.Equal(t, test.want, judged(t, "", test.changes...), name)
	}
}

func TestExpiries(t *testing.T) {
	const address = "aws_s3_bucket_lifecycle_configuration.a"
	rule := func(prefix string, days int) string {
		return fmt.Sprintf(`{"bucket":"b","rule":[{"filter":[{"prefix":%q}],"expiration":[{"days":%d}]}]}`, prefix, days)
	}
	const raised = "weaker-safeguard: a rule will delete existing data: "
	for name, test := range map[string]struct{ old, now, want string }{
		"new":          {"null", rule("", 30), raised + "expiration.days is 30"},
		"shorter":      {rule("", 90), rule("logs/", 30), raised + `expiration.days goes from 90 to 30 for "logs/"`},
		"wider":        {rule("logs/", 30), rule("", 30), raised + "expiration.days is 30"},
		"longer":       {rule("", 30), rule("", 90), ""},
		"narrower":     {rule("logs/", 30), rule("logs/old/", 30), ""},
		"a new bucket": {"null", strings.Replace(rule("", 30), `"b"`, `"?"`, 1), ""},
		"disabled":     {"null", strings.Replace(rule("", 30), `"filter"`, `"status":"Disabled","filter"`, 1), ""},
	} {
		assert.Equal(t, test.want, withoutAddress(t, "", plantest.Change(t, address, test.old, test.now)), name)
	}
	created := plantest.Change(t, address, "null", rule("", 30))
	assert.Empty(t, judged(t, "", created, plantest.Change(t, "aws_s3_bucket.a", "null", `{"bucket":"b"}`)))
	assert.Empty(t, judged(t, "", created, plantest.Change(t, address+"_old", rule("", 30), "null")))

	policy := func(count int) string {
		document := fmt.Sprintf(`{"rules":[{"selection":{"tagStatus":"any","countNumber":%d}}]}`, count)
		return fmt.Sprintf(`{"repository":"r","policy":%q}`, document)
	}
	assert.Equal(t, raised+"selection.countNumber goes from 50 to 5",
		withoutAddress(t, "", plantest.Change(t, "aws_ecr_lifecycle_policy.a", policy(50), policy(5))))
}

func TestDrift(t *testing.T) {
	plan := plantest.New("",
		plantest.Change(t, "x_y.deleted", "null", "{}"),
		plantest.Change(t, "x_y.one", `{"a":2}`, `{"a":1}`),
		plantest.Change(t, "x_y.two", `{"a":2,"s":"CANARY-2"}`, `{"a":1,"s":"CANARY-1"}`, "s"),
		plantest.Change(t, "x_y.unrelated", `{"a":2}`, `{"a":2,"b":1}`),
	)
	plan.Drift = []*change{
		plantest.Change(t, "x_y.deleted", "{}", "null"),
		plantest.Change(t, "x_y.one", `{"a":1}`, `{"a":2}`),
		plantest.Change(t, "x_y.two", `{"a":1,"s":"CANARY-1"}`, `{"a":2,"s":"CANARY-2"}`, "s"),
		plantest.Change(t, "x_y.unrelated", `{"a":1}`, `{"a":2}`),
	}
	assert.Equal(t, []string{
		"undoes-drift x_y.deleted: was deleted outside Terraform, and will be created again",
		"undoes-drift x_y.one: undoes a change made outside Terraform: a goes from 2 back to 1",
		"undoes-drift x_y.two: undoes a change made outside Terraform to a, s; a goes from 2 back to 1",
	}, judgetest.Run(t, objects.Judge, judgetest.Open(t, plan)))
}

func TestProvisioners(t *testing.T) {
	const source = `
		resource "x_y" "a" {
			provisioner "remote-exec" {}
			provisioner "local-exec" {
				when    = destroy
				command = "bye"
			}
		}
		removed {
			from = module.m.x_y.b
			provisioner "file" { when = destroy }
		}`
	const runs = "runs-code: will run a provisioner: "
	tainted := replacing(plantest.Change(t, "x_y.a", "{}", "{}"), planfile.DeleteThenCreate)
	tainted.Reason = "replace_because_tainted"
	for c, want := range map[*change]string{
		plantest.Change(t, "x_y.a", "null", "{}"):             runs + "remote-exec",
		plantest.Change(t, "x_y.a[0]", "{}", "null"):          runs + `destroy-time local-exec; the command is "bye"`,
		plantest.Change(t, "x_y.a", "{}", `{"a":1}`):          "",
		plantest.Change(t, "module.m[0].x_y.b", "{}", "null"): runs + "destroy-time file",
		plantest.Change(t, "x_y.b", "{}", "null"):             "",
		tainted: runs + "remote-exec",
	} {
		assert.Equal(t, want, withoutAddress(t, source, c), c.Action)
	}
}

func TestActions(t *testing.T) {
	plan := plantest.New("")
	provider := planfile.Provider{Source: planfile.Terraform.ImpliedSource("x")}
	trigger := &planfile.Trigger{Resource: "x_y.a", Event: "AfterCreate"}
	plan.Invocations = []planfile.Invocation{{Address: "action.x_call.a", Provider: provider, Trigger: trigger}}
	assert.Equal(t,
		[]string{"runs-code action.x_call.a: this action will be invoked, triggered by AfterCreate of x_y.a"},
		judgetest.Run(t, objects.Judge, judgetest.Open(t, plan)))
}

func TestKnows(t *testing.T) {
	for resourceType, want := range map[string]bool{
		"aws_alb": true, "random_id": true, "terraform_data": true, "time_sleep": true, "kubernetes_manifest": false,
	} {
		assert.Equal(t, want, objects.Judge.Knows(resourceType), resourceType)
	}
}

func TestASwitchToAHiddenIdentityIsNotJudged(t *testing.T) {
	c := plantest.Change(t, "aws_lambda_function.a", `{"role":"reader"}`, `{"role":"admin"}`, "role")
	assert.Equal(t, "not-judged: a setting that matters changes, and cannot be read: role changes",
		withoutAddress(t, "", c))
}
