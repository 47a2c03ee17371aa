// Package document opens the strings that hold documents: base64, gzip, JSON and YAML.
//
// It opens one layer at a time, and knows no plan and no secret. The user data
//
//	H4sIAAAAAAAA/0pOzUlV...
//
// is [Decode]d to "#cloud-config\npackages: [git]\n", which [Parse] reads as {packages = ["git"]}.
// What a parsed value cannot hold, such as that comment, is in [Document.Remarks], so that no caller loses it.
package document

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile/value"
)

// Encoding says how a string holds what is in it.
type Encoding uint8

// The encodings.
const (
	Plain Encoding = iota
	JSON
	YAML
	// YAMLStream is several YAML documents, which are read as a sequence.
	YAMLStream
	Base64
	// Gzip is gzip within base64.
	Gzip
)

var encodingNames = [...]string{"plain text", "JSON", "YAML", "YAML documents", "base64", "gzip in base64"}

func (e Encoding) String() string { return encodingNames[e] }

var encodingFunctions = [...]string{"", "jsonencode", "yamlencode", "yamlencode", "base64encode", "base64gzip"}

// Function names the function of the configuration language that gives the encoding.
func (e Encoding) Function() string { return encodingFunctions[e] }

// IsStream reports whether each element of the value is a document of its own.
func (e Encoding) IsStream() bool { return e == YAMLStream }

// maxDepth is how deep a document may nest. A deeper one stays text.
const maxDepth = 64

// Document is a mapping or a sequence that was read from a string.
type Document struct {
	Encoding Encoding
	Value    value.Value
	// Remarks are the comments, the tags and the other things that can carry meaning and are not in Value.
	// Two documents can be compared by their values only if their remarks are equal.
	Remarks []string
}

// Parse reads JSON or YAML. It refuses a text with a repeated key, since a value cannot show that.
func Parse(text string) (Document, bool) {
	if document, isJSON := ParseJSON(text); isJSON {
		return document, true
	}
	return parseYAML(text)
}

// ParseJSON reads an object or an array that has members.
func ParseJSON(text string) (Document, bool) {
	trimmed := strings.TrimLeft(text, " \t\r\n")
	if trimmed == "" || trimmed[0] != '{' && trimmed[0] != '[' {
		return Document{}, false
	}
	v, err := value.FromJSON(text, nil, maxDepth)
	if err != nil || v.Len() == 0 || repeatsKey(v) {
		return Document{}, false
	}
	return Document{Encoding: JSON, Value: v}, true
}

func repeatsKey(v value.Value) bool {
	members := v.Members()
	for i := range members {
		if i > 0 && v.Kind().IsMapping() && members[i].Name == members[i-1].Name || repeatsKey(members[i].Value) {
			return true
		}
	}
	return false
}

// ComparesWith reports whether the values of two documents show every difference of meaning between them.
func (d Document) ComparesWith(other Document) bool {
	return d.Encoding.IsStream() == other.Encoding.IsStream() && slices.Equal(d.Remarks, other.Remarks)
}
