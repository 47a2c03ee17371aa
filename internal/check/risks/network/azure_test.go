package network

import (
	"fmt"
	"testing"
)

func TestNetworkSecurityGroups(t *testing.T) {
	const r, member = "azurerm_network_security_rule.r",
		`'network_security_group_name':'web','resource_group_name':'shop',`
	rule := func(access string, priority int, source string) string {
		return fmt.Sprintf(`'direction':'Inbound','access':'%s','priority':%d,'protocol':'Tcp',
			'destination_port_range':'22',
			'source_address_prefix':'%s','destination_address_prefix':'*'`, access, priority, source)
	}
	nsg := func(rules string) string {
		return `'name':'Web','resource_group_name':'shop','security_rule':[` + rules + `]`
	}
	const g = "azurerm_network_security_group.g"
	runScenarios(t, map[string]scenario{
		"the internet takes the place of a range": given(
			on(r, member+rule("Allow", 100, "10.0.0.0/8"), member+rule("Allow", 100, "Internet"))).
			raises("exposure azurerm_network_security_rule.r: TCP 22 opens to Internet (was 10.0.0.0/8)"),
		"the world is spelled another way": given(
			on(r, member+rule("Allow", 100, "0.0.0.0/0"), member+rule("Allow", 110, "*"))),
		"the virtual network narrows": given(
			on(r, member+rule("Allow", 100, "VirtualNetwork"), member+rule("Allow", 100, "10.0.1.0/24"))).
			raises("access-lost azurerm_network_security_rule.r: TCP 22 closes to VirtualNetwork (now 10.0.1.0/24); " +
				"Azure's default rules still allow traffic within the virtual network, unless a rule denies it"),
		"an inline deny comes first": given(
			kept(g, nsg("{"+rule("Deny", 100, "*")+"}")), on(r, none, member+rule("Allow", 200, "*"))),
		"a deny of some source ports stops no one": given(
			kept(g, nsg("{"+rule("Deny", 100, "*")+",'source_port_range':'80'}")),
			on(r, none, member+rule("Allow", 200, "*")),
		).raises("exposure azurerm_network_security_rule.r: TCP 22 opens to any address"),
		"the mirror does not keep a destroyed rule": given(
			kept(g, nsg("{"+rule("Allow", 100, "*")+"}")), on(r, member+rule("Allow", 100, "*"), none)).
			raises("access-lost azurerm_network_security_rule.r: TCP 22 closes to any address"),
		"a new deny": given(on(r, none, member+rule("Deny", 100, "*"))).
			raises("access-lost azurerm_network_security_rule.r: a deny now covers TCP 22 for any address"),
		"a new deny takes in a rule that goes": given(
			on(r, member+rule("Allow", 100, "VirtualNetwork"), none), on(r+"2", none, member+rule("Deny", 200, "*")),
		).raises(
			"access-lost azurerm_network_security_rule.r2: a deny now covers TCP 22 for any address",
			"access-lost azurerm_network_security_rule.r: TCP 22 closes to VirtualNetwork; "+
				"Azure's default rules still allow traffic within the virtual network, unless a rule denies it"),
		"any protocol on one port": given(on(r, none, member+
			`'direction':'Inbound','access':'Allow','protocol':'*','destination_port_ranges':['53'],
				'source_address_prefixes':['*']`)).
			raises("exposure azurerm_network_security_rule.r: TCP 53, UDP 53 opens to any address"),
		"a translation for all": given(
			on("azurerm_firewall_nat_rule_collection.n", none, `'azure_firewall_name':'hub','action':'Dnat','rule':[
			{'protocols':['TCP'],'destination_ports':['3389'],'source_addresses':['*'],
				'translated_address':'10.0.0.4'}]`)).
			raises("exposure azurerm_firewall_nat_rule_collection.n: TCP 3389 on 10.0.0.4 opens to any address"),
	})
}

func TestAzureLists(t *testing.T) {
	const sql = "azurerm_mssql_firewall_rule.r"
	span := func(first, last string) string {
		return fmt.Sprintf(`'server_id':'/s','start_ip_address':'%s','end_ip_address':'%s'`, first, last)
	}
	const account, rules = "azurerm_storage_account.a", "azurerm_storage_account_network_rules.r"
	const office = `'default_action':'Deny','ip_rules':['192.0.2.1']`
	const guarded, member = `'id':'/a','network_rules':[{` + office + `}]`, `'storage_account_id':'/a',` + office
	const restricted = `'ip_restriction':[{'action':'Allow','priority':1,'ip_address':'192.0.2.0/24'}]`
	app := func(action string) string {
		return `'site_config':[{'ip_restriction_default_action':'` + action + `',` + restricted + `}]`
	}
	runScenarios(t, map[string]scenario{
		"all of Azure": given(on(sql, none, span("0.0.0.0", "0.0.0.0"))).
			raises("access-gained azurerm_mssql_firewall_rule.r: the database opens to all Azure services"),
		"a range is split": given(on(sql, span("192.0.2.0", "192.0.2.9"), span("192.0.2.0", "192.0.2.4")),
			on(sql+"2", none, span("192.0.2.5", "192.0.2.9"))),
		"the rules go with their server": given(
			on("azurerm_mssql_server.s", `'id':'/s'`, none), on(sql, span("192.0.2.0", "192.0.2.9"), none)),
		"the default is a switch, and another judge's": given(
			on(account, guarded, `'id':'/a','network_rules':[{'default_action':'Allow'}]`)),
		"a new account":                  given(on(account, none, `'network_rules':[{'default_action':'Allow'}]`)),
		"the rules move to a resource":   given(kept(account, guarded), on(rules, none, member)),
		"the rules' resource is renamed": given(on(rules, member, none), on(rules+"2", none, member)),
		"a resource restricts an account": given(on(rules, none, member)).
			raises("access-lost azurerm_storage_account_network_rules.r: " +
				"the storage account closes to any address (now 192.0.2.1)"),
		"a namespace's rules are destroyed": given(
			on("azurerm_servicebus_namespace_network_rule_set.r", `'namespace_id':'/n',`+office, none)).
			raises("exposure azurerm_servicebus_namespace_network_rule_set.r: " +
				"the namespace opens to any address (was 192.0.2.1)"),
		"an app allows the rest": given(on("azurerm_linux_web_app.a", app("Deny"), app("Allow"))).
			raises("exposure azurerm_linux_web_app.a: the app opens to any address"),
		"a filter in one text": given(on("azurerm_cosmosdb_account.c", `'ip_range_filter':'192.0.2.1'`,
			`'ip_range_filter':'192.0.2.1,192.0.2.2'`)).
			raises("access-gained azurerm_cosmosdb_account.c: the database opens to 192.0.2.2"),
		"a cluster's list moves to the newer attribute": given(on("azurerm_kubernetes_cluster.k",
			`'api_server_authorized_ip_ranges':['192.0.2.0/24']`,
			`'api_server_access_profile':[{'authorized_ip_ranges':['192.0.2.0/24']}]`)),
	})
}
