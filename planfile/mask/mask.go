// Package mask finds the secrets in a plan, so that its values can be printed safely.
//
// A plan's own marks are incomplete in every release. A [Mask] adds what provider schemas and the configuration
// say, and finds copies. The values that it returns have every secret part marked, and
// [value.Value.String] and [JSON] hide those. [value.Value.Reveal] and [value.Value.AppendJSON] do not.
package mask

import (
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Mask knows the secrets of one plan. It is safe for concurrent use.
type Mask struct {
	secrets  *secrets.Mask
	warnings []string
}

// New scans a plan, with its states and its configuration.
func New(plan *planfile.Plan) (*Mask, error) {
	m := &Mask{}
	cfg, err := config.Load(plan)
	if err != nil {
		m.warnings = []string{secrets.UnreadableConfig(err)}
	}
	if m.secrets, err = secrets.Scan(plan, cfg, secrets.Options{}); err != nil {
		return nil, err
	}
	return m, nil
}

// Change returns both sides of a change to a resource.
func (m *Mask) Change(change *planfile.ResourceChange) (before, after value.Value) {
	before, after = m.secrets.Change(change)
	return marked(change.Before.Get(), before), marked(change.After.Get(), after)
}

// Output returns both sides of a change to an output.
func (m *Mask) Output(change *planfile.OutputChange) (before, after value.Value) {
	before, after = change.Before.Get(), change.After.Get()
	return marked(before, m.secrets.Output(change.Name, before)), marked(after, m.secrets.Output(change.Name, after))
}

// Instance returns the attributes of an object in a state.
func (m *Mask) Instance(instance *planfile.Instance) value.Value {
	attributes := instance.Attributes.Get()
	return marked(attributes, m.secrets.Resource(instance.Address, instance.Provider, attributes))
}

// Variable returns the value of a variable.
func (m *Mask) Variable(variable planfile.Variable) value.Value {
	return marked(variable.Value, m.secrets.Variable(variable.Name, variable.Value))
}

// Backend returns the settings of a backend.
func (m *Mask) Backend(backend planfile.Backend) value.Value {
	return marked(backend.Config, m.secrets.Settings(backend.Config))
}

// JSON returns a value from a Mask as JSON, with the string [value.Hidden] in the place of each marked part.
func JSON(masked value.Value) []byte { return secrets.Blank(masked).AppendJSON(nil) }

// Text cuts the plan's secrets out of any text, such as an address or a check's message.
func (m *Mask) Text(text string) string { return m.secrets.Text(text) }

// Warnings says where masking was a guess. Call it after the values have been masked.
func (m *Mask) Warnings() []string { return append(m.secrets.Warnings(), m.warnings...) }

// marked returns the original value with a mark wherever the masked one hides anything. All that is below a mark
// gets one too, so that a caller who walks the members cannot step past it.
func marked(original, masked value.Value) value.Value {
	if masked.IsSensitive() || secrets.HasCut(masked.Reveal()) || secrets.HasCutKey(masked) {
		original = original.Mark()
	}
	return original.Rewrite(func(step value.Step, member value.Value) value.Value {
		if original.IsSensitive() {
			return marked(member, member.Mark())
		}
		part, _ := masked.At(value.Path{step})
		return marked(member, part)
	})
}
