package objects

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const day = 24 * 60 * 60

// unitSeconds has the units of Google's durations, and those of ISO 8601 that Azure uses.
var unitSeconds = map[string]float64{
	"s": 1, "m": 60, "h": 60 * 60, "d": day,
	"PTS": 1, "PTM": 60, "PTH": 60 * 60, "PD": day, "PW": 7 * day, "PM": 30 * day, "PY": 365 * day,
}

// amountOf reads a number, or a duration with one unit such as "86400s" or "P4W".
func amountOf(text string) (amount float64, ok bool) {
	const digits = "-.0123456789"
	start, end := strings.IndexAny(text, digits), strings.LastIndexAny(text, digits)+1
	if start < 0 {
		return 0, false
	}
	amount, err := strconv.ParseFloat(text[start:end], 64)
	unit := text[:start] + text[end:]
	if unit == "" {
		return amount, err == nil
	}
	return amount * unitSeconds[unit], err == nil && unitSeconds[unit] > 0
}

// amounts returns the values as numbers, largest first. If there is none, unset stands in, as it does for zero.
func (found values) amounts(unset float64) []float64 {
	var amounts []float64
	for _, v := range found {
		amount, ok := amountOf(v.Text())
		switch {
		case !ok:
			return nil
		case amount <= 0:
			amount = unset
		}
		amounts = append(amounts, amount)
	}
	if amounts == nil {
		return []float64{unset}
	}
	slices.SortFunc(amounts, func(a, b float64) int { return cmp.Compare(b, a) })
	return amounts
}

var noLimit = math.Inf(1)

// isLess compares the largest with the largest, the second with the second, and so on.
func isLess(these, those []float64) bool {
	for i := range min(len(these), len(those)) {
		if these[i] < those[i] {
			return true
		}
	}
	return false
}

// minorVersion finds the x of TLS 1.x. In the names of AWS's policies, a leading TLS13 is the highest version.
var minorVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:.*TLS13[-_]|.*?\D|)1[._-]?([0-3])(?:\D|$)`)
})

// leastTLS returns the x of the lowest TLS 1.x that a setting accepts. A name without a version accepts all.
func leastTLS(setting string) string {
	if match := minorVersion().FindStringSubmatch(setting); match != nil {
		return match[1]
	}
	return "0"
}
