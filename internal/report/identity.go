package report

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
)

// identities has, for the types whose id and name do not say it, the attributes that say which object this is.
// They stay in view, and instances that differ in them never have the same edit.
var identities = map[string][]string{
	// Firewall rules
	"aws_security_group_rule": {
		"type", "protocol", "from_port", "to_port", "cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids",
		"source_security_group_id",
	},
	"aws_vpc_security_group_ingress_rule": vpcRuleIdentity,
	"aws_vpc_security_group_egress_rule":  vpcRuleIdentity,
	"aws_network_acl_rule": {
		"rule_number", "egress", "rule_action", "protocol", "from_port", "to_port", "cidr_block", "ipv6_cidr_block",
	},
	"azurerm_network_security_rule": {
		"direction", "access", "priority", "protocol", "destination_port_range", "destination_port_ranges",
		"source_address_prefix", "source_address_prefixes",
	},
	"azurerm_mssql_firewall_rule":                      addressRangeIdentity,
	"azurerm_mysql_flexible_server_firewall_rule":      addressRangeIdentity,
	"azurerm_postgresql_flexible_server_firewall_rule": addressRangeIdentity,
	"google_compute_firewall":                          {"direction", "allow", "deny", "source_ranges"},
	"google_compute_firewall_policy_rule":              {"direction", "action", "priority"},
	"google_compute_network_firewall_policy_rule":      {"direction", "action", "priority"},

	// Listeners
	"aws_lb_listener":      {"port", "protocol"},
	"aws_alb_listener":     {"port", "protocol"},
	"aws_lb_listener_rule": {"priority"},
	"azurerm_lb_rule":      {"protocol", "frontend_port", "backend_port"},

	// Databases and caches
	"aws_db_instance":                    {"identifier"},
	"aws_rds_cluster":                    {"cluster_identifier"},
	"aws_rds_cluster_instance":           {"identifier"},
	"aws_docdb_cluster":                  {"cluster_identifier"},
	"aws_docdb_cluster_instance":         {"identifier"},
	"aws_neptune_cluster":                {"cluster_identifier"},
	"aws_neptune_cluster_instance":       {"identifier"},
	"aws_redshift_cluster":               {"cluster_identifier"},
	"aws_elasticache_cluster":            {"cluster_id"},
	"aws_elasticache_replication_group":  {"replication_group_id"},
	"aws_opensearch_domain":              {"domain_name"},
	"google_sql_database_instance":       {"name"},
	"google_sql_database":                {"instance", "name"},
	"google_spanner_database":            {"instance", "name"},
	"azurerm_mssql_database":             {"name"},
	"azurerm_mysql_flexible_server":      {"name"},
	"azurerm_postgresql_flexible_server": {"name"},

	// Routes
	"aws_route": {
		"destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id",
	},
	"aws_ec2_transit_gateway_route": {"destination_cidr_block"},
	"aws_vpn_connection_route":      {"destination_cidr_block"},
	"aws_apigatewayv2_route":        {"route_key"},
	"azurerm_route":                 {"address_prefix"},
	"google_compute_route":          {"dest_range"},

	// DNS records
	"aws_route53_record":               {"name", "type", "set_identifier"},
	"google_dns_record_set":            {"name", "type"},
	"cloudflare_record":                {"name", "type"},
	"azurerm_dns_a_record":             azureRecordIdentity,
	"azurerm_dns_aaaa_record":          azureRecordIdentity,
	"azurerm_dns_cname_record":         azureRecordIdentity,
	"azurerm_dns_mx_record":            azureRecordIdentity,
	"azurerm_dns_ns_record":            azureRecordIdentity,
	"azurerm_dns_txt_record":           azureRecordIdentity,
	"azurerm_private_dns_a_record":     azureRecordIdentity,
	"azurerm_private_dns_cname_record": azureRecordIdentity,

	// Grants
	"aws_iam_role_policy_attachment":  {"policy_arn"},
	"aws_iam_user_policy_attachment":  {"policy_arn"},
	"aws_iam_group_policy_attachment": {"policy_arn"},
	"aws_lambda_permission":           {"action", "principal"},
	"azurerm_role_assignment":         {"role_definition_name", "principal_id"},
	"google_project_iam_binding":      {"role"},
	"google_project_iam_member":       {"role", "member"},

	"aws_ec2_tag": {"key"},
}

var (
	vpcRuleIdentity = []string{
		"ip_protocol", "from_port", "to_port", "cidr_ipv4", "cidr_ipv6", "prefix_list_id",
		"referenced_security_group_id",
	}
	addressRangeIdentity = []string{"start_ip_address", "end_ip_address"}
	azureRecordIdentity  = []string{"name", "zone_name"}
)

// isIdentity reports whether a top-level attribute says which object this is.
func (c *change) isIdentity(attribute string) bool {
	return diff.IsIdentifier(attribute) || slices.Contains(identities[c.Type], attribute)
}

// keeperOf picks the unchanged attributes of an object that stay in view.
func (f folder) keeperOf(c *change, root *diff.Node) keeper {
	identity := identities[c.Type]
	// Terraform shows all tags. A concise view needs them only where they hold the object's one name.
	keepsTags := !f.concise || !isText(root.New().Get("name")) && isText(root.New().Get("tags").Get(nameTag))
	return func(n *diff.Node) bool {
		name := n.Step.Name
		return keepsTags && name == "tags" || slices.Contains(identity, name) || slices.Contains(c.pinned, name)
	}
}

// identityOf puts on one line what says which object this is and does not change, for a type in the table.
func identityOf(r *diff.Resource, root *diff.Node) string {
	const mostCharacters = 80
	var facts []string
	for _, name := range identities[r.Type] {
		v := root.Value().Get(name)
		if !v.IsEmpty() && v.IsKnown() && !v.IsHidden() && (root.Op != diff.Edited || v.Equal(root.Old().Get(name))) {
			facts = append(facts, name+" = "+diff.Shortened(v.String(), mostCharacters))
		}
	}
	return strings.Join(facts, ", ")
}
