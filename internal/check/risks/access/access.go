// Package access judges permissions, as docs/permissions.md describes.
//
// Each row of a provider's table reads one side of a resource into entries of a holder, such as a role or a bucket.
// If a plan deletes an aws_iam_role_policy and attaches a new aws_iam_policy to the same role, that role has
//
//	before   the inline policy's statements
//	after    an attachment, which stands for the statements of the new policy
//
// Package policy subtracts the two sides, and each difference is reported at the resource whose entry caused it.
package access

import (
	"slices"
	"sync"

	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// Judge raises access-gained, access-lost, exposure and not-judged.
var Judge = judge.Judge{
	Run: func(plan *judge.Plan) {
		r := newRun(plan)
		r.readPlan()
		r.report(r.differences())
	},
	// Of a manifest, only the four kinds of RBAC are judged.
	Knows: func(resourceType string) bool { return resourceType != manifestType && rowsOf(resourceType) != nil },
}

// row is one place where a type of resource writes permissions.
type row struct {
	resourceType string
	holder       *kind
	// by is the attribute that names the holders, or itself, or implied.
	by string
	reader
}

const (
	// itself is for the resource that is the holder.
	itself = "(itself)"
	// implied leaves it to the kind to find the holder.
	implied = "(implied)"
)

// reader adds to a holder what one side of a resource gives it.
type reader interface{ read(object, *holder) }

// readFunc is a reader with no settings.
type readFunc func(object, *holder)

func (f readFunc) read(o object, h *holder) { f(o, h) }

var rowsByType = sync.OnceValue(func() map[string][]row {
	byType := map[string][]row{}
	for _, row := range slices.Concat(awsRows, googleRows, azureRows, kubernetesRows) {
		byType[row.resourceType] = append(byType[row.resourceType], row)
	}
	return byType
})

func rowsOf(resourceType string) []row {
	if rows := rowsByType()[resourceType]; rows != nil {
		return rows
	}
	return googleIAMRows(resourceType)
}

// run is the work on one plan.
type run struct {
	*judge.Plan
	rows      map[string][]row
	resources map[*planfile.ResourceChange]*resource
	edited    []*resource
	unread    []*resource
	holders   map[holderKey]*holder
	ordered   []*holder
	owners    map[*kind]map[alias][]*planfile.ResourceChange
	parsed    map[string]parsed
	// changes is filled when a reference is first followed.
	changes map[planfile.Address]*planfile.ResourceChange
	// places and roleNames fill in what Google and Azure compute, from what they computed before.
	places    map[holderKey]string
	roleNames map[string]string
}

func newRun(plan *judge.Plan) *run {
	return &run{
		Plan: plan, rows: map[string][]row{}, resources: map[*planfile.ResourceChange]*resource{},
		holders: map[holderKey]*holder{}, owners: map[*kind]map[alias][]*planfile.ResourceChange{},
		parsed: map[string]parsed{}, places: map[holderKey]string{}, roleNames: map[string]string{},
	}
}

func (r *run) rowsOf(change *planfile.ResourceChange) []row {
	if change.Address.Mode != planfile.ManagedResource || change.DeposedKey != "" {
		return nil
	}
	rows, found := r.rows[change.Address.Type]
	if !found {
		rows = rowsOf(change.Address.Type)
		r.rows[change.Address.Type] = rows
	}
	return rows
}

// readPlan reads what is edited, and then what stays beside it. A holder itself is read once something names it.
func (r *run) readPlan() {
	families := map[string]bool{}
	var others []*planfile.ResourceChange
	for _, change := range r.Changes {
		rows := r.rowsOf(change)
		if rows == nil {
			continue
		}
		if !r.isEdited(change) {
			others = append(others, change)
			continue
		}
		r.resources[change] = &resource{change: change, isEdited: true}
		r.edited = append(r.edited, r.resources[change])
		for _, row := range rows {
			families[row.holder.family] = true
		}
	}
	if r.edited == nil {
		return
	}
	for _, side := range sides {
		for _, edited := range r.edited {
			r.read(edited, side)
		}
	}
	matters := func(row row) bool {
		return row.by != itself && (families[row.holder.family] || families[row.holder.follows])
	}
	for _, change := range others {
		if slices.ContainsFunc(r.rowsOf(change), matters) {
			r.include(change)
		}
	}
	for ; len(r.unread) > 0; r.unread = r.unread[1:] {
		for _, side := range sides {
			r.read(r.unread[0], side)
		}
	}
}

func (r *run) isEdited(change *planfile.ResourceChange) bool {
	if change.Action != planfile.Update {
		return change.Action != planfile.NoOp && change.Action != planfile.Forget
	}
	old, now := r.Sides(change)
	if old.Len() != now.Len() {
		return true
	}
	for name, v := range now.Members() {
		if !diff.IsLabels(name) && !v.Equal(old.Get(name)) {
			return true
		}
	}
	return false
}

// include has a resource read, though it may not be edited.
func (r *run) include(change *planfile.ResourceChange) {
	if r.resources[change] == nil {
		r.resources[change] = &resource{change: change}
		r.unread = append(r.unread, r.resources[change])
	}
}

func (r *run) read(from *resource, side side) {
	o := r.object(from, side)
	for _, row := range r.rowsOf(from.change) {
		if o.exists() {
			for _, h := range o.holders(row.holder, row.by) {
				row.read(o, h)
			}
		}
	}
}
