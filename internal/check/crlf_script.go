package check

import (
	"encoding/base64"
	"strings"

	"github.com/planinspect/planinspect/planfile/value"
)

var crlfScript = Rule{
	Name: "crlf-script", Severity: Warning, Summary: "A script that starts with #! has CRLF line ends",
	run: func(p *pass) error {
		for _, change := range p.Changes {
			if !setsValues(change) {
				continue
			}
			if path, found := findText(change.After.Get(), isCRLFScript); found {
				_, after := p.Mask.Change(change)
				h := p.about(change.Address,
					openPart(path, after).String()+" is a script with CRLF line ends, which a Unix shell cannot run",
					`put "* text=auto eol=lf" in .gitattributes and check out again, or use replace(..., "\r\n", "\n")`)
				p.report(p.blame(h, path, isCRLFScript))
			}
		}
		return nil
	},
}

func isCRLFScript(_ value.Path, text string) bool {
	if strings.HasPrefix(text, "IyE") { // "#!" in base64, as user data often is
		decoded, _ := base64.StdEncoding.DecodeString(text) // what does decode is enough
		text = string(decoded)
	}
	return strings.HasPrefix(strings.TrimPrefix(text, "\ufeff"), "#!") && strings.Contains(text, "\r\n")
}
