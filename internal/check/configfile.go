package check

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/safehcl"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
)

var fileSchema = &hcl.BodySchema{
	Attributes: attributes("fail_on", "fail_on_risk", "source_root", "expect", "max_age", "state", "lock"),
	Blocks: []hcl.BlockHeaderSchema{
		{Type: "rule", LabelNames: []string{"name"}},
		{Type: string(Deny), LabelNames: []string{"actions"}},
		{Type: string(Allow), LabelNames: []string{"actions"}},
		{Type: string(Ignore), LabelNames: []string{"rule"}},
		{Type: secretsBlock},
	},
}

// The attributes that are not strings.
const when, onlyAttributes = "when", "only_attributes"

var blockSchemas = map[string]*hcl.BodySchema{
	"rule":         {Attributes: attributes("severity")},
	string(Deny):   {Attributes: attributes("address", "unit", "reason", when, onlyAttributes)},
	string(Allow):  {Attributes: attributes("address", "unit", "reason", "expires", when, onlyAttributes)},
	string(Ignore): {Attributes: attributes("address", "unit", "reason", "expires")},
}

func attributes(names ...string) (all []hcl.AttributeSchema) {
	for _, name := range names {
		all = append(all, hcl.AttributeSchema{Name: name})
	}
	return all
}

// ConfigFile is what a configuration file holds besides gates, exceptions and severities.
type ConfigFile struct {
	// Flags are its plain settings, such as fail_on, for the caller to treat as the flags that they mirror.
	Flags   map[string]string
	Secrets secrets.Options
	IsEmpty bool
}

// ReadConfig adds the gates, exceptions and severities of a configuration file to the settings.
func (s *Settings) ReadConfig(text []byte, name string) (ConfigFile, error) {
	body, err := safehcl.Native(text, name, planfile.Limits{}.OrDefault().Depth)
	if err != nil {
		return ConfigFile{}, err
	}
	flags, content, err := readBody(body, fileSchema)
	if err != nil {
		return ConfigFile{}, err
	}
	file := ConfigFile{Flags: flags, IsEmpty: len(flags)+len(content.Blocks) == 0}
	for _, block := range content.Blocks {
		if block.Type == secretsBlock {
			err = readSecrets(block, &file.Secrets)
		} else {
			err = s.readBlock(block)
		}
		if err != nil {
			return ConfigFile{}, fmt.Errorf("the %s block on line %d: %w", block.Type, block.TypeRange.Start.Line, err)
		}
	}
	return file, nil
}

// readBody returns the text of each attribute that is a string, and all the content.
func readBody(body hcl.Body, schema *hcl.BodySchema) (map[string]string, *hcl.BodyContent, error) {
	content, problems := body.Content(schema)
	if problems.HasErrors() {
		first := slices.MinFunc(problems, func(a, b *hcl.Diagnostic) int {
			return a.Subject.Start.Byte - b.Subject.Start.Byte
		})
		return nil, nil, fmt.Errorf("line %d: %s", first.Subject.Start.Line, first.Detail)
	}
	texts := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(content.Attributes)) {
		if name == when || name == onlyAttributes {
			continue
		}
		attr := content.Attributes[name]
		texts[name] = strings.TrimSpace(exprOf(attr).Text())
		if texts[name] == "" {
			return nil, nil, fmt.Errorf("%s on line %d must be a string in quotes, and not empty", name,
				attr.Range.Start.Line)
		}
	}
	return texts, content, nil
}

func exprOf(attr *hcl.Attribute) *config.Expr {
	syntax, _ := attr.Expr.(hclsyntax.Expression) // the file is in native syntax
	return config.ExprOf(syntax)
}

func (s *Settings) readBlock(block *hcl.Block) error {
	texts, content, err := readBody(block.Body, blockSchemas[block.Type])
	switch {
	case err != nil:
		return err
	case block.Type == "rule":
		return s.setSeverity(block.Labels[0], Severity(texts["severity"]))
	}
	return s.addSelector(Kind(block.Type), block.Labels[0], texts, content.Attributes)
}

func (s *Settings) setSeverity(name string, severity Severity) error {
	rule, err := s.rule(name)
	switch {
	case err != nil:
		return err
	case severity.rank() < 0:
		return errors.New(`severity must be "note", "warning" or "error"`)
	case s.Severities[name] != "":
		return errors.New("the rule has a block already")
	case rule.Mandatory != "" && severity != rule.Severity:
		return errors.New(rule.Mandatory)
	}
	if s.Severities == nil {
		s.Severities = map[string]Severity{}
	}
	s.Severities[name] = severity
	return nil
}

func (s *Settings) addSelector(kind Kind, label string, texts map[string]string, attrs hcl.Attributes) error {
	if _, err := time.Parse(time.DateOnly, texts["expires"]); err != nil && texts["expires"] != "" {
		return errors.New(`expires must be a date such as "2027-01-31"`)
	}
	if _, err := path.Match(Slashed(texts["unit"]), ""); err != nil {
		return errors.New("unit is not a folder or a pattern of folders")
	}
	if kind != Deny && texts["reason"] == "" {
		return errors.New("an exception needs a reason")
	}
	if texts["address"] != "" {
		label += ":" + texts["address"]
	}
	selector := &Selector{kind: kind, text: label}
	selector.Unit, selector.Reason, selector.Expires = texts["unit"], texts["reason"], texts["expires"]
	if err := selector.readConditions(attrs); err != nil {
		return err
	}
	return s.add(selector)
}

func (s *Selector) readConditions(attrs hcl.Attributes) (err error) {
	if attr := attrs[onlyAttributes]; attr != nil {
		list, _ := exprOf(attr).Constant() // what is not constant is no list
		s.only, err = parseAttributeList(list)
		if err != nil {
			return fmt.Errorf("%s on line %d: %w", onlyAttributes, attr.Range.Start.Line, err)
		}
	}
	if attr := attrs[when]; attr != nil {
		s.whenLine = attr.Range.Start.Line
		s.when, err = eval.NewCondition(exprOf(attr).Syntax())
		if err != nil {
			return fmt.Errorf("%s on line %d: %w", when, s.whenLine, err)
		}
	}
	return nil
}
