package access

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
)

func attributesOf(r reader) []string {
	switch r := r.(type) {
	case document:
		return []string{string(r)}
	case mirror:
		return []string{string(r)}
	case membership:
		return []string{string(r)}
	case boundary:
		return r
	case attachment:
		return []string{r.by}
	case lasting:
		return attributesOf(r.reader)
	case assignment:
		return slices.Concat(r.who, []string{r.role, r.scope}, slices.Collect(maps.Keys(r.only)))
	}
	return nil
}

func TestRowsExist(t *testing.T) {
	for resourceType, rows := range rowsByType() {
		for _, row := range rows {
			attributes := append(attributesOf(row.reader), row.by)
			if row.by == itself {
				attributes = append(attributes, row.holder.name...)
			}
			isNone := func(name string) bool { return name == "" || name == itself || name == implied }
			judgetest.Exists(t, resourceType, slices.DeleteFunc(attributes, isNone)...)
			for _, owner := range row.holder.owners {
				judgetest.Exists(t, owner, row.holder.name...)
			}
		}
	}
}

// These are what the rows with a function of their own read.
func TestAttributesOfFunctionsExist(t *testing.T) {
	vault := []string{"object_id", "application_id"}
	for _, content := range vaultContents {
		vault = append(vault, content+"_permissions")
	}
	members := []string{"role", "condition.expression"}
	for _, member := range datasetMembers {
		members = append(members, member.attribute)
	}
	n := blockNames
	for resourceType, attributes := range map[string][]string{
		"aws_iam_role":                        {"assume_role_policy", "inline_policy.name", "inline_policy.policy"},
		"aws_iam_user_policy":                 {"name", "policy"},
		"aws_iam_user_policies_exclusive":     {"policy_names"},
		"aws_organizations_policy":            {"type", "content"},
		"aws_organizations_policy_attachment": {"policy_id", "skip_destroy"},
		"aws_ssoadmin_account_assignment":     {"principal_type", "principal_id", "permission_set_arn"},
		"aws_eks_access_entry":                {"principal_arn", "kubernetes_groups"},
		"aws_vpc_endpoint_policy":             {"policy"},
		"google_project_iam_custom_role":      {"stage", "permissions"},
		"google_bigquery_dataset":             prefixed("access.", members),
		"google_bigquery_dataset_access":      members,
		"google_iam_deny_policy": prefixed("rules.deny_rule.", []string{
			"denied_principals", "exception_principals", "denied_permissions", "exception_permissions", "denial_condition.expression",
		}),
		"azurerm_role_assignment":              {"scope", "principal_id", "condition", "role_definition_name", "role_definition_id"},
		"azurerm_pim_eligible_role_assignment": {"scope", "principal_id", "role_definition_id"},
		"azurerm_role_definition":              prefixed("permissions.", []string{"actions", "not_actions", "data_actions", "not_data_actions"}),
		"azurerm_key_vault":                    prefixed("access_policy.", vault),
		"azurerm_key_vault_access_policy":      vault,
		"kubernetes_cluster_role_v1":           prefixed(n.rules+".", []string{"verbs", "resources", n.groups, n.names, n.urls}),
		"kubernetes_role_binding_v1":           {n.role + ".kind", n.role + ".name", n.subjects + ".kind", n.subjects + ".namespace"},
	} {
		judgetest.Exists(t, resourceType, attributes...)
	}
}

func TestDocsListTheTypes(t *testing.T) {
	page, err := afero.ReadFile(fsys, "../../../../docs/permissions.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(page), "\n## Types\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var listed, want []string
	for _, match := range regexp.MustCompile("`((?:aws|google|azurerm|azuread|kubernetes)_[^`]+)`").FindAllStringSubmatch(section, -1) {
		listed = append(listed, match[1])
	}
	want = slices.AppendSeq(want, maps.Keys(rowsByType()))
	want = append(want, prefixed("google_*", slices.Collect(maps.Keys(googleSuffixes)))...)
	assert.ElementsMatch(t, want, listed)
}
