package access

import (
	"testing"

	"github.com/planinspect/planinspect/planfile"
)

func TestGoogle(t *testing.T) {
	member := func(role, who string) string {
		return `{'project':'p','role':'roles/` + role + `','member':'` + who + `'}`
	}
	const viewer = `'role':'roles/viewer','member':'user:a'`
	runScenarios(t, []scenario{
		{name: "a member moves to another address and spelling", edits: []edit{
			deleted("google_pubsub_topic_iam_member.a", `{'project':'p','topic':'projects/p/topics/t',`+viewer+`}`),
			created("google_pubsub_topic_iam_member.b", `{'project':'?','topic':'t','role':'roles/viewer','member':'user:A'}`),
			deleted("google_kms_key_ring_iam_member.a", `{'key_ring_id':'projects/p/locations/l/keyRings/r',`+viewer+`}`),
			created("google_kms_key_ring_iam_member.b", `{'key_ring_id':'p/l/r',`+viewer+`}`),
		}},
		{name: "the same name elsewhere is another target", edits: []edit{
			kept("google_cloud_run_v2_service_iam_member.a", `{'location':'x','name':'s','role':'roles/run.invoker','member':'allUsers'}`),
			created("google_cloud_run_v2_service_iam_member.b", `{'location':'y','name':'s','role':'roles/run.invoker','member':'allUsers'}`),
		}, want: risks("critical exposure google_cloud_run_v2_service_iam_member.b: anyone (allUsers) gains roles/run.invoker " +
			"on cloud run v2 service s")},
		{name: "trades", edits: []edit{
			replaced("google_project_iam_member.a", member("editor", "user:a"), member("viewer", "user:a")),
			replaced("google_project_iam_member.b", member("storage.objectViewer", "user:b"), member("storage.admin", "user:b")),
			replaced("google_project_iam_member.c", member("browser", "allUsers"), member("browser", "group:c")),
		}, want: risks(
			"serious access-gained google_project_iam_member.b: user:b gains roles/storage.admin on project p (was only roles/storage.objectViewer)",
			"notable access-lost google_project_iam_member.a: user:a loses roles/editor on project p (now only roles/viewer)",
			"notable access-lost google_project_iam_member.c: allUsers loses roles/browser on project p (now only group:c)",
		)},
		{name: "an admin cannot act as a service account", edits: []edit{replaced("google_project_iam_member.a",
			member("iam.serviceAccountAdmin", "user:a"), member("iam.serviceAccountUser", "user:a")),
		}, want: risks(
			"notable access-gained google_project_iam_member.a: user:a gains roles/iam.serviceAccountUser on project p",
			"notable access-lost google_project_iam_member.a: user:a loses roles/iam.serviceAccountAdmin on project p",
		)},
		{name: "a condition is rewritten", edits: []edit{replaced("google_project_iam_member.a",
			`{'project':'p',`+viewer+`,'condition':[{'expression':'x'}]}`, `{'project':'p',`+viewer+`,'condition':[{'expression':'y'}]}`),
		}, want: risks(
			"notable access-gained google_project_iam_member.a: user:a gains roles/viewer on project p if y "+
				"(was only if x; the two sides cannot be compared exactly)",
			"notable access-lost google_project_iam_member.a: user:a loses roles/viewer on project p if x "+
				"(now only if y; the two sides cannot be compared exactly)",
		)},
		{name: "a new policy wipes an old target, but not a new one", source: `
			resource "google_storage_bucket" "new" {}
			resource "google_storage_bucket_iam_policy" "new" { bucket = google_storage_bucket.new.name }`, edits: []edit{
			created("google_storage_bucket.new", `{'name':'new'}`),
			created("google_storage_bucket_iam_policy.new", `{'bucket':'new','policy_data':'{}'}`),
			created("google_storage_bucket_iam_policy.old", `{'bucket':'old','policy_data':'{}'}`),
		}, want: risks("serious access-lost google_storage_bucket_iam_policy.old: whoever is not listed here loses every role " +
			"on storage bucket old, and the plan cannot see who has it")},
		{name: "a binding is renamed", edits: []edit{
			deleted("google_folder_iam_binding.a", `{'folder':'folders/1','role':'roles/viewer','members':['user:a']}`),
			created("google_folder_iam_binding.b", `{'folder':'1','role':'roles/viewer','members':['user:a']}`),
		}},
		{name: "members that are unknown", source: `
			resource "google_service_account" "s" {}
			resource "google_project_iam_member" "a" { member = google_service_account.s.member }`, edits: []edit{
			created("google_service_account.s", `{'member':'?'}`),
			created("google_project_iam_member.a", member("browser", "?")),
			replaced("google_project_iam_member.b", member("browser", "user:b"), member("browser", "?")),
		}, want: risks(
			"notable not-judged google_project_iam_member.b: member is unknown until apply",
			"routine access-gained google_project_iam_member.a: the new google_service_account.s gains roles/browser on project p",
		)},
		{name: "one hidden member does not cover another", edits: []edit{
			kept("google_project_iam_member.a", member("owner", "user:CANARY-a")).hiding("member"),
			created("google_project_iam_member.b", member("owner", "user:CANARY-b")).hiding("member"),
		}, want: risks("critical access-gained google_project_iam_member.b: (hidden member) gains roles/owner on project p")},
		{name: "a custom role grows", edits: []edit{
			updated("google_project_iam_custom_role.r", `{'project':'p','role_id':'r','permissions':['a.get']}`,
				`{'project':'p','role_id':'r','permissions':['a.get','a.setIamPolicy']}`),
			kept("google_project_iam_member.a", `{'project':'p','role':'projects/p/roles/r','member':'user:a'}`),
		}, want: risks("serious access-gained google_project_iam_custom_role.r: user:a gains a.setIamPolicy on project p")},
		{name: "BigQuery's three ways", edits: []edit{
			updated("google_bigquery_dataset.d",
				`{'project':'p','location':'EU','dataset_id':'d','access':[{'role':'READER','group_by_email':'g'}]}`,
				`{'project':'p','location':'EU','dataset_id':'d','access':[{'role':'READER','special_group':'allAuthenticatedUsers'}]}`),
			created("google_bigquery_dataset_iam_member.g", `{'project':'p','dataset_id':'d','role':'roles/bigquery.dataViewer','member':'group:g'}`),
		}, want: risks("critical exposure google_bigquery_dataset.d: anyone (allAuthenticatedUsers) gains roles/bigquery.dataViewer " +
			"on this bigquery dataset")},
		{name: "a policy is read during apply", source: `
			data "google_iam_policy" "d" {}
			resource "google_folder_iam_policy" "p" { policy_data = data.google_iam_policy.d.policy_data }`, edits: []edit{
			{address: "data.google_iam_policy.d", action: planfile.Read, before: "null",
				after: `{'binding':[{'role':'roles/viewer','members':['user:a'],'condition':[{'expression':'x'}]}]}`},
			updated("google_folder_iam_policy.p", `{'folder':'1','policy_data':'{}'}`, `{'folder':'1','policy_data':'?'}`),
		}, want: risks("notable access-gained google_folder_iam_policy.p: user:a gains roles/viewer on folder 1 if x")},
		{name: "a new custom role is bound", source: `
			resource "google_organization_iam_custom_role" "r" {}
			resource "google_folder_iam_binding" "b" { role = google_organization_iam_custom_role.r.name }`, edits: []edit{
			created("google_organization_iam_custom_role.r", `{'org_id':'1','role_id':'r','name':'?','permissions':['a.get']}`),
			created("google_folder_iam_binding.b", `{'folder':'2','role':'?','members':['user:a']}`),
		}, want: risks("routine access-gained google_folder_iam_binding.b, google_organization_iam_custom_role.r: " +
			"user:a gains a.get on folder 2 through custom role 1/r")},
		{name: "a deny policy goes", edits: []edit{deleted("google_iam_deny_policy.d",
			`{'parent':'p','rules':[{'deny_rule':[{'denied_principals':['principalSet://goog/public:all'],'denied_permissions':['x']}]}]}`),
		}, want: risks("serious access-gained google_iam_deny_policy.d: any principal is no longer denied x on parent p")},
	})
}

