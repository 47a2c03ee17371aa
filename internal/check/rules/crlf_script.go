package rules

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/text"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var crlfScript = check.Rule{
	Name: "crlf-script", Severity: check.Warning,
	Summary: "A script that starts with #! has CRLF line ends",
	Help:    "A Unix shell takes the carriage return for a part of each command. Check the file out with LF line ends.",
	Run: func(p *check.Pass) error {
		writesScripts := p.Config != nil && hasShebang(p.Config)
		for _, change := range p.Changes {
			if !setsValues(change) {
				continue
			}
			path, found := check.FindText(change.After.Get(), isCRLFScript)
			if !found && writesScripts {
				path, found = findWrittenScript(p, change)
			}
			if found {
				_, name := p.Shown(change, path)
				h := p.About(change.Address, name+" is a script with CRLF line ends, which a Unix shell cannot run",
					`put "* text=auto eol=lf" in .gitattributes and check out again, or use replace(..., "\r\n", "\n")`)
				p.Report(p.Blame(h, path, isCRLFScript))
			}
		}
		return nil
	},
}

func hasShebang(cfg *config.Config) bool {
	for _, file := range cfg.Files {
		if bytes.Contains(file.Content, []byte("#!")) {
			return true
		}
	}
	return false
}

func isCRLFScript(_ value.Path, script string) bool {
	if strings.HasPrefix(script, "IyE") { // "#!" in base64, as user data often is
		decoded, _ := base64.StdEncoding.DecodeString(script) // what does decode is enough
		script = string(decoded)
	}
	return strings.Contains(script, "\r\n") && bytes.HasPrefix(text.Decode([]byte(script)), []byte("#!"))
}

// findWrittenScript looks in the source for a script that the plan does not show: one with an unknown part,
// or user data, of which some providers store only a hash.
func findWrittenScript(p *check.Pass, change *planfile.ResourceChange) (value.Path, bool) {
	scope, block := p.Evaluator().Resource(change.Address)
	if block == nil {
		return nil, false
	}
	after := change.After.Get()
	for _, name := range block.AttrNames() {
		isUnseen := name == "user_data" || after.Get(name).Kind() == value.Unknown
		if isUnseen && isCRLFScript(nil, writtenText(scope.Term(block.Attr(name), nil))) {
			return value.Path{{Name: name}}, true
		}
	}
	return nil, false
}

// writtenText returns the literal parts of the template that a term stands for, or "".
func writtenText(term eval.Term) string {
	for range mostHops {
		term = term.Narrow()
		call, isCall := term.Expr.(*hclsyntax.FunctionCallExpr)
		if isCall && call.Name == "base64encode" && len(call.Args) == 1 {
			term.Expr = call.Args[0]
		}
		if template, isTemplate := term.Expr.(*hclsyntax.TemplateExpr); isTemplate {
			var text strings.Builder
			for _, part := range template.Parts {
				if literal, isLiteral := part.(*hclsyntax.LiteralValueExpr); isLiteral {
					text.WriteString(config.FromCty(literal.Val).Reveal())
				} else {
					text.WriteString("${}")
				}
			}
			return text.String()
		}
		source, found := term.Origin()
		if !found {
			break
		}
		term = source.Term
	}
	return ""
}
