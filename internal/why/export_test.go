package why

import "github.com/planinspect/planinspect/planfile"

// Addresses lists all that can be explained.
func (x *Explainer) Addresses() []planfile.Address { return x.addresses }
