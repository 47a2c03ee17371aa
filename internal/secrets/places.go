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

func (l *placeList) add(section string, place places.Value) {
	if place.Repeats {
		return
	}
	marked := l.mask.At(place)
	for _, path := range marked.SensitivePaths() {
		if part, _ := marked.At(path); part.IsEmpty() || part.Kind() == value.Unknown {
			continue
		}
		name := l.mask.AddressText(place.Name)
		if place.Address != nil {
			name = l.mask.Name(*place.Address)
		}
		first := path[:min(1, len(path))]
		l.addPart(section, name, cmp.Or(besideAttributes[place.Kind], l.mask.Text(first.String())))
	}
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
