package access

import (
	"cmp"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
)

var (
	// tenant holds every role assignment, since one scope can lie inside another.
	tenant    = &kind{family: "Azure's roles"}
	azureRole = &kind{
		noun: "role", class: definition, owners: []string{"azurerm_role_definition"}, name: []string{"name"},
		family: tenant.family,
	}
	keyVault = &kind{
		noun: "vault", owners: []string{"azurerm_key_vault"}, name: []string{"name"}, family: "key vaults",
	}
	directory  = &kind{family: "Entra's roles"}
	entraGroup = &kind{
		noun: "group", owners: []string{"azuread_group"}, name: []string{"display_name"}, family: "Entra's groups",
	}
	cosmos  = &kind{family: "Cosmos DB"}
	synapse = &kind{noun: "workspace", family: "Synapse"}
)

var azureRows = []row{
	{"azurerm_role_assignment", tenant, implied, readFunc(readRoleAssignment)},
	{"azurerm_pim_active_role_assignment", tenant, implied, readFunc(readRoleAssignment)},
	{"azurerm_pim_eligible_role_assignment", tenant, implied, readFunc(readRoleAssignment)},
	{"azurerm_role_definition", azureRole, itself, readFunc(readRoleDefinition)},
	{"azurerm_key_vault", keyVault, itself, readFunc(readVault)},
	{"azurerm_key_vault_access_policy", keyVault, "key_vault_id", vaultPolicy{}},
	{"azurerm_cosmosdb_sql_role_assignment", cosmos, implied, assignment{
		who: []string{"principal_id"}, role: "role_definition_id", scope: "scope",
	}},
	{"azurerm_synapse_role_assignment", synapse, "synapse_workspace_id", assignment{
		who: []string{"principal_id"}, role: "role_name",
	}},
	{"azuread_group", entraGroup, itself, assignment{who: []string{"members"}, prefix: "membership", isMirror: true}},
	{"azuread_group_member", entraGroup, "group_object_id", assignment{
		who: []string{"member_object_id"}, prefix: "membership",
	}},
	{"azuread_directory_role_assignment", directory, implied, assignment{
		who: []string{"principal_object_id"}, prefix: "directory role ", role: "role_id",
	}},
	{"azuread_app_role_assignment", directory, implied, assignment{
		who: []string{"principal_object_id"}, prefix: "app role ", role: "app_role_id", scope: "resource_object_id",
	}},
}

var builtInRoles = map[string]string{
	"8e3af657-a8ff-443c-a75c-2fe8c4bcb635": "Owner",
	"b24988ac-6180-42a0-ab88-20f7382dd24c": "Contributor",
	"acdd72a7-3385-48ef-bd42-f606fba81ae7": "Reader",
	"18d7d88d-d35e-4fb5-a5c3-7773c20a72d9": "User Access Administrator",
}

// below ends the pattern of a scope, which takes in all that is under it.
const below = "/*"

func readRoleAssignment(o object, h *holder) {
	named := o.assignedRole()
	s := allow(o.name("principal_id"), named.name)
	s.Resources = policy.AnyCase(strings.TrimSuffix(o.name("scope"), "/") + below)
	s.Conditions = expression(o.name("condition"))
	if strings.Contains(o.from.change.Address.Type, "_eligible_") {
		s.Conditions = append(s.Conditions, policy.Equals("state", "activated"))
	}
	o.add(h, entry{attribute: "scope", layer: byName, statements: []policy.Statement{s}, uses: named.owned})
}

// assignedRole prefers the role's name to its id. The user gives one of the two, and the provider computes the other.
func (o object) assignedRole() resolved {
	const byName, byID = "role_definition_name", "role_definition_id"
	id := strings.ToLower(lastSegment(o.text(byID)))
	name := cmp.Or(o.text(byName), builtInRoles[id], o.run.roleNames[id])
	if id != "" {
		o.run.roleNames[id] = name
	}
	switch {
	case name != "":
		return resolved{name, o.lookUp(azureRole, name)}
	case o.value.Get(byName).IsHidden() || id == "" && o.value.Get(byName).Exists() && o.isConfigured(byName):
		return cmp.Or(o.resolve(azureRole, byName)...)
	}
	named := cmp.Or(o.resolve(azureRole, byID)...)
	id = strings.ToLower(lastSegment(named.name))
	if named.owned == nil {
		named.name = cmp.Or(o.run.roleNames[id], lastSegment(named.name))
	}
	return named
}

// readRoleDefinition makes no Deny of not_actions, since another role can still give them.
func readRoleDefinition(o object, h *holder) {
	for _, block := range o.blocks("permissions") {
		control := allow(policy.Holder, block.names("actions")...)
		data := allow(policy.Holder, block.names("data_actions")...)
		control.Actions.Except, data.Actions.Except = block.names("not_actions"), block.names("not_data_actions")
		block.add(h, entry{statements: []policy.Statement{control}})
		block.add(h, entry{layer: dataPlane, statements: []policy.Statement{data}})
	}
}

func readVault(o object, h *holder) {
	for _, block := range o.mirrored("access_policy").blocks("access_policy") {
		vaultPolicy{isMirror: true}.read(block, h)
	}
}

type vaultPolicy struct{ isMirror bool }

var vaultContents = []string{"certificate", "key", "secret", "storage"}

func (v vaultPolicy) read(o object, h *holder) {
	who := o.name("object_id")
	s := allow(who)
	for _, content := range vaultContents {
		s.Actions.Patterns = append(s.Actions.Patterns, prefixed(content+"s/", o.names(content+"_permissions"))...)
	}
	if application := o.name("application_id"); application != "" {
		s.Conditions = []policy.Condition{policy.Equals("application", application)}
	}
	o.add(h, entry{statements: []policy.Statement{s}, slot: slot{"access policies", who}, isMirror: v.isMirror})
}
