package access

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var (
	projectRole = &kind{
		noun: "custom role", class: definition, family: customRoles,
		owners: []string{"google_project_iam_custom_role"}, name: []string{"project", "role_id"},
	}
	organizationRole = &kind{
		noun: "custom role", class: definition, family: customRoles,
		owners: []string{"google_organization_iam_custom_role"}, name: []string{"org_id", "role_id"},
	}
	dataset     = googleKind("bigquery_dataset")
	denyParent  = &kind{noun: "parent", family: "deny policies"}
	googleGroup = &kind{noun: "group", family: "Google's groups"}
)

const customRoles = "Google's custom roles"

var googleRows = []row{
	{"google_project_iam_custom_role", projectRole, itself, readFunc(readCustomRole)},
	{"google_organization_iam_custom_role", organizationRole, itself, readFunc(readCustomRole)},
	{"google_bigquery_dataset", dataset, implied, readFunc(readDataset)},
	{"google_bigquery_dataset_access", dataset, implied, datasetAccess{}},
	{"google_iam_deny_policy", denyParent, "parent", readFunc(readDenyPolicy)},
	{"google_cloud_identity_group_membership", googleGroup, "group", assignment{
		who: []string{"preferred_member_key.id"}, prefix: "membership",
	}},
}

// googleSuffixes end the names of the types that every kind of resource with an IAM policy has.
var googleSuffixes = map[string]readFunc{
	"_iam_member": readGoogleMember, "_iam_binding": readGoogleBinding, "_iam_policy": readGooglePolicy,
}

func googleIAMRows(resourceType string) []row {
	name, isGoogle := strings.CutPrefix(resourceType, "google_")
	for suffix, read := range googleSuffixes {
		if target, found := strings.CutSuffix(name, suffix); found && isGoogle {
			return []row{{resourceType, googleKind(target), implied, read}}
		}
	}
	return nil
}

// googleKinds makes the three types of one target share their kind.
var googleKinds = struct {
	sync.Mutex
	byTarget map[string]*kind
}{byTarget: map[string]*kind{}}

func googleKind(target string) *kind {
	googleKinds.Lock()
	defer googleKinds.Unlock()
	if googleKinds.byTarget[target] == nil {
		googleKinds.byTarget[target] = &kind{
			noun: strings.ReplaceAll(target, "_", " "), family: "google_" + target,
			follows: customRoles, find: findGoogleTarget,
		}
	}
	return googleKinds.byTarget[target]
}

var (
	// googlePlaces may be left to the provider.
	googlePlaces = []string{"project", "location", "region", "zone"}
	// googleSettings do not say which target is meant.
	googleSettings = []string{
		"id", "etag", "role", "member", "members", "condition", "policy_data", "deletion_policy", "timeouts",
		"authoritative", "disable_project", "restore_policy",
	}
)

