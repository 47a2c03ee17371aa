package input

import (
	"errors"
	"fmt"
	"io"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/planfile"
)

const savePlanHint = "save a plan with: terraform plan -out=FILE"

// fail reports that the bytes from at gave no plan. For a searched file that is
// an error only if it was a plan or should have been one.
func (at origin) fail(err error) findings {
	d := Explain(at.Name, err)
	if !at.searched {
		return failed(d)
	}
	_, pastLimit := errors.AsType[*planfile.LimitError](err)
	switch kind := contentOf(err); kind {
	case planfile.ContentEmpty, planfile.ContentLFSPointer, planfile.ContentCiphertext, planfile.ContentCompressed:
		if namedLikePlan(at.Name) {
			return failed(d)
		}
	case planfile.ContentUnknown, planfile.ContentConsole, planfile.ContentJSONStream, planfile.ContentState:
		if namedLikePlan(at.Name) {
			return findings{misnamed: []*diag.Diagnostic{d}}
		}
	default:
		if at.doubtful && (pastLimit || kind != "") {
			return skipped(d)
		}
		return failed(d)
	}
	return findings{}
}

// failOn is fail for data of no format that holds plans. If it is named like one, its look can
// settle what it is: binary data is no log, and a script called "plan" is no failed plan.
func (at origin) failOn(data []byte) findings {
	found := at.fail(planfile.Recognize(data))
	switch {
	case len(found.misnamed) == 0:
	case isHopeless(data):
		return failed(found.misnamed[0])
	case hasPrefix(data, "#!"):
		return skipped(found.misnamed[0])
	}
	return found
}

// Explain returns the diagnostic for a plan that could not be read. It knows the
// errors of planfile's Recognize, Decrypt and Limits; any other is "read-failed".
func Explain(name string, err error) *diag.Diagnostic {
	d := &diag.Diagnostic{Code: "read-failed", Summary: "cannot read a plan", Path: name, Cause: fsutil.Cause(err)}
	explain := func(code string, hints ...string) { d.Code, d.Hints = code, hints }
	const decryptHint = `or run "tofu show -json FILE" where the key is at hand, and pass that output`
	limit, pastLimit := errors.AsType[*planfile.LimitError](err)
	_, otherKey := errors.AsType[*planfile.KeyProviderError](err)
	switch kind := contentOf(err); {
	case kind != "":
		explain(string(kind), remedy(kind)...)
	case pastLimit:
		explain("limit", "if you trust the file, raise the limit with --limit "+limit.Limit+"="+double(limit))
	case errors.Is(err, planfile.ErrNoPassphrase):
		explain("no-passphrase", "set PLANINSPECT_PASSPHRASE or pass --passphrase-file FILE", decryptHint)
	case errors.Is(err, planfile.ErrWrongPassphrase):
		explain("wrong-passphrase",
			"check the passphrase; a method that sets aad, or a chained key provider, fails the same way", decryptHint)
	case otherKey, errors.Is(err, planfile.ErrTooManyIterations):
		explain("unsupported-encryption", decryptHint[len("or "):])
	case errors.Is(err, errNotUTF8):
		explain("not-utf8", "save it as UTF-8 (in PowerShell, Out-File -Encoding utf8), or pass the saved plan itself")
	}
	return d
}

func double(limit *planfile.LimitError) string {
	if limit.Limit == "size" && limit.Max%(1<<29) == 0 {
		return fmt.Sprint(limit.Max>>29, "GiB")
	}
	return fmt.Sprint(2 * uint64(limit.Max))
}

func remedy(kind planfile.Content) []string {
	switch kind {
	case planfile.ContentEmpty:
		return []string{
			"the step that should have written it probably failed; in a pipeline, set -o pipefail", savePlanHint,
		}
	case planfile.ContentTruncated:
		return []string{"copy or download it again; if it was stored in several chunks, join them first"}
	case planfile.ContentDamaged:
		return []string{"copy or download it again as a binary file, or plan again"}
	case planfile.ContentExtraBytes:
		return []string{"the other bytes may be a plan too; give each file as an argument of its own"}
	case planfile.ContentLineEnds:
		return []string{
			`copy the original again as a binary file; for Git, add a line such as "*.tfplan binary" to .gitattributes`,
		}
	case planfile.ContentReencoded:
		return []string{
			"the lost bytes cannot be restored; " +
				"use the file that -out wrote, and copy it with Copy-Item rather than > or |",
		}
	case planfile.ContentConsole:
		return []string{"a redirect keeps only the printed text; " + savePlanHint}
	case planfile.ContentJSONStream:
		return []string{savePlanHint + ", and pass that file or the output of: terraform show -json FILE"}
	case planfile.ContentState:
		return []string{savePlanHint + `; "terraform show -json" prints the state unless it is given that file`}
	case planfile.ContentBookmark:
		return []string{"while logged in to that host, run: terraform show -json FILE | planinspect -"}
	case planfile.ContentEncrypted:
		return []string{"run: tofu show -json FILE | planinspect -"}
	case planfile.ContentCiphertext:
		return []string{`decrypt it with that program and pipe the result into "planinspect -"`}
	case planfile.ContentCompressed:
		return []string{`unpack it with that program and pipe the result into "planinspect -"`}
	case planfile.ContentLegacy:
		return []string{"read it with the release that made it (terraform show FILE), or plan again with 0.12 or later"}
	case planfile.ContentLFSPointer:
		return []string{"run: git lfs pull (with actions/checkout, set lfs: true)"}
	}
	return []string{savePlanHint}
}

func contentOf(err error) planfile.Content {
	if notPlan, ok := errors.AsType[*planfile.NotPlanError](err); ok {
		return notPlan.Kind
	}
	return ""
}

// damage names the layer that a decoder's error is about.
func damage(layer format, err error) error {
	if _, pastLimit := errors.AsType[*planfile.LimitError](err); pastLimit || contentOf(err) != "" {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return &planfile.NotPlanError{
			Kind: planfile.ContentTruncated, Description: fmt.Sprintf("truncated %s data", layer),
		}
	}
	return &planfile.NotPlanError{
		Kind: planfile.ContentDamaged, Description: fmt.Sprintf("damaged %s data (%v)", layer, fsutil.Cause(err)),
	}
}

func noPlanIn(name, container string) *diag.Diagnostic {
	return &diag.Diagnostic{
		Code: "no-plan", Path: name, Summary: "there is no plan in this " + container, Hints: []string{savePlanHint},
	}
}

func note(code, name, summary string) *diag.Diagnostic {
	return &diag.Diagnostic{Code: code, Severity: diag.Note, Path: name, Summary: summary}
}

func respelledNote(arg, name string) *diag.Diagnostic {
	return note("respelled", arg, "taken as "+name)
}

func expandedNote(pattern string, matches int) *diag.Diagnostic {
	return note("expanded", pattern, fmt.Sprintf("taken as a pattern, which matches %d", matches))
}
