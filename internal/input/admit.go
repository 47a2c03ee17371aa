package input

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/text"
	"github.com/planinspect/planinspect/planfile"
)

// admit reports whether a searched file that starts with head is worth reading.
func (at *origin) admit(head []byte) bool {
	at.doubtful = false
	if namedLikePlan(at.Name) && (len(head) < headSize || !isHopeless(head)) {
		return true
	}
	const deepest = 16 // past this, leave it to the layers limit
	for range deepest {
		switch formatOf(head) {
		case formatZip, formatTar:
			at.doubtful = !containsAny(head, "tfplan", "tfconfig/", ".plan")
			return true
		case formatGzip:
			r, err := gunzip(head)()
			if err != nil {
				return false
			}
			head, _ = readHead(r, headSize) // it is cut short, so an error is expected
		case formatUnicode:
			head = text.Decode(head)
		case formatBase64:
			head, _ = decodeBase64(head)
		default:
			return opensLikeJSONPlan(at.Name, head) || isUnusablePlan(planfile.Recognize(head))
		}
	}
	return true
}

// passOver leaves a file that was not admitted, in silence unless it is named like a plan.
func (at origin) passOver(head []byte) findings {
	if !namedLikePlan(at.Name) {
		return findings{}
	}
	return at.failOn(head)
}

// opensLikeJSONPlan keeps out source code and prose that merely quote a plan.
func opensLikeJSONPlan(name string, head []byte) bool {
	head = bytes.TrimSpace(text.Decode(head))
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	name = strings.ToLower(filepath.Base(name))
	isData := slices.Contains([]string{".json", ".jsonl", ".log"}, filepath.Ext(name))
	if isData && strings.Contains(name, "plan") {
		return true
	}
	return (isData || hasPrefix(head, "{", "[") || containsAny(firstLine, `{"`)) && containsAny(head,
		`"format_version`, `"planned_values"`, `"resource_changes"`, `"applyable"`,
		`"provider_config"`, `"root_module"`,
		`"encrypted_data"`, `"remote_plan_format"`, `"plan_format_version"`)
}

// isUnusablePlan reports whether err, about the head of a file, shows that it was a plan.
func isUnusablePlan(err error) bool {
	kind := contentOf(err)
	return kind == planfile.ContentLegacy || kind == planfile.ContentReencoded
}
