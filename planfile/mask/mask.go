// Package mask finds the secrets in a plan, so that its values can be printed safely.
//
// A plan's own marks are incomplete in every release. A [Mask] adds what provider schemas and the configuration
// say, and finds copies. The values that it returns have every secret part marked, and
// [value.Value.String] hides those.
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
	if m.secrets, err = secrets.Scan(plan, cfg); err != nil {
		return nil, err
	}
	return m, nil
}

// Change returns both sides of a change to a resource.
func (m *Mask) Change(change *planfile.ResourceChange) (before, after value.Value) {
	before, after = m.secrets.Change(change)
	return inherited(before), inherited(after)
}

// Output returns both sides of a change to an output.
func (m *Mask) Output(change *planfile.OutputChange) (before, after value.Value) {
	return inherited(m.secrets.Output(change.Name, change.Before.Get())), inherited(m.secrets.Output(change.Name, change.After.Get()))
}

// Instance returns the attributes of an object in a state.
func (m *Mask) Instance(instance *planfile.Instance) value.Value {
	return inherited(m.secrets.Resource(instance.Address, instance.Provider, instance.Attributes.Get()))
}

// Variable returns the value of a variable.
func (m *Mask) Variable(variable planfile.Variable) value.Value {
	return inherited(m.secrets.Variable(variable.Name, variable.Value))
}

// Backend returns the settings of a backend.
func (m *Mask) Backend(backend planfile.Backend) value.Value {
	return inherited(m.secrets.Settings(backend.Config))
}

// Text cuts the plan's secrets out of any text, such as an address or a check's message.
func (m *Mask) Text(text string) string { return m.secrets.Text(text) }

// Warnings says where masking was a guess. Call it after the values have been masked.
func (m *Mask) Warnings() []string { return append(m.secrets.Warnings(), m.warnings...) }

// inherited marks all that is below a mark too, so that a caller who walks the members cannot step past it.
func inherited(v value.Value) value.Value {
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value {
		if v.IsSensitive() {
			member = member.Mark()
		}
		return inherited(member)
	})
}
