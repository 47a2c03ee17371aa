package network

import (
	"slices"

	"github.com/planinspect/planinspect/internal/check/risks/firewall"
)

const resourceGroup = "resource_group_name"

func azure() []*family {
	return slices.Concat(networkSecurity(), azureFirewalls(), serverFirewalls(), serviceFirewalls())
}

func networkSecurity() []*family {
	side := func(name string) end {
		return end{
			addresses: list(name+"_address_prefix", name+"_address_prefixes"),
			names:     list(name + "_application_security_group_ids"),
		}
	}
	separate := layout{
		direction: "direction", action: "access", priority: "priority",
		services: services{protocol: "protocol", ports: list("destination_port_range", "destination_port_ranges")},
		source:   side("source"), destination: side("destination"),
		sourcePorts: list("source_port_range", "source_port_ranges"),
	}
	inline := separate
	inline.in = "security_rule"
	admin := layout{
		direction: "direction", action: "action", priority: "priority", defaultPeer: "*",
		services: services{protocol: "protocol", ports: list("destination_port_ranges")},
		source:   addresses("source.address_prefix"), destination: addresses("destination.address_prefix"),
		sourcePorts: list("source_port_ranges"),
	}
	outbound := []*firewall.Rule{allowRest(firewall.Outbound)}
	return []*family{
		{
			holders: []row{{
				types: list("azurerm_network_security_group"),
				key:   "name", scope: resourceGroup, rules: []layout{inline},
			}},
			members: []row{{
				types: list("azurerm_network_security_rule"),
				key:   "network_security_group_name", scope: resourceGroup, rules: []layout{separate},
			}},
			defaults: outbound, isLayered: true, hasOneWorld: true,
			caveat: "Azure's default rules still allow traffic within the virtual network, unless a rule denies it",
		},
		{
			members: []row{{
				types: list("azurerm_network_manager_admin_rule"),
				key:   "admin_rule_collection_id", rules: []layout{admin},
			}},
			defaults: outbound, isLayered: true, hasOneWorld: true,
		},
	}
}

func azureFirewalls() []*family {
	rules := func(in string, destination end) []layout {
		return []layout{{
			in: in, each: "rule", action: "action", priority: "priority",
			services: services{protocol: "protocols", ports: list("destination_ports")},
			peers:    end{addresses: list("source_addresses"), names: list("source_ip_groups")}, targets: destination,
		}}
	}
	classic := func(resourceType string, destination end) []row {
		return []row{{
			types: list(resourceType),
			key:   "azure_firewall_name", scope: resourceGroup, rules: rules("", destination),
		}}
	}
	grouped := func(in string, destination end) []row {
		return []row{{
			types: list("azurerm_firewall_policy_rule_collection_group"),
			key:   "firewall_policy_id", rules: rules(in, destination),
		}}
	}
	firewalls := []row{{types: list("azurerm_firewall"), key: "name", scope: resourceGroup}}
	policies := []row{{types: list("azurerm_firewall_policy")}}
	translated := addresses("translated_address")
	routed := end{addresses: list("destination_addresses", "destination_fqdns", "destination_ip_groups")}
	return []*family{
		{holders: firewalls, members: classic("azurerm_firewall_nat_rule_collection", translated)},
		{holders: firewalls, members: classic("azurerm_firewall_network_rule_collection", routed), isInternal: true},
		{holders: policies, members: grouped("nat_rule_collection", translated)},
		{holders: policies, members: grouped("network_rule_collection", routed), isInternal: true},
	}
}

// serverFirewalls are made of one resource for each range of addresses.
func serverFirewalls() []*family {
	ranges := func(subject, server, rule, key, suffix string) *family {
		member := row{
			types: list("azurerm_" + rule + "_firewall_rule"), key: key,
			rules: []layout{{peers: end{first: "start_ip" + suffix, last: "end_ip" + suffix}}},
		}
		if slices.Contains(list("server_name", "redis_cache_name", "account_name"), key) {
			member.scope = resourceGroup
		}
		holder := row{types: list("azurerm_" + server), key: "name", scope: resourceGroup}
		return &family{subject: subject, holders: []row{holder}, members: []row{member}}
	}
	const database, address = "the database", "_address"
	return []*family{
		ranges(database, "mssql_server", "mssql", "server_id", address),
		ranges(database, "sql_server", "sql", "server_name", address),
		ranges(database, "postgresql_flexible_server", "postgresql_flexible_server", "server_id", address),
		ranges(database, "postgresql_server", "postgresql", "server_name", address),
		ranges(database, "mysql_flexible_server", "mysql_flexible_server", "server_name", address),
		ranges(database, "mysql_server", "mysql", "server_name", address),
		ranges(database, "mariadb_server", "mariadb", "server_name", address),
		ranges(database, "mongo_cluster", "mongo_cluster", "mongo_cluster_id", address),
		ranges(database, "cosmosdb_postgresql_cluster", "cosmosdb_postgresql", "cluster_id", address),
		ranges("the workspace", "synapse_workspace", "synapse", "synapse_workspace_id", address),
		ranges("the store", "data_lake_store", "data_lake_store", "account_name", address),
		ranges("the cache", "redis_cache", "redis", "redis_cache_name", ""),
	}
}

