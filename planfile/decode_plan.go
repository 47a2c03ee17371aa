package planfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

const formatVersion = 3

// readVersion comes first, since the meaning of other fields depends on the release.
func (p *Plan) readVersion() error {
	d, format := &decoder{}, uint64(0)
	for f := range d.fields(p.stored) {
		switch f.number {
		case 1:
			format = d.uint(f)
		case 14:
			p.Version = d.text(f)
		}
	}
	if format != formatVersion {
		d.fail(fmt.Errorf("its format version is %d, and only %d is known", format, formatVersion))
	}
	if !isVersion(p.Version) {
		d.fail(errors.New("it does not say which release made it"))
	}
	if d.err != nil {
		return &FormatError{Member: PlanMember, Err: d.err}
	}
	return nil
}

// decodePlan fills p, keeping the order of the file.
func (d *decoder) decodePlan(message []byte, p *Plan) error {
	const perEntry = 8
	d.providers, d.names, d.samples = map[string]Provider{}, map[string]string{}, map[schema.Ref]storedValue{}
	d.types = map[schema.Ref]func() *value.Type{}
	p.Mode, d.elements = NormalMode, textElements(message)
	for f := range d.fields(message) {
		d.elements += perEntry
		d.subject = ""
		switch f.number {
		case 1, 14:
		case 2:
			p.Variables = append(p.Variables, d.variable(d.bytes(f)))
		case 3:
			p.Changes = append(p.Changes, d.resourceChange(d.bytes(f)))
		case 4:
			p.Outputs = append(p.Outputs, d.outputChange(d.bytes(f)))
		case 5:
			p.Targets = append(p.Targets, d.text(f))
		case 6:
			p.Excludes = append(p.Excludes, d.text(f))
		case 13, 29:
			p.Backend = d.backend(d.bytes(f))
		case 15:
			if d.plan.Since("1.2") { // before that, hashes of provider binaries
				p.Relevant = append(p.Relevant, d.resourceAttribute(d.bytes(f)))
			}
		case 16:
			p.ForceReplace = append(p.ForceReplace, d.text(f))
		case 17:
			p.Mode = nameOf(modeCodes, d.uint(f))
		case 18:
			p.Drift = append(p.Drift, d.resourceChange(d.bytes(f)))
		case 19:
			if d.plan.Since("1.3") {
				p.Checks = append(p.Checks, d.check(d.bytes(f)))
			} else {
				p.Checks = append(p.Checks, d.condition(d.bytes(f)))
			}
		case 20:
			p.Errored = d.bool(f)
		case 21:
			var err error
			if p.Time, err = time.Parse(time.RFC3339, d.text(f)); err != nil {
				d.fail(errors.New("its timestamp is malformed"))
			}
		case 22, 28:
			if f.number == 22 && d.plan.Producer == Terraform { // hashes of function calls
				d.unknownFields++
			} else {
				p.EphemeralVariables = append(p.EphemeralVariables, d.text(f))
			}
		case 25:
			p.Applyable = d.bool(f)
		case 26:
			p.Complete = d.bool(f)
		case 27:
			reason, inner := d.deferred(d.bytes(f))
			change := d.resourceChange(inner)
			change.DeferredReason, p.Deferred = reason, append(p.Deferred, change)
		case 30:
			p.Invocations = append(p.Invocations, d.invocation("", d.bytes(f)))
		case 31:
			p.Invocations = append(p.Invocations, d.invocation(d.deferred(d.bytes(f))))
		case 32:
			p.ActionTargets = append(p.ActionTargets, d.text(f))
		default:
			d.unknownFields++
		}
		if err := d.plan.Limits.checkElements(d.elements); err != nil {
			d.fail(err)
		}
	}
	if d.err != nil {
		return d.plan.Limits.explain(PlanMember, d.subject, d.err)
	}
	return nil
}

func (p *Plan) sort() {
	SortChanges(p.Changes)
	storeInOrder(p.Changes)
	SortChanges(p.Drift)
	SortChanges(p.Deferred)
	SortInvocations(p.Invocations)
	slices.SortFunc(p.Variables, func(a, b Variable) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(p.Outputs, func(a, b *OutputChange) int { return strings.Compare(a.Name, b.Name) })
	slices.SortStableFunc(p.Checks, func(a, b Check) int { return strings.Compare(a.Address, b.Address) })
}

// storeInOrder moves changes next to each other in memory. The producers store them shuffled, so each of the many
// later passes over a large plan would otherwise wait for memory at every step.
func storeInOrder(changes []*ResourceChange) {
	inOrder := make([]ResourceChange, len(changes))
	for i, change := range changes {
		inOrder[i] = *change
		changes[i] = &inOrder[i]
	}
}

func (d *decoder) variable(message []byte) (variable Variable) {
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			variable.Name = d.text(f)
			d.subject = "var." + variable.Name
		case 2:
			variable.Value = d.dynamicValue(d.bytes(f))(dynamicType)
		}
	}
	return variable
}

