package input

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
)

// quotedPlan shows that a JSON string holds a document.
const quotedPlan = `format_version\"`

// document is a plan in a log, or something that stands where one should be.
type document struct {
	data            []byte
	line, nthOnLine int
	unit            string
	// embedded is set if data was a field of another object, such as a structured log line.
	embedded bool
	err      error
}

func (d document) mayBePlan() bool {
	return d.err == nil || contentOf(d.err) == planfile.ContentEncrypted
}

// logScanner finds the "show -json" documents in text.
type logScanner struct {
	text     []byte
	maxDepth int

	documents            []document
	hasPlan, skippedText bool
	// hasOtherData is set if what was skipped is more than text, and may be a plan in another form.
	hasOtherData bool

	at             int // everything before this is dealt with
	lines, counted int // line ends in text[:counted]
	// inBroken is set from a broken document to the next plan: what lies between is its remains.
	inBroken bool
}

func (s *logScanner) scan() error {
	// Broken objects are scanned again from inside, which must not take quadratic time.
	work := 16*len(s.text) + 1<<20
	for from := 0; ; {
		brace := bytes.IndexByte(s.text[from:], '{')
		if brace < 0 {
			break
		}
		next, scanned, err := s.candidate(from, from+brace)
		if err != nil {
			return err
		}
		work -= scanned
		if work < 0 {
			return &planfile.NotPlanError{
				Kind: planfile.ContentDamaged, Description: "text with too much broken JSON to search",
			}
		}
		from = next
	}
	s.skipTo(len(s.text))
	s.checkArrayEnds()
	return nil
}

// candidate looks at the brace at start, the first since from. It returns where
// to go on and how many bytes it read.
func (s *logScanner) candidate(from, start int) (next, scanned int, err error) {
	prefix := s.text[from:start]
	prefix = prefix[bytes.LastIndexByte(prefix, '\n')+1:]
	data := s.text[start:]
	object, broken := fastjson.ReadOutline(data, s.maxDepth)
	size := object.End
	_, isInvalid := errors.AsType[*fastjson.SyntaxError](broken)
	if isInvalid && len(object.Fields) == 0 && len(prefix) > 0 {
		if bare, end := withoutLinePrefixes(data, len(prefix)); bare != nil {
			data, size = bare, end
			object, broken = fastjson.ReadOutline(data, s.maxDepth)
			s.skippedText = s.skippedText || broken == nil
		}
	}
	// A broken document may have swallowed the lines after it, a good document among them.
	resume := start + max(1, lineLength(s.text[start:start+size]))

	switch {
	case errors.Is(broken, fastjson.ErrTooDeep):
		return 0, 0, broken
	case containsAny(prefix, "::debug::", "##[debug]", "::set-output "): // a wrapper repeats its output
		s.skipTo(start)
		s.at = resume + lineLength(s.text[resume:])
		if broken == nil {
			s.at = max(s.at, start+size)
		}
		return s.at, size, nil
	case broken == nil:
		s.whole(start, start+size, data[:object.End], object, prefix)
		return start + size, size, nil
	case object.MayBePlan(), isStub(data[:object.End]), containsAny(data[:object.End], quotedPlan),
		object.Has("encrypted_data"), object.Has("meta") && containsAny(data[:object.End], `"key_provider.`):
		s.skipTo(start)
		s.addBroken(start, brokenAt(object.End, broken))
		s.at = resume
	}
	return resume, size, nil
}

