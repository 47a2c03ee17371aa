package diff_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

func drifted(t *testing.T, applied, found, planned string, sensitive ...string) (change, drift *diff.Resource) {
	t.Helper()
	plan := plantest.New("", plantest.Change(t, "x_y.a", found, planned, sensitive...))
	plan.Drift = []*planfile.ResourceChange{plantest.Change(t, "x_y.a", applied, found, sensitive...)}
	opened := judgetest.Open(t, plan)
	differ := &diff.Differ{Plan: opened.Plan, Mask: opened.Mask}
	return differ.Resource(opened.Changes[0]), differ.Resource(opened.Drift[0])
}

func TestUndoneDrift(t *testing.T) {
	for name, test := range map[string]struct{ applied, found, planned, want string }{
		"set back":        {`{"a":1,"b":1}`, `{"a":2,"b":1}`, `{"a":1,"b":2}`, "[a]"},
		"kept":            {`{"a":1,"b":1}`, `{"a":2,"b":1}`, `{"a":2,"b":2}`, "[]"},
		"a third value":   {`{"a":1}`, `{"a":2}`, `{"a":3}`, "[]"},
		"computed":        {`{"a":1}`, `{"a":2}`, `{"a":"?"}`, "[]"},
		"null and zero":   {`{"a":null,"b":null}`, `{"a":[],"b":false}`, `{"a":null,"b":null}`, "[]"},
		"JSON layout":     {`{"a":"{\"b\": 1}"}`, `{"a":"{\"b\":1}"}`, `{"a":"{\"b\": 1}"}`, "[]"},
		"in a block":      {`{"a":[{"b":1,"c":1}]}`, `{"a":[{"b":2,"c":1}]}`, `{"a":[{"b":1,"c":2}]}`, "[a[0].b]"},
		"an element goes": {`{"a":[1]}`, `{"a":[1,2]}`, `{"a":[1,3]}`, "[a]"},
		"one comes back":  {`{"a":[1,2]}`, `{"a":[1]}`, `{"a":[1,2,3]}`, "[a]"},
		"one stays":       {`{"a":[1]}`, `{"a":[1,2]}`, `{"a":[1,2,3]}`, "[]"},
		"mirrored": {
			`{"tags":null,"tags_all":{"b":"1"}}`, `{"tags":{"a":"1"},"tags_all":{"a":"1"}}`,
			`{"tags":{},"tags_all":{"b":"1"}}`, "[tags.a tags_all.b]",
		},
		"an edited default tag": {
			`{"tags":{},"tags_all":{"a":"1"}}`, `{"tags":{"a":"1"},"tags_all":{"a":"1"}}`,
			`{"tags":{},"tags_all":{"a":"2"}}`, "[]",
		},
		"a default tag edited by hand": {
			`{"tags":{},"tags_all":{"a":"1"}}`, `{"tags":{"a":"2"},"tags_all":{"a":"2"}}`,
			`{"tags":{},"tags_all":{"a":"1"}}`, "[tags.a]",
		},
		"inside a secret": {`{"s":{"key":1}}`, `{"s":{"key":2}}`, `{"s":{"key":1}}`, "[s]"},
	} {
		change, drift := drifted(t, test.applied, test.found, test.planned, "s")
		assert.Equal(t, test.want, fmt.Sprint(change.UndoneDrift()), name)
		assert.False(t, change.RecreatesDeleted(), name)
		assert.Empty(t, drift.UndoneDrift(), name)
	}
}

func TestRecreatesDeleted(t *testing.T) {
	change, drift := drifted(t, `{"a":1}`, "null", `{"a":1}`)
	assert.True(t, change.RecreatesDeleted())
	assert.Empty(t, change.UndoneDrift())
	assert.False(t, drift.RecreatesDeleted())
}
