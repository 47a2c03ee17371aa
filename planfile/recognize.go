package planfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/internal/text"
)

// Content says what a file that is not a saved plan is. Its values are stable.
type Content string

// What [Recognize] can tell apart.
const (
	ContentEmpty      Content = "empty"
	ContentTruncated  Content = "truncated"
	ContentDamaged    Content = "damaged"
	ContentExtraBytes Content = "extra-bytes" // several files that were joined, or one with more added
	ContentLineEnds   Content = "line-ends-converted"
	ContentReencoded  Content = "reencoded"      // binary that was treated as text
	ContentJSONPlan   Content = "json-plan"      // the output of "show -json"
	ContentConsole    Content = "console-output" // what "plan" or "show" prints for people
	ContentJSONStream Content = "json-stream"    // the output of "plan -json"
	ContentState      Content = "state"          // a state file, or "show -json" of one
	ContentBookmark   Content = "cloud-bookmark" // a pointer to a remote run
	ContentEncrypted  Content = "encrypted"      // by OpenTofu; see [Decrypt]
	ContentCiphertext Content = "encrypted-file" // by openssl, age or GnuPG
	ContentLegacy     Content = "legacy-plan"    // from before Terraform 0.12
	ContentLFSPointer Content = "git-lfs-pointer"
	ContentArchive    Content = "archive"    // a zip that is not a plan, though it may hold some
	ContentCompressed Content = "compressed" // gzip, xz and the like
	ContentUnknown    Content = "not-a-plan"
)

// NotPlanError says what some bytes are instead of a saved plan.
type NotPlanError struct {
	Kind Content
	// Description completes "this is ...". It never quotes a value from a plan.
	Description string
}

func (e *NotPlanError) Error() string { return "this is " + e.Description }

const (
	zipMagic    = "PK\x03\x04"
	zipEndMagic = "PK\x05\x06"
)

// Recognize returns nil if data is a saved plan, which is a zip with a member
// "tfplan", and otherwise a [*NotPlanError]. It does not check the members' contents.
func Recognize(data []byte) error {
	if startsWithAny(data, zipMagic, zipEndMagic) {
		return recognizeZip(data)
	}
	if err := recognizeSignature(data); err != nil {
		return err
	}
	return recognizeText(bytes.TrimSpace(text.Decode(data)))
}

func recognizeZip(data []byte) error {
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return recognizeBrokenZip(data)
	}
	var plan *zip.File
	hasConfig := false
	for _, file := range zipped.File {
		if _, err := file.DataOffset(); err != nil {
			return recognizeBrokenZip(data)
		}
		if file.Name == "tfplan" && plan == nil {
			plan = file
		}
		hasConfig = hasConfig || file.Name == "tfconfig/modules.json"
	}
	if !fsutil.IsWholeZip(bytes.NewReader(data), int64(len(data)), zipped) {
		return &NotPlanError{ContentExtraBytes, "a zip with other bytes before or after it, as when files are joined"}
	}
	if plan == nil || !hasConfig && holdsWholeFile(plan) {
		return &NotPlanError{ContentArchive, "a zip archive, but no plan itself"}
	}
	return nil
}

// holdsWholeFile tells a CI artifact that holds a plan named "tfplan" from a
// plan, whose member of that name is protobuf.
func holdsWholeFile(file *zip.File) bool {
	content, err := file.Open()
	if err != nil {
		return false
	}
	defer content.Close()
	head, _ := io.ReadAll(io.LimitReader(content, 64)) // the decoder reports a damaged member
	const zipInBase64, gzipInBase64, jsonInBase64 = "UEsD", "H4sI", "eyJ"
	return startsWithAny(head, zipMagic, "{", "\ufeff", zipInBase64, gzipInBase64, jsonInBase64) ||
		recognizeSignature(head) != nil
}

func recognizeBrokenZip(data []byte) error {
	const smallestZip, endRecordSize = 100, 22
	lineFeeds := bytes.Count(data, []byte("\n"))
	end := bytes.LastIndex(data, []byte(zipEndMagic))
	switch {
	case len(data) >= smallestZip && utf8.Valid(data):
		return reencodedError()
	case end < 0 || len(data)-end < endRecordSize:
		return &NotPlanError{ContentTruncated, fmt.Sprintf("a truncated zip, which stops after %d bytes", len(data))}
	case lineFeeds > 0 && lineFeeds == bytes.Count(data, []byte("\r\n")):
		return &NotPlanError{ContentLineEnds, "a zip that was damaged by converting its line ends to CRLF"}
	}
	return &NotPlanError{ContentDamaged, "a damaged zip, whose index does not match its contents"}
}

func reencodedError() error {
	return &NotPlanError{
		ContentReencoded,
		"a binary file that was destroyed by being re-encoded as text, as a PowerShell redirect or pipe does",
	}
}

