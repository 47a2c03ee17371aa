// Package planfile reads and writes the files that `terraform plan -out` and `tofu plan -out` save.
//
// It gives one model for Terraform 0.12 and later and for OpenTofu, and needs neither program nor any provider.
// A plan holds every secret in clear, and its own marks are incomplete: print its values through package mask.
// Errors never quote a value.
package planfile

import (
	"time"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Plan is a saved plan. It is safe for concurrent reading.
type Plan struct {
	Producer Producer
	// Version is the producer's release, such as "1.9.8".
	Version string
	// Time is when the plan was made. It is zero before Terraform 1.5.
	Time time.Time
	Mode Mode
	// Errored is whether planning failed, which leaves the plan partial.
	Errored bool
	// Applyable and Complete are derived where the producer does not record them.
	Applyable, Complete bool

	// Variables are the root module's, sorted by name and as they were supplied. Defaults may be missing.
	Variables []Variable
	// Changes has an entry for every resource instance, unchanged ones too, in address order.
	Changes []*ResourceChange
	// Drift is what changed outside the producer since the last apply.
	Drift []*ResourceChange
	// Deferred changes are left for a later plan.
	Deferred []*ResourceChange
	Outputs  []*OutputChange
	Checks   []Check
	// Invocations are in the order that Terraform shows them: by resource, and for each as they run.
	Invocations []Invocation
	// Relevant lists the attributes that the changes depend on. It is empty before Terraform 1.2.
	Relevant []ResourceAttribute
	// Targets, Excludes and ForceReplace hold the addresses given to -target, -exclude and -replace.
	Targets, Excludes, ForceReplace []string
	// ActionTargets holds the addresses given to -invoke. Such a plan has the refresh-only mode.
	ActionTargets []string
	// EphemeralVariables were set but are stored by name only.
	EphemeralVariables []string
	Backend            Backend

	// Locks are read from the embedded lock file. To change them, replace that member.
	Locks []ProviderLock
	// Redacted is whether secrets were replaced with placeholders.
	Redacted bool
	// Sanitized is whether another program took the secrets out of a document, so that different ones may read alike.
	Sanitized bool
	// Notes say what a reader should know about how the plan was read.
	Notes []string
	// Schemas gives the provider schemas that values are decoded with.
	Schemas *schema.Resolver
	// Limits are those that the plan was opened with.
	Limits Limits

	// Archive holds the file's members. It is nil for a plan that was read from JSON.
	Archive *Archive
	// Document is the `show -json` text of a plan that was read from JSON.
	Document []byte

	stored          []byte // the plan member as read
	storedBy        Producer
	unknownFields   int
	state, previous stateSlot
	hints           typeHints
}

// Producer is the program that made a plan.
type Producer string

// The producers.
const (
	Terraform Producer = "Terraform"
	OpenTofu  Producer = "OpenTofu"
)

// Mode is what a plan was asked to do.
type Mode string

// The modes.
const (
	NormalMode      Mode = "normal"
	DestroyMode     Mode = "destroy"
	RefreshOnlyMode Mode = "refresh-only"
)

// Variable is the value of an input variable. The plan does not mark it even if it is sensitive.
type Variable struct {
	Name  string
	Value value.Value
}

// Backend says where the state is kept.
type Backend struct {
	Type, Workspace string
	Config          value.Value
	// Store is set where a provider keeps the state.
	Store *StateStore
}

// StateStore is a provider that keeps the state.
type StateStore struct {
	Source, Version string
	Config          value.Value
}

// ResourceAttribute is a part of a resource, or of one of its instances.
type ResourceAttribute struct {
	Resource string
	Path     value.Path
}

// Check is the result of the conditions on one resource, output, variable or check block.
type Check struct {
	// Kind is "resource", "output_value", "check" or "var".
	Kind    string
	Address string
	// Status is "pass", "fail", "error" or "unknown".
	Status    string
	Instances []CheckInstance
}

// CheckInstance is the result for one instance of a checked object.
type CheckInstance struct {
	Address, Status string
	Messages        []string
}

// HasChanges reports whether applying the plan would change anything, if only the state.
func (p *Plan) HasChanges() bool {
	for _, change := range p.Changes {
		if change.IsChange() {
			return true
		}
	}
	for _, output := range p.Outputs {
		if output.Action != NoOp && p.RecordsOutputChanges() {
			return true
		}
	}
	return len(p.Invocations) > 0 || len(p.Deferred) > 0 || p.Mode == RefreshOnlyMode && len(p.Drift) > 0
}

// RecordsOutputChanges is false before Terraform 0.14, whose plans create every output, changed or not.
func (p *Plan) RecordsOutputChanges() bool { return p.Since("0.14") }

// Variable returns the value of a root variable, and whether the plan holds one.
func (p *Plan) Variable(name string) (value.Value, bool) {
	for _, variable := range p.Variables {
		if variable.Name == name {
			return variable.Value, true
		}
	}
	return value.Value{}, false
}

// Schema returns the schema of a resource's type. Its Block is nil if none is known.
func (p *Plan) Schema(provider Provider, address Address) schema.Schema {
	return p.Schemas.Lookup(address.SchemaRef(provider))
}
