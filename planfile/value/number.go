package value

import (
	"math"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
)

// maxExponent is how far an exponent is written out; 1e5000000 in full would take seconds.
const maxExponent = 1000

// ParseNumber returns the number that text spells in JSON syntax, exactly.
func ParseNumber(text string) (Value, bool) {
	if !fastjson.IsNumber(text) {
		return Value{}, false
	}
	return newPrimitive(Number, plainDigits(text)), true
}

// plainDigits gives each number one spelling: no exponent and no needless zeros.
func plainDigits(text string) string {
	if !strings.ContainsAny(text, ".eE") && text != "-0" {
		return text
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	shift, err := strconv.Atoi(exponent)
	if exponent != "" && (err != nil || shift > maxExponent || shift < -maxExponent) {
		return text
	}
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits, point := whole+fraction, len(whole)+shift
	if point < 0 {
		digits, point = strings.Repeat("0", -point)+digits, 0
	}
	digits += strings.Repeat("0", max(0, point-len(digits)))
	text = strings.TrimLeft(digits[:point], "0")
	if text == "" {
		text = "0"
	}
	fraction = strings.TrimRight(digits[point:], "0")
	if fraction != "" {
		text += "." + fraction
	}
	if negative && text != "0" {
		return "-" + text
	}
	return text
}

func fromFloat(f float64) Value {
	precision := -1
	if f == math.Trunc(f) {
		precision = 0 // the shortest spelling of 2^64 would lose its last digits
	}
	return Value{header: header{kind: Number, float: true}, text: strconv.FormatFloat(f, 'f', precision, 64)}
}
