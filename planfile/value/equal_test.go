package value_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile/value"
)

func TestEachToleranceOverlooksOnlyItsOwnDifference(t *testing.T) {
	all := []value.Tolerance{
		value.MissingAsNull, value.AnySpelling, value.RoundedFloats,
		value.EmptyAsNull, value.ZeroAsNull, value.UnknownAsAny,
	}
	for _, c := range []struct {
		a, b string
		by   value.Tolerance
	}{
		{`{"a":1,"b":null}`, `{"a":1,"c":null}`, value.MissingAsNull},
		{`[2,true]`, `["2","true"]`, value.AnySpelling},
		{`18446744073709551616`, `18446744073709550000`, value.RoundedFloats},
		{`{"a":[]}`, `{"a":null}`, value.EmptyAsNull | value.ZeroAsNull},
		{`[0,false]`, `[null,""]`, value.ZeroAsNull},
		{`{"a":[1]}`, `{"a":"?"}`, value.UnknownAsAny},
		{`{"a":"?"}`, `{"a":[1]}`, 0},
		{`{"a":1}`, `{}`, 0},
		{`{}`, `{"a":1}`, 0},
		{`{"a":1}`, `{"b":1}`, 0},
		{`[1,null]`, `[1]`, 0},
		{`[1,2]`, `[2,1]`, 0},
		{`"0"`, `null`, 0},
		{`9007199254740993`, `9007199254740992`, 0},
	} {
		a, b := plantest.Value(t, c.a), plantest.Value(t, c.b)
		assert.False(t, a.Equal(b), "%s, %s", c.a, c.b)
		for _, tolerance := range all {
			got := a.Matches(b, value.AnyCollection|tolerance)
			assert.Equal(t, c.by&tolerance != 0, got, "%s, %s with %b", c.a, c.b, tolerance)
		}
	}
}

func TestIdenticalTellsKindsAndTypesApart(t *testing.T) {
	one := value.NewInt(1)
	for _, pair := range [][2]value.Value{
		{value.NewSequence(value.List, one), value.NewSequence(value.Set, one)},
		{value.NewMapping(value.Map), value.NewMapping(value.Object)},
		{value.NewUnknown(one.Type()), value.NewUnknown(nil)},
	} {
		assert.True(t, pair[0].Equal(pair[1]))
		assert.False(t, pair[0].Identical(pair[1]))
		assert.True(t, pair[0].Identical(pair[0].Mark()))
	}
}
