package report

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// uniqueNames counts how often each name was asked for.
type uniqueNames map[string]int

// claim returns the name, numbered if it is taken.
func (taken uniqueNames) claim(name string) string {
	taken[name]++
	if taken[name] == 1 {
		return name
	}
	return taken.claim(name + " (" + strconv.Itoa(taken[name]) + ")")
}

// shortTitles cuts the start off each long title, but keeps enough to tell it from the others.
func shortTitles(titles []string) map[string]string {
	const roomy = 32
	owners := map[string]int{}
	for _, title := range titles {
		for _, end := range endsOf(title) {
			owners[end]++
		}
	}
	short := map[string]string{}
	for _, title := range titles {
		kept := title
		for _, end := range endsOf(title) {
			if utf8.RuneCountInString(kept) <= roomy || owners[end] > 1 {
				break
			}
			kept = end
		}
		short[title] = kept
		if kept != title {
			short[title] = "…" + kept
		}
	}
	return short
}

// endsOf returns the ends of a path that start at a separator, the longest first.
func endsOf(path string) (ends []string) {
	for i := 1; i < len(path); i++ {
		if strings.IndexByte(`/\-_`, path[i]) >= 0 {
			ends = append(ends, path[i:])
		}
	}
	return ends
}
