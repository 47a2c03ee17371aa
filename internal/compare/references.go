package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// reference returns the meaning of a name whose value could not be worked out.
func (m *meanings) reference(ref config.Reference) meaning {
	module := ref.Scope.Module
	switch ref.Target {
	case config.Variable:
		return m.variable(ref)
	case config.ModuleCall:
		return m.moduleCall(ref)
	case config.Resource:
		key := meaningKey{module: module, block: ref.Block, path: ref.Steps.String()}
		return m.once(key, func() meaning { return m.resource(ref) })
	case config.Element, config.Key, config.Round:
		return m.round(ref)
	case config.Local:
		if origins := m.origins(ref); len(origins) > 0 {
			return origins[0]
		}
	case config.ModuleDir:
		if m.plan.Config.HasSource {
			return combine("folder " + module.Dir)
		}
	case config.Workspace:
		return combine("workspace " + m.plan.Backend.Workspace)
	case config.WorkingDir:
		return combine("working folder").doubting(machine)
	}
	return within(combine(module.Key+" "+ref.String()), ref.Steps)
}

func (m *meanings) origins(ref config.Reference) (parts []meaning) {
	for _, origin := range ref.Origins() {
		parts = append(parts, m.expr(origin.Scope, origin.Expr, origin.Path))
	}
	return parts
}

func (m *meanings) variable(ref config.Reference) meaning {
	var parts []meaning
	for _, origin := range ref.Origins() {
		switch origin.Kind {
		case config.FromInput:
			parts = append(parts, m.input(origin))
		case config.FromUnusedDefault:
		case config.FromOptionalDefault:
			parts = append(parts, within(m.expr(origin.Scope, origin.Expr, origin.Path), origin.Fills))
		default:
			parts = append(parts, m.expr(origin.Scope, origin.Expr, origin.Path))
		}
	}
	declared := typeAt(m.evaluator.DeclaredType(ref.Block), ref.Path)
	if len(parts) == 1 && declared == cty.DynamicPseudoType {
		return parts[0]
	}
	return combine("variable "+declared.GoString(), parts...)
}

// typeAt narrows a type for as far as the path leads into objects.
func typeAt(t cty.Type, path value.Path) cty.Type {
	for len(path) > 0 && t.IsObjectType() && t.HasAttribute(path[0].Name) {
		t = t.AttributeType(path[0].Name)
		path = path[1:]
	}
	return t
}

func (m *meanings) input(origin config.Origin) meaning {
	if origin.Block.Attr("ephemeral").IsTrue() {
		return within(combine("ephemeral "+origin.Name), origin.Path).doubting(ephemeral)
	}
	supplied, _ := m.plan.Variable(origin.Name)
	part, rest := partAt(supplied, origin.Path)
	return within(m.constant(asText(part)), rest)
}

// round needs no more than the loop for an instance's own key, which is in the address that both plans share.
func (m *meanings) round(ref config.Reference) meaning {
	name := fmt.Sprint("round ", ref.Scope.Module.Key, " ", ref.Loop.Depth(), ref.Loop.Kind, ref.Target)
	if ref.Target == config.Key && (ref.Loop.Kind == config.Count || ref.Loop.Kind == config.ForEach) {
		return combine(name)
	}
	return within(combine(name, m.origins(ref)...), ref.Path)
}

func (m *meanings) moduleCall(ref config.Reference) meaning {
	var parts []meaning
	if !ref.AsksForInstances() {
		for _, origin := range ref.Origins() {
			parts = append(parts, combine(origin.Name, m.expr(origin.Scope, origin.Expr, origin.Path)))
		}
	}
	if ref.Key.Kind == planfile.UnknownKey {
		instances := ref.Scope.Module.Inside(ref.Block).Loop
		parts = append(parts, m.expr(instances.Outer, instances.Over, keysOnly))
	}
	return within(combine(ref.String(), sorted(parts)...), ref.Steps)
}

// resource adds to the name what the instances hold that the plan leaves alone. The others are compared as changes.
func (m *meanings) resource(ref config.Reference) meaning {
	module, mode := ref.Scope.Module, ref.Block.Address().Mode
	name := module.Key + " " + ref.String() + pathText(ref.Steps)
	if mode == planfile.EphemeralResource {
		return combine(name, m.body(module.Inside(ref.Block), ref.Block)).doubting(ephemeral)
	}
	if mode == planfile.DataResource && m.ignoring == allData {
		return combine(name)
	}
	var parts []meaning
	for _, instance := range m.unchanged(module, ref.Block, ref.Key) {
		var v value.Value
		if !ref.AsksForInstances() {
			v = m.attributes(instance)
		}
		part, _ := partAt(v, ref.Path)
		parts = append(parts, combine(instance.Address.String(), m.constant(withoutNulls(part))))
	}
	return combine(name, sorted(parts)...)
}

// body is the meaning of all the arguments of a block.
func (m *meanings) body(scope config.Scope, block *config.Block) meaning {
	var parts []meaning
	for _, name := range argumentNames(block) {
		for _, s := range m.settingsOf(scope, block, name) {
			parts = append(parts, combine(s.position, m.expr(s.scope, s.expr, s.path)))
		}
	}
	return combine("body", parts...)
}

// withoutNulls drops the attributes that another release of the provider may lack.
func withoutNulls(v value.Value) value.Value {
	v = v.Rewrite(func(_ value.Step, member value.Value) value.Value { return withoutNulls(member) })
	if !v.Kind().IsMapping() {
		return v
	}
	isNull := func(member value.Member) bool { return member.Value.Kind() == value.Null }
	return value.NewMapping(v.Kind(), slices.DeleteFunc(slices.Clone(v.Members()), isNull)...)
}

// ignoring says what a meaning leaves out. A data source often gives a provider a fresh token for every plan.
type ignoring uint8

const (
	nothing ignoring = iota
	dataCredentials
	allData
)

var credentialWords = []string{
	"token", "password", "secret", "credential",
	"access_key", "api_key", "private_key", "client_key", "client_certificate",
}

func namesCredential(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(credentialWords, func(word string) bool { return strings.Contains(name, word) })
}

// attributes does not ask the mask what is a credential, so that showing secrets cannot change the verdict.
func (m *meanings) attributes(instance *planfile.Instance) value.Value {
	v := instance.Attributes.Get()
	if m.ignoring != dataCredentials || instance.Address.Mode != planfile.DataResource {
		return v
	}
	block := m.plan.Schema(instance.Provider, instance.Address).Block
	return withoutCredentials(v.MarkPaths(block.SecretPaths(v, (*schema.Attribute).IsSecret)))
}

func withoutCredentials(v value.Value) value.Value {
	return v.Rewrite(func(step value.Step, member value.Value) value.Value {
		if member.IsSensitive() || namesCredential(step.Name) {
			return value.NewString(value.Hidden)
		}
		return withoutCredentials(member)
	})
}
