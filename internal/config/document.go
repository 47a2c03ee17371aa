package config

import (
	"cmp"
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// outliner builds the outline from the configuration section of a `show -json` document.
type outliner struct {
	*Config
	expressions int
}

func fromDocument(plan *planfile.Plan) (*Config, error) {
	const section = "configuration"
	s, text := fastjson.Rescan(fastjson.Text(plan.Document)), "null"
	for key := range s.Object() {
		if skipped := s.Skip(); key == section {
			text = skipped
		}
	}
	tree, err := value.FromJSON(text, nil, len(text))
	if err == nil && tree.Kind() != value.Object {
		err = errors.New("the document has no such section")
	}
	if err != nil {
		return nil, Fault(plan.Limits, section, "", err)
	}
	o := &outliner{Config: &Config{Modules: map[string]*Module{}}}
	o.Root = o.module("", tree.Get("root_module"))
	for _, entry := range tree.Get("provider_config").Members() {
		o.provider(entry.Value)
	}
	o.noteKeys(plan.Changes)
	return o.Config, nil
}

// noteKeys goes by the instances that stay, since one that leaves may have a key that its block no longer makes.
func (c *Config) noteKeys(changes []*planfile.ResourceChange) {
	for _, change := range changes {
		kind := change.Address.Key.Kind
		leaves := change.Action == planfile.Delete || change.Action == planfile.Forget
		if leaves || kind != planfile.IntKey && kind != planfile.StringKey {
			continue
		}
		if _, block := c.Resource(change.Address); block != nil {
			block.plannedKey = kind
		}
	}
}

// ModuleAt returns the module that a provider's module_address names, or else the root.
func (c *Config) ModuleAt(address string) *Module {
	if !strings.HasPrefix(address, "module.") { // old releases print the key
		return cmp.Or(c.Modules[address], c.Root)
	}
	return cmp.Or(c.Modules[planfile.Address{Module: address}.ModuleKey()], c.Root)
}

func (o *outliner) provider(entry value.Value) {
	name := entry.Get("name").Reveal()
	module := o.ModuleAt(entry.Get("module_address").Reveal())
	block := o.body(&Block{Type: "provider", Labels: []string{name}}, entry.Get("expressions"))
	o.constants(block, entry, "alias")
	module.Blocks = append(module.Blocks, block)
	module.byType[block.Type] = append(module.byType[block.Type], block)
	module.Requirements[name] = Requirement{
		Source: entry.Get("full_name").Reveal(), Version: entry.Get("version_constraint").Reveal(),
	}
}

func (o *outliner) module(key string, tree value.Value) *Module {
	module := &Module{Key: key}
	o.Modules[key] = module
	for _, entry := range tree.Get("variables").Members() {
		block := &Block{Type: "variable", Labels: []string{entry.Name}, Attrs: map[string]*Expr{}}
		o.constants(block, entry.Value, "default", "sensitive", "ephemeral", "description")
		module.Blocks = append(module.Blocks, block)
	}
	for _, entry := range tree.Get("outputs").Members() {
		block := &Block{Type: "output", Labels: []string{entry.Name}, Attrs: map[string]*Expr{
			"value": o.expr(entry.Value.Get("expression")),
		}}
		o.constants(block, entry.Value, "sensitive", "description")
		module.Blocks = append(module.Blocks, block)
	}
	for _, entry := range tree.Get("resources").Members() {
		module.Blocks = append(module.Blocks, o.resource(entry.Value))
	}
	for _, entry := range tree.Get("actions").Members() {
		labels := []string{entry.Value.Get("type").Reveal(), entry.Value.Get("name").Reveal()}
		module.Blocks = append(module.Blocks, o.repeated(&Block{Type: "action", Labels: labels}, entry.Value))
	}
	for _, entry := range tree.Get("module_calls").Members() {
		block := o.repeated(&Block{Type: "module", Labels: []string{entry.Name}}, entry.Value)
		o.constants(block, entry.Value, "source")
		module.Blocks = append(module.Blocks, block)
	}
	module.index()
	for _, entry := range tree.Get("module_calls").Members() {
		child := o.module(strings.TrimPrefix(key+"."+entry.Name, "."), entry.Value.Get("module"))
		child.Parent, child.Call, module.Children[entry.Name] = module, module.Calls[entry.Name], child
		child.Source, child.Version = entry.Value.Get("source").Reveal(), entry.Value.Get("version_constraint").Reveal()
	}
	return module
}

func (o *outliner) resource(entry value.Value) *Block {
	block := &Block{
		Type: entry.Get("mode").Reveal(), Labels: []string{entry.Get("type").Reveal(), entry.Get("name").Reveal()},
	}
	if block.Type == string(planfile.ManagedResource) {
		block.Type = "resource"
	}
	providerKey := entry.Get("provider_config_key").Reveal()
	block.provider = providerKey[strings.LastIndexByte(providerKey, ':')+1:]
	o.repeated(block, entry)
	for _, provisioner := range entry.Get("provisioners").Members() {
		nested := &Block{Type: "provisioner", Labels: []string{provisioner.Value.Get("type").Reveal()}}
		block.Blocks = append(block.Blocks, o.body(nested, provisioner.Value.Get("expressions")))
	}
	return block
}

// repeated fills a block that can have count or for_each.
func (o *outliner) repeated(block *Block, entry value.Value) *Block {
	o.body(block, entry.Get("expressions"))
	for _, name := range []string{"count", "for_each"} {
		if recorded := entry.Get(name + "_expression"); recorded.Kind() == value.Object {
			block.Attrs[name] = o.expr(recorded)
		}
	}
	return block
}

func (o *outliner) body(block *Block, expressions value.Value) *Block {
	block.Attrs = map[string]*Expr{}
	for _, member := range expressions.Members() {
		if IsRecordedExpr(member.Value) {
			block.Attrs[member.Name] = o.expr(member.Value)
			continue
		}
		for _, body := range RecordedBodies(member.Value) {
			block.Blocks = append(block.Blocks, o.body(&Block{Type: member.Name}, body))
		}
	}
	return block
}

// IsRecordedExpr reports whether a member of "expressions" is an expression rather than nested blocks.
func IsRecordedExpr(v value.Value) bool {
	_, isConstant := v.At(value.Path{{Name: "constant_value"}})
	return v.Kind() == value.Object && (v.Len() == 0 || isConstant || v.Get("references").Kind() == value.Tuple)
}

// RecordedBodies returns the nested blocks in a member of "expressions".
func RecordedBodies(v value.Value) (bodies []value.Value) {
	if v.Kind() == value.Object {
		return []value.Value{v}
	}
	for _, item := range v.Members() {
		bodies = append(bodies, item.Value)
	}
	return bodies
}

func (o *outliner) constants(block *Block, entry value.Value, names ...string) {
	for _, name := range names {
		if v, found := entry.At(value.Path{{Name: name}}); found {
			block.Attrs[name] = o.expr(value.NewMapping(value.Object, value.Member{Name: "constant_value", Value: v}))
		}
	}
}

func (o *outliner) expr(recorded value.Value) *Expr {
	o.expressions++
	return &Expr{recorded: recorded, place: hcl.Range{
		Start: hcl.Pos{Byte: o.expressions}, End: hcl.Pos{Byte: o.expressions + 1},
	}}
}
