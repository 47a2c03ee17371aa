package planfile

import (
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/planinspect/planinspect/planfile/value"
)

// encoder writes a plan in the fields that its release has. It keeps the first error.
type encoder struct {
	*Plan
	err error
}

func code[Name ~string](e *encoder, names []Name, name Name) uint64 {
	number, ok := codeOf(names, name)
	if !ok && e.err == nil {
		e.err = &FormatError{Member: PlanMember, Err: fmt.Errorf("%q has no number in the file format", name)}
	}
	return number
}

func (p *Plan) encode() ([]byte, error) {
	e := &encoder{Plan: p}
	m := message{}.uint(1, formatVersion)
	for _, variable := range p.Variables {
		m = m.child(2, message{}.text(1, variable.Name).value(2, variable.Value, dynamicType))
	}
	for _, change := range p.Changes {
		m = m.child(3, e.resourceChange(change))
	}
	for _, output := range p.Outputs {
		m = m.child(4, message{}.text(1, output.Name).child(2, e.change(output.Change, dynamicType)).
			bool(3, output.Sensitive))
	}
	for _, target := range p.Targets {
		if _, rest, _ := parseModule(target); strings.HasPrefix(rest, "action.") {
			m = m.text(32, target)
		} else {
			m = m.text(5, target)
		}
	}
	m = e.backend(m.text(6, p.Excludes...)).text(14, p.Version)
	for _, attribute := range p.Relevant {
		m = m.child(15, message{}.text(1, attribute.Resource).paths(2, attribute.Path))
	}
	m = m.text(16, p.ForceReplace...).uint(17, code(e, modeCodes, p.Mode))
	for i := 0; i < len(p.Drift) && p.Since("1.1"); i++ {
		m = m.child(18, e.resourceChange(p.Drift[i]))
	}
	for i := 0; i < len(p.Checks) && p.Since("1.3"); i++ {
		m = m.child(19, e.check(p.Checks[i]))
	}
	m = m.bool(20, p.Errored)
	if !p.Time.IsZero() {
		m = m.text(21, p.Time.Format(time.RFC3339))
	}
	if p.Producer == OpenTofu {
		return m.text(22, p.EphemeralVariables...), e.err
	}
	return e.terraformOnly(m), e.err
}

func (e *encoder) terraformOnly(m message) message {
	if e.Since("1.8") {
		m = m.bool(25, e.Applyable).bool(26, e.Complete)
	}
	for _, change := range e.Deferred {
		m = m.child(27, e.deferred(change.DeferredReason, e.resourceChange(change)))
	}
	m = m.text(28, e.EphemeralVariables...)
	for _, call := range e.StoredInvocations() {
		if call.DeferredReason == "" {
			m = m.child(30, e.invocation(call))
		} else {
			m = m.child(31, e.deferred(call.DeferredReason, e.invocation(call)))
		}
	}
	return m.text(32, e.ActionTargets...)
}

func (m message) value(number protowire.Number, v value.Value, t *value.Type) message {
	return m.child(number, message{}.child(1, v.AppendMsgpack(nil, t)))
}

func (m message) optionalValue(number protowire.Number, v value.Value) message {
	if v.Kind() == value.Null {
		return m
	}
	return m.value(number, v, nil)
}

func (m message) paths(number protowire.Number, paths ...value.Path) message {
	for _, path := range paths {
		var steps message
		for _, step := range path {
			switch step.Kind {
			case value.Attr:
				steps = steps.child(1, message{}.child(1, []byte(step.Name)))
			case value.Key:
				steps = steps.child(1, message{}.value(2, value.NewString(step.Name), nil))
			case value.Index:
				steps = steps.child(1, message{}.value(2, value.NewInt(int64(step.Index)), nil))
			}
		}
		m = m.child(number, steps)
	}
	return m
}

func (e *encoder) backend(m message) message {
	backend := message{}.text(1, e.Backend.Type).value(2, e.Backend.Config, nil).text(3, e.Backend.Workspace)
	if store := e.Backend.Store; store != nil {
		return m.child(29, backend.child(4, message{}.text(1, store.Source).text(2, store.Version).
			optionalValue(3, store.Config)))
	}
	return m.child(13, backend)
}

func (e *encoder) resourceChange(c *ResourceChange) (m message) {
	address := c.Address
	if !e.Since("1.1") {
		m = m.text(1, address.Module).bool(2, address.Mode == DataResource).text(3, address.Type).text(4, address.Name)
		switch address.Key.Kind {
		case StringKey:
			m = m.child(5, []byte(address.Key.Text))
		case IntKey:
			m = m.present(6, uint64(address.Key.Int))
		}
	}
	change := e.change(c.Change, e.Schema(c.Provider, address).Block.Type())
	if c.Import != nil {
		change = change.child(5, e.importing(c.Import))
	}
	change = change.text(6, c.GeneratedConfig).optionalValue(7, c.BeforeIdentity.Get()).
		optionalValue(8, c.AfterIdentity.Get())
	m = m.text(7, c.DeposedKey).text(8, c.Provider.format(e.Since("0.13"))).
		child(9, change).text(10, string(c.Private)).paths(11, c.ReplacePaths...)
	if e.Since("0.15.2") {
		m = m.uint(12, code(e, reasonCodes, c.Reason))
	}
	if e.Since("1.1") {
		m = m.text(13, address.String())
		if c.MovedFrom != nil {
			m = m.text(14, c.MovedFrom.String())
		}
	}
	return m
}

func (e *encoder) change(c Change, t *value.Type) (m message) {
	action := c.Action
	if action == OpenEphemeral {
		action = CreateThenForget // the same number, with no values
	}
	m = m.uint(1, code(e, actionCodes[:], action))
	hasBefore, hasAfter, count := c.Action.storedSides()
	if hasBefore && (!hasAfter || count == 2) {
		m = m.value(2, c.Before.Get(), t)
	}
	if hasAfter {
		m = m.value(2, c.After.Get(), t)
	}
	return m.paths(3, c.Before.Sensitive...).paths(4, c.After.Sensitive...)
}

func (e *encoder) importing(source *Import) message {
	m := message{}.text(1, source.ID)
	if e.Producer == OpenTofu {
		return m.optionalValue(2, source.Identity)
	}
	return m.bool(2, source.Unknown).optionalValue(3, source.Identity)
}

func (e *encoder) check(check Check) message {
	m := message{}.uint(1, code(e, checkKindCodes, check.Kind)).text(2, check.Address).
		uint(3, code(e, statusCodes, check.Status))
	for _, instance := range check.Instances {
		m = m.child(4, message{}.text(1, instance.Address).uint(2, code(e, statusCodes, instance.Status)).
			text(3, instance.Messages...))
	}
	return m
}

func (e *encoder) deferred(reason string, inner message) message {
	return message{}.child(1, message{}.uint(1, code(e, deferredCodes, reason))).child(2, inner)
}

func (e *encoder) invocation(call Invocation) message {
	m := message{}.text(1, call.Address).text(2, call.Provider.String()).optionalValue(4, call.Config.Get()).
		paths(5, call.Config.Sensitive...)
	if call.Trigger != nil {
		return m.child(6, e.trigger(call.Trigger))
	}
	return m.child(7, message{}.text(1, call.Caller))
}

func (e *encoder) trigger(t *Trigger) message {
	m := message{}.text(1, t.Resource).uint(2, code(e, eventCodes, t.Event))
	return m.uint(3, uint64(t.BlockIndex)).uint(4, uint64(t.ListIndex)).uint(5, code(e, failureCodes, t.OnFailure))
}
