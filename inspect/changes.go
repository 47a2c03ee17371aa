package inspect

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Action is what a [Change] does. An import or a move that comes with another action counts as that action.
type Action string

// The actions.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Forget  Action = "forget"
	Import  Action = "import"
	Move    Action = "move"
	Read    Action = "read"
	Invoke  Action = "invoke"
	// UnknownAction comes from a newer release, and could be destructive.
	UnknownAction Action = "unknown"
)

// Block is the keyword of the block that declares what changes.
type Block string

// The blocks.
const (
	ResourceBlock Block = "resource"
	DataBlock     Block = "data"
	ActionBlock   Block = "action"
	OutputBlock   Block = "output"
)

// Change is what happens to one object or output, or the call of a provider's action.
type Change struct {
	// Plan is the [Summary.Title] of the plan, here and in every other result.
	Plan string `json:"plan"`
	// Address is `module.a.aws_instance.web[0]` or `output.url`.
	Address string `json:"address"`
	Block   Block  `json:"block"`
	Module  string `json:"module,omitempty"`
	Type    string `json:"type,omitempty"`
	Name    string `json:"name"`
	// DeposedKey is set for an old object that a failed replacement left behind.
	DeposedKey string `json:"deposed_key,omitempty"`

	Action Action `json:"action"`
	// Destroys is whether the plan destroys an object here or, with an [UnknownAction], could.
	Destroys bool `json:"destroys"`
	// Reason is one such as [planfile.ReasonTainted], or empty.
	Reason    string `json:"reason,omitempty"`
	MovedFrom string `json:"moved_from,omitempty"`
	Imported  bool   `json:"imported,omitempty"`
	// Deferred is whether the change is left for a later plan.
	Deferred bool `json:"deferred,omitempty"`

	// Before is [Missing] for what is new, and After for what goes.
	Before Value `json:"before,omitzero"`
	After  Value `json:"after,omitzero"`
	// Edits are the parts that differ, if there are both sides and they have parts.
	Edits []Edit `json:"edits,omitempty"`
}

// Edit is one part of a value that is added, removed or changed. A secret that changes is [Hidden] on both sides.
type Edit struct {
	// Path is as in `root_block_device[0].tags["Name"]`. An element of a set has no index to tell it by,
	// so it is given whole, at `ingress[*]`.
	Path   string `json:"path"`
	Before Value  `json:"before,omitzero"`
	After  Value  `json:"after,omitzero"`
	// ForcesReplacement is whether the plan names this part, or one around it, as the cause of a replacement.
	ForcesReplacement bool `json:"forces_replacement,omitempty"`
}

// Changes lists, for each plan in turn, its changes to resources, its calls of actions, what it defers, and its
// changes to outputs. Nothing is folded or left out. A plan that [Summary.Errored] is partial.
func (p *Plans) Changes() []Change {
	changes := []Change{}
	for _, plan := range p.set().Plans {
		view := viewOf(plan)
		for _, r := range slices.Concat(view.Changes, view.Invocations, view.Deferred) {
			changes = append(changes, resourceChange(plan, r))
		}
		if !view.OutputsAreChanges {
			continue
		}
		for _, output := range view.Outputs {
			changes = append(changes, outputChange(plan, output))
		}
	}
	return changes
}

// Drift lists what has changed outside Terraform since the last apply.
func (p *Plans) Drift() []Change {
	changes := []Change{}
	for _, plan := range p.set().Plans {
		for _, r := range viewOf(plan).Drift {
			change := resourceChange(plan, r)
			change.Destroys = false // it is gone already
			changes = append(changes, change)
		}
	}
	return changes
}

func viewOf(plan *loaded.Plan) *diff.Plan {
	differ := &diff.Differ{Plan: plan.Plan, Mask: plan.Mask}
	return differ.View(diff.Options{AllDrift: true, Config: plan.Config})
}

func resourceChange(plan *loaded.Plan, r *diff.Resource) Change {
	root := r.Tree()
	change := Change{
		Plan: plan.Title(), Address: r.Address, Block: Block(r.Keyword), Module: r.Module, Type: r.Type, Name: r.Name,
		DeposedKey: r.DeposedKey, Action: Action(r.Verb.String()), Destroys: verbs.MayDestroy(r.Action),
		Reason: string(r.Reason), MovedFrom: r.MovedFrom, Imported: r.ImportFrom != "",
		Deferred: r.DeferredReason != "",
		Edits:    appendEdits(nil, root, "", false),
	}
	if r.Verb != verbs.Invoke {
		change.Before = side(root.Old())
	}
	if r.Verb != verbs.Forget {
		change.After = side(root.New())
	}
	return change
}

func outputChange(plan *loaded.Plan, output diff.Output) Change {
	first, last := &output.Nodes[0], &output.Nodes[len(output.Nodes)-1]
	verb := verbs.Of(&planfile.ResourceChange{Change: planfile.Change{Action: output.Action}})
	return Change{
		Plan: plan.Title(), Address: "output." + output.Name, Block: OutputBlock, Name: output.Name,
		Action: Action(verb.String()), Before: side(first.Old()), After: side(last.New()),
		Edits: appendEdits(nil, first, "", false),
	}
}

// side takes null for missing, which is how a plan stores the side that a change lacks.
func side(v diff.Value) Value {
	if v.Kind() == value.Null {
		return Value{}
	}
	return valueOf(v)
}

// appendEdits appends the deepest parts below a node that differ.
func appendEdits(edits []Edit, parent *diff.Node, path string, forces bool) []Edit {
	for _, n := range parent.Edits() {
		at := below(path, n.Step)
		if len(n.Edits()) > 0 && n.Step != config.Every {
			edits = appendEdits(edits, n, at, forces || n.Forces)
			continue
		}
		edits = append(edits, Edit{at, valueOf(n.Old()), valueOf(n.New()), forces || n.HasForcing()})
	}
	return edits
}

func below(path string, step value.Step) string {
	if step == config.Every {
		return path + "[*]"
	}
	text := value.Path{step}.String()
	if path == "" || strings.HasPrefix(text, "[") {
		return path + text
	}
	return path + "." + text
}