func recognizeSignature(data []byte) error {
	is := func(prefixes ...string) bool { return startsWithAny(data, prefixes...) }
	decoded := text.Decode(data[:min(len(data), 64)])
	switch {
	case startsWithAny(decoded, zipMagic), text.IsWide(data) && startsWithAny(decoded, "\x1f"),
		is("\x1f") && !is("\x1f\x8b") && bytes.Contains(data[:min(len(data), 5)], []byte{8}): // was gzip
		return reencodedError()
	case text.IsWide(data):
		return &NotPlanError{ContentUnknown, "UTF-16 or UTF-32 text"}
	case is("PK") && len(data) < len(zipMagic):
		return &NotPlanError{ContentTruncated, "a truncated file"}
	case is("tfplan\x01", "tfplan\x02"):
		return &NotPlanError{ContentLegacy, "a plan from before Terraform 0.12, which has an unrelated format"}
	case is("version https://git-lfs.github.com/spec/"):
		return &NotPlanError{ContentLFSPointer, "a Git LFS pointer, not the file that it points to"}
	case is("Salted__", "U2FsdGVkX1"):
		return &NotPlanError{ContentCiphertext, "a file encrypted with openssl"}
	case is("age-encryption.org/", "-----BEGIN AGE ENCRYPTED"):
		return &NotPlanError{ContentCiphertext, "a file encrypted with age"}
	case is("-----BEGIN PGP MESSAGE", "\x8c\x0d\x04"):
		return &NotPlanError{ContentCiphertext, "a file encrypted with GnuPG"}
	}
	for _, format := range [...]struct{ magic, name string }{
		{"\x1f\x8b", "gzip"}, {"\xfd7zXZ", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"}, {"BZh9", "bzip2"},
		{"7z\xbc\xaf", "7-Zip"},
	} {
		if is(format.magic) {
			return &NotPlanError{ContentCompressed, "a file compressed with " + format.name}
		}
	}
	return nil
}

func recognizeText(text []byte) error {
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(text, []byte(phrase)) })
	}
	object, err := fastjson.ReadOutline(text, fastjson.MaxDepth)
	switch {
	case len(text) == 0:
		return &NotPlanError{ContentEmpty, "empty"}
	case err == nil && !object.Has("@level"):
		return recognizeObject(object, text)
	case errors.Is(err, fastjson.ErrTruncated) && !object.Has("@level"):
		return &NotPlanError{ContentTruncated, "a truncated JSON document"}
	case object.MayBePlan():
		return &NotPlanError{ContentDamaged, fmt.Sprintf("a JSON document that is broken at byte %d", object.End)}
	case bytes.IndexByte(text, 0) >= 0:
		return &NotPlanError{ContentUnknown, "binary data of no known kind"}
	case has(`"@level"`) && has(`"terraform.ui"`, `"tofu.ui"`, `"@message"`):
		return &NotPlanError{ContentJSONStream, `the event stream of "plan -json", which lacks the attribute values`}
	case has(" will perform the following actions", " used the selected providers",
		"Changes to Outputs:", "No changes.",
		" to add, ", ": Refreshing state...", "Planning failed.", "Objects have changed outside of",
		"An execution plan has been generated"):
		return &NotPlanError{ContentConsole, "the console output of a plan, not a saved plan"}
	}
	return &NotPlanError{ContentUnknown, "text with no plan in it"}
}

func recognizeObject(object fastjson.Outline, text []byte) error {
	switch {
	case object.IsPlan():
		return &NotPlanError{ContentJSONPlan, `the output of "show -json", not a saved plan`}
	case object.Has("encryption_version") && object.Has("lineage"):
		return &NotPlanError{ContentState, "an encrypted state file, not a plan"}
	case object.Has("encryption_version"):
		return &NotPlanError{ContentEncrypted, "a plan encrypted by OpenTofu"}
	case object.Has("remote_plan_format"):
		return &NotPlanError{ContentBookmark, fmt.Sprintf(
			"a bookmark for the remote run %.80s on %.255s; the changes are not in the file",
			object.Text("run_id"), object.Text("hostname"))}
	case object.Has("version") && object.Has("lineage", "serial"):
		return &NotPlanError{ContentState, "a state file, not a plan"}
	case object.Has("provider_schemas") && !object.MayBePlan():
		return &NotPlanError{ContentUnknown, `the output of "providers schema -json", not a plan`}
	case object.Has("planned_values", "resource_changes", "prior_state", "output_changes", "provider_schemas"):
		return &NotPlanError{ContentDamaged, `part of the output of "show -json": ` + missingFrom(object)}
	case object.Has("format_version") && (object.Has("values", "terraform_version") || len(object.Fields) == 1):
		return &NotPlanError{ContentState, `the output of "show -json" for a state, not for a plan`}
	case bytes.Contains(text, []byte(`"resource_changes"`)):
		return &NotPlanError{ContentUnknown, "JSON with resource_changes inside, but no format_version beside them, " +
			"as in the input of a policy engine"}
	}
	return &NotPlanError{ContentUnknown, "JSON, but not that of a plan"}
}

// missingFrom names the key that keeps an object from being a plan.
func missingFrom(object fastjson.Outline) string {
	switch {
	case object.Text("format_version")+object.Text("plan_format_version") != "":
		return "the list resource_changes is missing"
	case object.Has("format_version"):
		return `format_version must be a string, such as "1.2"`
	}
	return "format_version is missing"
}

func startsWithAny(data []byte, prefixes ...string) bool {
	head := string(data[:min(len(data), 64)])
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(head, prefix) })
}
