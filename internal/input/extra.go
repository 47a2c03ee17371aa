package input

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/planfile"
)

// extraBytes is the error for bytes that a wrapper does not account for. They may be another plan.
func extraBytes(description string) error {
	return &planfile.NotPlanError{Kind: planfile.ContentExtraBytes, Description: description}
}

// refuseArchive reports an archive that holds more or less than it should. found is what its members gave.
func (at origin) refuseArchive(err error, data []byte, found findings) findings {
	at.doubtful = at.doubtful && found.isEmpty() && !containsAny(data, planfile.PlanMember)
	return at.fail(err)
}

// wrappedInBase64 matches lines of base64 that start like a zip, gzip or JSON.
var wrappedInBase64 = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:UEsD|H4sI|eyJ|ewo|ew0K)[\w+/\r\n-]+`)
})

// hidesPlan reports whether what lies between the documents of a log is more than log text.
// Every archive has zero bytes, as has UTF-16.
func hidesPlan(gap []byte) bool {
	if fsutil.IsPadding(gap) {
		return false
	}
	if bytes.IndexByte(bytes.Trim(gap, "\x00\r\n"), 0) >= 0 {
		return true
	}
	for _, encoded := range wrappedInBase64().FindAll(gap, -1) {
		var probe origin
		if probe.admit(encoded[:min(len(encoded), headSize)]) && !probe.doubtful {
			return true
		}
	}
	return false
}

// hasNarrowPlan reports whether a plan was appended to UTF-16 or UTF-32 text.
// Decoding would turn it into other letters.
func hasNarrowPlan(wide []byte) bool {
	const zipInBase64, gzipInBase64, planInBase64 = "UEsDB", "H4sIA", "eyJmb3JtYXRf"
	return containsAny(wide, `format_version"`, `"encrypted_data"`, "PK\x03\x04",
		"\x1f\x8b\x08\x00", "\x1f\x8b\x08\x08", zipInBase64, gzipInBase64, planInBase64)
}
