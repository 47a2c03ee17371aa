package policy

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Condition holds if the request's value for Key passes the test for one of Values or, if it is negated, for none.
type Condition struct {
	// Operator is spelled as in IAM, such as "ForAnyValue:StringNotLikeIfExists", or is Expression.
	Operator string
	Key      string
	Values   []string
}

// Expression is the operator of a condition in another language, which is known only to equal itself.
const Expression = "Expression"

// Equals returns the condition that a key has one of the values.
func Equals(key string, values ...string) Condition { return Condition{"StringEquals", key, values} }

// operator is an Operator taken apart.
type operator struct {
	// quantifier is "ForAnyValue", "ForAllValues" or empty.
	quantifier string
	// test is the positive form, such as "StringLike".
	test              string
	negated, ifExists bool
}

func (c Condition) operator() (o operator) {
	o.test = c.Operator
	if quantifier, test, found := strings.Cut(o.test, ":"); found {
		o.quantifier, o.test = quantifier, test
	}
	o.test, o.ifExists = strings.CutSuffix(o.test, "IfExists")
	if kind, test, found := strings.Cut(o.test, "Not"); found {
		o.test, o.negated = kind+test, true
	}
	if o.test == "ArnEquals" || o.test == "ArnLike" { // both take wildcards
		o.test = "StringLike"
	}
	return o
}

func (o operator) isText() bool { return strings.HasPrefix(o.test, "String") }

// IsNegated reports whether the condition holds for the values that it does not list.
func (c Condition) IsNegated() bool { return c.operator().negated }

// Requires reports whether only a request that has the key, with one of the values, meets the condition.
func (c Condition) Requires() bool {
	o := c.operator()
	return !o.negated && !o.ifExists && o.quantifier != "ForAllValues" && o.test != "Null"
}

// alternatives returns conditions of which one holds just when this one does.
func (c Condition) alternatives() []Condition {
	if o := c.operator(); o.negated || o.quantifier == "ForAllValues" || len(c.Values) < 2 {
		return []Condition{c}
	}
	alternatives := make([]Condition, len(c.Values))
	for i := range alternatives {
		alternatives[i] = Condition{c.Operator, c.Key, c.Values[i : i+1 : i+1]}
	}
	return alternatives
}

// unmet returns the wanted conditions that do not follow from the given ones.
func (c *comparison) unmet(given, wanted []Condition) (unmet []Condition) {
	for _, want := range wanted {
		implies := func(have Condition) bool {
			return c.spend(1+len(have.Values)*len(want.Values)) && have.implies(want)
		}
		if !slices.ContainsFunc(given, implies) {
			unmet = append(unmet, want)
		}
	}
	return unmet
}

func (c Condition) implies(other Condition) bool {
	a, b := c.operator(), other.operator()
	if !strings.EqualFold(c.Key, other.Key) || a.quantifier != b.quantifier || a.negated != b.negated {
		return false
	}
	// A plain negated test holds for a missing key anyway.
	if a.ifExists && !b.ifExists && (!b.negated || b.quantifier != "") {
		return false
	}
	if a.negated { // the longer list is the narrower condition
		c, a, other, b = other, b, c, a
	}
	for _, narrow := range c.Values {
		if !slices.ContainsFunc(other.Values, func(wide string) bool { return passes(a, narrow, b, wide) }) {
			return false
		}
	}
	return true
}

// passes reports whether all that passes test a for the narrow value also passes test b for the wide one.
func passes(a operator, narrow string, b operator, wide string) bool {
	const like, anyCase = "StringLike", "StringEqualsIgnoreCase"
	isOneText := a.isText() && (a.test != like || !isWild(narrow))
	switch {
	case a.test == b.test && narrow == wide:
		return true
	case b.test == anyCase:
		return isOneText && strings.EqualFold(narrow, wide)
	case a.isText() && b.isText():
		return a.test != anyCase && (b.test == like && covers(wide, narrow, false) || isOneText && narrow == wide)
	case a.test != b.test:
		return false
	case a.test == "Bool" || a.test == "Null":
		return strings.EqualFold(narrow, wide)
	case a.test == "IpAddress":
		inner, outer := Network(narrow), Network(wide)
		return outer.Contains(inner.Addr()) && outer.Bits() <= inner.Bits()
	}
	order, ok := compareBounds(narrow, wide)
	isUpper, isLower := strings.Contains(a.test, "LessThan"), strings.Contains(a.test, "GreaterThan")
	return ok && (isUpper && order <= 0 || isLower && order >= 0)
}

// Network reads a value of an IpAddress condition. The result is not valid if the text is none.
func Network(text string) netip.Prefix {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen())
	}
	prefix, _ := netip.ParsePrefix(text)
	return prefix
}

// compareBounds orders two numbers or two times.
func compareBounds(a, b string) (order int, ok bool) {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if errX == nil && errY == nil {
		return cmp.Compare(x, y), true
	}
	s, errS := time.Parse(time.RFC3339, a)
	t, errT := time.Parse(time.RFC3339, b)
	return s.Compare(t), errS == nil && errT == nil
}

// areIncomparable reports whether a wanted condition tests the key of a given one in a way that implies cannot relate.
func areIncomparable(given, wanted []Condition) bool {
	for _, want := range wanted {
		for _, have := range given {
			a, b := have.operator(), want.operator()
			isSameTest := a.test == b.test && a.test != Expression || a.isText() && b.isText()
			isAlike := isSameTest && a.quantifier == b.quantifier && a.negated == b.negated
			if !isAlike && strings.EqualFold(have.Key, want.Key) {
				return true
			}
		}
	}
	return false
}

var signs = map[string]string{
	"StringEquals": "=", "ArnEquals": "=", "Bool": "=", "NumericEquals": "=", "StringLike": "like", "ArnLike": "like",
	"StringNotEquals": "is not", "ArnNotEquals": "is not", "StringNotLike": "not like", "ArnNotLike": "not like",
	"IpAddress": "in", "NotIpAddress": "not in",
}

// String returns, for example, "aws:SourceIp in 10.0.0.0/8".
func (c Condition) String() string {
	values := strings.Join(c.Values, " or ")
	if c.Operator == Expression {
		return values
	}
	return c.Key + " " + cmp.Or(signs[c.Operator], c.Operator) + " " + values
}
