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
	// keys are those of its objects, and items the strings in its tuples.
	keys, items nameList

	once   sync.Once
	syntax hclsyntax.Expression
}

// nameList has the names that can be read without parsing, and knows whether there are others.
type nameList struct {
	plain     []string
	hasOthers bool
}

func (l *nameList) add(written string) {
	if name, isPlain := plainName(written); isPlain {
		l.plain = append(l.plain, name)
	} else {
		l.hasOthers = true
	}
}

func (l *nameList) mayHave(wanted func(string) bool) bool {
	return l.hasOthers || slices.ContainsFunc(l.plain, wanted)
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

// copiedTo returns skimmed blocks for another file with the same content. They cannot be shared, since each range
// names its file.
func copiedTo(file *File, blocks []*Block) (copies []*Block) {
	for _, block := range blocks {
		own := *block
		own.Range.Filename, own.Whole.Filename = file.Path, file.Path
		own.Attrs, own.Blocks = make(map[string]*Expr, len(block.Attrs)), copiedTo(file, block.Blocks)
		for name, expr := range block.Attrs {
			u := expr.unparsed
			own.Attrs[name] = &Expr{
				unparsed: &unparsed{file: file, start: u.start, text: u.text, keys: u.keys, items: u.items},
			}
		}
		copies = append(copies, &own)
	}
	return copies
}

// MayContain is false only if the expression is written without some text, such as an operator or a function's name.
// It parses nothing.
func (e *Expr) MayContain(text string) bool {
	return e != nil && (e.unparsed == nil || strings.Contains(e.unparsed.text, text))
}

// MayHaveKey is false only if wanted picks no key of any object in the expression. It parses nothing.
func (e *Expr) MayHaveKey(wanted func(key string) bool) bool {
	return e != nil && (e.unparsed == nil || e.unparsed.keys.mayHave(wanted))
}

// MayHaveItem is false only if wanted picks no literal string of any tuple in the expression. It parses nothing.
func (e *Expr) MayHaveItem(wanted func(item string) bool) bool {
	return e != nil && (e.unparsed == nil || e.unparsed.items.mayHave(wanted))
}
