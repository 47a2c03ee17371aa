package eval

import (
	"errors"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
)

// A step is about one syntax node, or one part of a value that is built or looked through.
const (
	baseSteps      = 4_000_000
	stepsPerChange = 2_000
	// maxValueSteps bounds the memory of any one value, however large the plan.
	maxValueSteps = 1_000_000
	maxDepth      = 20_000
	bytesPerStep  = 32
	instanceSteps = 50
	objectSteps   = 12
	// Every pass over a set sorts it, and for anything but strings that means writing the elements out.
	textSetFactor, otherSetFactor = 12, 60
)

// ErrBudget is the error of an Evaluator that has stopped.
var ErrBudget = errors.New("evaluating the configuration takes more work than the limit allows")

type budget struct {
	left, depth int
	cut         bool
}

func newBudget(plan *planfile.Plan) budget {
	return budget{left: baseSteps + stepsPerChange*len(plan.Changes)}
}

// Err returns ErrBudget if anything was left unknown for lack of budget.
func (b *budget) Err() error {
	if b.cut {
		return ErrBudget
	}
	return nil
}

// fits refuses one large piece of work without ending the rest.
func (b *budget) fits(steps int) bool {
	if steps > b.left || steps > maxValueSteps {
		b.cut = true
		return false
	}
	return true
}

func (b *budget) spend(steps int) bool {
	if !b.fits(steps) {
		return false
	}
	b.left -= steps
	return true
}

func (b *budget) enter() bool {
	if b.depth >= maxDepth {
		b.cut = true
		return false
	}
	if !b.spend(1) {
		return false
	}
	b.depth++
	return true
}

func (b *budget) leave() { b.depth-- }

// weight is what it takes to work on some values.
type weight struct {
	steps int
	// widest is the most members of a tuple or an object. To unify their types takes quadratic time.
	widest int
	// vague is whether the type of a part is unknown, and huge whether a part could become a number such as 1e5000000.
	vague, huge bool
}

// weigh pays for looking through values. It reports false if they are too large.
func (b *budget) weigh(values ...cty.Value) (w weight, ok bool) {
	limit := min(b.left, maxValueSteps)
	for _, v := range values {
		w.add(v, 1, limit)
	}
	if w.steps > limit {
		b.left, b.cut = b.left-limit, true
		return w, false
	}
	return w, b.spend(w.steps)
}

// weighToConvert is weigh for values that are about to change their type.
func (b *budget) weighToConvert(values ...cty.Value) (w weight, ok bool) {
	const pairsPerStep = 128
	w, ok = b.weigh(values...)
	return w, ok && !w.huge && b.spend(w.widest*w.widest/pairsPerStep)
}

func (w *weight) add(v cty.Value, cost, limit int) {
	w.steps += cost
	switch t := v.Type(); {
	case !v.IsKnown() || v.IsNull():
		w.vague = w.vague || !v.IsKnown() && t.HasDynamicTypes()
	case t.IsPrimitiveType():
		w.huge = w.huge || isHuge(v)
		if t == cty.String {
			w.steps += len(v.AsString()) / bytesPerStep
		} else {
			w.steps += cost * digitSteps(v)
		}
	default:
		switch {
		case t.IsSetType() && t.ElementType() == cty.String:
			cost *= textSetFactor
		case t.IsSetType():
			cost *= otherSetFactor
		case t.IsObjectType():
			w.steps += objectSteps
			fallthrough
		case t.IsTupleType():
			w.widest = max(w.widest, v.LengthInt())
		}
		for it := v.ElementIterator(); w.steps <= limit && it.Next(); {
			_, member := it.Element()
			w.add(member, cost, limit)
		}
	}
}

// digitSteps is the work of writing a number out, which cty also does to compare fractions.
func digitSteps(v cty.Value) int {
	if v.Type() != cty.Number || !v.IsKnown() || v.IsNull() {
		return 0
	}
	const fraction = 100
	number := v.AsBigFloat()
	if exponent := number.MantExp(nil); !number.IsInt() || exponent > 64 {
		return fraction + min(max(exponent, -exponent), 1<<14)/8
	}
	return 0
}

// isHuge reports whether v is, or converts to, a number that takes seconds to add or to write out.
func isHuge(v cty.Value) bool {
	if v.Type() != cty.String || !v.IsKnown() || v.IsNull() {
		return config.IsHugeNumber(v)
	}
	return spellsHugeNumber(v.AsString())
}

func spellsHugeNumber(text string) bool {
	const mostDigits = 4000
	rest := strings.TrimLeft(text, "+-0123456789.")
	if rest == "" || rest == text || !strings.ContainsRune("eEpP", rune(rest[0])) {
		return rest == "" && len(text) > mostDigits
	}
	exponent, err := strconv.Atoi(rest[1:])
	return err == nil && (max(exponent, -exponent) > mostDigits || len(text) > mostDigits)
}
