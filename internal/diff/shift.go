package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Shift is a resource or a module call with count, whose instances take over one another's values.
// That happens when an element joins or leaves the middle of the list behind it. Its text is masked.
type Shift struct {
	// Counted is the address of the resource or the module call, without the index.
	Counted  string
	IsModule bool
	// Instances are those that change, by index. A module has one for each of its resources that shifts.
	Instances []Shifted
}

// Shifted is the change to one instance in a Shift.
type Shifted struct {
	*Resource
	// Index is that of the counted resource or module.
	Index int64
	// From is the index that has the instance's new values now, or NoIndex if none has or it is destroyed.
	From int64
	// IsExact is whether each known new value is one that From or the instance itself has now.
	// Where it is false, the instance has an edit of its own too.
	IsExact bool
}

// NoIndex stands for no instance.
const NoIndex = -1

// series names the instances that differ in one index only.
type series struct {
	// module is the address of the counted module call, or "" if the resource itself is counted.
	module string
	// resource lacks its key if it is what is counted. Otherwise its Module is what follows the call's index.
	resource planfile.Address
}

type indexed struct {
	*planfile.ResourceChange
	index int64
	// depth is how many module steps lead to a counted module, itself included.
	depth int
}

// Shifts finds the instances that change because their indexes moved, in the order of the plan.
func (d *Differ) Shifts() (shifts []Shift) {
	order, members := allSeries(d.Plan.Changes)
	position := map[series]int{}
	for _, s := range order {
		first := members[s][0]
		instances := d.shifted(members[s])
		if instances == nil {
			continue
		}
		if s.module != "" {
			s.resource = planfile.Address{}
		}
		if _, seen := position[s]; !seen {
			position[s] = len(shifts)
			shifts = append(shifts, Shift{Counted: d.countedName(first), IsModule: s.module != ""})
		}
		shift := &shifts[position[s]]
		shift.Instances = append(shift.Instances, instances...)
	}
	for _, shift := range shifts {
		slices.SortStableFunc(shift.Instances, func(a, b Shifted) int { return cmp.Compare(a.Index, b.Index) })
	}
	return shifts
}

func (d *Differ) countedName(member indexed) string {
	address := d.Mask.Address(member.Address)
	if member.depth == 0 {
		address.Key = planfile.Key{}
		return address.String()
	}
	steps := address.ModuleSteps()
	return callAddress(steps[:min(member.depth, len(steps))])
}

// callAddress returns the address of a module instance without its last key.
func callAddress(steps []planfile.ModuleStep) string {
	steps = slices.Clone(steps)
	if len(steps) > 0 {
		steps[len(steps)-1].Key = planfile.Key{}
	}
	return planfile.FormatModule(steps)
}

// allSeries puts each change into one series for each index in its address.
func allSeries(changes []*planfile.ResourceChange) (order []series, members map[series][]indexed) {
	members = map[series][]indexed{}
	add := func(s series, member indexed) {
		known := members[s]
		if known == nil {
			order = append(order, s)
		}
		members[s] = append(known, member)
	}
	for _, change := range changes {
		address := change.Address
		isPlanned := change.Action != planfile.NoOp && change.DeposedKey == ""
		if address.Mode != planfile.ManagedResource || !isPlanned {
			continue
		}
		if address.Key.Kind == planfile.IntKey {
			resource := address
			resource.Key = planfile.Key{}
			add(series{resource: resource}, indexed{change, address.Key.Int, 0})
		}
		if !strings.Contains(address.Module, "[") {
			continue
		}
		steps := address.ModuleSteps()
		for i, step := range steps {
			if step.Key.Kind == planfile.IntKey {
				address.Module = planfile.FormatModule(steps[i+1:])
				add(series{callAddress(steps[:i+1]), address}, indexed{change, step.Key.Int, i + 1})
			}
		}
	}
	return order, members
}

func (m indexed) hasBothSides() bool { return m.Action == planfile.Update || m.Action.IsReplace() }

// leaf is one known string or number of an object.
type leaf struct{ attribute, below, text string }

