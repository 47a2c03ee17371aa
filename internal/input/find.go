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
	// misnamed describes a file that is named like a plan and is none, until [judgeMisnamed] has seen its neighbours.
	misnamed []*diag.Diagnostic
}

func (f *findings) add(more findings) {
	f.sources = append(f.sources, more.sources...)
	f.notes = append(f.notes, more.notes...)
	f.errs = append(f.errs, more.errs...)
	f.misnamed = append(f.misnamed, more.misnamed...)
}

func (f *findings) isEmpty() bool { return len(f.sources) == 0 && len(f.errs) == 0 }

func failed(err error) findings { return findings{errs: []error{err}} }

// Find returns the plans that args stand for, in the order of the arguments and
// then of their names, with notes and warnings to print. The error joins one
// diagnostic for each bad input; the other plans are returned all the same.
// Each argument gives a plan or an error.
func (f *Finder) Find(args []string) (sources []Source, notes []*diag.Diagnostic, err error) {
	var all findings
	var arguments [][]*target
	for i := 0; i < len(args); i++ {
		located, found := f.locate(args[i])
		if len(located) == 0 {
			if pieces, diagnosis := f.splitPath(args[i:]); diagnosis != nil {
				found, i = failed(diagnosis), i+pieces-1
			}
		}
		arguments = append(arguments, located)
		all.add(found)
	}
	var files []*file
	for _, t := range slices.Concat(arguments...) {
		files = append(files, t.files...)
	}
	crash := parallel.Each(len(files), func(i int) error {
		files[i].found = f.read(files[i])
		return nil
	})
	for _, t := range slices.Concat(arguments...) {
		judgeMisnamed(t.files)
	}
	markRepeats(files)
	for _, targets := range arguments {
		var found findings
		for _, t := range targets {
			found.add(t.collect())
		}
		f.settleUnits(&found)
		all.add(found)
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
	// isRepeat is set if the file is also reached by a link, an earlier folder or an argument of its own.
	isRepeat bool
}

func (t *target) collect() findings {
	found := findings{errs: t.unreadable}
	repeats := false
	for _, file := range t.files {
		if file.isRepeat {
			repeats = true
			continue
		}
		found.add(file.found)
	}
	if t.isFolder && found.isEmpty() && !repeats {
		found.errs = append(found.errs, noPlanIn(t.name, "folder"))
	}
	return found
}

func markRepeats(files []*file) {
	type look struct{ size, modified int64 }
	seen := map[look][]*file{}
	for _, searched := range []bool{false, true} { // a file that is named counts under that name
		for _, this := range files {
			if this.searched != searched || this.info == nil || this.found.isEmpty() {
				continue
			}
			key := look{this.info.Size(), this.info.ModTime().UnixNano()}
			this.isRepeat = searched && slices.ContainsFunc(seen[key], func(other *file) bool {
				return other.path == this.path || fsutil.SameFile(other.info, this.info)
			})
			seen[key] = append(seen[key], this)
		}
	}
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
