package config

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Target says what kind of thing a name refers to.
type Target uint8

// The targets.
const (
	// Undeclared is a name that the module does not declare, or a keyword such as destroy.
	Undeclared Target = iota
	Variable
	// Local has no origin in JSON input, which records no locals.
	Local
	ModuleCall
	// Resource is a managed resource, a data source or an ephemeral resource.
	Resource
	// Self is the instance around a provisioner, a connection or a postcondition.
	Self
	// Element is each.value, an iterator's value, or the value in a for or a splat expression.
	Element
	// Key is each.key, count.index, an iterator's key, or the key in a for expression.
	Key
	// Round is each, count or an iterator as a whole: the object that holds the key and the element.
	Round
	Workspace
	// Applying is terraform.applying.
	Applying
	// ModuleDir, RootDir and WorkingDir are path.module, path.root and path.cwd.
	ModuleDir
	RootDir
	WorkingDir
)

// Reference is what a name refers to.
type Reference struct {
	Target Target
	// Scope is where the name is written.
	Scope Scope
	// Name is the name of a variable, a local or a module call.
	Name string
	// Block declares a variable, a module call, a resource or self. It is nil for a variable that is not declared.
	Block *Block
	// Loop binds an Element, a Key or a Round.
	Loop *Loop
	// Key selects an instance of a resource or a module call. It is an UnknownKey where any instance may be meant.
	Key planfile.Key
	// Steps are all that follow the name, and Path is the same without the instance key.
	Steps, Path value.Path

	root string
}

// Resolve says what the steps after a first word, such as "var", refer to. Steps may be Every or Keys.
func (s Scope) Resolve(root string, steps value.Path) Reference {
	ref := s.target(root, steps)
	ref.Scope = s
	ref.root = root
	ref.Path = ref.Steps
	if ref.Target == Resource || ref.Target == ModuleCall {
		ref.Key, ref.Path = takeKey(ref.Block, ref.Steps)
	}
	return ref
}

// ResolveTraversal resolves a traversal, from source or from JSON input, of whose value the part at below is wanted.
func (s Scope) ResolveTraversal(traversal hcl.Traversal, below value.Path) Reference {
	return s.Resolve(traversal.RootName(), append(PathOf(traversal[1:]), below...))
}

// Variable returns the reference to the whole of the variable that a block declares.
func (m *Module) Variable(block *Block) Reference {
	return Reference{Target: Variable, Scope: m.Scope(), Name: block.Name(), Block: block, root: "var"}
}

func (s Scope) target(root string, steps value.Path) Reference {
	for loop := s.Loop; loop != nil; loop = loop.Outer.Loop {
		if root == loop.name || root == loop.keyName {
			return loop.target(root, steps)
		}
	}
	if root == "self" && s.self != nil {
		return Reference{Target: Self, Block: s.self, Steps: steps}
	}
	undeclared := Reference{Steps: steps}
	if len(steps) == 0 || steps[0].Name == "" {
		return undeclared
	}
	name, rest := steps[0].Name, steps[1:]
	switch root {
	case "var":
		return Reference{Target: Variable, Name: name, Block: s.Module.Variables[name], Steps: rest}
	case "local":
		return Reference{Target: Local, Name: name, Steps: rest}
	case "module":
		if s.Module.Children[name] == nil {
			return undeclared
		}
		return Reference{Target: ModuleCall, Name: name, Block: s.Module.Calls[name], Steps: rest}
	case "path", "terraform", "tofu":
		if target, found := builtIns[[2]string{root, name}]; found {
			return Reference{Target: target, Name: name, Steps: rest}
		}
		return undeclared
	}
	if block, rest := s.Module.resourceAt(root, steps); block != nil {
		return Reference{Target: Resource, Block: block, Steps: rest}
	}
	return undeclared
}

var builtIns = map[[2]string]Target{
	{"path", "module"}: ModuleDir, {"path", "root"}: RootDir, {"path", "cwd"}: WorkingDir,
	{"terraform", "workspace"}: Workspace, {"tofu", "workspace"}: Workspace,
	{"terraform", "applying"}: Applying, {"tofu", "applying"}: Applying,
}

func (l *Loop) target(root string, steps value.Path) Reference {
	switch {
	case root != l.name:
		return Reference{Target: Key, Loop: l, Steps: steps}
	case l.Kind == For || l.Kind == Splat:
		return Reference{Target: Element, Loop: l, Steps: steps}
	case len(steps) == 0:
		return Reference{Target: Round, Loop: l}
	}
	switch name := steps[0].Name; {
	case l.Kind == Count && name == "index", l.Kind != Count && name == "key":
		return Reference{Target: Key, Name: name, Loop: l, Steps: steps[1:]}
	case l.Kind != Count && name == "value":
		return Reference{Target: Element, Name: name, Loop: l, Steps: steps[1:]}
	}
	return Reference{Target: Round, Loop: l, Steps: steps}
}

// resourceAt reads the address of a resource from the start of a name. The block is nil if there is none.
func (m *Module) resourceAt(root string, steps value.Path) (*Block, value.Path) {
	if !slices.Contains([]string{"data", "ephemeral", "resource"}, root) {
		return m.Resources[root+"."+steps[0].Name], steps[1:]
	}
	if len(steps) < 2 {
		return nil, nil
	}
	labels := Block{Type: root, Labels: []string{steps[0].Name, steps[1].Name}}
	return m.Resources[labels.Address().String()], steps[2:]
}

// takeKey reads the instance key of a block from the start of a path.
func takeKey(block *Block, path value.Path) (planfile.Key, value.Path) {
	kind, anyKey := block.KeyKind(), planfile.Key{Kind: planfile.UnknownKey}
	if kind == planfile.NoKey && block != nil && len(path) > 0 && isSubscript(path[0]) {
		kind = block.plannedKey
	}
	switch {
	case kind == planfile.NoKey:
		return planfile.Key{}, path
	case len(path) == 0:
		return anyKey, nil
	case IsWild(path[0]):
		return anyKey, path[1:]
	case kind == planfile.StringKey:
		return planfile.Key{Kind: kind, Text: StepText(path[0])}, path[1:]
	}
	index, err := strconv.ParseInt(StepText(path[0]), 10, 64)
	if err != nil {
		return anyKey, path[1:]
	}
	return planfile.Key{Kind: kind, Int: index}, path[1:]
}

func isSubscript(step value.Step) bool {
	return step.Kind == value.Key || step.Kind == value.Index && !IsWild(step)
}

// String returns the name without the steps that follow it, such as "var.size", "each.value" or "data.aws_ami.this".
func (r Reference) String() string {
	switch {
	case r.Target == Resource:
		return r.Block.Address().String()
	case r.Name == "":
		return r.root
	}
	return r.root + "." + r.Name
}

// Child returns the module that a ModuleCall calls.
func (r Reference) Child() *Module { return r.Scope.Module.Children[r.Name] }

// AsksForInstances reports whether only the instance keys of a repeated resource or module call are wanted.
func (r Reference) AsksForInstances() bool {
	return r.Key.Kind == planfile.UnknownKey && slices.Equal(r.Steps, value.Path{Keys})
}
