package why

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
)

// suspect is something that can be a root cause: code, a root variable, or a fact such as a taint.
type suspect struct {
	// label names a fact, or the variable or the local that code gives a value.
	label string
	// module holds the code or the fact. It is nil for what is in none.
	module *config.Module
	// place is that of a fact, if its link is shown without one.
	place hcl.Range

	// terms are set for code.
	terms     []eval.Term
	isDefault bool

	// value is the part of a root variable that is read. isSet is whether the variable differs from its default.
	isInput, isSet bool
	value          diff.Value

	// words is nil until the suspect is ranked.
	words *vocabulary
}

// suspects says that an edit of some code would account for a link.
func (l *link) suspects(terms ...eval.Term) *link {
	l.suspect = &suspect{terms: terms}
	if module := terms[0].Scope.Module; module != nil {
		l.suspect.module = module.Config
	}
	return l
}

// blames says that a link is a root cause in itself, and what it is called in a list of them.
func (l *link) blames(label string) *link { return l.blamesIn(nil, label) }

func (l *link) blamesIn(module *config.Module, label string) *link {
	l.suspect = &suspect{label: label, module: module}
	return l
}

// blamesBlock is blames for an edit of the resource's own block.
func (s subject) blamesBlock(l *link, label string) *link {
	l.blames(label)
	if s.scope.Module != nil {
		l.suspect.module = s.scope.Module.Config
	}
	if s.block != nil {
		l.suspect.place = s.block.Range
	}
	return l
}

// isDownloaded reports whether the suspect, which may be nil, is in a module that its user cannot edit.
func (s *suspect) isDownloaded() bool { return s != nil && s.module != nil && s.module.Downloaded }

// outerCall returns the user's own call of the downloaded module that holds the suspect, or nil.
func (s *suspect) outerCall() (call *config.Block) {
	for module := s.module; module != nil && module.Downloaded; module = module.Parent {
		call = module.Call
	}
	return call
}
