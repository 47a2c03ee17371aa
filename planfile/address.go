package planfile

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/planinspect/planinspect/planfile/schema"
)

// ResourceMode tells resources from data sources.
type ResourceMode string

// The modes, spelled as in `show -json`.
const (
	ManagedResource   ResourceMode = "managed"
	DataResource      ResourceMode = "data"
	EphemeralResource ResourceMode = "ephemeral"
)

// Address names one instance of a resource. Addresses can be compared with ==.
type Address struct {
	// Module is, for example, `module.a[0].module.b`. It is empty for the root module.
	Module     string
	Mode       ResourceMode
	Type, Name string
	Key        Key
}

// KeyKind says how an instance is told from the others.
type KeyKind uint8

// The kinds of key. An UnknownKey is written [*], and occurs in deferred changes.
const (
	NoKey KeyKind = iota
	IntKey
	StringKey
	UnknownKey
)

// Key is the count index or the for_each key of an instance.
type Key struct {
	Kind KeyKind
	Int  int64
	Text string
}

// ModuleStep is one module call on the way to a resource.
type ModuleStep struct {
	Name string
	Key  Key
}

func (k Key) compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.Int, other.Int), strings.Compare(k.Text, other.Text))
}

// String returns the key in its brackets, or "" for NoKey.
func (k Key) String() string {
	switch k.Kind {
	case IntKey:
		return "[" + strconv.FormatInt(k.Int, 10) + "]"
	case StringKey:
		return `["` + escapeKey(k.Text) + `"]`
	case UnknownKey:
		return "[*]"
	}
	return ""
}

func escapeKey(key string) string {
	var out strings.Builder
	for i, r := range key {
		switch named := strings.IndexRune("\n\r\t\"\\", r); {
		case named >= 0:
			out.WriteString(`\` + `nrt"\`[named:named+1])
		case (r == '$' || r == '%') && strings.HasPrefix(key[i+1:], "{"):
			out.WriteString(string(r) + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r < 0x10000:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	return out.String()
}

// String returns the address as current releases print it.
func (a Address) String() string {
	module, mode := a.Module, ""
	if module != "" {
		module += "."
	}
	if a.Mode == DataResource || a.Mode == EphemeralResource {
		mode = string(a.Mode) + "."
	}
	return module + mode + a.Type + "." + a.Name + a.Key.String()
}

// ModuleSteps returns the module calls that lead to the resource, outermost first.
func (a Address) ModuleSteps() []ModuleStep {
	steps, _, _ := parseModule(a.Module)
	return steps
}

// ModuleKey returns the [SourceModule.Key] of the module that declares the resource.
func (a Address) ModuleKey() string {
	var names []string
	for _, step := range a.ModuleSteps() {
		names = append(names, step.Name)
	}
	return strings.Join(names, ".")
}

// SchemaRef names the schema of the resource's type.
func (a Address) SchemaRef(provider Provider) schema.Ref {
	ref := schema.Ref{Provider: provider.Source, Name: a.Type}
	switch a.Mode {
	case DataResource:
		ref.Category = schema.Data
	case EphemeralResource:
		ref.Category = schema.Ephemeral
	}
	return ref
}

// FormatModule returns the [Address.Module] that steps lead to.
func FormatModule(steps []ModuleStep) string {
	parts := make([]string, len(steps))
	for i, step := range steps {
		parts[i] = "module." + step.Name + step.Key.String()
	}
	return strings.Join(parts, ".")
}

var errAddress = errors.New("malformed address")

// ParseAddress reads the address of a resource instance, in the quoting of any release.
func ParseAddress(text string) (Address, error) {
	steps, rest, err := parseModule(text)
	if err != nil {
		return Address{}, err
	}
	address := Address{Module: FormatModule(steps), Mode: ManagedResource}
	address.Type, rest = cutName(rest)
	if mode := ResourceMode(address.Type); mode == DataResource || mode == EphemeralResource {
		address.Mode = mode
		address.Type, rest = cutName(strings.TrimPrefix(rest, "."))
	}
	rest, dotted := strings.CutPrefix(rest, ".")
	address.Name, rest = cutName(rest)
	if address.Key, rest, err = cutKey(rest); err != nil || !dotted || rest != "" ||
		address.Type == "" || address.Name == "" {
		return Address{}, errAddress
	}
	return address, nil
}

// maxModuleDepth is far past any real configuration. Work on each ancestor of a module grows with the square of it.
const maxModuleDepth = 256

func parseModule(text string) (steps []ModuleStep, rest string, err error) {
	for rest = text; strings.HasPrefix(rest, "module."); rest = strings.TrimPrefix(rest, ".") {
		var step ModuleStep
		step.Name, rest = cutName(rest[len("module."):])
		if step.Key, rest, err = cutKey(rest); err != nil || step.Name == "" || len(steps) == maxModuleDepth ||
			rest != "" && rest[0] != '.' {
			return nil, "", errAddress
		}
		steps = append(steps, step)
	}
	return steps, rest, nil
}

// canonicalModule returns a module address in the current quoting.
func canonicalModule(text string) (string, error) {
	steps, rest, err := parseModule(text)
	if rest != "" {
		err = errAddress
	}
	return FormatModule(steps), err
}

func cutName(text string) (name, rest string) {
	for i, r := range text {
		if !isNameRune(r) {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func isNameRune(r rune) bool {
	if r <= unicode.MaxASCII {
		return r == '_' || r == '-' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.Pc)
}

func cutKey(text string) (key Key, rest string, err error) {
	rest, bracketed := strings.CutPrefix(text, "[")
	if !bracketed {
		return key, text, nil
	}
	if quoted, err := strconv.QuotedPrefix(rest); err == nil && quoted[0] == '"' {
		key.Kind, rest = StringKey, rest[len(quoted):]
		key.Text, _ = strconv.Unquote(quoted)
		key.Text = strings.ReplaceAll(strings.ReplaceAll(key.Text, "$${", "${"), "%%{", "%{")
	}
	inside, rest, closed := strings.Cut(rest, "]")
	switch {
	case !closed || key.Kind == StringKey && inside != "":
		err = errAddress
	case inside == "*":
		key.Kind = UnknownKey
	case key.Kind == NoKey:
		key.Kind = IntKey
		key.Int, err = strconv.ParseInt(inside, 10, 64)
	}
	return key, rest, err
}
