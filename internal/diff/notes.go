package diff

import (
	"slices"
	"strings"
	"sync"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Noise is a reason why a difference says nothing of what the user changed.
type Noise uint8

// The reasons. The zero Noise is a difference that matters, or may.
const (
	// Computed is an attribute that the configuration leaves to the provider, and that is unknown until apply.
	Computed Noise = iota + 1
	// ZeroAgainstNull is false or 0 on one side and null on the other, in an object that the provider builds anew.
	ZeroAgainstNull
	// ZeroDefault is a zero in a new object whose configuration does not set it.
	ZeroDefault
	// Repeated is an edit that the provider copies from another attribute, as from tags to tags_all.
	Repeated
)

// Notes are what the configuration adds to the tree of a change.
type Notes struct {
	Noise map[*Node]Noise
	// Waits names, for a configured value that is unknown, what it is made from that is unknown too.
	Waits map[*Node][]string
	// Policies are the deferred policy documents that a managed resource waits for.
	Policies []Policy
}

// Annotator reads the configuration for the changes of one plan. It is safe for concurrent use.
type Annotator struct {
	differ *Differ
	config *config.Config // may be nil
	// isDrift has the resources that changed outside, whose zeros no configuration explains.
	isDrift map[*Resource]bool

	mutex     sync.Mutex
	evaluator *eval.Evaluator
	tracer    waitTracer
}

func newAnnotator(d *Differ, cfg *config.Config, drift []*Resource) *Annotator {
	a := &Annotator{differ: d, config: cfg, isDrift: map[*Resource]bool{}, tracer: waitTracer{plan: d.Plan}}
	for _, r := range drift {
		a.isDrift[r] = true
	}
	if cfg != nil {
		a.evaluator = eval.New(d.Plan, cfg)
	}
	return a
}

// Annotate sorts the parts of a resource's tree. In doubt, a part is no noise.
func (a *Annotator) Annotate(r *Resource, root *Node) Notes {
	if r.change == nil {
		return Notes{}
	}
	notes := Notes{Noise: map[*Node]Noise{}, Waits: map[*Node][]string{}}
	markRepeats(root, notes.Noise)
	if root.Op == Removed {
		return notes
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	walk := annotation{Annotator: a, Notes: notes, change: r.change, keepsZeros: a.isDrift[r]}
	walk.settings = map[question]setting{}
	if a.evaluator != nil {
		walk.scope, walk.block = a.evaluator.Resource(r.change.Address)
	}
	walk.below(root, make(value.Path, 0, 8), surroundings{isNew: root.Op == Added})
	if r.Action != planfile.Read {
		walk.Policies = a.policies(walk.awaited)
	}
	return walk.Notes
}

// kept returns a node's parts, and makes it give the same ones from now on, so that notes can refer to them.
func kept(n *Node) []Node {
	if n.Value().Len() == 0 && n.Old().Len() == 0 { // no note goes inside a string
		return nil
	}
	n.setParts(n.Parts())
	return n.parts
}

func markRepeats(root *Node, noise map[*Node]Noise) {
	attributes := kept(root)
	for i := range attributes {
		mirror := &attributes[i]
		name := mirrors[mirror.Step.Name]
		if name == "" || mirror.Op == Same || mirror.New().Kind() == value.Unknown {
			continue
		}
		at := slices.IndexFunc(attributes, func(n Node) bool { return n.Step.Name == name })
		if at < 0 {
			continue
		}
		original, entries := &attributes[at], kept(mirror)
		for k := range entries {
			entry, key := &entries[k], entries[k].Step.Name
			isCopy := entry.Old().Equal(original.Old().Get(key)) && entry.New().Equal(original.New().Get(key))
			if isCopy && entry.Op != Same && !entry.hidden {
				noise[entry] = Repeated
			}
		}
	}
}

// annotation is the walk over one tree.
type annotation struct {
	*Annotator
	Notes
	change *planfile.ResourceChange
	// keepsZeros is whether false and 0 matter in what is new, as the ports of a rule that was added by hand do.
	keepsZeros bool
	// block is nil if the resource's configuration is not at hand.
	block    *config.Block
	scope    eval.Scope
	settings map[question]setting
	awaited  []wait
}

type question struct {
	path      string
	isUnknown bool
}

// setting is what the configuration has for a part.
type setting struct {
	isSet bool
	waits []wait
}

// mostToldApart is how many elements are looked up one by one. More are taken as one, since each lookup reads them all.
const mostToldApart = 64

// surroundings are what the objects around a part undergo.
type surroundings struct {
	// isNew is whether one is added.
	isNew, isRebuilt bool
}

func (a *annotation) below(parent *Node, at value.Path, around surroundings) {
	parts := kept(parent)
	for i := range parts {
		n := &parts[i]
		if n.Op == Same || n.Op == Added && n.New().Kind() == value.Null {
			continue
		}
		path := append(at, n.Step) //nolint:gocritic // nothing keeps the path
		if len(parts) > mostToldApart && isElement(n) {
			path[len(at)] = config.Every
		}
		attr := parent.block.Attribute(n.Step.Name)
		switch noise := a.noiseOf(parent, n, attr, path, around); {
		case noise != 0:
			a.Noise[n] = noise
		case n.New().Kind() == value.Unknown:
			for _, w := range a.lookUp(path, true).waits {
				a.Waits[n] = append(a.Waits[n], w.name(a.differ))
			}
		case n.Side != OldSide:
			a.below(n, path, surroundings{around.isNew || n.Op == Added, around.isRebuilt || a.isRebuilt(n)})
		}
	}
}

// isElement reports whether a part is in a list, a set or a map, and so is no attribute.
func isElement(n *Node) bool { return n.Step.Kind == value.Key || n.Step.Kind == value.Index }

// isRebuilt reports whether a part is an edited element of a set, which a provider plans anew as it does a replacement.
// JSON does not say what is a set, but there such an element loses its id.
func (a *annotation) isRebuilt(n *Node) bool {
	if n.Op != Edited || n.Step.Kind != value.Index {
		return false
	}
	return n.Step == config.Every || a.differ.Plan.Document != nil && n.New().Get("id").Kind() == value.Unknown
}

func (a *annotation) noiseOf(parent, n *Node, attr *schema.Attribute, path value.Path, around surroundings) Noise {
	if isElement(n) {
		return 0
	}
	old, now := n.Old(), n.New()
	switch {
	case now.Kind() == value.Unknown && a.isComputed(n, attr, path, around):
		return Computed
	case n.hidden || !now.Exists() || !now.IsEmptyOrZero() || !old.IsEmptyOrZero() || n.Invisible != 0:
		return 0
	case around.isNew && (now.IsEmpty() || !a.keepsZeros) && a.isUnset(n, attr, path):
		return ZeroDefault
	case around.isNew || n.Op == Edited || !parent.HasAttributes() && parent.Step != config.Every:
		return 0
	case around.isRebuilt, a.change.Action.IsReplace() && (n.Op == Removed || a.isUnset(n, attr, path)):
		return ZeroAgainstNull
	}
	return 0
}

func (a *annotation) isComputed(n *Node, attr *schema.Attribute, path value.Path, around surroundings) bool {
	switch {
	case n.isGiven || a.lookUp(path, true).isSet:
		return false
	case a.seesArguments(n, attr, path):
		return true
	}
	// A schema does not say whether the user may set a computed attribute too, so it settles only the clearest cases.
	switch name := n.Step.Name; {
	case name == "id" || name == "arn":
		return len(path) == 1 || attr != nil
	case attr == nil: // as it is in the schema of an older release
		return around.isRebuilt && strings.HasSuffix(name, "_id") && n.Old().Kind() == value.String && n.Old().IsEmpty()
	}
	return around.isRebuilt && attr.Computed
}

func (a *annotation) isUnset(n *Node, attr *schema.Attribute, path value.Path) bool {
	return a.seesArguments(n, attr, path) && !a.lookUp(path, false).isSet
}

// seesArguments reports whether the configuration would show an argument for a part. JSON leaves dynamic blocks out.
func (a *annotation) seesArguments(n *Node, attr *schema.Attribute, path value.Path) bool {
	switch {
	case a.block == nil:
		return false
	case a.config.HasSource:
		return true
	case len(path) > 1 || len(a.block.Arguments()) == 0:
		return false
	}
	return n.Old().Kind().IsPrimitive() || n.New().Kind().IsPrimitive() || attr != nil && !takesBlocks(attr)
}

// takesBlocks reports whether an attribute can be written as blocks, as any collection of objects can.
func takesBlocks(attr *schema.Attribute) bool {
	return attr.IsBlock || attr.Type != nil && attr.Type.Element != nil && attr.Type.Element.Kind == value.Object
}

// lookUp reads the arguments for a path, once: all elements of a set have the same paths.
func (a *annotation) lookUp(path value.Path, isUnknown bool) setting {
	key := question{path.String(), isUnknown}
	if found, isDone := a.settings[key]; isDone {
		return found
	}
	terms := arguments(a.scope, a.block, path)
	found := setting{isSet: len(terms) > 0}
	if isUnknown {
		terms = slices.DeleteFunc(terms, leavesOut)
		found = setting{len(terms) > 0, a.tracer.ofAll(terms)}
		a.awaited = append(a.awaited, found.waits...)
	}
	a.settings[key] = found
	return found
}

// leavesOut reports whether an argument holds more than an unknown part and is all known, so that it lacks the part.
func leavesOut(term eval.Term) bool {
	term = term.Narrow()
	return len(term.Path) > 0 && term.Scope.Value(term.Expr).IsWhollyKnown()
}
