package check

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/secrets"
)

const secretsBlock = "secrets"

var secretsSchema = &hcl.BodySchema{Attributes: attributes("hide", "show")}

// readSecrets adds the entries of a secrets block to the options.
func readSecrets(block *hcl.Block, options *secrets.Options) error {
	content, problems := block.Body.Content(secretsSchema)
	if problems.HasErrors() {
		return fmt.Errorf("line %d: %s", problems[0].Subject.Start.Line, problems[0].Detail)
	}
	hide, err := readChoices(content.Attributes["hide"], true)
	if err != nil {
		return err
	}
	show, err := readChoices(content.Attributes["show"], false)
	options.Hide, options.Show = append(options.Hide, hide...), append(options.Show, show...)
	return err
}

func readChoices(attr *hcl.Attribute, hides bool) (choices secrets.Choices, err error) {
	if attr == nil {
		return nil, nil
	}
	syntax, _ := attr.Expr.(hclsyntax.Expression) // the file is in native syntax
	list, isConstant := config.ExprOf(syntax).Constant()
	if !isConstant || !list.Kind().IsSequence() {
		return nil, fmt.Errorf("%s on line %d must be a list of strings in quotes", attr.Name, attr.Range.Start.Line)
	}
	for _, entry := range list.Members() {
		choice, err := secrets.ParseChoice(entry.Value.Reveal(), hides)
		if err != nil {
			return nil, fmt.Errorf("%s on line %d: %w", attr.Name, attr.Range.Start.Line, err)
		}
		choices = append(choices, choice)
	}
	return choices, nil
}
