package cli

import (
	"errors"

	"github.com/planinspect/planinspect/internal/loaded"
)

func (a *app) showJSON([]*loaded.Plan) error { return errors.New("--format json is not available") }
