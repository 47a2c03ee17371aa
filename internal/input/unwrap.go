package input

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/text"
	"github.com/planinspect/planinspect/planfile"
)

// unwrapper peels one file. Everything inside that file shares its limits.
type unwrapper struct {
	finder      *Finder
	limits      planfile.Limits
	sizeLeft    int64
	membersLeft int
}

func (f *Finder) newUnwrapper() *unwrapper {
	limits := f.Limits.OrDefault()
	limits.Size = min(limits.Size, math.MaxInt64-1) // readers ask for one byte more
	return &unwrapper{finder: f, limits: limits, sizeLeft: limits.Size, membersLeft: limits.Members}
}

func (u *unwrapper) tooLarge() error { return &planfile.LimitError{Limit: "size", Max: u.limits.Size} }

func (u *unwrapper) charge(size int64) error {
	u.sizeLeft -= size
	if u.sizeLeft < 0 {
		return u.tooLarge()
	}
	return nil
}

// origin is where some bytes came from.
type origin struct {
	Source
	layers []string
	// searched is set for what a folder or archive holds, which need not be a plan.
	searched bool
	// doubtful is set for a searched archive that shows no sign of holding a plan.
	doubtful bool
}

func (at origin) inside(layer string) origin {
	at.layers = append(slices.Clip(at.layers), layer)
	return at
}

func (at origin) plan(data []byte, isJSON bool) findings {
	at.Data, at.IsJSON = data, isJSON
	found := findings{sources: []Source{at.Source}}
	if len(at.layers) > 0 && !at.searched {
		found.notes = []*diag.Diagnostic{note("unwrapped", at.Name, "read through "+strings.Join(at.layers, ", then "))}
	}
	return found
}

// unwrap returns the plans in data, peeling it by content.
func (u *unwrapper) unwrap(at origin, data []byte) findings {
	if len(at.layers) > u.limits.Layers {
		return at.fail(&planfile.LimitError{Limit: "layers", Max: int64(u.limits.Layers)})
	}
	var inner []byte
	var err error
	format := formatOf(data)
	switch format {
	case formatZip:
		return u.zip(at, data)
	case formatTar:
		return u.tar(at, data)
	case formatBinary:
		return at.failOn(data)
	case formatText:
		return u.text(at, text.Decode(data))
	case formatGzip:
		inner, err = u.inflate(gunzip(data))
	case formatUnicode:
		if hasNarrowPlan(data) {
			return at.fail(extraBytes("UTF-16 or UTF-32 text with other data in it, as when files are joined"))
		}
		inner = text.Decode(data)
	case formatBase64:
		inner, err = decodeBase64(data)
	}
	if err != nil {
		return at.fail(damage(format, err))
	}
	return u.unwrap(at.inside(string(format)), inner)
}

func (u *unwrapper) decrypt(at origin, data []byte) findings {
	plan, err := planfile.Decrypt(data, "")
	if errors.Is(err, planfile.ErrNoPassphrase) {
		var passphrase string
		if passphrase, err = u.finder.askPassphrase(); err != nil {
			return failed(&diag.Diagnostic{
				Code: "no-passphrase", Path: at.Name, Summary: "cannot get the passphrase of this encrypted plan",
				Cause: err,
			})
		}
		plan, err = planfile.Decrypt(data, passphrase)
	}
	if err != nil {
		return at.fail(err)
	}
	at.Decrypted = true
	return u.unwrap(at.inside("OpenTofu's encryption"), plan)
}