func TestAzure(t *testing.T) {
	assigned := func(scope, name, id string) string {
		return `{'principal_id':'u','scope':'` + scope + `','role_definition_name':'` + name + `','role_definition_id':'` + id + `'}`
	}
	definition := func(permissions string) string { return `{'name':'Ops','permissions':[{` + permissions + `}]}` }
	const vault = `{'name':'v','id':'/vaults/v','access_policy':[{'object_id':'u','secret_permissions':['Get']}]}`
	runScenarios(t, []scenario{
		{name: "a role is named by its id", edits: []edit{
			deleted("azurerm_role_assignment.a", assigned("/s/resourceGroups/g", "AcrPull", "/s/roleDefinitions/7f")),
			created("azurerm_role_assignment.b", assigned("/s/resourcegroups/g", "?", "/providers/roleDefinitions/7F")),
		}},
		{name: "a new role is assigned by its id", source: `
			resource "azurerm_role_definition" "r" {}
			resource "azurerm_role_assignment" "a" { role_definition_id = azurerm_role_definition.r.role_definition_resource_id }`, edits: []edit{
			created("azurerm_role_definition.r", definition(`'actions':['*']`)),
			created("azurerm_role_assignment.a", assigned("/s", "?", "?")),
			created("azurerm_role_assignment.b", assigned("/t", "?", "/x/99")),
		}, want: risks(
			"critical access-gained azurerm_role_assignment.a, azurerm_role_definition.r: u gains * on /s through role Ops",
			"notable access-gained azurerm_role_assignment.b: u gains 99 on /t",
		)},
		{name: "a scope narrows", edits: []edit{
			replaced("azurerm_role_assignment.a", assigned("/s", "Reader", "1"), assigned("/s/g", "Reader", "?")),
		}, want: risks("notable access-lost azurerm_role_assignment.a: u loses Reader on /s (now only /s/g)")},
		{name: "a scope only starts alike", edits: []edit{
			kept("azurerm_role_assignment.a", assigned("/s/g", "Owner", "1")),
			created("azurerm_role_assignment.b", assigned("/s/g2", "?", "/x/8e3af657-a8ff-443c-a75c-2fe8c4bcb635")),
		}, want: risks("critical access-gained azurerm_role_assignment.b: u gains Owner on /s/g2")},
		{name: "a role is traded", edits: []edit{
			replaced("azurerm_role_assignment.a", assigned("/s", "Contributor", "1"), assigned("/s/g", "Reader", "?")),
		}, want: risks("notable access-lost azurerm_role_assignment.a: u loses Contributor on /s (now only Reader)")},
		{name: "a definition loses an exception and gains a data action", edits: []edit{updated("azurerm_role_definition.r",
			definition(`'actions':['*'],'not_actions':['Microsoft.Authorization/*']`), definition(`'actions':['*'],'data_actions':['blobs/read']`)),
		}, want: risks("critical access-gained azurerm_role_definition.r: this role gains Microsoft.Authorization/*, blobs/read")},
		{name: "a vault's policy gets a resource of its own", edits: []edit{
			kept("azurerm_key_vault.v", vault),
			created("azurerm_key_vault_access_policy.u", `{'key_vault_id':'/Vaults/v','object_id':'u','secret_permissions':['get','Purge']}`),
		}, want: risks("serious access-gained azurerm_key_vault_access_policy.u: u gains secrets/Purge on vault v")},
	})
}

