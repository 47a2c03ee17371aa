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

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Mask knows the secrets of one plan. It is safe for concurrent use.
type Mask struct {
	reveals bool
	plan    *planfile.Plan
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
	if err := m.scanResources(state, previous); err != nil {
		return nil, err
	}
	if cfg != nil {
		m.scanConfig()
	}
	m.scanVariables()
	m.scanOutputs(state, previous)
	m.learn(m.Settings(plan.Backend.Config), "", false)
	if store := plan.Backend.Store; store != nil {
		m.learn(m.Settings(store.Config), "", false)
	}
	for _, call := range plan.Invocations {
		m.learn(m.Invocation(call), "", false)
	}
	if plan.Redacted { // a placeholder is no secret, and "redacted-1" is a part of many others
		m.learned = slices.DeleteFunc(m.learned, isRedactedPlaceholder)
	}
	m.matcher = newMatcher(withEncodings(m.learned))
	return m, nil
}

// Reveal returns the mask for a user who asked to see secrets. It removes the plan's own marks too.
func Reveal() *Mask { return &Mask{reveals: true} }

// Reveals reports whether the mask came from Reveal.
func (m *Mask) Reveals() bool { return m.reveals }

var whole = []value.Path{{}}

func (m *Mask) scanVariables() {
	for _, variable := range m.plan.Variables {
		if m.config == nil {
			m.variables[variable.Name] = whole
		}
		m.learn(m.Variable(variable.Name, variable.Value), variable.Name, true)
		variable.Value.MarkPaths(m.ingredients[variable.Name]).Walk(func(path value.Path, part value.Value) bool {
			if part.IsSensitive() && holdsDistinctive(part, variable.Name) {
				m.variables[variable.Name] = append(slices.Clip(m.variables[variable.Name]), slices.Clone(path))
			}
			return !part.IsSensitive()
		})
	}
}

func (m *Mask) scanOutputs(states ...*planfile.State) {
	for _, output := range m.plan.Outputs {
		m.outputs[output.Name] = slices.Concat(m.outputs[output.Name], output.Before.Sensitive, output.After.Sensitive)
		if output.Sensitive {
			m.outputs[output.Name] = whole
		}
	}
	for _, state := range states {
		for _, output := range state.Outputs {
			if output.Sensitive {
				m.outputs[output.Name] = whole
			}
			m.learn(m.Output(output.Name, output.Value), output.Name, false)
		}
	}
	for _, output := range m.plan.Outputs {
		m.learn(m.Output(output.Name, output.Before.Get()), output.Name, false)
		m.learn(m.Output(output.Name, output.After.Get()), output.Name, false)
	}
}

func (m *Mask) learn(v value.Value, name string, isVariable bool) {
	eachHidden(v, name, false, func(name string, leaf value.Value) {
		m.learned = appendDistinctive(m.learned, name, leaf.Reveal(), isVariable)
	})
}

// eachHidden calls visit for each string and number in a marked part, with the nearest name above it.
func eachHidden(v value.Value, name string, hidden bool, visit func(name string, leaf value.Value)) {
	if hidden = hidden || v.IsSensitive(); hidden && v.Kind() != value.Bool && v.Reveal() != "" {
		visit(name, v)
	}
	for _, member := range v.Members() {
		eachHidden(member.Value, cmp.Or(member.Name, name), hidden, visit)
	}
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
