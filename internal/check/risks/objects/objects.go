// Package objects judges what happens to single objects, by the tables of package catalog. It also has the three
// risks that need no table: undoes-drift, count-shift and runs-code.
//
// Most changes of a large plan touch nothing that a table names. So a change is first screened on its stored values,
// which costs no masking, and only one that passes is judged, on masked values.
package objects

import (
	"slices"

	"github.com/planinspect/planinspect/internal/check/risks/catalog"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/planfile"
)

// Judge raises the risks of single objects.
var Judge = judge.Judge{Run: run, Knows: catalog.Knows}

// plan is a judge.Plan, with what is worked out once for all of its changes.
type plan struct {
	*judge.Plan
	// changes are those to managed resources.
	changes []*planfile.ResourceChange
	kinds   map[string]*kind
	owners  *owners
}

// kind is the rows of the catalog that apply to one resource type.
type kind struct {
	catalog.Type
	locks []catalog.Lock
	// watched are the top-level attributes that the rows read.
	watched []string
	// mattersWhenNew is whether any row applies to a new object.
	mattersWhenNew bool
}

func run(judged *judge.Plan) {
	p := &plan{Plan: judged, kinds: map[string]*kind{}}
	for _, change := range p.Changes {
		if change.Address.Mode == planfile.ManagedResource && change.Action != planfile.NoOp {
			p.changes = append(p.changes, change)
		}
	}
	for _, change := range p.changes {
		p.judgeObject(change, p.kindOf(change))
	}
	p.judgeDrift()
	p.judgeShifts()
	p.judgeProvisioners()
	p.judgeActions()
}

func (p *plan) judgeObject(change *planfile.ResourceChange, k *kind) {
	if change.Action.Includes(planfile.Delete) {
		p.judgeLocks(change, k)
		p.judgeLoss(change, k)
	}
	if edited := k.screen(change); edited != nil {
		p.judgeSettings(change, k, edited)
		p.judgeExpiries(change, k)
	}
}

// screen returns the watched attributes that a change edits. Without one, no setting or expiry can apply.
func (k *kind) screen(change *planfile.ResourceChange) (edited []string) {
	hasBothSides := change.Action == planfile.Update || change.Action.IsReplace()
	if len(k.watched) == 0 || !hasBothSides && (change.Action != planfile.Create || !k.mattersWhenNew) {
		return nil
	}
	before, after := change.Before.Get(), change.After.Get()
	for _, name := range k.watched {
		if !before.Get(name).Equal(after.Get(name)) {
			edited = append(edited, name)
		}
	}
	return edited
}

func (p *plan) kindOf(change *planfile.ResourceChange) *kind {
	resourceType := change.Address.Type
	if p.kinds[resourceType] != nil {
		return p.kinds[resourceType]
	}
	block := p.Schemas.Lookup(change.Address.SchemaRef(change.Provider)).Block
	mayHave := func(path string) bool { return block == nil || block.Attribute(topOf(path)) != nil }
	k := &kind{Type: catalog.Lookup(resourceType)}
	k.Settings = slices.Clip(k.Settings) // so that appending leaves the catalog alone
	addFitting := func(settings []catalog.Setting) {
		for _, setting := range settings {
			if mayHave(setting.Path) {
				k.Settings = append(k.Settings, setting)
			}
		}
	}
	addFitting(catalog.Common)
	if catalog.Holder(resourceType) == "" { // on the others, data-loss reports a protection that goes
		addFitting(catalog.ProtectionSettings())
	}
	for _, lock := range catalog.Locks() {
		if mayHave(lock.Path) {
			k.locks = append(k.locks, lock)
		}
	}
	for _, setting := range k.Settings {
		for name := range attributesOf(setting) {
			k.watch(name)
		}
		k.mattersWhenNew = k.mattersWhenNew || setting.Effect.WhenNew
	}
	for _, expiry := range k.Expiries {
		k.watch(topOf(expiry.Rules))
		k.mattersWhenNew = k.mattersWhenNew || expiry.Of != ""
	}
	p.kinds[resourceType] = k
	return k
}

func (k *kind) watch(name string) {
	if !slices.Contains(k.watched, name) {
		k.watched = append(k.watched, name)
	}
}
