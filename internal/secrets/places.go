package secrets

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/planinspect/planinspect/internal/places"
	"github.com/planinspect/planinspect/planfile/value"
)

// Place says where a plan holds secrets, and never what they are.
type Place struct {
	// Section is "variables", "outputs", "backend", "resources", "checks" or "configuration".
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

// sections are in the order in which they are listed.
var sections = []struct {
	name  string
	kinds places.Kind
}{
	{"variables", places.Variable},
	{"outputs", places.Output},
	{"backend", places.Settings},
	{"resources", places.Attributes | places.Identity | places.Import | places.Invocation},
	{"checks", places.Message},
}

// besideAttributes names the parts of a resource that are no attribute.
var besideAttributes = map[places.Kind]string{places.Identity: "(identity)", places.Import: "(import)"}

// Places lists every secret of the plan. Unlike Scan, it decodes every value.
func (m *Mask) Places() []Place {
	list := &placeList{mask: m, places: []Place{}, index: map[[2]string]int{}}
	for _, section := range sections {
		m.each(section.kinds, func(place places.Value) { list.add(section.name, place) })
	}
	for _, file := range slices.Sorted(maps.Keys(m.literals)) {
		for _, written := range m.literals[file] {
			switch {
			case !written.isSecret:
			case file == "":
				list.addPart("configuration", "constants", "")
			default:
				list.addPart("configuration", file, "line "+strconv.Itoa(written.place.Start.Line))
			}
		}
	}
	return list.places
}

func (l *placeList) add(section string, place places.Value) {
	if place.Repeats {
		return
	}
	l.mask.At(place).Walk(func(path value.Path, part value.Value) bool {
		if !l.mask.isSecretPart(part) {
			return !part.IsSensitive()
		}
		name := l.mask.AddressText(place.Name)
		if place.Address != nil {
			name = l.mask.Name(*place.Address)
		}
		first := path[:min(1, len(path))]
		l.addPart(section, name, cmp.Or(besideAttributes[place.Kind], l.mask.Text(first.String())))
		return false
	})
}

// isSecretPart tells the secrets from what is hidden only as a precaution, or because the producer hides it.
func (m *Mask) isSecretPart(part value.Value) bool {
	if part.IsSensitive() {
		return !part.IsEmpty() && part.Kind() != value.Unknown && !m.published[part.Reveal()]
	}
	reasons := reasonsIn(part.Reveal())
	if slices.Equal(reasons, []Reason{flows}) || slices.Equal(reasons, []Reason{remote}) {
		behind, _ := m.Behind(part.Reveal())
		return Hides(m.Value(behind))
	}
	return len(reasons) > 0 || HasCutKey(part)
}

func (l *placeList) addPart(section, name, part string) {
	i, listed := l.index[[2]string{section, name}]
	if !listed {
		i = len(l.places)
		l.index[[2]string{section, name}] = i
		l.places = append(l.places, Place{Section: section, Name: name})
	}
	if place := &l.places[i]; part != "" && !slices.Contains(place.Parts, part) {
		place.Parts = append(place.Parts, part)
	}
}
