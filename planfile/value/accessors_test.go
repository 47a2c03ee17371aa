package value_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/planfile/value"
)

func accessed(v value.Value) string {
	return fmt.Sprintf("%s | %s | %s | %s",
		fmt.Sprint(v.AsString()), fmt.Sprint(v.AsBool()), fmt.Sprint(v.AsInt()), fmt.Sprint(v.AsFloat()))
}

func TestTypedAccessors(t *testing.T) {
	const none = "false | false false | 0 false | 0 false"
	for text, want := range map[string]string{
		`"7"`:                 "7true | false false | 0 false | 0 false",
		`"true"`:              "truetrue | false false | 0 false | 0 false",
		`true`:                "false | true true | 0 false | 0 false",
		`false`:               "false | false true | 0 false | 0 false",
		`-3e2`:                "false | false false | -300 true | -300 true",
		`0.5`:                 "false | false false | 0 false | 0.5 true",
		`9223372036854775808`: "false | false false | 0 false | 9.223372036854776e+18 true",
		`1e999`:               none,
		`null`:                none,
		`[1]`:                 none,
	} {
		v, err := value.FromJSON(text, nil, 2)
		require.NoError(t, err)
		assert.Equal(t, want, accessed(v), text)
		assert.Equal(t, none, accessed(v.Mark()), "%s, marked", text)
	}
	assert.Equal(t, none, accessed(value.NewUnknown(nil)))
}

func TestMarshalIsRefused(t *testing.T) {
	_, err := json.Marshal(map[string]value.Value{"password": value.NewString("hunter2")})
	assert.EqualError(t, err, "json: error calling MarshalJSON for type value.Value: a value may hold secrets that are "+
		"not marked; use mask.JSON to hide them, or Value.AppendJSON to write them in clear")
}
