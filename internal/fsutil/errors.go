package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/planinspect/planinspect/diag"
)

// Cause returns err without the operation and path that package os puts in
// front, for a diagnostic that names the path itself.
func Cause(err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		return named.Err
	}
	if named, ok := errors.AsType[*os.LinkError](err); ok {
		return named.Err
	}
	return err
}

func refusal(code, name string, cause error, hints ...string) error {
	d := &diag.Diagnostic{Code: code, Summary: "cannot write", Path: name, Cause: cause, Hints: hints}
	if full, err := filepath.Abs(name); err == nil && name != "" {
		d.Resolved = full
	}
	return d
}

// cannotWrite explains a file system's error. It returns nil for nil.
func cannotWrite(name string, err error) error {
	var hints []string
	switch {
	case err == nil:
		return nil
	case diag.IsDiskFull(err):
		hints = []string{"free some disk space, or write to another disk"}
	case mayBeHeld(err):
		hints = []string{"the file may be read-only or open in another program; close it, or write somewhere else"}
	case errors.Is(err, fs.ErrNotExist):
		hints = []string{"the folder " + filepath.Dir(name) + " does not exist; create it first"}
	case errors.Is(err, fs.ErrPermission):
		hints = []string{"write to a folder in which you may create files"}
	}
	return refusal(diag.CodeWriteFailed, name, Cause(err), hints...)
}

func alreadyExists(name string) error {
	return refusal("output-exists", name, fs.ErrExist, "pass --force to replace it, or choose another name")
}

func isInput(name string) error {
	return refusal("output-is-input", name, errors.New("the file is also an input"),
		"choose another name for the output")
}

func isFolder(name string) error {
	return refusal("output-is-folder", name, errors.New("it is a folder"), "give the name of a file")
}

func reservedName(name, device string) error {
	return refusal("device-name", name, errors.New("Windows reserves the name "+device+" for a device"),
		"choose another name")
}