func TestKubernetes(t *testing.T) {
	const rules = `'rule':[{'api_groups':[''],'resources':['pods'],'verbs':['get']}]`
	role := func(name string) string {
		return `{'metadata':[{'name':'` + name + `','namespace':'n'}],` + rules + `}`
	}
	binding := func(kind, name string) string {
		return `{'metadata':[{'name':'b','namespace':'n'}],'role_ref':[{'kind':'` + kind + `','name':'` + name + `'}],` +
			`'subject':[{'kind':'User','name':'ann'}]}`
	}
	const rbacV1 = `{'manifest':{'apiVersion':'rbac.authorization.k8s.io/v1',`
	runScenarios(t, []scenario{
		{name: "a role gets a new name and type", edits: []edit{
			deleted("kubernetes_role.r", role("old")), created("kubernetes_role_v1.r", role("new")),
			replaced("kubernetes_role_binding.b", binding("Role", "old"), binding("Role", "new")),
		}},
		{name: "a binding reaches every namespace", edits: []edit{
			deleted("kubernetes_role_binding.b", binding("ClusterRole", "view")),
			created("kubernetes_cluster_role_binding.b", binding("ClusterRole", "view")),
		}, want: risks("notable access-gained kubernetes_cluster_role_binding.b: User ann gains ClusterRole view (was only if namespace = n)")},
		{name: "names no longer narrow a rule", edits: []edit{updated("kubernetes_cluster_role.r",
			`{'metadata':[{'name':'r'}],'rule':[{'api_groups':[''],'resources':['secrets'],'verbs':['get'],'resource_names':['tls']}]}`,
			`{'metadata':[{'name':'r'}],'rule':[{'api_groups':[''],'resources':['secrets'],'verbs':['get']}]}`),
		}, want: risks("serious access-gained kubernetes_cluster_role.r: this ClusterRole gains get on core/secrets (was only if name = tls)")},
		{name: "an aggregated role selects others", edits: []edit{updated("kubernetes_cluster_role.r",
			`{'aggregation_rule':[{'cluster_role_selectors':[]}]}`, `{'aggregation_rule':[{'cluster_role_selectors':[{}]}]}`),
		}, want: risks("notable not-judged kubernetes_cluster_role.r: aggregation_rule changes, and only the cluster knows which roles it selects")},
		{name: "a role moves into a manifest", edits: []edit{
			deleted("kubernetes_role.r", role("r")), kept("kubernetes_role_binding.b", binding("Role", "r")),
			created("kubernetes_manifest.r", rbacV1+`'kind':'Role','metadata':{'name':'r','namespace':'n'},`+
				`'rules':[{'apiGroups':[''],'resources':['pods'],'verbs':['get']}]}}`),
		}},
		{name: "manifests", edits: []edit{
			created("kubernetes_manifest.r", rbacV1+`'kind':'ClusterRole','metadata':{'name':'r'},'rules':[{'apiGroups':['*'],'resources':['*'],'verbs':['*']}]}}`),
			created("kubernetes_manifest.b", rbacV1+`'kind':'ClusterRoleBinding','roleRef':{'kind':'ClusterRole','name':'view'},`+
				`'subjects':[{'kind':'User','name':'system:anonymous'}]}}`),
			created("kubernetes_manifest.other", `{'manifest':{'apiVersion':'example.com/v1','kind':'Role','rules':[{'verbs':['*']}]}}`),
		}, want: risks(
			"critical exposure kubernetes_manifest.b: anyone (User system:anonymous) gains ClusterRole view",
			"critical access-gained kubernetes_manifest.r: this ClusterRole gains * on */*",
		)},
	})
}
