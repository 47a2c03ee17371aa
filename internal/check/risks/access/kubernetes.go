package access

import (
	"cmp"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
	"github.com/planinspect/planinspect/planfile"
)

var (
	// rbac holds every binding of a cluster.
	rbac           = &kind{family: "RBAC"}
	namespacedRole = &kind{
		noun: "Role", class: definition, family: rbac.family,
		owners: []string{"kubernetes_role", "kubernetes_role_v1"},
		name:   []string{"metadata.namespace", "metadata.name"},
	}
	clusterRole = &kind{
		noun: "ClusterRole", class: definition, family: rbac.family,
		owners: []string{"kubernetes_cluster_role", "kubernetes_cluster_role_v1"}, name: []string{"metadata.name"},
	}
	manifests = &kind{family: "manifests"}
)

const manifestType = "kubernetes_manifest"

var kubernetesRows = []row{
	{"kubernetes_role", namespacedRole, itself, readFunc(blockNames.readRole)},
	{"kubernetes_role_v1", namespacedRole, itself, readFunc(blockNames.readRole)},
	{"kubernetes_cluster_role", clusterRole, itself, readFunc(blockNames.readRole)},
	{"kubernetes_cluster_role_v1", clusterRole, itself, readFunc(blockNames.readRole)},
	{"kubernetes_role_binding", rbac, implied, readFunc(blockNames.readBinding)},
	{"kubernetes_role_binding_v1", rbac, implied, readFunc(blockNames.readBinding)},
	{"kubernetes_cluster_role_binding", rbac, implied, readFunc(blockNames.readClusterBinding)},
	{"kubernetes_cluster_role_binding_v1", rbac, implied, readFunc(blockNames.readClusterBinding)},
	{manifestType, manifests, implied, readFunc(readManifest)},
}

// rbacNames are the fields that the provider's blocks and a manifest spell differently.
type rbacNames struct{ rules, groups, names, urls, subjects, role string }

var (
	blockNames    = rbacNames{"rule", "api_groups", "resource_names", "non_resource_urls", "subject", "role_ref"}
	manifestNames = rbacNames{"rules", "apiGroups", "resourceNames", "nonResourceURLs", "subjects", "roleRef"}
)

func readManifest(o object, _ *holder) {
	kind := o.value.Get("manifest").Get("kind").Text()
	if !strings.HasPrefix(o.value.Get("manifest").Get("apiVersion").Text(), "rbac.authorization.k8s.io/") {
		return
	}
	o = o.block("manifest")
	switch kind {
	case "Role":
		manifestNames.readRole(o, o.manifestRole(namespacedRole, o.name("metadata.namespace")+"/"))
	case "ClusterRole":
		manifestNames.readRole(o, o.manifestRole(clusterRole, ""))
	case "RoleBinding":
		manifestNames.readBinding(o, o.run.holder(o.key(rbac, "")))
	case "ClusterRoleBinding":
		manifestNames.readClusterBinding(o, o.run.holder(o.key(rbac, "")))
	}
}

// manifestRole returns the holder that a resource of the role's own type would be, so that a role can move here.
func (o object) manifestRole(k *kind, prefix string) *holder {
	return o.run.holder(o.key(k, prefix+o.name("metadata.name"))).ownedBy(o.from.change)
}

// readRole spells a resource as "apps/deployments", and as "core/secrets" in the group that has no name.
func (n rbacNames) readRole(o object, h *holder) {
	if o.block("aggregation_rule").exists() { // the cluster fills in the rules
		if o.from.change.Action == planfile.Update && o.changes("aggregation_rule") {
			o.doubt("aggregation_rule", " changes, and only the cluster knows which roles it selects")
		}
		return
	}
	for _, rule := range o.mirrored(n.rules).blocks(n.rules) {
		s := allow(policy.Holder, rule.names("verbs")...)
		s.Resources = policy.Of(rule.names(n.urls)...)
		for _, group := range apiGroups(rule, n.groups) {
			s.Resources.Patterns = append(s.Resources.Patterns, prefixed(group+"/", rule.names("resources"))...)
		}
		if names := rule.names(n.names); names != nil {
			s.Conditions = []policy.Condition{policy.Equals("name", names...)}
		}
		rule.add(h, entry{statements: []policy.Statement{s}})
	}
}

func apiGroups(rule object, attribute string) []string {
	groups := rule.names(attribute)
	if len(groups) < rule.value.Get(attribute).Len() || groups == nil {
		return append(groups, "core")
	}
	return groups
}

func (n rbacNames) readClusterBinding(o object, h *holder) { n.bind(o, h, "") }

func (n rbacNames) readBinding(o object, h *holder) {
	n.bind(o, h, cmp.Or(o.name("metadata.namespace"), "default"))
}

func (n rbacNames) bind(o object, h *holder, namespace string) {
	k, name := clusterRole, o.name(n.role+".name")
	fullName := name
	if o.name(n.role+".kind") == namespacedRole.noun {
		k, fullName = namespacedRole, namespace+"/"+name
	}
	uses := o.lookUp(k, fullName)
	for _, subject := range o.blocks(n.subjects) {
		who := subject.name("name")
		if subject.text("kind") == "ServiceAccount" {
			who = cmp.Or(subject.name("namespace"), namespace, "default") + "/" + who
		}
		s := allow(subject.name("kind")+" "+who, k.noun+" "+name)
		s.Principals.AnyCase = false
		if namespace != "" {
			s.Conditions = []policy.Condition{policy.Equals("namespace", namespace)}
		}
		subject.add(h, entry{layer: byName, statements: []policy.Statement{s}, uses: uses})
	}
}
