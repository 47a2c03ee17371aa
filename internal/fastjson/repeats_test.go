package fastjson

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFindRepeat(t *testing.T) {
	for text, want := range map[string]Repeat{
		`{"a":1,"a":2}`:                         {"a", 0},
		`{"b":1,"a":2,"c":3,"b" : 4}`:           {"b", 0},
		`{"a":1,"\u0061":2}`:                    {"a", 0},
		`[0,{"x":{"k":{"y":1},"j":[],"k":2}}]`:  {"k", 8},
		`{"a":{"a":{"a":"a"}},"b":[{"a":"a"}]}`: {},
		`{"a":"\"a\":{","A":["a","a"]}`:         {},
		`}{"a":1,"a`:                            {},
		``:                                      {},
	} {
		repeat, found := FindRepeat(text, 10)
		assert.Equal(t, want, repeat, text)
		assert.Equal(t, want.Key != "", found, text)
	}
}

func TestFindRepeatStopsAtTheDepthThatAScannerRefuses(t *testing.T) {
	text := strings.Repeat(`{"a":`, 2) + `{"k":1,"k":2}}}`
	_, found := FindRepeat(text, 3)
	assert.True(t, found)
	_, found = FindRepeat(text, 2)
	assert.False(t, found)
}
