package network

import "github.com/planinspect/planinspect/internal/check/risks/firewall"

func aws() []*family {
	return []*family{
		securityGroups(),
		networkACLs(),
		{
			subject: "the prefix list",
			holders: []row{{types: list("aws_ec2_managed_prefix_list"), rules: sources("entry.cidr")}},
			members: []row{
				{types: list("aws_ec2_managed_prefix_list_entry"), key: "prefix_list_id", rules: sources("cidr")},
			},
		},
		{holders: []row{{types: list("aws_lightsail_instance_public_ports"), rules: []layout{{
			in: "port_info", services: awsPorts, defaultPeer: "0.0.0.0/0",
			peers: end{addresses: list("cidrs", "ipv6_cidrs"), names: list("cidr_list_aliases")},
		}}}}},
		{holders: []row{{types: list("aws_gamelift_fleet"), rules: []layout{
			{in: "ec2_inbound_permission", services: awsPorts, peers: addresses("ip_range")},
		}}}},
		switched("the API server", row{
			types: list("aws_eks_cluster"), rules: sources("vpc_config.public_access_cidrs"),
			openWithout: "vpc_config.public_access_cidrs", isMoot: is("vpc_config.endpoint_public_access", "false"),
		}),
		allowList("the database", row{
			types: list("aws_db_security_group", "aws_redshift_security_group"), rules: sources("ingress.cidr"),
		}),
		allowList("the input", row{
			types: list("aws_medialive_input_security_group"), rules: sources("whitelist_rules.cidr"),
		}),
	}
}

var awsPorts = services{protocol: "protocol", from: "from_port", to: "to_port"}

func securityGroups() *family {
	ranges := list("cidr_blocks", "ipv6_cidr_blocks")
	inline := layout{
		services: awsPorts,
		peers:    end{addresses: ranges, names: list("security_groups", "prefix_list_ids"), self: "self"},
	}
	older := layout{
		direction: "type", services: awsPorts,
		peers: end{
			addresses: ranges, names: list("prefix_list_ids"), self: "self", lastResort: "source_security_group_id",
		},
	}
	ingress := layout{
		services: services{protocol: "ip_protocol", from: "from_port", to: "to_port"},
		peers: end{
			addresses: list("cidr_ipv4", "cidr_ipv6"), names: list("referenced_security_group_id", "prefix_list_id"),
		},
	}
	egress := ingress
	egress.isOutbound = true
	return &family{
		holders: []row{{types: list("aws_security_group", "aws_default_security_group"), rules: bothWays(inline)}},
		members: []row{
			{types: list("aws_security_group_rule"), key: "security_group_id", rules: []layout{older}},
			{types: list("aws_vpc_security_group_ingress_rule"), key: "security_group_id", rules: []layout{ingress}},
			{types: list("aws_vpc_security_group_egress_rule"), key: "security_group_id", rules: []layout{egress}},
		},
	}
}

func networkACLs() *family {
	inline := layout{
		action: "action", priority: "rule_no", peers: addresses("cidr_block", "ipv6_cidr_block"),
		services: services{protocol: "protocol", from: "from_port", to: "to_port", icmpType: "icmp_type"},
	}
	separate := inline
	separate.direction, separate.action, separate.priority = "egress", "rule_action", "rule_number"
	return &family{
		holders:     []row{{types: list("aws_network_acl", "aws_default_network_acl"), rules: bothWays(inline)}},
		members:     []row{{types: list("aws_network_acl_rule"), key: "network_acl_id", rules: []layout{separate}}},
		isStateless: true,
		// Most ACLs allow all, or all replies, and leave the rest to security groups.
		isNews: func(o *firewall.Opening) bool {
			return o.IsPublic && o.Services.Overlaps(guarded) && !o.Services.Overlaps(replies)
		},
	}
}
