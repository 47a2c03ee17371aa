// Package loaded joins a plan with its configuration and its mask.
package loaded

import (
	"bytes"
	"cmp"
	"errors"
	"time"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Plan is a plan with all that is needed to show it safely.
type Plan struct {
	*planfile.Plan
	Input Input
	// Config is nil if ConfigErr is not.
	Config    *config.Config
	ConfigErr error
	// Mask is never nil. With Options.ShowSensitive it is secrets.Reveal.
	Mask *secrets.Mask

	data    []byte
	options Options
}

// Input says where a plan came from.
type Input struct {
	// Name is the path to show, and Title the Terragrunt unit, if there is one.
	Name, Title string
	// ModTime is zero for a pipe.
	ModTime           time.Time
	IsJSON, Decrypted bool
}

// Options say how plans are loaded.
type Options struct {
	planfile.Options
	ShowSensitive bool
	Secrets       secrets.Options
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

// Open decodes one plan and finds its secrets. The result shares data.
func Open(from Input, data []byte, options Options) (*Plan, error) {
	parse := planfile.Parse
	if from.IsJSON {
		parse = showjson.Parse
	}
	parsed, err := parse(data, options.Options)
	if err != nil {
		return nil, err
	}
	p := &Plan{Plan: parsed, Input: from, Mask: secrets.Reveal(), data: data, options: options}
	p.Config, p.ConfigErr = config.Load(parsed)
	if _, panicked := errors.AsType[*diag.PanicError](p.ConfigErr); panicked {
		return nil, p.ConfigErr
	}
	if options.ShowSensitive {
		return p, nil
	}
	p.Mask, err = secrets.Scan(parsed, p.Config, options.Secrets)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Reopen decodes the plan anew, for work that changes it or its mask. The copy knows its own secrets only.
func (p *Plan) Reopen(showSensitive bool) (*Plan, error) {
	options := p.options
	options.ShowSensitive = showSensitive
	return Open(p.Input, p.data, options)
}

// ShareSecrets hides in each of the plans what is secret in any, as a report on all of them must.
func ShareSecrets(plans []*Plan) { secrets.Share(Masks(plans)) }

// Masks returns the mask of each plan.
func Masks(plans []*Plan) (masks []*secrets.Mask) {
	for _, plan := range plans {
		masks = append(masks, plan.Mask)
	}
	return masks
}

// HasUnreadVariables reports whether every variable is hidden because the configuration could not be read.
func (p *Plan) HasUnreadVariables() bool {
	return p.ConfigErr != nil && !p.Mask.Reveals() && (!p.Input.IsJSON || len(p.Variables) > 0)
}

// WithholdsSecrets reports whether the plan is JSON whose secrets were taken out, by --format json or another program.
func (p *Plan) WithholdsSecrets() bool {
	return p.Sanitized || bytes.Contains(p.Document, []byte(value.Hidden))
}

// ReadError says which of several plans has a part that cannot be decoded.
type ReadError struct {
	Name string
	Err  error
}

func (e *ReadError) Error() string { return e.Name + ": " + e.Err.Error() }
func (e *ReadError) Unwrap() error { return e.Err }
