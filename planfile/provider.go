package planfile

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/safehcl"
)

// Provider names one configuration of a provider.
type Provider struct {
	// Source is, for example, "registry.terraform.io/hashicorp/aws".
	Source string
	// Module is the module that configures the provider, and Alias may be followed by an instance key.
	Module, Alias string
}

// ImpliedSource returns the source of a provider that is known only by its local name, as in Terraform 0.12.
func (p Producer) ImpliedSource(name string) string {
	if name == "terraform" {
		return "terraform.io/builtin/terraform"
	}
	return p.registry() + "/hashicorp/" + name
}

func (p Producer) registry() string {
	if p == OpenTofu {
		return "registry.opentofu.org"
	}
	return "registry.terraform.io"
}

var errProvider = errors.New("malformed provider address")

func parseProvider(text string) (provider Provider, err error) {
	steps, rest, err := parseModule(text)
	if err != nil {
		return provider, errProvider
	}
	provider.Module = FormatModule(steps)
	if source, found := strings.CutPrefix(rest, `provider["`); found {
		provider.Source, rest, found = strings.Cut(source, `"]`)
		if found {
			provider.Alias = strings.TrimPrefix(rest, ".")
			return provider, nil
		}
	} else if name, found := strings.CutPrefix(rest, "provider."); found {
		name, provider.Alias, _ = strings.Cut(name, ".")
		provider.Source = Terraform.ImpliedSource(name)
		return provider, nil
	}
	return Provider{}, errProvider
}

// String returns the provider's address, such as `provider["registry.terraform.io/hashicorp/aws"].west`.
func (p Provider) String() string { return p.format(true) }

func (p Provider) format(withSource bool) string {
	text := "provider." + path.Base(p.Source)
	if withSource {
		text = `provider["` + p.Source + `"]`
	}
	return strings.Trim(p.Module+"."+text+"."+p.Alias, ".")
}

// ProviderLock is one entry of a dependency lock file.
type ProviderLock struct {
	Source, Version, Constraints string
	Hashes                       []string
}

// ParseLocks reads a .terraform.lock.hcl file. The result is sorted by source.
func ParseLocks(data []byte) (locks []ProviderLock, err error) {
	body, err := safehcl.Native(data, LockMember, Limits{}.OrDefault().Depth)
	if err != nil {
		return nil, err
	}
	for _, block := range body.Blocks {
		if block.Type == "provider" && len(block.Labels) == 1 {
			locks = append(locks, ProviderLock{
				Source:      block.Labels[0],
				Version:     strings.Join(stringsIn(block.Body.Attributes["version"]), ""),
				Constraints: strings.Join(stringsIn(block.Body.Attributes["constraints"]), ""),
				Hashes:      stringsIn(block.Body.Attributes["hashes"]),
			})
		}
	}
	slices.SortFunc(locks, func(a, b ProviderLock) int { return strings.Compare(a.Source, b.Source) })
	return locks, nil
}

// stringsIn returns the literal string, or the list of them, that an attribute is set to.
func stringsIn(attr *hclsyntax.Attribute) (found []string) {
	if attr == nil {
		return nil
	}
	exprs := []hclsyntax.Expression{attr.Expr}
	if list, ok := attr.Expr.(*hclsyntax.TupleConsExpr); ok {
		exprs = list.Exprs
	}
	for _, expr := range exprs {
		if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
			if v, _ := template.Value(nil); v.Type() == cty.String {
				found = append(found, v.AsString())
			}
		}
	}
	return found
}
