package document

import (
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/planinspect/planinspect/planfile/value"
)

// maxYAML is the longest text that is tried as YAML. Its parser takes many times that in memory.
const maxYAML = 1 << 20

func parseYAML(text string) (Document, bool) {
	if len(text) > maxYAML || !mayBeYAML(text) {
		return Document{}, false
	}
	r := yamlReader{room: 2 * len(text)}
	if firstLine, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(firstLine, "#") {
		r.remark("first line", strings.TrimSpace(firstLine)) // as in #cloud-config, the place can matter
	}
	var documents []value.Value
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var root yaml.Node
		err := decoder.Decode(&root)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Document{}, false
		}
		if v := r.read(&root, "", 0); v.Kind() != value.Null {
			documents = append(documents, v)
		}
	}
	switch {
	case r.isRefused || len(documents) == 0 || slices.ContainsFunc(documents, isProse):
		return Document{}, false
	case len(documents) == 1:
		return Document{YAML, documents[0], r.remarks}, true
	}
	return Document{YAMLStream, value.NewSequence(value.Tuple, documents...), r.remarks}, true
}

func mayBeYAML(text string) bool {
	hasKey := strings.Contains(text, ": ") || strings.Contains(text, ":\n") || strings.Contains(text, ":\r\n")
	return hasKey && !strings.HasPrefix(text, "#!")
}

// isProse reports whether a text is YAML only by chance, as the line "echo done: ok" is.
func isProse(document value.Value) bool {
	hasSpace := func(member value.Member) bool { return strings.Contains(member.Name, " ") }
	return document.Len() == 0 || slices.ContainsFunc(document.Members(), hasSpace)
}

type yamlReader struct {
	// room is how much is left to make. It bounds what aliases expand to.
	room      int
	remarks   []string
	isRefused bool
}

func (r *yamlReader) remark(place, text string) {
	if text != "" {
		r.remarks = append(r.remarks, place+": "+text)
		r.room -= len(place) / 8
	}
}

// read converts a node. Its place is the keys that lead to it, so that an item added to a list moves no remark.
func (r *yamlReader) read(node *yaml.Node, place string, depth int) value.Value {
	r.room -= 1 + len(node.Value)/8
	if r.room < 0 || depth > maxDepth {
		r.isRefused = true
		return value.Value{}
	}
	r.remark(place, node.HeadComment+node.LineComment+node.FootComment)
	if node.Style&yaml.TaggedStyle != 0 {
		r.remark(place, node.Tag)
	}
	switch node.Kind {
	case yaml.DocumentNode:
		return r.read(node.Content[0], place, depth)
	case yaml.AliasNode:
		return r.read(node.Alias, place, depth+1)
	case yaml.MappingNode:
		return r.mapping(node, place, depth)
	case yaml.SequenceNode:
		items := make([]value.Value, len(node.Content))
		for i, item := range node.Content {
			items[i] = r.read(item, place, depth+1)
		}
		return value.NewSequence(value.Tuple, items...)
	}
	return r.scalar(node, place)
}

func (r *yamlReader) mapping(node *yaml.Node, place string, depth int) value.Value {
	var members []value.Member
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if key.Kind != yaml.ScalarNode || seen[key.Value] {
			r.isRefused = true
			return value.Value{}
		}
		seen[key.Value] = true
		below := place + "." + key.Value
		if r.read(key, below, depth).Kind() != value.String {
			r.remark(below, "a key that is no string")
		}
		members = append(members, value.Member{Name: key.Value, Value: r.read(pair[1], below, depth+1)})
	}
	return value.NewMapping(value.Object, members...)
}

// oldBools are strings in YAML 1.2, and true or false to the many programs that read YAML 1.1.
var oldBools = []string{"y", "n", "yes", "no", "on", "off"}

// scalar keeps the spelling of what readers disagree on, such as yes, 0755 and 1.10, and remarks that it has no quotes.
func (r *yamlReader) scalar(node *yaml.Node, place string) value.Value {
	text, tag := node.Value, node.ShortTag()
	number, isNumber := value.ParseNumber(text)
	switch {
	case node.Style != 0:
	case tag == "!!null":
		return value.Value{}
	case text == "true" || text == "false":
		return value.NewBool(text == "true")
	case isNumber && number.Reveal() == text:
		return number
	case tag != "!!str" || slices.Contains(oldBools, strings.ToLower(text)):
		r.remark(place, "no quotes")
	}
	return value.NewString(text)
}
