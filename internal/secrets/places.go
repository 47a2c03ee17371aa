package secrets

import (
	"maps"
	"slices"
	"strconv"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Place says where a plan holds secrets, and never what they are.
type Place struct {
	// Section is "variables", "outputs", "backend", "resources" or "configuration".
	Section string `json:"section"`
	// Name is a variable, an output, a backend type, an address or a file.
	Name string `json:"name"`
	// Parts are attribute names or line numbers. There are none where the whole value is secret.
	Parts []string `json:"parts,omitempty"`
}

type placeList struct {
	mask   *Mask
	places []Place
	index  map[[2]string]int
}

// Places lists every secret of the plan. Unlike Scan, it decodes every value.
func (m *Mask) Places() []Place {
	list, plan := &placeList{mask: m, places: []Place{}, index: map[[2]string]int{}}, m.plan
	state, _ := plan.State() // Scan has read both
	previous, _ := plan.PreviousState()
	for _, variable := range plan.Variables {
		list.add("variables", variable.Name, m.Variable(variable.Name, variable.Value))
	}
	for _, output := range plan.Outputs {
		list.add("outputs", output.Name, m.Output(output.Name, output.Before.Get()))
		list.add("outputs", output.Name, m.Output(output.Name, output.After.Get()))
	}
	list.add("backend", plan.Backend.Type, m.Settings(plan.Backend.Config))
	if store := plan.Backend.Store; store != nil {
		list.add("backend", plan.Backend.Type, m.Settings(store.Config))
	}
	eachView(plan, []*planfile.State{state, previous}, func(address planfile.Address, provider planfile.Provider, view *value.Lazy) {
		if v := m.Resource(address, provider, view.Get()); v.HasSensitive() {
			list.add("resources", address.String(), v)
		}
	})
	for _, call := range plan.Invocations {
		list.add("resources", call.Address, m.Invocation(call))
	}
	for _, file := range slices.Sorted(maps.Keys(m.literals)) {
		for _, literal := range m.literals[file] {
			if file == "" {
				list.addPart("configuration", "constants", "")
			} else {
				list.addPart("configuration", file, "line "+strconv.Itoa(literal.Range.Start.Line))
			}
		}
	}
	return list.places
}

func (l *placeList) add(section, name string, marked value.Value) {
	for _, path := range marked.SensitivePaths() {
		if part, _ := marked.At(path); part.Len() > 0 || part.Reveal() != "" {
			l.addPart(section, l.mask.Text(name), l.mask.Text(path[:min(1, len(path))].String()))
		}
	}
}

func (l *placeList) addPart(section, name, part string) {
	i, listed := l.index[[2]string{section, name}]
	if !listed {
		i = len(l.places)
		l.index[[2]string{section, name}], l.places = i, append(l.places, Place{Section: section, Name: name})
	}
	if place := &l.places[i]; part != "" && !slices.Contains(place.Parts, part) {
		place.Parts = append(place.Parts, part)
	}
}
