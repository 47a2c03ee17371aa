// Package loaded turns the inputs of a command into plans with their configuration and their mask.
package loaded

import (
	"cmp"
	"errors"
	"time"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
)

// Plan is a plan with all that is needed to show it safely.
type Plan struct {
	*planfile.Plan
	Input input.Source
	// Config is nil if ConfigErr is not.
	Config    *config.Config
	ConfigErr error
	// Mask is nil if secrets are to be shown.
	Mask *secrets.Mask
}

// Options say how plans are loaded.
type Options struct {
	planfile.Options
	ShowSensitive bool
	// Progress, if set, is called from any goroutine after each plan.
	Progress func()
}

// Title is the Terragrunt unit, or else the path.
func (p *Plan) Title() string { return cmp.Or(p.Input.Title, p.Input.Name) }

// Source returns a new view of the configuration's text, through the mask.
func (p *Plan) Source() *secrets.Source { return secrets.NewSource(p.Mask, p.Config) }

// Made returns when the plan was made: by its own word, else by its members' or its file's time. It may be zero.
func (p *Plan) Made() time.Time {
	if !p.Time.IsZero() {
		return p.Time
	}
	if p.Archive != nil {
		if stamped := p.Archive.Members()[0].Modified; stamped.Year() > 1980 { // zip's way to say "no time"
			return stamped
		}
	}
	return p.Input.ModTime
}

// Open decodes and masks one plan. Its error is a diagnostic.
func Open(source input.Source, options Options) (*Plan, error) {
	p, parse := &Plan{Input: source}, planfile.Parse
	if source.IsJSON {
		parse = showjson.Parse
	}
	var err error
	if p.Plan, err = parse(source.Data, options.Options); err != nil {
		return nil, Explain(source.Name, err)
	}
	p.Config, p.ConfigErr = config.Load(p.Plan)
	if panicked := new(*diag.PanicError); errors.As(p.ConfigErr, panicked) {
		return nil, p.ConfigErr
	}
	if !options.ShowSensitive {
		if p.Mask, err = secrets.Scan(p.Plan, p.Config); err != nil {
			return nil, Explain(source.Name, err)
		}
	}
	return p, nil
}

// OpenAll loads plans in parallel and keeps their order. A bad one adds to the error and does not hide the others.
func OpenAll(sources []input.Source, options Options) (plans []*Plan, err error) {
	opened, errs := make([]*Plan, len(sources)), make([]error, len(sources))
	err = parallel.Each(len(sources), func(i int) error {
		opened[i], errs[i] = Open(sources[i], options)
		if options.Progress != nil {
			options.Progress()
		}
		return nil
	})
	for _, plan := range opened {
		if plan != nil {
			plans = append(plans, plan)
		}
	}
	return plans, errors.Join(append(errs, err)...)
}

// Explain returns the diagnostic for a plan that could not be decoded.
func Explain(name string, err error) error {
	var damaged *planfile.FormatError
	var limit *planfile.LimitError
	var panicked *diag.PanicError
	switch {
	case errors.As(err, &panicked):
		return err
	case errors.As(err, &damaged) && !errors.As(err, &limit):
		return &diag.Diagnostic{
			Code: "malformed-plan", Summary: "cannot read the plan", Path: name, Cause: err,
			Hints: []string{"the file is damaged or was edited; copy it again as binary, or plan again"},
		}
	}
	return input.Explain(name, err)
}
