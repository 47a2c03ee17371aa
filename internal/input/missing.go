package input

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/pathutil"
)

// cannotOpen explains why the path arg could not be opened or read.
func (f *Finder) cannotOpen(arg string, err error) *diag.Diagnostic {
	d := &diag.Diagnostic{
		Code: "read-failed", Summary: "cannot open", Path: arg, Resolved: f.resolve(arg), Cause: fsutil.Cause(err),
	}
	switch {
	case errors.Is(err, pathutil.ErrEmpty):
		d.Code, d.Hints = "not-found", []string{"a variable in the command may not be set"}
	case errors.Is(err, errDevice):
		d.Code, d.Hints = "device-name", []string{`name a file, or "-" for standard input`}
	case fsutil.IsHeld(err):
		d.Code, d.Hints = "file-held", []string{
			"another program has the file open; close it, or wait until the plan has been written",
		}
	case errors.Is(err, fs.ErrPermission):
		d.Code, d.Hints = "permission-denied", []string{
			"check who owns it; a plan made in a container often belongs to root",
		}
	case isMissing(err):
		d.Code = "not-found"
		f.explainMissing(d)
	}
	return d
}

func (f *Finder) explainMissing(d *diag.Diagnostic) {
	arg := d.Path
	if command := closest(arg, f.Commands); command != "" {
		d.Hints = append(d.Hints, `did you mean the command "`+command+`"?`)
	}
	d.Hints = append(d.Hints, shellHints(arg)...)

	// "~/x" and "/c/x" are best explained as what they stand for.
	meant := f.likeliest(arg)
	d.Resolved = f.resolve(meant)
	folder, missing := f.deepest(d.Resolved)
	switch {
	case folder == "":
		d.Hints = append(d.Hints, missingRootHints(d.Resolved)...)
	case len(missing) > 0:
		d.Hints = append(d.Hints, "the deepest folder that exists is "+folder)
		if name := closest(missing[0], f.names(folder)); name != "" {
			d.Hints = append(d.Hints, `it holds "`+name+`"; did you mean that?`)
		} else if info, err := fsutil.Lstat(f.Fs, below(folder, missing[0])); err == nil && fsutil.IsLink(info) {
			d.Hints = append(d.Hints, `"`+missing[0]+`" in it is a link that leads nowhere`)
		}
	}
}

// missingRootHints explains a path of which not even the drive or share exists.
func missingRootHints(full string) []string {
	switch root, _ := pathutil.Host().SplitRoot(full); pathutil.Host().Kind(root) {
	case pathutil.DriveAbsolute:
		return []string{
			"there is no drive " + strings.TrimRight(root, `\/`) +
				" here; a mapped drive exists only for the logon that mapped it",
		}
	case pathutil.UNC:
		return []string{"the share " + root + " cannot be reached; check its name, the network and your access to it"}
	}
	return nil
}

// likeliest returns the spelling of arg that has the fewest names missing, the literal one if equal.
func (f *Finder) likeliest(arg string) string {
	names := f.spellings(arg)
	if len(names) == 1 {
		return arg
	}
	best, fewest := arg, -1
	for _, name := range names {
		if isForeignPath(name) {
			continue
		}
		folder, missing := f.deepest(f.resolve(name))
		withoutWSL := isForeignPath(arg) && (folder == "/" || folder == "/mnt")
		if folder != "" && !withoutWSL && (fewest < 0 || len(missing) < fewest) {
			best, fewest = name, len(missing)
		}
	}
	return best
}

// deepest splits an absolute path into its deepest folder that exists, or "", and the names below that.
func (f *Finder) deepest(full string) (folder string, missing []string) {
	for folder = filepath.Clean(full); ; folder = filepath.Dir(folder) {
		if info, err := f.Fs.Stat(folder); err == nil && info.IsDir() {
			return folder, missing
		}
		if filepath.Dir(folder) == folder {
			return "", missing
		}
		missing = append([]string{filepath.Base(folder)}, missing...)
	}
}

func (f *Finder) names(folder string) []string {
	entries, _ := afero.ReadDir(f.Fs, folder) // only for a hint
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// closest returns the candidate that word is a slip of the finger away from, or "".
func closest(word string, candidates []string) string {
	best, bound := "", min(3, len(word)/2+1)
	for _, candidate := range candidates {
		distance := levenshtein.Distance(strings.ToLower(word), strings.ToLower(candidate), nil)
		if distance < bound && candidate != word {
			best, bound = candidate, distance
		}
	}
	return best
}