func (s *logScanner) whole(start, end int, data []byte, object fastjson.Outline, prefix []byte) {
	var found []document
	switch {
	case object.IsPlan():
		found = []document{{data: data, unit: unitInPrefix(prefix)}}
	case object.MayBePlan() || object.Has("format_version", "lineage", "encryption_version", "remote_plan_format"):
		if !s.inBroken {
			found = []document{{data: data, err: planfile.Recognize(data)}}
		}
	default:
		for _, field := range object.Fields {
			if field.Value[0] == '"' && containsAny(field.Value, quotedPlan) {
				found = append(found, document{data: []byte(object.Text(field.Key)), embedded: true})
			} else if enclosesPlan(field.Value) {
				found = append(found, document{data: field.Value, embedded: true})
			}
		}
		if len(found) == 0 && hasKey(data, `"resource_changes`) && hasKey(data, `"actions`) { // changes, but no plan
			found = []document{{data: data, err: planfile.Recognize(data)}}
		}
	}
	if len(found) == 0 {
		// It counts as skipped text, but a plan's keys deep inside it are no sign of damage.
		s.skipTo(start)
		s.skippedText, s.at = true, end
		return
	}
	s.skipTo(start)
	for _, doc := range found {
		s.add(start, doc)
		if doc.err == nil && !doc.embedded {
			s.hasPlan, s.inBroken = true, false
		}
	}
	s.at = end
}

// enclosesPlan reports whether a JSON object or array has the keys of a plan at any depth.
func enclosesPlan(value []byte) bool {
	return hasPrefix(value, "{", "[") &&
		(hasKey(value, `"planned_values`) || hasKey(value, `"resource_changes`) && hasKey(value, "format_version"))
}

func hasKey(document []byte, keyEnd string) bool {
	return containsAny(document, keyEnd+`":`, keyEnd+`" :`)
}

// skipTo passes over text between documents, where the keys of a plan can only be
// what is left of one that lost its beginning.
func (s *logScanner) skipTo(end int) {
	gap := s.text[s.at:end]
	if len(bytes.Trim(gap, "[], \t\r\n")) > 0 {
		s.skippedText = true
		s.hasOtherData = s.hasOtherData || hidesPlan(gap)
		planKeys := []string{`"planned_values":`, `"resource_changes":`, `"prior_state":`, `"applyable":`, `"errored":`}
		if !s.inBroken && containsAny(gap, planKeys...) {
			s.addBroken(end, truncatedDocument())
		}
	}
	s.at = end
}

// checkArrayEnds notices an array of plans that was cut between two of them.
func (s *logScanner) checkArrayEnds() {
	rest, isArray := bytes.CutPrefix(bytes.TrimSpace(s.text), []byte("["))
	if isArray && s.hasPlan && !s.skippedText && !s.inBroken && !bytes.HasSuffix(rest, []byte("]")) {
		s.addBroken(len(s.text), truncatedDocument())
	}
}

func (s *logScanner) addBroken(start int, err error) {
	s.add(start, document{err: err})
	s.inBroken = true
}

func truncatedDocument() error {
	return &planfile.NotPlanError{Kind: planfile.ContentTruncated, Description: `a truncated "show -json" document`}
}

func brokenAt(offset int, why error) error {
	if errors.Is(why, fastjson.ErrTruncated) {
		return truncatedDocument()
	}
	return &planfile.NotPlanError{Kind: planfile.ContentDamaged, Description: fmt.Sprintf(
		`a "show -json" document that stops being valid JSON after %d bytes: `+
			`it was truncated, edited or mixed with other output`, offset)}
}

func (s *logScanner) add(start int, doc document) {
	s.lines += bytes.Count(s.text[s.counted:start], []byte("\n"))
	s.counted = start
	doc.line, doc.nthOnLine = s.lines+1, 1
	if n := len(s.documents); n > 0 && s.documents[n-1].line == doc.line {
		doc.nthOnLine = s.documents[n-1].nthOnLine + 1
	}
	s.documents = append(s.documents, doc)
}

// isStub reports whether a document was cut inside its first key.
func isStub(data []byte) bool {
	const firstKey = `"format_version"`
	key := bytes.TrimSpace(data[1:])
	return len(key) > 0 && bytes.HasPrefix([]byte(firstKey), key)
}

func lineLength(text []byte) int {
	if n := bytes.IndexByte(text, '\n'); n >= 0 {
		return n
	}
	return len(text)
}
