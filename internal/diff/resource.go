package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Resource is the difference in one object.
type Resource struct {
	// Address, Module and MovedFrom have their secrets cut out.
	Address, Module, MovedFrom string
	// Keyword, Type and Name are the header of its block.
	Keyword, Type, Name string
	DeposedKey          string
	Verb                Verb
	Action              planfile.Action
	// Reason is the plan's own, and Because says it in words.
	Reason, Because string
	DeferredReason  string
	// ImportFrom is set if the object is imported.
	ImportFrom string
	Body       []Node
	// Changed and Forcing name top-level attributes.
	Changed, Forcing []string
	// Ref finds the resource in the plan again. It may hold a secret, so it is not for printing.
	Ref planfile.Address

	visible bool // whether anything but null against empty changes
}

// resource compares the sides of a change. If relevant is set, only the attributes that it leads into count.
func (b builder) resource(change *planfile.ResourceChange, relevant []value.Path) Resource {
	address := change.Address
	r := Resource{
		Address: b.mask.Text(address.String()), Module: b.mask.Text(address.Module), Keyword: string(address.Mode), Type: address.Type, Name: address.Name,
		DeposedKey: change.DeposedKey, Verb: VerbOf(change), Action: change.Action, Reason: change.Reason, Because: b.mask.Text(Because(change)),
		DeferredReason: change.DeferredReason, Ref: address,
	}
	if address.Mode == planfile.ManagedResource {
		r.Keyword = "resource"
	}
	if change.MovedFrom != nil {
		r.MovedFrom = b.mask.Text(change.MovedFrom.String())
	}
	if change.Import != nil {
		r.ImportFrom = b.importSource(change)
	}
	block := orNoSchema(b.plan.Schema(change.Provider, address).Block)
	before, after := b.mask.Change(change)
	if relevant != nil {
		after = onlyAt(before, after, relevant)
	}
	switch {
	case before.Kind() == value.Null || change.Action == planfile.Read:
		r.Body = b.oneSided(Added, after, block)
	case change.Action == planfile.Forget:
		r.Body = b.twoSided(change, before, before, block)
	case after.Kind() == value.Null:
		r.Body = b.oneSided(Removed, before, block)
	default:
		r.Body = b.twoSided(change, before, after, block)
		r.Changed, r.Forcing = changedNames(r.Body, change.Action == planfile.Update)
		r.visible = slices.ContainsFunc(r.Body, func(n Node) bool { return n.Op != Same && n.blank == 0 })
	}
	return r
}

func (b builder) importSource(change *planfile.ResourceChange) string {
	switch {
	case change.Import.Unknown:
		return "(known after apply)"
	case change.Import.ID == "":
		return b.mask.Beside(change.Address, change.Import.Identity).String()
	}
	return b.mask.Beside(change.Address, value.NewString(change.Import.ID)).String()
}

// opened returns a resource's value with a mark on the whole moved to its attributes, so that their names can show.
func opened(v value.Value) value.Value {
	if !v.IsSensitive() || !v.Kind().IsMapping() {
		return v
	}
	return v.Unmark().Rewrite(func(_ value.Step, member value.Value) value.Value { return member.Mark() })
}

func (b builder) oneSided(op Op, v value.Value, block *schema.Block) []Node {
	c := &comparer{mask: b.mask, all: b.All}
	if !v.Kind().IsMapping() {
		if v.Kind() == value.Null {
			return nil
		}
		return []Node{{Form: Fold, New: "its attributes are not known yet"}}
	}
	nodes := c.wholeMembers(op, opened(v), place{block: block})
	for i := range nodes {
		if op == Removed && nodes[i].Form != Block {
			nodes[i].New = "null"
		}
	}
	return nodes
}

func (b builder) twoSided(change *planfile.ResourceChange, before, after value.Value, block *schema.Block) []Node {
	if !before.Kind().IsMapping() || !after.Kind().IsMapping() {
		return append(b.oneSided(Removed, before, block), b.oneSided(Added, after, block)...)
	}
	before, after = opened(before), opened(after)
	c := &comparer{mask: b.mask, all: b.All || change.Import != nil}
	remarked := Remarked(change, before, after, block)
	nodes := c.mappings(before, after, place{block: block, forces: change.ReplacePaths, keep: func(member value.Member) bool {
		return member.Name == "tags" || slices.Contains(remarked, member.Name)
	}})
	for i := range nodes {
		if nodes[i].Op == Same && slices.Contains(remarked, nodes[i].Name) {
			nodes[i].Op, nodes[i].Note = Edited, Sensitivity.String()
		}
	}
	if (c.visible || change.Action.IsReplace() && len(change.ReplacePaths) == 0 && change.Reason != "") && !c.all {
		var blanks int
		if nodes, blanks = withoutBlanks(nodes); blanks > 0 {
			nodes = append(nodes, Node{Form: Fold, New: Count(blanks, "difference") + " of null against empty hidden"})
		}
	}
	if change.Action == planfile.Update && !slices.ContainsFunc(nodes, func(n Node) bool { return n.Op != Same }) {
		nodes = append(nodes, b.besideTheValues(c, change)...)
	}
	return nodes
}

