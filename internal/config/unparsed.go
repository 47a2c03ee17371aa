package config

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// unparsed is an expression that the skimmer has passed over.
type unparsed struct {
	file  *File
	start hcl.Pos
	text  string
	// names are the keys of its objects and the strings in its tuples. hasOtherNames is whether some are not plain.
	names         []string
	hasOtherNames bool

	once   sync.Once
	syntax hclsyntax.Expression
}

func (u *unparsed) noteName(written string) {
	if name, isPlain := plainName(written); isPlain {
		u.names = append(u.names, name)
	} else {
		u.hasOtherNames = true
	}
}

func (u *unparsed) parse() hclsyntax.Expression {
	u.once.Do(func() {
		source := u.file.Content[u.start.Byte:][:len(u.text)]
		if syntax, problems := hclsyntax.ParseExpression(source, u.file.Path, u.start); !problems.HasErrors() {
			u.syntax = syntax
		}
	})
	if u.syntax == nil { // a fault of the skimmer's: to go on without the expression could show a secret
		panic(fmt.Sprintf("%s:%d: an expression that was accepted does not parse", u.file.Path, u.start.Line))
	}
	return u.syntax
}

// MayContain is false only if the expression is written without some text, such as an operator or a function's name.
// It parses nothing.
func (e *Expr) MayContain(text string) bool {
	return e != nil && (e.unparsed == nil || strings.Contains(e.unparsed.text, text))
}

// MayName is false only if wanted picks none of the keys of the objects in the expression, and none of the literal
// strings in its tuples. It parses nothing.
func (e *Expr) MayName(wanted func(name string) bool) bool {
	return e != nil && (e.unparsed == nil || e.unparsed.hasOtherNames || slices.ContainsFunc(e.unparsed.names, wanted))
}
