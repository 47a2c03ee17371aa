package input

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/pathutil"
)

func onWindows() bool { return pathutil.Host() == pathutil.Windows }

// locate returns the files and folders that one argument stands for.
func (f *Finder) locate(arg string) ([]*target, findings) {
	if arg == "-" {
		if err := f.takeStdin(); err != nil {
			return nil, failed(err)
		}
		return []*target{{files: []*file{{place: place{name: StdinName}}}}}, findings{}
	}
	named, notes, err := f.existing(arg)
	if err == nil {
		return []*target{f.expand(named)}, findings{notes: notes}
	}
	if !isMissing(err) {
		return nil, failed(f.cannotOpen(arg, err))
	}
	for _, pattern := range f.spellings(arg) {
		matches, err := f.glob(pattern)
		if err != nil {
			return nil, failed(f.cannotOpen(arg, err))
		}
		var targets []*target
		for _, match := range matches {
			targets = append(targets, f.expand(match))
		}
		if len(targets) > 0 {
			return targets, findings{notes: []*diag.Diagnostic{expandedNote(arg, len(targets))}}
		}
	}
	return nil, failed(f.cannotOpen(arg, err))
}

func (f *Finder) takeStdin() error {
	if f.stdinTaken || f.Stdin == nil {
		return &diag.Diagnostic{
			Code: "stdin-twice", Summary: "standard input can be read only once", Hints: []string{`give "-" once`},
		}
	}
	f.stdinTaken = true
	return nil
}

func (f *Finder) expand(named *file) *target {
	if named.info != nil && named.info.IsDir() {
		return f.search(named)
	}
	return &target{place: named.place, files: []*file{named}}
}

var errDevice = errors.New("Windows takes this name for a device, not a file") //nolint:staticcheck // a proper noun

// existing returns the first spelling of arg that exists, or the literal one's error.
func (f *Finder) existing(arg string) (*file, []*diag.Diagnostic, error) {
	literal, literalErr := f.stat(arg)
	if !isMissing(literalErr) {
		return literal, nil, literalErr
	}
	for _, name := range f.spellings(arg)[1:] {
		if found, err := f.stat(name); !isMissing(err) {
			return found, []*diag.Diagnostic{respelledNote(arg, name)}, err
		}
	}
	return nil, nil, literalErr
}

func (f *Finder) stat(name string) (*file, error) {
	if name == "" {
		return nil, pathutil.ErrEmpty
	}
	found := &file{place: place{name, f.onDisk(name)}}
	if device, ok := pathutil.DeviceName(name); ok && onWindows() {
		if strings.HasPrefix(strings.ToLower(device), `pipe\`) {
			return found, nil // looking at a pipe would use up its one connection
		}
		// Opening CON or COM1 could wait for ever. Only Windows 11 has files such as aux.plan.
		if strings.HasSuffix(filepath.FromSlash(strings.TrimRight(name, ".: ")), device) {
			return nil, errDevice
		}
		if info, err := f.Fs.Stat(found.path); err != nil || !info.Mode().IsRegular() {
			return nil, errDevice
		}
	}
	var err error
	found.info, err = f.Fs.Stat(found.path)
	return found, err
}

// isMissing reports whether err means that nothing has this name.
func isMissing(err error) bool {
	const invalidDrive, notReady, unreachable, badShare, invalidName, badPath = 15, 21, 53, 67, 123, 161
	if number, ok := errors.AsType[syscall.Errno](err); ok && onWindows() &&
		slices.Contains([]syscall.Errno{invalidDrive, notReady, unreachable, badShare, invalidName, badPath}, number) {
		return true
	}
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// onDisk returns the path to give to the file system for name.
func (f *Finder) onDisk(name string) string {
	switch {
	case f.Dir == "" || pathutil.Host().IsAbs(name):
		return name
	case onWindows():
		return f.resolve(name)
	}
	return below(f.Dir, name)
}

// resolve returns the absolute form of name, or name itself if there is none.
func (f *Finder) resolve(name string) string {
	context, _ := pathutil.Current() // Full notices a missing working folder
	if f.Dir != "" {
		context.Dir = f.Dir
	}
	if full, err := context.Full(name); err == nil {
		return full
	}
	return name
}

// below joins without cleaning, since "link/.." is not ".".
func below(folder, name string) string {
	if folder == "" || folder == "." {
		return name
	}
	if root, rest := pathutil.Host().SplitRoot(folder); os.IsPathSeparator(folder[len(folder)-1]) ||
		rest == "" && pathutil.Host().Kind(root) == pathutil.DriveRelative {
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

// spellings returns arg, then what else the user may have meant by it on this system.
func (f *Finder) spellings(arg string) []string {
	all := []string{arg}
	add := func(name string, ok bool) {
		if ok && name != "" && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	bare := unquote(arg)
	add(bare, true)
	if bare == "~" || strings.HasPrefix(bare, "~/") || strings.HasPrefix(bare, `~\`) {
		home := f.home()
		add(filepath.Join(home, strings.ReplaceAll(bare[1:], `\`, "/")), home != "")
	}
	native, _, ok := pathutil.Host().Unspell(bare)
	add(native, ok)
	if onWindows() {
		return all
	}
	if windows, _, ok := pathutil.Windows.Unspell(bare); ok {
		bare = windows
	}
	add(pathutil.Windows.Spell(bare, pathutil.WSL))
	add(strings.ReplaceAll(bare, `\`, "/"), pathutil.Windows.Kind(bare) == pathutil.Relative)
	return all
}

// unquote removes the quotes that cmd passes on, or that a final \" leaves behind.
func unquote(arg string) string {
	if n := len(arg); n > 2 && arg[0] == arg[n-1] && (arg[0] == '\'' || arg[0] == '"') {
		return arg[1 : n-1]
	}
	if strings.Count(arg, `"`) == 1 {
		return strings.TrimSuffix(arg, `"`)
	}
	return arg
}

func (f *Finder) home() string {
	if profile := f.getenv("USERPROFILE"); onWindows() && profile != "" {
		return profile
	}
	return f.getenv("HOME")
}
