package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// doubts is a set of reasons why expressions that mean the same can still give different values.
type doubts uint8

const (
	files doubts = 1 << iota
	clock
	machine
	ephemeral
	freshCredentials
)

var doubtWords = []struct {
	doubt doubts
	words string
}{
	{files, "files that are read during apply"},
	{clock, "the time and random values during apply"},
	{machine, "paths of the machine that applies"},
	{ephemeral, "ephemeral values, which no plan stores"},
	{freshCredentials, "credentials that data sources gave, which are not the same in both plans"},
}

// functionDoubts lists the functions whose result does not follow from their arguments.
var functionDoubts = map[string]doubts{
	"file": files, "filebase64": files, "filebase64sha256": files, "filebase64sha512": files, "fileexists": files,
	"filemd5": files, "fileset": files, "filesha1": files, "filesha256": files, "filesha512": files,
	"templatefile": files,
	"timestamp":    clock, "uuid": clock, "bcrypt": clock,
	"abspath": machine, "pathexpand": machine,
}

// doubt notes a place whose meaning is the same in both plans. The place must hold no instance key.
func (c *comparison) doubt(found doubts, place string) {
	if found == 0 {
		return
	}
	if c.name != "" {
		place = c.name + ": " + place
	}
	c.doubted[place] |= found
}

// listDoubts gives each kind of doubt one line, however many plans and places it concerns.
func (r *Result) listDoubts() {
	const most = 3
	all := slices.Sorted(maps.Keys(r.doubted))
	for _, kind := range doubtWords {
		isFree := func(place string) bool { return r.doubted[place]&kind.doubt == 0 }
		places := slices.DeleteFunc(slices.Clone(all), isFree)
		if len(places) == 0 {
			continue
		}
		line := kind.words + ", for " + strings.Join(places[:min(len(places), most)], ", ")
		if len(places) > most {
			line += fmt.Sprintf(" and %d more", len(places)-most)
		}
		r.NotCompared = append(r.NotCompared, line)
	}
}
