package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
)

// signature is equal for two instances of a resource if their edit is the same. It leaves out only:
//   - attributes that do not change;
//   - the old value of what is recomputed;
//   - the object's own name, id and ARN, and its name within other ARNs;
//   - of an object that is destroyed, what the provider generated for it.
//
// When in doubt it keeps a value, since a group too many costs a few lines and one too few hides a change.
func signature(r *diff.Resource) string {
	s := newSigner(r)
	s.write(string(r.Action), r.Reason, r.DeferredReason, strconv.FormatBool(r.MovedFrom != ""), strconv.FormatBool(r.ImportFrom != ""), strconv.FormatBool(r.DeposedKey != ""))
	for i := range r.Body {
		s.attribute(&r.Body[i])
	}
	return s.String()
}

// attributeSignatures returns the parts of a signature by attribute.
func attributeSignatures(r *diff.Resource) map[string]string {
	s, parts := newSigner(r), map[string]string{}
	for i := range r.Body {
		s.Reset()
		s.attribute(&r.Body[i])
		parts[r.Body[i].Name] += s.String()
	}
	return parts
}

type signer struct {
	strings.Builder
	resource *diff.Resource
	// names are what the object is called, without quotes.
	names []string
}

func newSigner(r *diff.Resource) *signer {
	const shortestName = 3
	s := &signer{resource: r}
	eachOwnName(r, func(_ string, node diff.Node) {
		for _, side := range []string{node.Old, node.New} {
			if name := strings.Trim(side, `"`); isQuoted(side) && len(name) >= shortestName && (node.Op != diff.Edited || node.New == unknownValue) {
				s.names = append(s.names, name)
			}
		}
	})
	slices.SortStableFunc(s.names, func(a, b string) int { return len(b) - len(a) })
	return s
}

const unknownValue = "(known after apply)"

func (s *signer) write(parts ...string) {
	for _, part := range parts {
		s.WriteString(part)
		s.WriteByte(0)
	}
}

func (s *signer) attribute(node *diff.Node) {
	if node.Op != diff.Same || node.Forces || s.resource.Verb == diff.Invoke {
		s.node(node, isOwnName(s.resource, node.Name), isTags(node.Name))
	}
}

func (s *signer) node(node *diff.Node, ownName, tags bool) {
	if node.Form == diff.Fold {
		return
	}
	s.write(node.Name, opSymbols[node.Op], node.Note, strconv.FormatBool(node.Forces))
	old, now := node.Old, node.New
	switch {
	case now == unknownValue:
		s.write(now)
		return
	case s.resource.Verb == diff.Delete && isGenerated(node.Name):
		return
	case ownName && isQuoted(old) && isQuoted(now):
		old, now = differingWords(old, now)
	case ownName && isQuoted(old):
		old = `"`
	case ownName && isQuoted(now) && old == "":
		now = `"`
	default:
		old, now = s.anonymous(old), s.anonymous(now)
	}
	s.write(old, now, strconv.Itoa(int(node.Form)))
	for i := range node.Children {
		if child := &node.Children[i]; !tags || child.Op != diff.Same {
			s.node(child, tags && isNameTag(child.Name), false)
		}
	}
	s.write("end")
}

// anonymous cuts the object's own name out of an ARN. The ARN of a role or a policy is a grant, so it stays.
func (s *signer) anonymous(text string) string {
	if !strings.HasPrefix(text, `"arn:`) || strings.Contains(text, ":iam:") {
		return text
	}
	const fieldsBeforeResource = 5 // arn:partition:service:region:account:
	fields := strings.SplitN(text, ":", fieldsBeforeResource+1)
	resource := fields[len(fields)-1]
	for _, name := range s.names {
		before, after, found := strings.Cut(resource, name)
		if found && !strings.Contains(name, "*") && (before == "" || !isWordByte(before[len(before)-1])) && (after == "" || !isWordByte(after[0])) {
			return text[:len(text)-len(resource)] + before + "\x01" + after
		}
	}
	return text
}

// differingWords drops the words that two names begin and end with.
func differingWords(a, b string) (string, string) {
	start := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if !isWordByte(a[i]) {
			start = i + 1
		}
	}
	a, b = a[start:], b[start:]
	// A suffix is added to or taken from a name: the last word is common to both.
	if word := wordLength(a); word == wordLength(b) && a[:word] == b[:word] {
		a, b = a[word:], b[word:]
	}
	end := 0
	for i := 1; i <= min(len(a), len(b)) && a[len(a)-i] == b[len(b)-i]; i++ {
		if atStart := func(s string) bool { return i == len(s) || !isWordByte(s[len(s)-i-1]) }; !isWordByte(a[len(a)-i]) || atStart(a) && atStart(b) {
			end = i
		}
	}
	return a[:len(a)-end], b[:len(b)-end]
}

func wordLength(text string) (length int) {
	for length < len(text) && isWordByte(text[length]) {
		length++
	}
	return length
}

func isWordByte(c byte) bool {
	return c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isQuoted(text string) bool { return len(text) > 2 && text[0] == '"' }

func isTags(name string) bool { return name == "tags" || name == "tags_all" }

func isNameTag(name string) bool { return strings.Trim(name, `"`) == "Name" }

// isOwnName reports whether a top-level attribute names the object itself, as bucket does in aws_s3_bucket.
func isOwnName(r *diff.Resource, attribute string) bool {
	switch noun := r.Type[strings.LastIndexByte(r.Type, '_')+1:]; attribute {
	case "id", "arn", "name", "identifier", "display_name":
		return true
	case "bucket":
		return noun == attribute
	default:
		stem, isName := strings.CutSuffix(attribute, "_name")
		return isName && stem == noun
	}
}

// eachOwnName visits the attributes and the tag that name an object.
func eachOwnName(r *diff.Resource, visit func(label string, node diff.Node)) {
	for _, node := range r.Body {
		if isOwnName(r, node.Name) {
			visit(node.Name, node)
		}
		if !isTags(node.Name) {
			continue
		}
		for _, tag := range node.Children {
			if isNameTag(tag.Name) {
				visit(node.Name+".Name", tag)
			}
		}
	}
}

// isGenerated reports whether an attribute is named like something that a provider hands out.
func isGenerated(attribute string) bool {
	switch attribute[strings.LastIndexByte(attribute, '_')+1:] {
	case "id", "ids", "arn", "dns", "date", "at", "timestamp", "etag", "uid", "link", "fingerprint":
		return true
	}
	return attribute == "public_ip" || attribute == "private_ip" || strings.HasPrefix(attribute, "bucket_") && strings.HasSuffix(attribute, "domain_name")
}