// shifted returns the members of a series with their sources, or nil if they do not shift.
func (d *Differ) shifted(members []indexed) []Shifted {
	if !mayShift(members) {
		return nil
	}
	// With as many instances as before, one value that passes to another instance is likely to be chance.
	needed := 1
	if !slices.ContainsFunc(members, func(m indexed) bool { return !m.hasBothSides() }) {
		needed = 2
	}
	old, now := make([]value.Value, len(members)), make([]value.Value, len(members))
	for i, member := range members {
		old[i], now[i] = member.Before.Get(), member.After.Get()
	}
	sources := findSources(old, now)
	if len(sources) < needed {
		return nil
	}
	instances := make([]Shifted, len(members))
	for i, member := range members {
		instances[i] = Shifted{Resource: d.Resource(member.ResourceChange), Index: member.index, From: NoIndex}
		if source, found := sources[i]; found {
			instances[i].From = members[source].index
			instances[i].IsExact = isMadeOf(now[i], old[i], old[source])
		}
	}
	return instances
}

// mayShift samples the two ends of a series, so that one edit to thousands of instances decodes only a few.
func mayShift(members []indexed) bool {
	first := slices.IndexFunc(members, indexed.hasBothSides)
	if first < 0 || len(members) < 2 {
		return false
	}
	last := len(members) - 1
	for !members[last].hasBothSides() {
		last--
	}
	neighbour := func(i int) indexed {
		if i == 0 {
			return members[1]
		}
		return members[i-1]
	}
	return editsWhatDiffers(members[last], neighbour(last)) || editsWhatDiffers(members[first], neighbour(first))
}

// editsWhatDiffers reports whether an edit touches a part in which the old object differs from its neighbour.
// An edit that all instances share does not.
func editsWhatDiffers(member, neighbour indexed) (found bool) {
	old, now, other := member.Before.Get(), member.After.Get(), neighbour.Before.Get()
	now.Walk(func(path value.Path, part value.Value) bool {
		if !found && isTelling(part) {
			mine, _ := old.At(path)
			theirs, _ := other.At(path)
			found = !mine.Equal(part) && !mine.Equal(theirs)
		}
		return !found
	})
	return found
}

func isTelling(v value.Value) bool {
	return (v.Kind() == value.String || v.Kind() == value.Number) && !v.IsEmptyOrZero()
}

// editedNames returns the attributes that differ in any object that has both sides, sorted.
func editedNames(old, now []value.Value) []string {
	names := map[string]bool{}
	for i := range old {
		eachMember(old[i], now[i], func(name string, before, after *value.Value) {
			if before != nil && after != nil && !before.Equal(*after) {
				names[name] = true
			}
		})
	}
	return slices.Sorted(maps.Keys(names))
}

// leavesOf returns the leaves in some attributes of an object.
func leavesOf(object value.Value, names []string) (leaves []leaf) {
	for _, name := range names {
		object.Get(name).Walk(func(path value.Path, part value.Value) bool {
			if isTelling(part) {
				leaves = append(leaves, leaf{name, path.String(), part.Reveal()})
			}
			return true
		})
	}
	return leaves
}

// findSources maps each new object to the one other old object that alone has values which it takes.
func findSources(old, now []value.Value) map[int]int {
	const several = -1
	edited, owners := editedNames(old, now), map[leaf]int{}
	for i := range old {
		for _, l := range leavesOf(old[i], edited) {
			if _, isTaken := owners[l]; isTaken {
				owners[l] = several
			} else {
				owners[l] = i
			}
		}
	}
	wanted := make([][]leaf, len(now))
	for i := range now {
		wanted[i] = leavesOf(now[i], edited)
		for _, l := range wanted[i] {
			if owners[l] == i { // a value that its owner keeps does not move
				delete(owners, l)
			}
		}
	}
	sources := map[int]int{}
	for i := range now {
		var candidates []int
		for _, l := range wanted[i] {
			if owner, found := owners[l]; found && owner != several {
				candidates = append(candidates, owner)
			}
		}
		if len(slices.Compact(candidates)) == 1 {
			sources[i] = candidates[0]
		}
	}
	return sources
}

// isMadeOf reports whether each attribute of an object is as in one of two others, but for what is unknown or unset.
func isMadeOf(now, first, second value.Value) bool {
	const unset = value.AnyCollection | value.MissingAsNull | value.ZeroAsNull | value.UnknownAsAny
	return !slices.ContainsFunc(now.Members(), func(m value.Member) bool {
		return !first.Get(m.Name).Matches(m.Value, unset) && !second.Get(m.Name).Matches(m.Value, unset)
	})
}