func (d *decoder) backend(message []byte) (backend Backend) {
	d.subject = "backend"
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			backend.Type = d.text(f)
		case 2:
			backend.Config = d.dynamicValue(d.bytes(f))(nil)
		case 3:
			backend.Workspace = d.text(f)
		case 4:
			backend.Store = d.stateStore(d.bytes(f))
		}
	}
	return backend
}

func (d *decoder) stateStore(message []byte) *StateStore {
	store := &StateStore{}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			store.Source = d.text(f)
		case 2:
			store.Version = d.text(f)
		case 3:
			store.Config = d.dynamicValue(d.bytes(f))(nil)
		}
	}
	return store
}

func (d *decoder) resourceAttribute(message []byte) (attribute ResourceAttribute) {
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			attribute.Resource = d.text(f)
		case 2:
			attribute.Path = d.path(d.bytes(f))
		}
	}
	return attribute
}

func (d *decoder) check(message []byte) Check {
	check := Check{Status: statusCodes[0]}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			check.Kind = nameOf(checkKindCodes, d.uint(f))
		case 2:
			check.Address = d.text(f)
		case 3:
			check.Status = nameOf(statusCodes, d.uint(f))
		case 4:
			check.Instances = append(check.Instances, d.checkInstance(d.bytes(f)))
		}
	}
	return check
}

func (d *decoder) checkInstance(message []byte) CheckInstance {
	instance := CheckInstance{Status: statusCodes[0]}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			instance.Address = d.text(f)
		case 2:
			instance.Status = nameOf(statusCodes, d.uint(f))
		case 3:
			instance.Messages = append(instance.Messages, d.text(f))
		}
	}
	return instance
}

// condition reads what Terraform 1.2 stores in place of a check.
func (d *decoder) condition(message []byte) Check {
	const outputPrecondition = 3
	kind, instance := "resource", CheckInstance{Status: "unknown"}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			instance.Address = d.text(f)
		case 3:
			instance.Status = "fail"
			if d.bool(f) {
				instance.Status = "pass"
			}
		case 5:
			if d.uint(f) == outputPrecondition {
				kind = "output_value"
			}
		case 6:
			instance.Messages = []string{d.text(f)}
		}
	}
	return Check{Kind: kind, Address: instance.Address, Status: instance.Status, Instances: []CheckInstance{instance}}
}

func (d *decoder) deferred(message []byte) (reason string, inner []byte) {
	reason = deferredCodes[0]
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			for f := range d.fields(d.bytes(f)) {
				if f.number == 1 {
					reason = nameOf(deferredCodes, d.uint(f))
				}
			}
		case 2:
			inner = d.bytes(f)
		}
	}
	return reason, inner
}

func (d *decoder) invocation(deferredReason string, message []byte) Invocation {
	call := Invocation{DeferredReason: deferredReason, Position: len(d.plan.Invocations)}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			call.Address = d.text(f)
			d.subject = call.Address
		case 2:
			call.Provider = d.provider(d.text(f))
		case 4:
			decode, p := d.dynamicValue(d.bytes(f)), d.plan
			call.Config.Decode = lazily(decode, func() *value.Type {
				return p.Schemas.Lookup(call.SchemaRef()).Block.Type()
			})
		case 5:
			call.Config.Sensitive = append(call.Config.Sensitive, d.path(d.bytes(f)))
		case 6:
			call.Trigger = d.trigger(d.bytes(f))
		case 7:
			call.Caller = d.caller(d.bytes(f))
		}
	}
	return call
}

func (d *decoder) caller(message []byte) (address string) {
	for f := range d.fields(message) {
		if f.number == 1 {
			address = d.text(f)
		}
	}
	return address
}

func (d *decoder) trigger(message []byte) *Trigger {
	trigger := &Trigger{}
	if d.plan.Since("1.16") {
		trigger.OnFailure = HaltOnFailure
	}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			trigger.Resource = d.text(f)
		case 2:
			trigger.Event = nameOf(eventCodes, d.uint(f))
		case 3:
			trigger.BlockIndex = int64(d.uint(f))
		case 4:
			trigger.ListIndex = int64(d.uint(f))
		case 5:
			trigger.OnFailure = nameOf(failureCodes, d.uint(f))
		}
	}
	return trigger
}
