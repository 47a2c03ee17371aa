// Package objects judges what happens to single objects.
package objects

import "github.com/planinspect/planinspect/internal/check/risks/judge"

// Judge knows no type yet.
var Judge = judge.Judge{Run: func(*judge.Plan) {}, Knows: func(string) bool { return false }}
