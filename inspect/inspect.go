// Package inspect opens Terraform and OpenTofu plans, and says what they change, what is wrong or risky in them,
// and why. It takes all that the planinspect command takes, and gives the same answers.
//
//	plans, err := inspect.Open("x.plan", inspect.Options{})
//	changes := plans.Changes()
//	result, err := plans.Check()
//	err = plans.Write(os.Stdout, inspect.Markdown, inspect.ReportOptions{})
//
// Results are plain data that marshals to JSON. They hold no secret unless [Options.ShowSensitive] is set, but their
// text comes from the plan and is not escaped for any format; [diag.Escape] makes it safe for a terminal.
//
// An error holds one [*diag.Diagnostic] for each cause, with the code and the hints that the command prints.
// [diag.From] lists them.
package inspect

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/planfile"
)

// Options adjust how plans are opened and checked. The zero value masks secrets and sets no gate.
type Options struct {
	// Fs holds every file that is named. The default is the operating system's.
	Fs afero.Fs
	// ShowSensitive puts secrets in clear into every result but a redacted copy.
	ShowSensitive bool
	// Passphrase opens plans that OpenTofu encrypted.
	Passphrase string
	// SchemaFile holds the output of `providers schema -json`, which goes before the built-in schemas.
	SchemaFile string
	Limits     planfile.Limits

	// ConfigFile holds gates, exceptions, settings and a secrets block, as for the command's --config.
	ConfigFile string
	// Deny, Allow and Ignore are spelled as the flags are: "destroy", "replace:aws_instance.web", "machine-path".
	Deny, Allow, Ignore []string
	// FailOnRisks makes errors of the risks that it names, or of "all".
	FailOnRisks []string
	// FailOn is the lowest severity that fails a check. The default is the ConfigFile's, or else [diag.Error].
	FailOn diag.Severity
	// SourceRoot is the root module's folder in the repository, so that annotations land on its files.
	SourceRoot string

	// KeepGoing opens the good plans even if other files are bad. [Plans.Diagnostics] then has the errors, reports
	// say that they are incomplete, and no check passes.
	KeepGoing bool
	// Progress, if set, is called before the first plan is decoded and after each, one call at a time.
	Progress func(done, total int)
}

// Plans is one plan or more. Each hides what is secret in any. Use it from one goroutine at a time.
type Plans planset.Handle

func (p *Plans) set() *planset.Set { return (*planset.Handle)(p).Set() }

// Open reads the plans at a path: a file, a folder to search, or a glob. A file may be a saved plan or the output of
// `show -json`, and may be inside gzip, base64, a zip or a tar. Its content decides, never its name.
func Open(path string, options Options) (*Plans, error) { return OpenAll([]string{path}, options) }

// Parse is [Open] for a file in memory. Results and errors call it by the name.
func Parse(name string, data []byte, options Options) (*Plans, error) {
	memory := afero.NewMemMapFs()
	path := asPath(name)
	if isTaken, _ := afero.Exists(memory, path); isTaken { // by the root, as "" and "." are
		return nil, mistake(fmt.Errorf("%q cannot be the name of a file", name))
	}
	if err := afero.WriteFile(memory, path, data, 0o600); err != nil {
		return nil, mistake(err)
	}
	// Bytes have no age, and must not pass a gate on it as new.
	if err := memory.Chtimes(path, time.Time{}, time.Time{}); err != nil {
		return nil, mistake(err)
	}
	options.Fs = afero.NewCopyOnWriteFs(options.fileSystem(), memory)
	return Open(name, options)
}

// OpenAll is [Open] for several paths.
func OpenAll(paths []string, options Options) (*Plans, error) {
	if len(paths) == 0 {
		return nil, mistake(errors.New("no path is given"))
	}
	gates, err := options.gates()
	if err != nil {
		return nil, err
	}
	var notes []*diag.Diagnostic
	loader := options.loader()
	loader.Tell = func(more ...*diag.Diagnostic) { notes = append(notes, more...) }
	err = loader.ReadGates(gates, options.leavesOpen)
	if err != nil {
		return nil, err
	}
	set, err := loader.LoadSet(each(paths, asPath), gates)
	if err != nil && (!options.KeepGoing || len(set.Plans) == 0) {
		return nil, err
	}
	if err := gates.Fit(set.Plans); err != nil {
		return nil, mistake(err)
	}
	set.Notes = notes
	return (*Plans)(set.Handle()), nil
}

// Diagnostics returns what the command prints on standard error: notes on how the plans were read, warnings about
// gates, masking and the results so far and, with [Options.KeepGoing], errors. Call it last.
func (p *Plans) Diagnostics() []*diag.Diagnostic {
	return slices.Concat(p.set().Problems, p.set().Notes, p.set().Caveats())
}

// asPath keeps a file called "-" from being taken for standard input.
func asPath(name string) string {
	if name == "-" {
		return "./-"
	}
	return name
}

func (o Options) fileSystem() afero.Fs {
	if o.Fs == nil {
		return afero.NewOsFs()
	}
	return o.Fs
}

func (o Options) loader() *planset.Loader {
	passphrase := func() (string, error) { return o.Passphrase, nil }
	return &planset.Loader{
		Finder:        &input.Finder{Fs: o.fileSystem(), Limits: o.Limits, Passphrase: passphrase},
		ShowSensitive: o.ShowSensitive, SchemaFile: o.SchemaFile, Now: time.Now, Watch: o.watch,
	}
}

func (o Options) watch(sources []input.Source) (step, stop func()) {
	if o.Progress == nil {
		return nil, func() {}
	}
	var mutex sync.Mutex
	done := 0
	o.Progress(done, len(sources))
	step = func() {
		mutex.Lock()
		defer mutex.Unlock()
		done++
		o.Progress(done, len(sources))
	}
	return step, func() {}
}

func (o Options) gates() (*planset.Gates, error) {
	gates := planset.NewGates()
	gates.ConfigFile, gates.FailOn = o.ConfigFile, planset.DefaultFailOn
	gates.SourceRoot, gates.AreGiven = o.SourceRoot, o.hasGates()
	var errs []error
	set := func(field, flag string, texts ...string) {
		for _, text := range texts {
			if err := gates.Set(flag, text); err != nil {
				errs = append(errs, mistake(fmt.Errorf("%q in %s: %w", text, field, err)))
			}
		}
	}
	set("Deny", "deny", o.Deny...)
	set("Allow", "allow", o.Allow...)
	set("Ignore", "ignore", o.Ignore...)
	set("FailOnRisks", "fail-on-risk", o.FailOnRisks...)
	if o.FailOn != "" {
		set("FailOn", "fail-on", string(o.FailOn))
	}
	return gates, errors.Join(errs...)
}

// leavesOpen reports whether the ConfigFile decides the setting of a flag.
func (o Options) leavesOpen(flag string) bool {
	switch flag {
	case "fail-on":
		return o.FailOn == ""
	case "source-root":
		return o.SourceRoot == ""
	}
	return true
}

func (o Options) hasGates() bool {
	return o.ConfigFile != "" || len(o.Deny)+len(o.Allow)+len(o.Ignore)+len(o.FailOnRisks) > 0
}

func mistake(cause error) error {
	return &diag.Diagnostic{Code: "usage", Summary: "usage error", Cause: cause}
}

// each converts a list. The result is never nil, so that it marshals as a list.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
