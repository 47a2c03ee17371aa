package planfile

import (
	"sync"

	"github.com/planinspect/planinspect/planfile/value"
)

// State is a state that a plan embeds.
type State struct {
	// Version is the release that wrote the state.
	Version string
	Lineage string
	Serial  uint64
	// Outputs are sorted by name. After refresh they already hold the planned values that are known.
	Outputs []StateOutput
	// Instances are in the order of the file. See [State.Sorted].
	Instances []*Instance
	Checks    []Check

	stored []storedInstance // in the order of the file
	// resources is where the list of them stands in the text. It is empty unless there is exactly one.
	resources textRange
}

type textRange struct{ start, end int }

type storedInstance struct {
	*Instance
	text string
}

// StateOutput is the stored value of a root output.
type StateOutput struct {
	Name       string
	Value      value.Value
	Sensitive  bool
	Deprecated string
}

// Instance is one stored object of a resource instance.
type Instance struct {
	Address       Address
	DeposedKey    string
	Provider      Provider
	Tainted       bool
	SchemaVersion int64
	Attributes    value.Lazy
	// Flat is whether Attributes is the map of dotted names to strings that Terraform 0.11 stored.
	Flat                  bool
	Identity              value.Lazy
	IdentitySchemaVersion int64
	Dependencies          []string
	CreateBeforeDestroy   bool
	SkipDestroy           bool
	// Private is the provider's own data, in base64.
	Private string
}

// Sorted returns the instances in the order of [Plan.Changes].
func (s *State) Sorted() []*Instance {
	instances := append([]*Instance(nil), s.Instances...)
	sortByAddress(instances, func(i *Instance) (*Address, string) { return &i.Address, i.DeposedKey })
	return instances
}

// State returns the state after refresh, which the changes start from. It is read on the first call.
// A plan that holds none gives an empty state. Changes to it are written only after [Plan.SetState].
func (p *Plan) State() (*State, error) { return p.state.get() }

// PreviousState returns the state before refresh. It is empty before Terraform 0.15.3.
// It may share an *Instance with [Plan.State] where refresh changed nothing, so copy one before changing it.
func (p *Plan) PreviousState() (*State, error) { return p.previous.get() }

// SetState replaces the state after refresh.
func (p *Plan) SetState(state *State) { p.state.set(state) }

// SetPreviousState replaces the state before refresh.
func (p *Plan) SetPreviousState(state *State) { p.previous.set(state) }

type stateSlot struct {
	mutex    sync.Mutex
	load     func() (*State, error)
	replaced *State
}

func (s *stateSlot) get() (*State, error) {
	s.mutex.Lock()
	load, replaced := s.load, s.replaced
	s.mutex.Unlock()
	switch {
	case replaced != nil:
		return replaced, nil
	case load == nil:
		return &State{}, nil
	}
	return load()
}

func (s *stateSlot) set(state *State) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.replaced = state
}

func (s *stateSlot) preload() {
	defer func() { _ = recover() }() // the next call of load panics again, where the caller can handle it
	_, _ = s.load()
}
