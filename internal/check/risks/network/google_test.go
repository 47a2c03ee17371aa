package network

import (
	"fmt"
	"testing"
)

func TestGoogle(t *testing.T) {
	const f = "google_compute_firewall.f"
	const linked = `'network':'https://www.googleapis.com/compute/v1/projects/shop/global/networks/main',
		'project':'shop',`
	const ssh = `'priority':1000,'allow':[{'protocol':'tcp','ports':['22']}],'source_ranges':['0.0.0.0/0']`
	const noSSH = `'priority':900,'deny':[{'protocol':'tcp','ports':['22']}],'source_ranges':['0.0.0.0/0']`
	policyRule := func(action string) string {
		return fmt.Sprintf(`'firewall_policy':'p','direction':'INGRESS','priority':5,'action':'%s',
			'match':[{'src_ip_ranges':['0.0.0.0/0'],'layer4_configs':[{'ip_protocol':'tcp','ports':['3389']}]}]`,
			action)
	}
	const cluster, office = "google_container_cluster.c",
		`'master_authorized_networks_config':[{'cidr_blocks':[{'cidr_block':'192.0.2.0/24'}]}]`
	const private = `,'private_cluster_config':[{'enable_private_endpoint':true}]`
	armor := func(action string) string {
		return `'name':'p','rule':[{'priority':2147483647,'action':'` + action + `',
			'match':[{'config':[{'src_ip_ranges':['*']}]}]}]`
	}
	runScenarios(t, map[string]scenario{
		"a rule is enabled": given(on(f, linked+ssh+`,'disabled':true`, linked+ssh+`,'disabled':false`)).
			raises("exposure google_compute_firewall.f: TCP 22 opens to 0.0.0.0/0"),
		"a new rule is disabled": given(on(f, none, linked+ssh+`,'disabled':true`)),
		"a rule is renamed, with what the provider will compute": given(on(f, linked+ssh, none),
			on(f+"2", none, `'network':'main','project':'?','direction':'?','destination_ranges':'?',`+ssh)),
		"the same name in another project": given(
			kept(f, linked+ssh), on(f+"2", none, `'network':'main','project':'lab',`+ssh)).
			raises("exposure google_compute_firewall.f2: TCP 22 opens to 0.0.0.0/0"),
		"the targets are dropped": given(on(f, linked+ssh+`,'target_tags':['bastion']`, linked+ssh)).
			raises("exposure google_compute_firewall.f: TCP 22 on every target opens to 0.0.0.0/0"),
		"a target is added": given(on(f, linked+ssh+`,'target_tags':['a']`, linked+ssh+`,'target_tags':['b','a']`)).
			raises("exposure google_compute_firewall.f: TCP 22 on b opens to 0.0.0.0/0"),
		"a deny shadows a new rule": given(kept(f, linked+noSSH), on(f+"2", none, linked+ssh)),
		"a deny leaves an allow": given(on(f, linked+noSSH, none), kept(f+"2", linked+ssh)).
			raises("exposure google_compute_firewall.f: TCP 22 opens to 0.0.0.0/0"),
		"a deny leaves, with no allow in sight": given(on(f, linked+noSSH, none)).
			raises("access-gained google_compute_firewall.f: a deny no longer covers TCP 22 for 0.0.0.0/0"),
		"egress was allowed anyway": given(on(f, none,
			linked+`'direction':'EGRESS','allow':[{'protocol':'all'}],'destination_ranges':['0.0.0.0/0']`)),
		"egress is denied": given(on(f, none, linked+`'direction':'EGRESS','deny':[{'protocol':'udp'}]`)).
			raises("access-lost google_compute_firewall.f: all outbound UDP closes to 0.0.0.0/0"),
		"a policy's deny becomes an allow": given(
			on("google_compute_network_firewall_policy_rule.r", policyRule("deny"), policyRule("allow"))).
			raises("exposure google_compute_network_firewall_policy_rule.r: TCP 3389 opens to 0.0.0.0/0"),
		"a cluster loses its list": given(on(cluster, office, `'master_authorized_networks_config':[]`)).
			raises("exposure google_container_cluster.c: the control plane opens to any address (was 192.0.2.0/24)"),
		"a private cluster loses its list": given(on(cluster, office+private, `'name':'c'`+private)).
			raises("access-gained google_container_cluster.c: " +
				"the control plane opens to any address (was 192.0.2.0/24)"),
		"new clusters": given(
			on(cluster, none, office), on(cluster+"2", none, `'master_authorized_networks_config':'?'`)),
		"a new database for all": given(on("google_sql_database_instance.d", none,
			`'settings':[{'ip_configuration':[{'authorized_networks':[{'value':'0.0.0.0/0'}]}]}]`)).
			raises("exposure google_sql_database_instance.d: the database opens to 0.0.0.0/0"),
		"Cloud Armor allows by default": given(
			on("google_compute_security_policy.p", armor("deny(403)"), armor("allow"))).
			raises("exposure google_compute_security_policy.p: the backend opens to any address"),
		"a new Cloud Armor policy": given(on("google_compute_security_policy.p", none, armor("allow"))),
	})
}