// besideTheValues explains an update whose two sides are the same.
func (b builder) besideTheValues(c *comparer, change *planfile.ResourceChange) []Node {
	before, after := b.mask.Beside(change.Address, change.BeforeIdentity.Get()), b.mask.Beside(change.Address, change.AfterIdentity.Get())
	if !before.Equal(after) {
		return c.member(nil, "(identity)", before, after, place{})
	}
	if b.plan.Document != nil {
		return []Node{{Form: Fold, New: "no value differs in JSON: a type probably changes, which only the saved plan records"}}
	}
	return []Node{{Form: Fold, New: "no value differs: only sensitivity, a write-only attribute or the provider's private data can have changed"}}
}

// Remarked returns the attributes of an update that stay the same except that a part becomes, or stops being, sensitive.
func Remarked(change *planfile.ResourceChange, before, after value.Value, block *schema.Block) (names []string) {
	if change.Action != planfile.Update {
		return nil
	}
	sides := map[string]int{}
	for i, paths := range [][]value.Path{change.Before.Sensitive, change.After.Sensitive} {
		for _, path := range paths {
			sides[path.String()] |= 1 << i
		}
	}
	for _, path := range slices.Concat(change.Before.Sensitive, change.After.Sensitive) {
		const bothSides = 3
		if sides[path.String()] == bothSides || len(path) == 0 || slices.Contains(names, path[0].Name) || isDeclared(block, path) {
			continue
		}
		if now := after.Get(path[0].Name); !now.IsEmpty() && before.Get(path[0].Name).Identical(now) {
			names = append(names, path[0].Name)
		}
	}
	return names
}

// isDeclared reports whether a mark comes from the schema. Whether those are stored varies by release, not by edit.
func isDeclared(block *schema.Block, path value.Path) bool {
	for _, step := range path {
		if attr := block.Attribute(step.Name); attr != nil {
			if block = attr.Nested; attr.IsSecret() {
				return true
			}
		}
	}
	return block.HasSecrets()
}

// changedNames leaves out attributes that are only recomputed, unless an update has no others.
func changedNames(body []Node, isUpdate bool) (changed, forcing []string) {
	var recomputed []string
	for _, node := range body {
		switch {
		case node.Forces || anyForces(node.Children):
			changed, forcing = append(changed, node.Name), append(forcing, node.Name)
		case node.Op == Same:
		case node.New == "(known after apply)":
			recomputed = append(recomputed, node.Name)
		default:
			changed = append(changed, node.Name)
		}
	}
	if len(changed) == 0 && isUpdate {
		changed = recomputed
	}
	return slices.Compact(changed), slices.Compact(forcing)
}

// Because says in words why the plan chose an action, where its heading does not. It may be empty.
func Because(change *planfile.ResourceChange) string {
	address := change.Address
	switch change.Reason {
	case "", "replace_because_tainted", "replace_by_request", "replace_because_cannot_update", "replace_by_triggers":
		if change.DeposedKey != "" {
			return "left over from a partially-failed replacement of this instance"
		}
		return ""
	case "delete_because_no_resource_config":
		if change.Action == planfile.Forget {
			return "destroy = false is set in the configuration"
		}
		return "because " + address.Type + "." + address.Name + " is not in configuration"
	case "delete_because_wrong_repetition":
		return cmp.Or(map[planfile.KeyKind]string{
			planfile.IntKey: "because resource does not use count", planfile.StringKey: "because resource does not use for_each",
		}[address.Key.Kind], "because resource uses count or for_each")
	case "delete_because_count_index":
		return "because index " + address.Key.String() + " is out of range for count"
	case "delete_because_each_key":
		return "because key " + address.Key.String() + " is not in for_each map"
	case "delete_because_no_module":
		return "because " + address.Module + " is not in configuration"
	case "delete_because_no_move_target":
		return "because it was moved to " + address.String() + ", which is not in configuration"
	case "delete_because_enabled_false":
		return "because enabled is false"
	case "read_because_config_unknown":
		return "config refers to values not yet known"
	case "read_because_dependency_pending":
		return "depends on a resource or a module with changes pending"
	case "read_because_check_nested":
		return "config will be reloaded to verify a check block"
	}
	return strings.ReplaceAll(change.Reason, "_", " ")
}
