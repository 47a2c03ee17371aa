// Package info gathers the facts about a plan that are not changes: who made it, for which state, and where it holds
// secrets.
package info

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Facts hold no secret, unless the plan's mask reveals them.
type Facts struct {
	Plan       string            `json:"plan"`
	Form       string            `json:"form"`
	Producer   planfile.Producer `json:"producer"`
	Version    string            `json:"version"`
	Time       time.Time         `json:"time,omitzero"`
	Mode       planfile.Mode     `json:"mode"`
	Errored    bool              `json:"errored"`
	Complete   bool              `json:"complete"`
	Redacted   bool              `json:"redacted"`
	HasChanges bool              `json:"has_changes"`
	Totals     diff.Totals       `json:"totals"`
	Targets    []string          `json:"targets,omitempty"`
	Backend    *Backend          `json:"backend,omitempty"`
	State      *State            `json:"state,omitempty"`
	Providers  []Provider        `json:"providers"`
	Modules    []Module          `json:"modules"`
	Variables  []Setting         `json:"variables"`
	Secrets    []secrets.Place   `json:"secrets"`
}

// Backend is where the state is kept.
type Backend struct {
	Type      string    `json:"type"`
	Workspace string    `json:"workspace"`
	Settings  []Setting `json:"settings"`
}

// State identifies the state that the plan starts from.
type State struct {
	Lineage string `json:"lineage"`
	Serial  uint64 `json:"serial"`
	Objects int    `json:"objects"`
}

// Provider is a provider that the plan uses or locks.
type Provider struct {
	Source  string   `json:"source"`
	Version string   `json:"version,omitempty"`
	Hashes  []string `json:"hashes,omitempty"`
}

// Module is a call of a module from a registry, a repository or an archive.
type Module struct {
	Address string `json:"address"`
	Source  string `json:"source"`
	// Version is the one that a registry gave, or for JSON input the constraint.
	Version string `json:"version,omitempty"`
}

// Setting is a variable or a backend's argument.
type Setting struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
	// Default is whether the variable was not set.
	Default bool `json:"default,omitempty"`
	// Text is the value on one line.
	Text string `json:"-"`
}

func setting(name string, marked value.Value) Setting {
	return Setting{Name: name, Value: secrets.Blank(marked).AppendJSON(nil), Text: secrets.Settled(marked).String()}
}

// Gather reads the facts.
func Gather(plan *loaded.Plan) (*Facts, error) {
	mask := plan.Mask
	f := &Facts{
		Plan: plan.Input.Name, Form: "saved plan", Producer: plan.Producer, Version: plan.Version,
		Time: plan.Made().UTC(), Mode: plan.Mode,
		Errored: plan.Errored, Complete: plan.Complete, Redacted: plan.Redacted, HasChanges: plan.HasChanges(),
		Totals:    diff.Total(plan.Plan),
		Providers: providers(plan.Plan), Modules: modules(plan), Variables: variables(plan),
	}
	for _, target := range plan.Targets {
		f.Targets = append(f.Targets, mask.AddressText(target))
	}
	state, err := plan.State()
	if err != nil {
		return nil, err
	}
	if plan.Input.Decrypted {
		f.Form = "encrypted saved plan"
	}
	if plan.Input.IsJSON {
		f.Form = "show -json"
	} else {
		f.State = &State{state.Lineage, state.Serial, len(state.Instances)}
		f.Backend = &Backend{plan.Backend.Type, mask.Text(plan.Backend.Workspace), []Setting{}}
		settings := mask.Settings(plan.Backend.Config)
		for _, member := range settings.Members() {
			if member.Value.Kind() != value.Null && (member.Value.Len() > 0 || member.Value.Kind().IsPrimitive()) {
				f.Backend.Settings = append(f.Backend.Settings, setting(member.Name, settings.Get(member.Name)))
			}
		}
	}
	if mask.Reveals() {
		if mask, err = secrets.Scan(plan.Plan, plan.Config, secrets.Options{}); err != nil {
			return nil, err
		}
	}
	f.Secrets = mask.Places()
	return f, nil
}

func providers(plan *planfile.Plan) []Provider {
	found := map[string]Provider{}
	for _, change := range plan.Changes {
		found[change.Provider.Source] = Provider{Source: change.Provider.Source}
	}
	for _, lock := range plan.Locks {
		found[lock.Source] = Provider{lock.Source, lock.Version, lock.Hashes}
	}
	list := slices.AppendSeq([]Provider{}, maps.Values(found))
	slices.SortFunc(list, func(a, b Provider) int { return strings.Compare(a.Source, b.Source) })
	return list
}

func modules(plan *loaded.Plan) []Module {
	list := []Module{}
	if plan.Config == nil {
		return list
	}
	for _, module := range plan.Config.Packages() {
		source := module.Source
		if !plan.Mask.Reveals() {
			source = plan.Mask.Text(config.WithoutCredentials(source))
		}
		list = append(list, Module{module.Address(), source, module.Version})
	}
	return list
}

func variables(plan *loaded.Plan) []Setting {
	list := []Setting{}
	for _, variable := range config.RootVariables(plan.Plan, plan.Config) {
		if slices.Contains(plan.EphemeralVariables, variable.Name) {
			continue
		}
		entry := setting(variable.Name, plan.Mask.Variable(variable.Name, variable.Value))
		_, isSet := plan.Variable(variable.Name)
		entry.Default = !isSet
		list = append(list, entry)
	}
	for _, name := range plan.EphemeralVariables {
		list = append(list, Setting{Name: name, Value: json.RawMessage("null"), Text: "(ephemeral, so not stored)"})
	}
	return list
}
