package check

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/safehcl"
	"github.com/planinspect/planinspect/planfile"
)

// ReadConfig adds the gates, exceptions and severities of a configuration file to the settings.
// It returns the file's plain settings, such as fail_on, for the caller to treat as the flags that they mirror.
func (s *Settings) ReadConfig(text []byte, name string) (plain map[string]string, err error) {
	body, err := safehcl.Native(text, name, planfile.Limits{}.OrDefault().Depth)
	if err != nil {
		return nil, err
	}
	if plain, err = readAttributes(body, "fail_on", "source_root", "expect", "max_age", "state", "lock"); err != nil {
		return nil, err
	}
	for _, block := range body.Blocks {
		switch {
		case !slices.Contains([]string{"rule", "deny", "allow", "ignore"}, block.Type):
			err = errors.New("the blocks are rule, deny, allow and ignore")
		case len(block.Labels) != 1 || len(block.Body.Blocks) > 0:
			err = errors.New("it takes one label, and holds no blocks")
		case block.Type == "rule":
			err = s.readRule(block)
		default:
			err = s.readSelector(block)
		}
		if err != nil {
			return nil, fmt.Errorf("the %s block on line %d: %w", block.Type, block.TypeRange.Start.Line, err)
		}
	}
	return plain, nil
}

func readAttributes(body *hclsyntax.Body, known ...string) (map[string]string, error) {
	texts := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		attr := body.Attributes[name]
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s on line %d is not a setting; here they are %s", name, attr.NameRange.Start.Line, strings.Join(known, ", "))
		}
		if texts[name] = strings.TrimSpace((&config.Expr{Syntax: attr.Expr}).Text()); texts[name] == "" {
			return nil, fmt.Errorf("%s on line %d must be a string in quotes, and not empty", name, attr.NameRange.Start.Line)
		}
	}
	return texts, nil
}

func (s *Settings) readRule(block *hclsyntax.Block) error {
	texts, err := readAttributes(block.Body, "severity")
	name, severity := block.Labels[0], Severity(texts["severity"])
	switch {
	case err != nil:
		return err
	case checkRuleName(name) != nil:
		return checkRuleName(name)
	case severity.rank() < 0:
		return errors.New(`severity must be "note", "warning" or "error"`)
	case s.Severities[name] != "":
		return errors.New("the rule has a block already")
	case name == erroredPlan.Name && severity != Error:
		return errors.New("a plan whose planning failed never passes")
	}
	if s.Severities == nil {
		s.Severities = map[string]Severity{}
	}
	s.Severities[name] = severity
	return nil
}

func (s *Settings) readSelector(block *hclsyntax.Block) error {
	known := []string{"address", "unit", "reason", "expires"}
	if block.Type == "deny" {
		known = known[:len(known)-1]
	}
	texts, err := readAttributes(block.Body, known...)
	if err != nil {
		return err
	}
	if _, err := time.Parse(time.DateOnly, texts["expires"]); err != nil && texts["expires"] != "" {
		return errors.New(`expires must be a date such as "2027-01-31"`)
	}
	if _, err := path.Match(slashed(texts["unit"]), ""); err != nil {
		return errors.New("unit is not a folder or a pattern of folders")
	}
	if block.Type != "deny" && texts["reason"] == "" {
		return errors.New("an exception needs a reason")
	}
	text := block.Labels[0]
	if texts["address"] != "" {
		text += ":" + texts["address"]
	}
	selector, err := s.Add(block.Type, text)
	if err == nil {
		selector.Unit, selector.Reason, selector.Expires = texts["unit"], texts["reason"], texts["expires"]
	}
	return err
}