// serviceFirewalls are lists inside the resource that they guard.
func serviceFirewalls() []*family {
	closed := is("public_network_access_enabled", "false")
	// withDefault is for a block with a default action, without which all is allowed.
	withDefault := func(subject, resourceType, block string, paths ...string) *family {
		return allowList(subject, row{
			types: list(resourceType), rules: sources(under(block, paths...)...),
			fallback: block + ".default_action", openWithout: block, opensBySwitch: true, isMoot: closed,
		})
	}
	plain := func(subject, resourceType, path string) *family {
		return allowList(subject, row{
			types: list(resourceType), rules: sources(path), openWithout: path, isMoot: closed,
		})
	}
	// orSeparate adds a resource that is the block on its own.
	orSeparate := func(resourceType, key string, isSwitch bool, f *family) *family {
		f.members = []row{{
			types: list(resourceType), key: key, rules: sources("ip_rules"),
			fallback: "default_action", takesOver: true, opensBySwitch: isSwitch,
		}}
		return f
	}
	const restrictions = "site_config.ip_restriction"
	siteRules := []layout{{
		in: restrictions, action: "action", priority: "priority",
		peers: end{addresses: list("ip_address", "service_tag"), names: list("virtual_network_subnet_id")},
	}}
	return []*family{
		orSeparate("azurerm_storage_account_network_rules", "storage_account_id", true,
			withDefault("the storage account", "azurerm_storage_account", "network_rules", "ip_rules")),
		orSeparate("azurerm_servicebus_namespace_network_rule_set", "namespace_id", false,
			withDefault("the namespace", "azurerm_servicebus_namespace", "network_rule_set", "ip_rules")),
		withDefault("the vault", "azurerm_key_vault", "network_acls", "ip_rules"),
		withDefault("the account", "azurerm_cognitive_account", "network_acls", "ip_rules"),
		withDefault("the registry", "azurerm_container_registry", "network_rule_set", "ip_rule.ip_range"),
		withDefault("the namespace", "azurerm_eventhub_namespace", "network_rulesets", "ip_rule.ip_mask"),
		withDefault("the hub", "azurerm_iothub", "network_rule_set", "ip_rule.ip_mask"),
		plain("the database", "azurerm_cosmosdb_account", "ip_range_filter"),
		plain("the database", "azurerm_kusto_cluster", "allowed_ip_ranges"),
		plain("the search service", "azurerm_search_service", "allowed_ips"),
		plain("the topic", "azurerm_eventgrid_topic", "inbound_ip_rule.ip_mask"),
		plain("the domain", "azurerm_eventgrid_domain", "inbound_ip_rule.ip_mask"),
		allowList("the API server", row{
			types:       list("azurerm_kubernetes_cluster"),
			rules:       sources("api_server_access_profile.authorized_ip_ranges", "api_server_authorized_ip_ranges"),
			openWithout: "api_server_access_profile.authorized_ip_ranges",
			isPrivate:   is("private_cluster_enabled", "true"),
		}),
		allowList("the app", row{
			types: list("azurerm_linux_web_app", "azurerm_windows_web_app", "azurerm_linux_function_app",
				"azurerm_windows_function_app", "azurerm_linux_web_app_slot", "azurerm_windows_web_app_slot",
				"azurerm_linux_function_app_slot", "azurerm_windows_function_app_slot",
				"azurerm_function_app_flex_consumption"),
			rules: siteRules, fallback: restrictions + "_default_action", openWithout: restrictions, isMoot: closed,
		}),
		allowList("the app", row{
			types: list("azurerm_app_service", "azurerm_app_service_slot", "azurerm_function_app"),
			rules: siteRules, openWithout: restrictions,
		}),
	}
}
