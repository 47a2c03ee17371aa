package input

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
)

// text returns the plans in text, which is one JSON document or a log with some in it.
func (u *unwrapper) text(at origin, text []byte) findings {
	log := logScanner{text: text, maxDepth: u.limits.Depth}
	err := log.scan()
	if errors.Is(err, fastjson.ErrTooDeep) {
		err = &planfile.LimitError{Limit: "depth", Max: int64(min(u.limits.Depth, fastjson.MaxDepth))}
	}
	if err != nil {
		return at.fail(err)
	}
	if len(log.documents) == 0 {
		return at.failOn(text)
	}
	if log.hasOtherData && slices.ContainsFunc(log.documents, document.mayBePlan) {
		return at.fail(extraBytes("JSON with binary or encoded data around it, as when files are joined"))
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
