// Package secrets decides which values of a plan are secret, by the rules in docs/secrets.md.
//
// Scan reads the whole plan once. The methods of the result then return values with every secret part
// marked, and text and source with secrets cut out. Only the mask from Reveal hides nothing.
package secrets

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/places"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Mask knows the secrets of one plan. It is safe for concurrent use.
type Mask struct {
	reveals bool
	plan    *planfile.Plan
	states  []*planfile.State
	config  *config.Config // nil if it is unreadable

	resources map[planfile.Address]*resource
	pooled    map[schema.Ref]*pathSet // for types without a schema, what any instance marks
	variables map[string][]value.Path
	// ingredients are the parts of root variables that are built into a secret.
	ingredients map[string][]value.Path
	outputs     map[string][]value.Path
	literals    map[string][]Literal // by file

	learned []string
	matcher *matcher

	mutex   sync.Mutex
	guessed map[string]bool
}

// Scan finds the secrets of a plan. Without the configuration, nothing says which variables are sensitive,
// so all of them count as that.
func Scan(plan *planfile.Plan, cfg *config.Config) (*Mask, error) {
	m := &Mask{
		plan: plan, config: cfg, resources: map[planfile.Address]*resource{}, pooled: map[schema.Ref]*pathSet{},
		variables: map[string][]value.Path{}, ingredients: map[string][]value.Path{},
		outputs: map[string][]value.Path{}, literals: map[string][]Literal{}, guessed: map[string]bool{},
	}
	state, err := plan.State()
	if err != nil {
		return nil, err
	}
	previous, err := plan.PreviousState()
	if err != nil {
		return nil, err
	}
	m.states = []*planfile.State{state, previous}
	if err := m.scanResources(); err != nil {
		return nil, err
	}
	if cfg != nil {
		m.scanConfig()
	}
	m.each(places.Variable|places.Output, m.noteMarks)
	m.each(places.Variable|places.Output|places.Settings|places.Invocation, m.learnAt)
	m.each(places.Variable, m.markIngredients)
	if plan.Redacted { // a placeholder is no secret, and "redacted-1" is a part of many others
		m.learned = slices.DeleteFunc(m.learned, isRedactedPlaceholder)
	}
	inKeys := keySpellings(m.learned)
	m.matcher = newMatcher(append(withEncodings(m.learned), inKeys...))
	return m, nil
}

// Reveal returns the mask for a user who asked to see secrets. It removes the plan's own marks too.
func Reveal() *Mask { return &Mask{reveals: true} }

// Reveals reports whether the mask came from Reveal.
func (m *Mask) Reveals() bool { return m.reveals }

var whole = []value.Path{{}}

func (m *Mask) each(kinds places.Kind, visit func(places.Value)) {
	places.Values(m.plan, m.states, kinds, visit)
}

// noteMarks makes what one value of a variable or an output hides apply to all of its values.
func (m *Mask) noteMarks(place places.Value) {
	switch {
	case place.Kind == places.Variable && m.config == nil:
		m.variables[place.Name] = whole
	case place.Kind == places.Output && place.Sensitive:
		m.outputs[place.Name] = whole
	case place.Kind == places.Output:
		m.outputs[place.Name] = slices.Concat(m.outputs[place.Name], place.Lazy().Sensitive)
	}
}

func (m *Mask) learnAt(place places.Value) {
	m.learn(m.At(place), place.Name, place.Kind == places.Variable)
}

// learn makes the copies of the marked parts of a value secret too.
func (m *Mask) learn(v value.Value, name string, isVariable bool) {
	eachHidden(v, name, false, func(name string, leaf value.Value) {
		m.learned = appendDistinctive(m.learned, name, leaf.Reveal(), isVariable)
	})
}

// markIngredients hides the parts of a variable that are built into a secret, but not their copies.
func (m *Mask) markIngredients(variable places.Value) {
	name := variable.Name
	variable.Get().MarkPaths(m.ingredients[name]).Walk(func(path value.Path, part value.Value) bool {
		if part.IsSensitive() && holdsDistinctive(part, name) {
			m.variables[name] = append(slices.Clip(m.variables[name]), slices.Clone(path))
		}
		return !part.IsSensitive()
	})
}

// keySpellings returns how secrets are spelled in an address, where that differs: there, "${" is "$${".
func keySpellings(secrets []string) (spellings []string) {
	for _, secret := range secrets {
		if strings.ContainsFunc(secret, func(r rune) bool { return r == '{' || !unicode.IsPrint(r) }) {
			key := planfile.Key{Kind: planfile.StringKey, Text: secret}.String()
			spellings = append(spellings, key[len(`["`):len(key)-len(`"]`)])
		}
	}
	return spellings
}

// eachHidden calls visit for each string and number in a marked part, with the nearest name above it.
func eachHidden(v value.Value, name string, hidden bool, visit func(name string, leaf value.Value)) {
	hidden = hidden || v.IsSensitive()
	if hidden && v.Kind() != value.Bool && v.Reveal() != "" {
		visit(name, v)
	}
	for _, member := range v.Members() {
		eachHidden(member.Value, cmp.Or(member.Name, name), hidden, visit)
	}
}

