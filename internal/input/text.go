package input

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/planinspect/planinspect/internal/sniff"
	"github.com/planinspect/planinspect/planfile"
)

// text returns the plans in text, which is one JSON document or a log with some in it.
func (u *unwrapper) text(at origin, text []byte) findings {
	log := logScanner{text: text, maxDepth: u.limits.Depth}
	err := log.scan()
	if errors.Is(err, sniff.ErrTooDeep) {
		err = &planfile.LimitError{Limit: "depth", Max: int64(min(u.limits.Depth, sniff.DeepestPossible))}
	}
	if err != nil {
		return at.fail(err)
	}
	if len(log.documents) == 0 {
		return at.fail(planfile.Recognize(text))
	}

	var found findings
	for _, doc := range log.documents {
		place := at
		if len(log.documents) > 1 {
			place.Name = fmt.Sprintf("%s:%d", at.Name, doc.line)
			if doc.nthOnLine > 1 {
				place.Name += fmt.Sprintf("#%d", doc.nthOnLine)
			}
			place.searched = at.searched && !log.hasPlan // a state among plans is a unit that failed to plan
		}
		if doc.unit != "" {
			place.Title = doc.unit
		}
		found.add(u.document(place, doc))
	}
	if log.skippedText && len(found.sources) > 0 && !at.searched {
		found.notes = append(found.notes, note("text-skipped", at.Name, "skipped the text around the JSON"))
	}
	return found
}

func (u *unwrapper) document(at origin, doc document) findings {
	switch {
	case doc.embedded && at.searched && !namedLikePlan(at.Name):
		return findings{} // such as the mock data of a policy's tests
	case doc.embedded:
		return u.unwrap(at.inside("an enclosing JSON object"), doc.data)
	case contentOf(doc.err) == planfile.ContentEncrypted:
		return u.decrypt(at, doc.data)
	case doc.err != nil:
		return at.fail(doc.err)
	case !utf8.Valid(doc.data):
		return at.fail(errNotUTF8)
	}
	return at.plan(doc.data, true)
}

var errNotUTF8 = errors.New("this JSON is in a legacy code page, which leaves its accented letters in doubt")

// withoutLinePrefixes undoes a log that puts a prefix of one width, such as a
// time, before each line of an indented document. text starts at the opening
// brace. The result is nil if it does not look like that.
func withoutLinePrefixes(text []byte, width int) (document []byte, end int) {
	if !hasPrefix(text, "{\n", "{\r\n") {
		return nil, 0
	}
	for line := range bytes.Lines(text) {
		content := line
		if end > 0 {
			content = line[min(width, len(line)):]
		}
		switch trimmed := bytes.TrimSpace(content); {
		case end > 0 && hasPrefix(content, "}"):
			return append(document, '}'), end + width + 1
		case end > 0 && (!hasPrefix(content, " ", "\t") || len(document) <= len("{\r\n") && !hasPrefix(trimmed, `"`)):
			return document, end
		}
		document = append(document, content...)
		end += len(line)
	}
	return document, end
}
