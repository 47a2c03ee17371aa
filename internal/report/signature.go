package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
)

// signature is equal for two instances of a resource if their edit is the same. It leaves out only:
//   - attributes that do not change, unless they are the identity of its type;
//   - the old value of what is recomputed;
//   - the object's own name, id and ARN, and its name within other ARNs;
//   - of an object that is destroyed, what the provider generated for it.
//
// When in doubt it keeps a value, since a group too many costs a few lines and one too few hides a change.
func signature(r *change) string {
	s := newSigner(r)
	s.write(string(r.Action), string(r.Reason), r.DeferredReason)
	s.write(fmt.Sprint(r.MovedFrom != "", r.ImportFrom != "", r.DeposedKey != ""), r.undoing())
	for _, e := range r.shared {
		s.write(strconv.Itoa(e.number))
	}
	for i := range r.body {
		s.attribute(&r.body[i])
	}
	return s.String()
}

// attributeSignatures returns the parts of a signature by attribute.
func attributeSignatures(r *change) map[string]string {
	s, parts := newSigner(r), map[string]string{}
	for i := range r.body {
		s.Reset()
		s.attribute(&r.body[i])
		parts[r.body[i].label] += s.String()
	}
	return parts
}

type signer struct {
	strings.Builder
	resource *change
	// names are what the object is called.
	names []string
}

func newSigner(r *change) *signer {
	const shortestName = 3
	s := &signer{resource: r}
	eachOwnName(r, func(_ string, p *part) {
		for _, side := range []diff.Value{p.old, p.now} {
			if isText(side) && len(side.Text()) >= shortestName && (p.op != diff.Edited || p.becomesUnknown()) {
				s.names = append(s.names, side.Text())
			}
		}
	})
	slices.SortStableFunc(s.names, func(a, b string) int { return len(b) - len(a) })
	return s
}

func (s *signer) write(parts ...string) {
	for _, part := range parts {
		s.WriteString(part)
		s.WriteByte(0)
	}
}

func (s *signer) attribute(p *part) {
	if slices.Contains(identities[s.resource.Type], p.name) {
		s.identity(p)
	}
	if p.op != diff.Same || p.forces || s.resource.Verb == verbs.Invoke {
		s.part(p, isOwnName(s.resource, p.name), isTags(p.name))
	}
}

// identity writes all of a part, whatever changes.
func (s *signer) identity(p *part) {
	s.write(p.name, p.spell(p.old), p.spell(p.now))
	for i := range p.children {
		s.identity(&p.children[i])
	}
}

func (s *signer) part(p *part, ownName, tags bool) {
	if p.shape == remarkShape {
		return
	}
	s.write(p.name, opSymbols[p.op], p.note, strconv.FormatBool(p.forces))
	switch {
	case p.becomesUnknown():
		s.write("unknown")
		return
	case s.resource.Verb == verbs.Delete && isGenerated(p.name):
		return
	case ownName && isText(p.old) && isText(p.now):
		s.write(differingWords(p.old.Text(), p.now.Text()))
	case ownName && isText(p.old):
		s.write("name", p.spell(p.now))
	case ownName && isText(p.now) && !p.old.Exists():
		s.write("name")
	default:
		s.value(p.old)
		s.value(p.now)
	}
	s.write(strconv.Itoa(int(p.shape)))
	for i := range p.children {
		if child := &p.children[i]; !tags || child.op != diff.Same {
			s.part(child, tags && child.name == nameTag, false)
		}
	}
	s.write("end")
}

func (s *signer) value(v diff.Value) {
	switch {
	case isText(v):
		s.write("text", s.anonymous(v.Text()))
	case v.Exists():
		s.write(v.String())
	default:
		s.write("none")
	}
}

// anonymous cuts the object's own name out of an ARN. The ARN of a role or a policy is a grant, so it stays.
func (s *signer) anonymous(text string) string {
	if !strings.HasPrefix(text, "arn:") || strings.Contains(text, ":iam:") {
		return text
	}
	const fieldsBeforeResource = 5 // arn:partition:service:region:account:
	fields := strings.SplitN(text, ":", fieldsBeforeResource+1)
	resource := fields[len(fields)-1]
	for _, name := range s.names {
		before, after, found := strings.Cut(resource, name)
		if found && !strings.Contains(name, "*") && !endsInWord(before) && wordLength(after) == 0 {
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
		if !isWordByte(a[len(a)-i]) || !endsInWord(a[:len(a)-i]) && !endsInWord(b[:len(b)-i]) {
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

func endsInWord(text string) bool { return text != "" && isWordByte(text[len(text)-1]) }

func isWordByte(c byte) bool {
	return c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isTags(name string) bool { return name == "tags" || name == "tags_all" }

// isOwnName reports whether a top-level attribute names the object itself, as bucket does in aws_s3_bucket.
func isOwnName(r *change, attribute string) bool {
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

const nameTag = "Name"

// eachOwnName visits the attributes and the tag that name an object.
func eachOwnName(r *change, visit func(label string, p *part)) {
	for i := range r.body {
		p := &r.body[i]
		if isOwnName(r, p.name) {
			visit(p.label, p)
		}
		for k := range p.children {
			if isTags(p.name) && p.children[k].name == nameTag {
				visit(p.label+"."+nameTag, &p.children[k])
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
	return attribute == "public_ip" || attribute == "private_ip" ||
		strings.HasPrefix(attribute, "bucket_") && strings.HasSuffix(attribute, "domain_name")
}