// At returns the value at a place, marked by the rules for its kind.
func (m *Mask) At(place places.Value) value.Value {
	switch place.Kind {
	case places.Variable:
		return m.Variable(place.Name, place.Get())
	case places.Output:
		return m.Output(place.Name, place.Get())
	case places.Attributes:
		return m.Resource(*place.Address, *place.Provider, place.Get())
	case places.Identity, places.Import:
		return m.Beside(*place.Address, place.Get())
	case places.Settings:
		return m.Settings(place.Get())
	case places.Invocation:
		return m.Invocation(*place.Call)
	}
	return m.Value(place.Get())
}

// Variable marks the value of a root variable.
func (m *Mask) Variable(name string, v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	return m.Value(markStrings(v.MarkPaths(m.variables[name]), name, isCredentialName))
}

// Output marks a value of a root output.
func (m *Mask) Output(name string, v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	return m.Value(v.MarkPaths(m.outputs[name]))
}

// Settings marks the settings of a backend or a provider.
func (m *Mask) Settings(v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	return m.Value(guess(v, nil))
}

// Invocation returns the marked settings of an action.
func (m *Mask) Invocation(call planfile.Invocation) value.Value {
	if m.reveals {
		return call.Config.Get().Unmark()
	}
	settings := call.Config.Get()
	return m.Value(settings.MarkPaths(m.ownPaths(call.SchemaRef(), settings)))
}

// Value marks the copies of secrets in any value, and URLs with a password. Marks that it has stay.
func (m *Mask) Value(v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	return markWhere(v, m.Contains, m.Contains)
}

// Contains reports whether text holds a secret of the plan, or a URL with a password.
func (m *Mask) Contains(text string) bool {
	if m.reveals || len(text) < minNamed {
		return false
	}
	start, _ := m.find(text)
	return start >= 0
}

func (m *Mask) find(text string) (start, end int) {
	start, end = m.matcher.find(text)
	if urlStart, urlEnd := findURLPassword(text); urlStart >= 0 && (start < 0 || urlStart <= start) {
		if start >= 0 && start < urlEnd {
			urlEnd = max(urlEnd, end)
		}
		return urlStart, urlEnd
	}
	return start, end
}

// Text cuts the secrets out of a message or an address.
func (m *Mask) Text(text string) string {
	return m.Replace(text, func(string) string { return value.Hidden })
}

// Address cuts the secrets out of an address's keys. Unlike a search of its text, that does not depend on quoting.
func (m *Mask) Address(address planfile.Address) planfile.Address {
	return ReplaceKeys(address, m.Text)
}

// ReplaceKeys passes each instance key of an address through replace. The labels are never secret.
func ReplaceKeys(address planfile.Address, replace func(key string) string) planfile.Address {
	if address.Key.Kind == planfile.StringKey {
		address.Key.Text = replace(address.Key.Text)
	}
	if !strings.Contains(address.Module, `"`) {
		return address
	}
	steps := address.ModuleSteps()
	for i := range steps {
		steps[i].Key.Text = replace(steps[i].Key.Text)
	}
	address.Module = planfile.FormatModule(steps)
	return address
}

// Replace puts what substitute returns in the place of each secret in text.
func (m *Mask) Replace(text string, substitute func(secret string) string) string {
	if !m.Contains(text) {
		return text
	}
	var out strings.Builder
	for start, end := m.find(text); start >= 0; start, end = m.find(text) {
		out.WriteString(text[:start])
		out.WriteString(substitute(text[start:end]))
		text = text[end:]
	}
	return out.String() + text
}

// Holds reports whether text holds one of the very secrets that Scan found.
func (m *Mask) Holds(text string) bool {
	start, _ := m.matcher.find(text)
	return start >= 0
}

// Warnings says where masking is less than sure. Call it after the values have been masked.
func (m *Mask) Warnings() (warnings []string) {
	if m.reveals {
		return nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if names := slices.Sorted(maps.Keys(m.guessed)); len(names) > 0 {
		const most = 5
		if len(names) > most {
			names = append(names[:most], fmt.Sprintf("%d more", len(names)-most))
		}
		warnings = append(warnings, "no schema covers "+strings.Join(names, ", ")+
			", so masking there was a guess from names; --schema with the output of `providers schema -json` settles it")
	}
	if m.plan.Document != nil && !m.plan.Since("0.15") {
		warnings = append(warnings, "JSON from before Terraform 0.15 records no sensitivity, so secrets may show; the saved plan is safer")
	}
	return warnings
}

// UnreadableConfig returns the warning for a Scan that had to do without the configuration.
func UnreadableConfig(cause error) string {
	return "the configuration could not be read, so every variable counts as sensitive: " + cause.Error()
}

// Blank returns v with each marked part that holds anything replaced by the words that stand for a secret.
func Blank(v value.Value) value.Value {
	if !v.HasSensitive() {
		return v
	}
	if v.IsSensitive() && v.Kind() != value.Null && v.Kind() != value.Unknown {
		return value.NewString(value.Hidden)
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return Blank(member) })
}
