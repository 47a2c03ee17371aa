// Package input goes from command-line arguments to the bytes of plans: it opens
// paths however they are spelled, searches folders, and peels wrappers.
package input

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/planfile"
)

// StdinName is the name of a plan that was given as "-".
const StdinName = "standard input"

// Source is one plan, not yet decoded.
type Source struct {
	// Name is the path to show. It goes on with "/member" inside an archive, and
	// with ":line" in a file of several JSON documents.
	Name string
	// Path is the file that was read, or "" for standard input.
	Path string
	// Title is the Terragrunt unit, where a cache folder or a log prefix names one.
	Title string
	// ModTime is that of the file or archive member. It is zero for a pipe.
	ModTime time.Time
	// Data is the plan's zip or, if IsJSON, one "show -json" document in UTF-8.
	Data      []byte
	IsJSON    bool
	Decrypted bool
}

// Finder turns arguments into plans. Only Fs must be set. It must not be copied after use.
type Finder struct {
	Fs     afero.Fs
	Stdin  io.Reader
	Getenv func(name string) string
	// Dir is the working folder. The default is that of the process.
	Dir    string
	Limits planfile.Limits
	// Passphrase is called at most once, when a plan needs one. It returns "" if there is none.
	Passphrase func() (string, error)
	// Commands are the program's commands, to recognize a mistyped one among the paths.
	Commands []string

	stdinTaken bool
	asked      sync.Once
	passphrase string
	askErr     error
}

// findings is what one argument, file or archive gave.
type findings struct {
	sources []Source
	notes   []*diag.Diagnostic
	errs    []error
}

func (f *findings) add(more findings) {
	f.sources = append(f.sources, more.sources...)
	f.notes = append(f.notes, more.notes...)
	f.errs = append(f.errs, more.errs...)
}

func (f *findings) isEmpty() bool { return len(f.sources) == 0 && len(f.errs) == 0 }

func failed(err error) findings { return findings{errs: []error{err}} }

// Find returns the plans that args stand for, in the order of the arguments and
// then of their names, with notes and warnings to print. The error joins one
// diagnostic for each bad input; the other plans are returned all the same.
// Each argument gives a plan or an error.
func (f *Finder) Find(args []string) (sources []Source, notes []*diag.Diagnostic, err error) {
	var all findings
	var targets []*target
	for i := 0; i < len(args); i++ {
		located, found := f.locate(args[i])
		if len(located) == 0 {
			if pieces, diagnosis := f.splitPath(args[i:]); diagnosis != nil {
				found, i = failed(diagnosis), i+pieces-1
			}
		}
		targets = append(targets, located...)
		all.add(found)
	}
	var files []*file
	for _, t := range targets {
		files = append(files, t.files...)
	}
	crash := parallel.Each(len(files), func(i int) error {
		files[i].found = f.read(files[i])
		return nil
	})
	for _, t := range targets {
		all.add(f.collect(t, files))
	}
	return all.sources, all.notes, errors.Join(append(all.errs, crash)...)
}

// target is one file or folder that the user named.
type target struct {
	place
	isFolder bool
	files    []*file
	// unreadable is what the search could not look into.
	unreadable []error
}

// place is a path as shown to the user and as given to the file system.
type place struct{ name, path string }

type file struct {
	place
	// info is nil for standard input and named pipes on Windows.
	info fs.FileInfo
	// searched is set if the user did not name this file, so it need not be a plan.
	searched bool
	found    findings
}

func (f *Finder) collect(t *target, all []*file) findings {
	found := findings{errs: t.unreadable}
	repeats := false
	for _, file := range t.files {
		if file.searched && !file.found.isEmpty() && isRepeat(file, all) {
			repeats = true
			continue
		}
		found.add(file.found)
	}
	if t.isFolder && found.isEmpty() && !repeats {
		found.errs = append(found.errs, noPlanIn(t.name, "folder"))
	}
	f.settleUnits(&found)
	return found
}

// isRepeat reports whether this file is also reached by a link, an earlier folder
// or an argument of its own.
func isRepeat(this *file, all []*file) bool {
	at := slices.Index(all, this)
	for i, other := range all {
		if (i < at || !other.searched) && !other.found.isEmpty() && (other.path == this.path || fsutil.SameFile(other.info, this.info)) {
			return true
		}
	}
	return false
}

// Drain reads standard input to its end, up to the size limit, unless it was read
// already. Call it before refusing a command that was given "-", so that the
// program writing to the pipe is not killed halfway.
func (f *Finder) Drain() {
	if !f.stdinTaken && f.Stdin != nil && !diag.IsTerminal(f.Stdin) {
		_, _ = io.CopyN(io.Discard, f.Stdin, f.Limits.OrDefault().Size)
	}
	f.stdinTaken = true
}

func (f *Finder) getenv(name string) string {
	if f.Getenv == nil {
		return ""
	}
	return f.Getenv(name)
}

func (f *Finder) askPassphrase() (string, error) {
	f.asked.Do(func() {
		if f.Passphrase != nil {
			f.passphrase, f.askErr = f.Passphrase()
		}
	})
	return f.passphrase, f.askErr
}
