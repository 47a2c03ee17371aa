package diff

import (
	"slices"

	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/internal/slab"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Differ compares the two sides of the changes in one plan.
type Differ struct {
	Plan *planfile.Plan
	Mask *secrets.Mask
	// Evaluator, if set, decides Node.Recomputed. Trees must then be built one at a time.
	Evaluator *eval.Evaluator
	// ShowKeys names the keys that change inside a hidden value.
	ShowKeys bool

	drifted driftIndex
}

// Resource is the change to one object, or the call of an action. Its text is masked.
type Resource struct {
	Address, MovedFrom string
	// Module is the module instance in Address, and Key what follows the name, such as `["a"]`.
	Module, Key string
	// Keyword, Type and Name are the header of its block.
	Keyword, Type, Name string
	DeposedKey          string
	Verb                verbs.Verb
	Action              planfile.Action
	Reason              verbs.Reason
	// Because says the reason in words, where the verb's wording does not.
	Because        string
	DeferredReason string
	// ImportFrom is set if the object is imported.
	ImportFrom string

	differ *Differ
	change *planfile.ResourceChange
	call   *planfile.Invocation
	// relevant, if set, leads into the only attributes that count.
	relevant []value.Path
}

// Resource describes a change. It does not yet look at the values.
func (d *Differ) Resource(change *planfile.ResourceChange) *Resource {
	address := d.Mask.Address(change.Address)
	r := &Resource{
		Address: address.String(), Module: address.Module, Key: address.Key.String(),
		Keyword: string(address.Mode), Type: address.Type, Name: address.Name, DeposedKey: change.DeposedKey,
		Verb: verbs.Of(change), Action: change.Action, Reason: verbs.Reason(change.Reason),
		Because: verbs.Because(change, address), DeferredReason: change.DeferredReason,
		differ: d, change: change,
	}
	if address.Mode == planfile.ManagedResource {
		r.Keyword = "resource"
	}
	if change.MovedFrom != nil {
		r.MovedFrom = d.Mask.Address(*change.MovedFrom).String()
	}
	if change.Import != nil {
		r.ImportFrom = d.importSource(change).String()
	}
	return r
}

func (d *Differ) importSource(change *planfile.ResourceChange) Value {
	source := value.NewString(change.Import.ID)
	switch {
	case change.Import.Unknown:
		source = value.NewUnknown(nil)
	case change.Import.ID == "":
		source = change.Import.Identity
	}
	return Masked(d.Mask.Beside(change.Address, source))
}

// Invocation describes the call of an action.
func (d *Differ) Invocation(call *planfile.Invocation) *Resource {
	r := &Resource{
		Address: d.Mask.AddressText(call.Address), Keyword: "action", Verb: verbs.Invoke, Action: planfile.NoOp,
		DeferredReason: call.DeferredReason, differ: d, call: call,
	}
	r.Type, r.Name = call.TypeAndName()
	r.Because = verbs.CalledBecause(call, d.Mask.AddressText)
	return r
}

// ChangeOf returns the change behind a resource that this Differ made, secrets and all. It is nil for an action.
// A writer has no Differ, and so no way to it.
func (d *Differ) ChangeOf(r *Resource) *planfile.ResourceChange {
	if r.differ != d {
		return nil
	}
	return r.change
}

// ModuleKey returns the names of the module calls that lead to the resource, joined by dots.
func (r *Resource) ModuleKey() string { return planfile.Address{Module: r.Module}.ModuleKey() }

// IsExplained reports whether the plan gives a reason for a replacement in place of attributes that force it.
func (r *Resource) IsExplained() bool {
	return r.Verb == verbs.Replace && r.Reason != "" && len(r.change.ReplacePaths) == 0
}

// noSchema still says that a value is a block, whose members are attributes.
var noSchema = &schema.Block{}

func (d *Differ) lens() *lens { return &lens{mask: d.Mask, showsKeys: d.ShowKeys} }

func (d *Differ) top(ref schema.Ref) place {
	block := d.Plan.Schemas.Lookup(ref).Block
	if block == nil {
		block = noSchema
	}
	return place{layout: layout{block: block}, lens: d.lens()}
}

// Tree compares the object's two sides. The parts of the result are its attributes. It keeps no copy.
func (r *Resource) Tree() *Node { return r.TreeIn(nil) }

// TreeIn is Tree for a caller that is done with the result before it resets nodes.
func (r *Resource) TreeIn(nodes *slab.Slab[Node]) *Node {
	d, change := r.differ, r.change
	if change == nil {
		return new(d.top(r.call.SchemaRef()).only(Same, opened(d.Mask.Invocation(*r.call))))
	}
	at := d.top(change.Address.SchemaRef(change.Provider))
	at.nodes = nodes
	before, after := d.Mask.Sides(change)
	old, now := opened(before), opened(after)
	switch {
	case old.Kind() == value.Null || change.Action == planfile.Read:
		return new(at.only(Added, now))
	case change.Action == planfile.Forget:
		now = old
	case !old.Kind().IsMapping() || !now.Kind().IsMapping():
		return new(at.whole(Removed, old, now))
	case r.relevant != nil:
		now = onlyAt(old, now, r.relevant)
	}
	at.forces = change.ReplacePaths
	root := at.node(Edited, BothSides, old, now)
	root.setParts(Mapping, at.compareMembers(old, now))
	if change.Action == planfile.Update {
		markSensitivityChanges(&root, change)
	}
	root.Invisible = invisibleInAll(root.parts)
	if d.Evaluator != nil {
		d.markRecomputed(&root, change)
	}
	return &root
}

// Sides returns the attributes before and after a change, without comparing them.
func (d *Differ) Sides(change *planfile.ResourceChange) (old, now Value) {
	if change.Action == planfile.NoOp {
		old = d.Attributes(change.Address, change.Provider, change.Before)
		return old, old
	}
	before, after := d.Mask.Sides(change)
	return Masked(*opened(before)), Masked(*opened(after))
}

// Attributes returns one value of a resource instance, such as that in a state.
func (d *Differ) Attributes(address planfile.Address, provider planfile.Provider, stored value.Lazy) Value {
	return Masked(*opened(d.Mask.Resource(address, provider, stored.Get())))
}

// Identity compares the object's identity. It gives no node if that stays the same.
func (r *Resource) Identity() []Node {
	mask := r.differ.Mask
	before := mask.Beside(r.change.Address, r.change.BeforeIdentity.Get())
	after := mask.Beside(r.change.Address, r.change.AfterIdentity.Get())
	if before.Equal(after) {
		return nil
	}
	return Values("identity", before, after, mask)
}

// IsFromJSON reports whether the plan was read from JSON, which records no types.
func (r *Resource) IsFromJSON() bool { return r.differ.Plan.Document != nil }

// opened returns a resource's value with a mark on the whole moved to its attributes, so that their names can show.
func opened(v value.Value) *value.Value {
	if v.IsSensitive() && v.Kind().IsMapping() {
		v = v.Unmark().Rewrite(func(_ value.Step, member value.Value) value.Value { return member.Mark() })
	}
	return &v
}

// onlyAt returns after with every attribute that no path leads into set back to what it was.
func onlyAt(before, after *value.Value, paths []value.Path) *value.Value {
	return new(after.Rewrite(func(step value.Step, member value.Value) value.Value {
		if slices.ContainsFunc(paths, func(path value.Path) bool { return len(path) == 0 || path[0].Matches(step) }) {
			return member
		}
		return before.Get(step.Name)
	}))
}

// Output is the change to an output of the root module.
type Output struct {
	Name   string
	Action planfile.Action
	// Nodes are two if a value of another shape takes the old one's place.
	Nodes []Node
}

// Output compares the two sides of an output.
func (d *Differ) Output(output *planfile.OutputChange) Output {
	before := d.Mask.Output(output.Name, output.Before.Get())
	after := d.Mask.Output(output.Name, output.After.Get())
	at := place{step: value.Step{Name: output.Name}, lens: d.lens()}
	if output.Action == planfile.Create {
		return Output{output.Name, output.Action, []Node{at.only(Added, &after)}}
	}
	nodes := at.appendNullable(nil, &before, &after)
	if nodes[0].Op == Same {
		nodes[0].Op, nodes[0].Invisible = Edited, Sensitivity
	}
	return Output{output.Name, output.Action, nodes}
}
