package places_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/places"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// holdNoValue names, as Type.Field, every field of the model that the walk leaves out.
var holdNoValue = []string{
	"Plan.Producer", "Plan.Version", "Plan.Time", "Plan.Mode", "Plan.Errored", "Plan.Applyable", "Plan.Complete",
	"Plan.EphemeralVariables", "Plan.Locks", "Plan.Redacted", "Plan.Sanitized", "Plan.Notes", "Plan.Schemas", "Plan.Limits",
	"Plan.Archive", "Plan.Document", // the file itself, which redact and showjson rewrite
	"Variable.Name", "OutputChange.Name", "OutputChange.Sensitive", "Change.Action",
	"ResourceChange.DeposedKey", "ResourceChange.Reason", "ResourceChange.DeferredReason",
	"Import.Unknown", "Provider.Source", "Backend.Type", "StateStore.Source", "StateStore.Version",
	"Check.Kind", "Check.Status", "CheckInstance.Status",
	"Invocation.DeferredReason", "Invocation.Position",
	"Trigger.Event", "Trigger.OnFailure", "Trigger.BlockIndex", "Trigger.ListIndex",
	"State.Version", "State.Lineage", "State.Serial", "StateOutput.Name", "StateOutput.Sensitive",
	"Instance.DeposedKey", "Instance.Tainted", "Instance.SchemaVersion", "Instance.Flat",
	"Instance.IdentitySchemaVersion", "Instance.CreateBeforeDestroy", "Instance.SkipDestroy",
}

const planted = "planted"

// eachLeaf calls visit for every field that is not in holdNoValue, and makes the lists and objects on the way to it.
func eachLeaf(v reflect.Value, path string, skipped map[string]bool, visit func(path string, leaf reflect.Value)) {
	switch v.Interface().(type) {
	case value.Value, value.Lazy, value.Path, planfile.Address, []byte:
		visit(path, v)
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		eachLeaf(v.Elem(), path, skipped, visit)
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		eachLeaf(v.Index(0), path, skipped, visit)
	case reflect.Struct:
		for field, member := range v.Fields() {
			name := v.Type().Name() + "." + field.Name
			if slices.Contains(holdNoValue, name) {
				skipped[name] = true
			} else if field.IsExported() {
				eachLeaf(member, path+"."+field.Name, skipped, visit)
			}
		}
	default:
		visit(path, v)
	}
}

// plant fills a field, and reports whether it knows how.
func plant(leaf reflect.Value) bool {
	for _, filling := range []any{
		planted, []byte(planted), value.NewString(planted), value.Ready(value.NewString(planted)),
		value.Path{{Name: planted}}, planfile.Address{Name: planted},
	} {
		if reflect.TypeOf(filling) == leaf.Type() {
			leaf.Set(reflect.ValueOf(filling))
			return true
		}
	}
	return false
}

func isPlanted(leaf reflect.Value) bool {
	if lazy, isLazy := leaf.Interface().(value.Lazy); isLazy {
		return lazy.Get().Reveal() == planted
	}
	return strings.Contains(fmt.Sprintf("%s", leaf.Interface()), planted)
}

type eraser struct{ dropped []string }

func (*eraser) Value(place places.Value)                  { place.Set(value.NewString("erased"), nil) }
func (*eraser) Address(planfile.Address) planfile.Address { return planfile.Address{} }
func (*eraser) Text(string) string                        { return "" }
func (e *eraser) Dropped(what string)                     { e.dropped = append(e.dropped, what) }

func (*eraser) Paths(_ *planfile.ResourceChange, paths []value.Path) []value.Path {
	return make([]value.Path, len(paths))
}

type model struct {
	Plan   *planfile.Plan
	States []*planfile.State
}

func TestEveryFieldOfTheModelIsAPlaceOrHoldsNoValue(t *testing.T) {
	const advice = "%s must be in walk.go or in holdNoValue"
	m, skipped := &model{}, map[string]bool{}
	eachLeaf(reflect.ValueOf(m), "", skipped, func(path string, leaf reflect.Value) {
		require.True(t, plant(leaf), advice, path)
		require.True(t, isPlanted(leaf), path)
	})
	assert.Len(t, skipped, len(holdNoValue), "holdNoValue names a field that is gone")

	e := &eraser{}
	places.Rewrite(m.Plan, m.States, e)
	eachLeaf(reflect.ValueOf(m), "", skipped, func(path string, leaf reflect.Value) {
		assert.False(t, isPlanted(leaf), advice, path)
	})
	assert.Len(t, e.dropped, 7, "two for each of the three lists of changes, and one for the state")
}

func TestEachKindIsReadAloneAndNothingChanges(t *testing.T) {
	m := &model{}
	eachLeaf(reflect.ValueOf(m), "", map[string]bool{}, func(_ string, leaf reflect.Value) { plant(leaf) })
	for kind, want := range map[places.Kind]int{
		places.Variable: 1, places.Output: 3, places.Attributes: 7, places.Identity: 7, places.Import: 6,
		places.Settings: 2, places.Invocation: 1, places.Message: 2, places.AllKinds: 29,
	} {
		count := 0
		places.Values(m.Plan, m.States, kind, func(place places.Value) {
			count++
			assert.NotZero(t, place.Kind&kind)
			assert.Equal(t, planted, place.Get().Reveal())
			assert.Equal(t, planted, place.Lazy().Get().Reveal())
		})
		assert.Equal(t, want, count, "kind %d", kind)
	}
	eachLeaf(reflect.ValueOf(m), "", map[string]bool{}, func(path string, leaf reflect.Value) {
		assert.True(t, isPlanted(leaf), path)
	})
}

func TestReadingDecodesAndAllocatesNothing(t *testing.T) {
	change := plantest.Change(t, "a_b.c", "{}", "{}")
	change.Before.Decode = func() value.Value { panic("decoded") }
	instance := &planfile.Instance{Attributes: change.Before}
	plan := plantest.New("", slices.Repeat([]*planfile.ResourceChange{change}, 100)...)
	state := &planfile.State{Instances: []*planfile.Instance{instance}}
	states, count := []*planfile.State{state, state}, 0
	visit := func(place places.Value) { count += 1 + len(place.Lazy().Sensitive) }
	allocations := testing.AllocsPerRun(1, func() {
		count = 0
		places.Values(plan, states, places.Attributes, visit)
	})
	assert.Zero(t, allocations)
	assert.Equal(t, 201, count, "the shared object comes once")
}
