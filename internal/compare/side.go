package compare

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// side is one plan, with what has been worked out about its configuration.
type side struct {
	plan      *loaded.Plan
	source    *secrets.Source
	evaluator *eval.Evaluator
	meanings  [allData + 1]*meanings
	// gaveUp is whether some meanings are void.
	gaveUp bool

	// stored holds the instances that the plan leaves alone, each under its own key and under UnknownKey.
	stored map[storedKey][]*planfile.Instance
	// removed holds the removed blocks by the address that they name, without instance keys.
	removed      map[string]site
	computedKeys map[*hclsyntax.ObjectConsExpr]bool
}

type storedKey struct {
	module *config.Module
	block  *config.Block
	key    planfile.Key
}

func newSide(plan *loaded.Plan) (*side, error) {
	state, err := plan.State()
	if err != nil {
		return nil, &loaded.ReadError{Name: plan.Input.Name, Err: err}
	}
	s := &side{
		plan: plan, source: plan.Source(), evaluator: eval.New(plan.Plan, plan.Config),
		computedKeys: map[*hclsyntax.ObjectConsExpr]bool{},
	}
	for i := range s.meanings {
		s.meanings[i] = &meanings{
			side: s, ignoring: ignoring(i), known: map[meaningKey]meaning{}, values: map[meaningKey]value.Value{},
		}
	}
	s.indexUnchanged(state)
	s.indexRemoved()
	return s, nil
}

func (s *side) indexUnchanged(state *planfile.State) {
	s.stored = map[storedKey][]*planfile.Instance{}
	seen := map[planfile.Address]bool{}
	add := func(instance *planfile.Instance) {
		module, block := s.plan.Config.Resource(instance.Address)
		for _, key := range []planfile.Key{instance.Address.Key, {Kind: planfile.UnknownKey}} {
			s.stored[storedKey{module, block, key}] = append(s.stored[storedKey{module, block, key}], instance)
		}
	}
	for _, change := range s.plan.Changes {
		if change.DeposedKey != "" || change.Address.Mode == planfile.DataResource && !change.IsChange() {
			continue
		}
		seen[change.Address] = true
		if !change.IsChange() {
			add(&planfile.Instance{Address: change.Address, Provider: change.Provider, Attributes: change.After})
		}
	}
	for _, instance := range state.Instances { // data sources, and what -target left out
		if instance.DeposedKey == "" && !seen[instance.Address] {
			add(instance)
		}
	}
}

func (s *side) unchanged(module *config.Module, block *config.Block, key planfile.Key) []*planfile.Instance {
	return s.stored[storedKey{module, block, key}]
}

func (s *side) indexRemoved() {
	s.removed = map[string]site{}
	for _, module := range s.plan.Config.Sorted() {
		for _, block := range module.BlocksOfType("removed") {
			s.removed[qualified(module.Address(), block.Attr("from").Traversal())] = s.anywhere(module, block)
		}
	}
}

// site is a block of one plan, and the scope of its body. The block is nil if the plan has none.
type site struct {
	*side
	block *config.Block
	names config.Scope
	// scope is the instance that is being compared, where there is one.
	scope eval.Scope
}

func (s *side) anywhere(module *config.Module, block *config.Block) site {
	names := module.Inside(block)
	return site{s, block, names, s.evaluator.Anywhere(names)}
}

func (s *side) instance(address planfile.Address, block *config.Block) site {
	module := s.evaluator.Module(address.ModuleSteps())
	if module == nil || block == nil {
		return site{side: s}
	}
	scope := module.Inside(block, address.Key)
	return site{s, block, scope.Names(), scope}
}

func (s *side) resourceSite(address planfile.Address) site {
	_, block := s.plan.Config.Resource(address)
	return s.instance(address, block)
}

// nested moves to a block within the site's, which may be nil.
func (at site) nested(block *config.Block) site {
	at.block = block
	return at
}

func qualified(module, name string) string {
	if module == "" {
		return name
	}
	return module + "." + name
}

// blockAddress is an address without its instance keys, which are all of it that can be secret.
func blockAddress(address planfile.Address) string {
	steps := address.ModuleSteps()
	for i := range steps {
		steps[i].Key = planfile.Key{}
	}
	address.Module = planfile.FormatModule(steps)
	address.Key = planfile.Key{}
	return address.String()
}