// targetAttributes returns the attributes that name a target, and those that say where it is.
func targetAttributes(o object, k *kind) (names, places []string) {
	if k.noun == "bigquery dataset" { // two of its types have many other attributes
		return []string{"dataset_id"}, []string{"project"}
	}
	for name := range o.value.Members() {
		if slices.Contains(googlePlaces, name) {
			places = append(places, name)
		} else if !slices.Contains(googleSettings, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return places, nil
	}
	return names, places
}

// shortName gives a target one spelling: the provider stores "b/logs" where "logs" was written, and
// "projects/p/locations/l/keyRings/r" for "p/l/r".
func shortName(name string, hasPlace bool) string {
	segments := strings.Split(name, "/")
	if hasPlace || len(segments) == 2 || strings.Contains(name, "@") {
		return lastSegment(name)
	}
	if segments[0] != "projects" {
		return name
	}
	var short []string
	for pair := range slices.Chunk(segments, 2) {
		short = append(short, pair[len(pair)-1])
	}
	return strings.Join(short, "/")
}

func findGoogleTarget(o object, k *kind) *holder {
	var names, places []string
	isNew, isPlaced := false, true
	nameAttributes, placeAttributes := targetAttributes(o, k)
	for _, attribute := range nameAttributes {
		names = append(names, shortName(o.name(attribute), placeAttributes != nil))
		isNew = isNew || o.side == after && o.from.isEdited && len(o.created(attribute)) > 0
	}
	for _, attribute := range placeAttributes {
		places = append(places, o.text(attribute))
		isPlaced = isPlaced && o.value.Get(attribute).IsKnown()
	}
	key := o.key(k, strings.Join(names, "/"))
	place := strings.Join(places, "/")
	if o.side == before && o.from.isEdited {
		o.run.places[key] = place
	}
	if !isPlaced { // a resource that takes over from another is most likely in the same place
		place = cmp.Or(o.run.places[key], place)
	}
	key.place = place
	h := o.run.holder(key)
	h.isNew = h.isNew || isNew && h.entries[before] == nil
	return h
}

func readGoogleMember(o object, h *holder) { o.bind(h, "member") }

func readGoogleBinding(o object, h *holder) {
	named := o.bind(h, "members")
	if named.owned == nil || !named.owned.isCreated() {
		o.claim(h, strings.Join(append([]string{named.name}, conditionTexts(o.googleCondition())...), " if "), nil)
	}
}

func (o object) googleCondition() []policy.Condition {
	return expression(o.name("condition.expression"))
}

// bind gives the object's role to the members in an attribute.
func (o object) bind(h *holder, attribute string) resolved {
	named := o.googleRole(o.text("role"))
	if named.name == "" {
		found := slices.Concat(o.referencedOwners(projectRole, "role"), o.referencedOwners(organizationRole, "role"))
		named = cmp.Or(found...)
	}
	if named.name == "" {
		named.name = o.name("role")
	}
	for _, member := range o.names(attribute) {
		s := allow(member, named.name)
		s.Conditions = o.googleCondition()
		o.add(h, googleEntry(attribute, s, named.owned))
	}
	return named
}

// googleRole finds a custom role such as "projects/p/roles/deployer" in the plan.
func (o object) googleRole(name string) resolved {
	parent, id, _ := strings.Cut(name, "/roles/")
	if project, found := strings.CutPrefix(parent, "projects/"); found {
		return resolved{name, o.lookUp(projectRole, project+"/"+id)}
	}
	if organization, found := strings.CutPrefix(parent, "organizations/"); found {
		return resolved{name, o.lookUp(organizationRole, organization+"/"+id)}
	}
	return resolved{name: name}
}

func googleEntry(attribute string, s policy.Statement, uses *holder) entry {
	return entry{
		attribute: attribute, layer: byName, statements: []policy.Statement{s}, uses: uses,
		slot: slot{s.Actions.Patterns[0], s.Principals.Patterns[0]},
	}
}

func readGooglePolicy(o object, h *holder) {
	o.claim(h, everything, nil)
	for _, s := range o.statements("policy_data", googlePolicy) {
		o.add(h, googleEntry("policy_data", s, o.googleRole(s.Actions.Patterns[0]).owned))
	}
}

var googlePolicy = &language{parse: parseGooglePolicy, dataSource: "google_iam_policy", foresee: foreseeGooglePolicy}

// bindings returns one statement for each member.
func bindings(role string, members []string, condition string) (statements []policy.Statement) {
	for _, member := range members {
		s := allow(member, role)
		s.Conditions = expression(condition)
		statements = append(statements, s)
	}
	return statements
}

func parseGooglePolicy(text string) (statements []policy.Statement, err error) {
	const mostDepth = 16
	document, err := value.FromJSON(cmp.Or(text, "{}"), nil, mostDepth)
	if err != nil || !document.Kind().IsMapping() {
		return nil, policy.ErrNotPolicy
	}
	for _, binding := range document.Get("bindings").Members() {
		if !binding.Value.Kind().IsMapping() {
			return nil, policy.ErrNotPolicy
		}
		v := diff.Masked(binding.Value)
		condition := v.Get("condition").Get("expression").Text()
		statements = append(statements, bindings(v.Get("role").Text(), texts(v.Get("members")), condition)...)
	}
	return statements, nil
}

func foreseeGooglePolicy(f *foresight, source *planfile.ResourceChange) (statements []policy.Statement) {
	_, arguments := f.run.Sides(source)
	for _, binding := range f.blocks(arguments.Get("binding")) {
		condition := ""
		for _, block := range f.blocks(binding.Get("condition")) {
			condition = foreseenText(block.Get("expression"))
		}
		role := foreseenText(binding.Get("role"))
		statements = append(statements, bindings(role, foreseen(binding.Get("members")), condition)...)
	}
	return statements
}

func readCustomRole(o object, h *holder) {
	if o.text("stage") != "DISABLED" {
		s := allow(policy.Holder, o.names("permissions")...)
		o.add(h, entry{attribute: "permissions", statements: []policy.Statement{s}})
	}
}

func readDataset(o object, h *holder) {
	h.ownedBy(o.from.change)
	for _, block := range o.mirrored("access").blocks("access") {
		datasetAccess{isMirror: true}.read(block, h)
	}
}

// datasetAccess reads BigQuery's older way to write a member.
type datasetAccess struct{ isMirror bool }

var (
	datasetMembers = []struct{ attribute, prefix string }{
		{"user_by_email", "user:"}, {"group_by_email", "group:"}, {"domain", "domain:"},
		{"special_group", ""}, {"iam_member", ""},
	}
	datasetRoles = map[string]string{
		"OWNER": "roles/bigquery.dataOwner", "WRITER": "roles/bigquery.dataEditor",
		"READER": "roles/bigquery.dataViewer",
	}
)

func (d datasetAccess) read(o object, h *holder) {
	role := o.name("role")
	for _, member := range datasetMembers {
		for _, name := range o.names(member.attribute) {
			if member.prefix == "user:" && strings.HasSuffix(name, ".gserviceaccount.com") {
				member.prefix = "serviceAccount:"
			}
			s := allow(member.prefix+name, cmp.Or(datasetRoles[role], role))
			s.Conditions = o.googleCondition()
			e := googleEntry(member.attribute, s, nil)
			e.isMirror = d.isMirror
			o.add(h, e)
		}
	}
}

func readDenyPolicy(o object, h *holder) {
	for _, rule := range o.blocks("rules") {
		rule = rule.block("deny_rule")
		s := allow("", rule.names("denied_permissions")...)
		s.Deny = true
		s.Actions.Except = rule.names("exception_permissions")
		s.Principals = policy.AnyCase(rule.names("denied_principals")...)
		s.Principals.Except = rule.names("exception_principals")
		s.Conditions = expression(rule.name("denial_condition.expression"))
		if slices.Contains(s.Principals.Patterns, "principalSet://goog/public:all") {
			s.Principals.Patterns = []string{"*"}
		}
		rule.add(h, entry{statements: []policy.Statement{s}})
	}
}
