package network

import (
	"path"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/firewall"
)

func google() []*family {
	const clusterNetworks = "master_authorized_networks_config"
	const webServerRanges = "config.web_server_network_access_control.allowed_ip_range"
	return []*family{
		vpcFirewalls(),
		firewallPolicies(),
		cloudArmor(),
		{
			subject: "the application", defaults: []*firewall.Rule{allowRest(firewall.Inbound)},
			members: []row{{types: list("google_app_engine_firewall_rule"), scope: "project", rules: []layout{
				{action: "action", priority: "priority", peers: addresses("source_range")},
			}}},
		},
		allowList("the database", row{
			types: list("google_sql_database_instance"),
			rules: sources("settings.ip_configuration.authorized_networks.value"),
		}),
		allowList("the database", row{
			types: list("google_alloydb_instance"),
			rules: sources("network_config.authorized_external_networks.cidr_range"),
		}),
		allowList("the control plane", row{
			types: list("google_container_cluster"), rules: sources(clusterNetworks + ".cidr_blocks.cidr_block"),
			openWithout: clusterNetworks, isPrivate: is("private_cluster_config.enable_private_endpoint", "true"),
		}),
		allowList("the web server", row{
			types: list("google_composer_environment"), rules: sources(webServerRanges + ".value"),
			openWithout: webServerRanges,
		}),
		allowList("the bucket", row{
			types:    list("google_storage_bucket"),
			rules:    sources("ip_filter.public_network_source.allowed_ip_cidr_ranges"),
			fallback: "ip_filter.mode", openWithout: "ip_filter",
		}),
		allowList("the API key", row{
			types: list("google_apikeys_key"), rules: sources("restrictions.server_key_restrictions.allowed_ips"),
			openWithout: "restrictions.server_key_restrictions",
		}),
	}
}

// googleKey reads a name, an id or a link, such as "projects/shop/global/networks/main".
func googleKey(text, project string) (name, scope string) {
	if _, rest, found := strings.Cut(text, "projects/"); found {
		project, _, _ = strings.Cut(rest, "/")
	}
	return path.Base(text), project
}

func vpcFirewalls() *family {
	allow := layout{
		direction: "direction", priority: "priority", offIf: "disabled", defaultPeer: "0.0.0.0/0",
		services:    services{in: "allow", protocol: "protocol", ports: list("ports")},
		source:      end{addresses: list("source_ranges"), names: list("source_tags", "source_service_accounts")},
		destination: addresses("destination_ranges"),
		targets:     end{names: list("target_tags", "target_service_accounts")},
	}
	deny := allow
	deny.services.in, deny.denies = "deny", true
	return &family{
		holders: []row{{types: list("google_compute_network"), key: "name", scope: "project"}},
		members: []row{
			{types: list("google_compute_firewall"), key: "network", scope: "project", rules: []layout{allow, deny}},
		},
		defaults: []*firewall.Rule{allowRest(firewall.Outbound)}, parseKey: googleKey, isLayered: true,
	}
}

func firewallPolicies() *family {
	// The inline blocks have the names of the separate rules' blocks, but for the plural.
	rule := func(in, plural string, targets ...string) []layout {
		side := func(prefix string, names ...string) end {
			for _, name := range list("address_groups", "fqdns", "region_codes", "threat_intelligences") {
				names = append(names, prefix+name)
			}
			return end{addresses: list(prefix + "ip_ranges"), names: names}
		}
		return []layout{{
			in: in, direction: "direction", action: "action", priority: "priority", offIf: "disabled",
			services:    services{in: "match.layer4_config" + plural, protocol: "ip_protocol", ports: list("ports")},
			source:      side("match.src_", "match.src_secure_tag"+plural+".name"),
			destination: side("match.dest_"),
			targets:     end{names: append(targets, "target_service_accounts", "target_secure_tag"+plural+".name")},
		}}
	}
	return &family{
		holders: []row{
			{types: list("google_compute_firewall_policy"), key: "name"},
			{types: list("google_compute_firewall_policy_with_rules"), rules: rule("rule", "", "target_resources")},
			{
				types: list("google_compute_network_firewall_policy", "google_compute_region_network_firewall_policy"),
				key:   "name", scope: "project",
			},
			{
				types: list("google_compute_network_firewall_policy_with_rules",
					"google_compute_region_network_firewall_policy_with_rules"),
				rules: rule("rule", ""),
			},
		},
		members: []row{
			{
				types: list("google_compute_firewall_policy_rule"),
				key:   "firewall_policy", rules: rule("", "s", "target_resources"),
			},
			{
				types: list("google_compute_network_firewall_policy_rule",
					"google_compute_region_network_firewall_policy_rule"),
				key: "firewall_policy", scope: "project", rules: rule("", "s"),
			},
		},
		defaults: []*firewall.Rule{allowRest(firewall.Outbound)}, parseKey: googleKey, isLayered: true,
	}
}

func cloudArmor() *family {
	separate := layout{
		action: "action", priority: "priority", offIf: "preview",
		peers: end{addresses: list("match.config.src_ip_ranges"), names: list("match.expr.expression")},
	}
	inline := separate
	inline.in = "rule"
	return &family{
		subject: "the backend",
		holders: []row{
			{types: list("google_compute_security_policy"), key: "name", scope: "project", rules: []layout{inline}},
		},
		members: []row{{
			types: list("google_compute_security_policy_rule"),
			key:   "security_policy", scope: "project", rules: []layout{separate},
		}},
		defaults: []*firewall.Rule{allowRest(firewall.Inbound)}, parseKey: googleKey, isNews: never,
	}
}
