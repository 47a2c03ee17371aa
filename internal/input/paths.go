package input

import (
	"errors"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/text"
	"github.com/planinspect/planinspect/pathutil"
)

// Existing returns the path to open for a file or folder that must exist, by the
// spelling rules of a plan but without patterns.
func (f *Finder) Existing(arg string) (path string, notes []*diag.Diagnostic, err error) {
	found, notes, err := f.existing(arg)
	if err != nil {
		return "", nil, f.cannotOpen(arg, err)
	}
	return found.path, notes, nil
}

// Output returns the path to write for arg, which need not exist: the spelling of
// which the most exists already.
func (f *Finder) Output(arg string) (path string, notes []*diag.Diagnostic, err error) {
	refuse := func(cause error, hints ...string) (string, []*diag.Diagnostic, error) {
		return "", nil, &diag.Diagnostic{
			Code: "bad-output-path", Summary: "cannot write", Path: arg, Cause: cause,
			Hints: append(shellHints(arg), hints...),
		}
	}
	if _, isDevice := pathutil.DeviceName(arg); isDevice && onWindows() {
		return arg, nil, nil
	}
	name := arg
	if onWindows() {
		name = unquote(arg) // a name in quotes could be created, but nobody wants one
	}
	name = f.likeliest(name)
	rootHints, forbidden := missingRootHints(name), forbiddenCharacter(name)
	switch {
	case arg == "":
		return refuse(pathutil.ErrEmpty)
	case isForeignPath(name), rootHints != nil && !f.hasRoot(name):
		return refuse(errors.New("no such drive or share"), rootHints...)
	case onWindows() && strings.Contains(name, `"`):
		return refuse(errors.New("a Windows name cannot contain a quote"))
	case forbidden != nil:
		return refuse(forbidden)
	case name != arg:
		notes = []*diag.Diagnostic{respelledNote(arg, name)}
	}
	return f.onDisk(name), notes, nil
}

func (f *Finder) hasRoot(full string) bool {
	folder, _ := f.deepest(full)
	return folder != ""
}

// forbiddenCharacter is needed most for a colon, as in a time of day, which would name a hidden NTFS stream.
func forbiddenCharacter(name string) error {
	for _, problem := range pathutil.Windows.Problems(name) {
		if onWindows() && problem.Code == "forbidden-character" {
			return &problem
		}
	}
	return nil
}

// ReadText returns the contents of a text file, or of standard input for "-", as
// [text.Decode] gives them.
func (f *Finder) ReadText(arg string) (content []byte, notes []*diag.Diagnostic, err error) {
	from, name := f.Stdin, StdinName
	if arg == "-" {
		if err := f.takeStdin(); err != nil {
			return nil, nil, err
		}
	} else {
		var path string
		if path, notes, err = f.Existing(arg); err != nil {
			return nil, nil, err
		}
		opened, err := f.Fs.Open(path)
		if err != nil {
			return nil, nil, f.cannotOpen(arg, err)
		}
		defer opened.Close()
		from, name = opened, arg
	}
	content, err = readAtMost(from, f.newUnwrapper().limits.Size)
	if err != nil {
		d := Explain(name, err)
		d.Summary = "cannot read"
		return nil, nil, d
	}
	return text.Decode(content), notes, nil
}
