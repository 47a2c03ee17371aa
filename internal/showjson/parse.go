// Package showjson reads, writes and masks the document that `terraform show -json` prints.
// Package planjson is its public face.
package showjson

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// redactedKey marks a document whose secrets were replaced.
const redactedKey = "planinspect_redacted"

// hostedVersionKey stands for format_version in HCP Terraform's redacted plans, which hold only changes and schemas.
const hostedVersionKey = "plan_format_version"

// documentDepth allows for the nesting of the document itself, which grows with that of modules.
const documentDepth = 64

// bytesPerElement allows four times the elements of a saved plan, since a document repeats each value about that often.
const bytesPerElement = 32

// parser checks all of a document, but leaves values as text until they are asked for.
type parser struct {
	*fastjson.Scanner
	plan    *planfile.Plan
	has     map[string]bool // the sections
	samples map[schema.Ref]string
	subject string // what is being read, for the error
	// planned is the section planned_values.
	planned *planfile.State
}

// Parse reads a `show -json` document into the same model as a saved plan. The result shares data, which must
// not change. It has no Archive, backend or locks, and cannot be written as a saved plan.
func Parse(data []byte, options planfile.Options) (*planfile.Plan, error) {
	plan := &planfile.Plan{Document: data, Mode: planfile.NormalMode, Limits: options.Limits.OrDefault()}
	plan.Sanitized = bytes.Contains(data, []byte(sanitizedValue))
	p := &parser{plan: plan, has: map[string]bool{}, samples: map[schema.Ref]string{}, planned: &planfile.State{}}
	p.Scanner = fastjson.Scan(fastjson.Text(data), plan.Limits.Depth+documentDepth)
	plan.Schemas = &schema.Resolver{Catalogs: []schema.Catalog{options.Schemas}, Sample: p.sample}
	elements := bytes.Count(data, []byte(",")) + bytes.Count(data, []byte(`\n`))
	if int64(elements) > plan.Limits.Size/bytesPerElement {
		return nil, &planfile.LimitError{Limit: "size", Max: plan.Limits.Size}
	}
	// The search for repeated keys is a pass of its own, which can run beside the other.
	jobs := []func() error{p.document, func() error { return refuseRepeats(data, plan.Limits) }}
	if err := parallel.Each(len(jobs), func(i int) error { return jobs[i]() }); err != nil {
		return nil, err
	}
	if err := p.requireSections(); err != nil {
		return nil, err
	}
	p.derive()
	if err := p.accountForObjects(); err != nil {
		return nil, &planfile.FormatError{Member: "resource_changes", Err: err}
	}
	return plan, nil
}

func (p *parser) document() error {
	var section string
	for section = range p.Object() {
		p.has[section], p.subject = true, ""
		p.section(section)
	}
	if err := p.End(); err != nil {
		return config.Fault(p.plan.Limits, section, p.subject, err)
	}
	return nil
}

func (p *parser) requireSections() error {
	var missing string
	switch {
	case !p.has["format_version"] && !p.has[hostedVersionKey]:
		missing = "format_version"
	case !p.has["planned_values"] && !p.has["resource_changes"] && !p.has["output_changes"]:
		missing = "resource_changes"
	default:
		return nil
	}
	err := fmt.Errorf("the JSON is not the output of `show -json` for a plan: %s is missing", missing)
	return &planfile.FormatError{Err: err}
}

func (p *parser) section(key string) {
	plan := p.plan
	switch key {
	case "format_version", hostedVersionKey:
		if version := p.String(); !strings.HasPrefix(version, "0.") && !strings.HasPrefix(version, "1.") {
			p.Fail("a format_version below 2.0")
		}
	case "terraform_version":
		plan.Version = p.String()
	case "timestamp":
		plan.Time, _ = time.Parse(time.RFC3339, p.String())
	case "errored":
		plan.Errored = p.Bool()
	case "applyable":
		plan.Applyable = p.Bool()
	case "complete":
		plan.Complete = p.Bool()
	case redactedKey:
		plan.Redacted = p.Skip() != "false"
	case "variables":
		for name := range p.Object() {
			plan.Variables = append(plan.Variables, planfile.Variable{Name: name, Value: p.tree().Get("value")})
		}
	case "resource_changes":
		for range p.Array() {
			plan.Changes = append(plan.Changes, p.resourceChange())
		}
	case "resource_drift":
		for range p.Array() {
			plan.Drift = append(plan.Drift, p.resourceChange())
		}
	case "deferred_changes":
		p.deferred("resource_change", func() *string {
			plan.Deferred = append(plan.Deferred, p.resourceChange())
			return &plan.Deferred[len(plan.Deferred)-1].DeferredReason
		})
	case "action_invocations":
		for range p.Array() {
			p.addInvocation()
		}
	case "deferred_action_invocations":
		p.deferred("action_invocation", func() *string { return &p.addInvocation().DeferredReason })
	case "output_changes":
		for name := range p.Object() {
			plan.Outputs = append(plan.Outputs, p.outputChange(name))
		}
	case "planned_values":
		p.planned = p.values()
	case "prior_state":
		plan.SetState(p.state())
	case "relevant_attributes":
		for _, entry := range p.tree().Members() {
			plan.Relevant = append(plan.Relevant, planfile.ResourceAttribute{
				Resource: entry.Value.Get("resource").Reveal(), Path: pathOf(entry.Value.Get("attribute")),
			})
		}
	case "checks":
		plan.Checks = checksOf(p.tree())
	case "provider_schemas":
		p.schemas()
	default:
		p.skipUnknown(key)
	}
}

func (p *parser) schemas() {
	catalog, err := schema.Parse([]byte(`{"provider_schemas":` + p.Skip() + "}"))
	if err != nil { // the plan can be read without them
		p.plan.Notes = append(p.plan.Notes, "the provider schemas in the plan were not used: "+err.Error())
		return
	}
	p.plan.Schemas.Catalogs = append(p.plan.Schemas.Catalogs, catalog)
}

// derive fills in what the document does not say.
func (p *parser) derive() {
	plan, has := p.plan, p.has
	plan.Producer = planfile.Terraform
	if !has["applyable"] && plan.Version != "" && (plan.Since("1.8") ||
		plan.Since("1.6") && strings.Contains(fastjson.Text(plan.Document), "registry.opentofu.org/")) {
		plan.Producer = planfile.OpenTofu
	}
	// Any other plan lists unchanged resources too.
	if len(plan.Changes) == 0 && len(plan.Drift) > 0 && (plan.Applyable || !has["applyable"]) {
		plan.Mode = planfile.RefreshOnlyMode
	}
	if plan.IsInvoke() {
		plan.Mode = planfile.RefreshOnlyMode
	}
	if has[hostedVersionKey] {
		plan.Sanitized = true
		plan.Notes = append(plan.Notes,
			"HCP Terraform's redacted JSON does not record whether planning failed or was targeted; "+
				"the saved plan does")
	}
	if !has["errored"] && plan.Since("1.4") && !plan.Since("1.6") {
		// These releases save a failed plan, but do not say so in JSON. Only a failed condition gives it away.
		plan.Errored = slices.ContainsFunc(plan.Checks, func(c planfile.Check) bool {
			return c.Kind != "check" && (c.Status == "fail" || c.Status == "error")
		})
		plan.Notes = append(plan.Notes,
			"JSON from Terraform 1.4 and 1.5 does not record whether planning failed; the saved plan does")
	}
	if !has["complete"] {
		plan.Complete = !plan.Errored
	}
	if !has["applyable"] {
		plan.Applyable = !plan.Errored && plan.HasChanges()
	}
	for _, changes := range [][]*planfile.ResourceChange{plan.Changes, plan.Drift, plan.Deferred} {
		planfile.SortChanges(changes)
	}
	planfile.SortInvocations(plan.Invocations)
	slices.SortFunc(plan.Variables, func(a, b planfile.Variable) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(plan.Outputs, func(a, b *planfile.OutputChange) int { return strings.Compare(a.Name, b.Name) })
	p.flagOutputs()
	plan.Notes = append(plan.Notes, plan.ReleaseNotes()...)
}

// flagOutputs takes the flags of the planned values, which old releases put nowhere else.
func (p *parser) flagOutputs() {
	sensitive := map[string]bool{}
	for _, output := range p.planned.Outputs {
		sensitive[output.Name] = output.Sensitive
	}
	for _, output := range p.plan.Outputs {
		output.Sensitive = output.Sensitive || sensitive[output.Name]
	}
}

func (p *parser) deferred(innerKey string, inner func() (reason *string)) {
	for range p.Array() {
		var reason string
		var target *string
		for key := range p.Object() {
			switch key {
			case "reason":
				reason = p.String()
			case innerKey:
				target = inner()
			default:
				p.skipUnknown(key)
			}
		}
		if target == nil {
			p.Fail("an entry with " + innerKey)
			return
		}
		*target = cmp.Or(reason, "unknown")
	}
}

func (p *parser) tree() value.Value { return decode(p.Skip(), nil) }

// decode reads JSON that the scanner has passed. No text is null.
func decode(text string, t *value.Type) value.Value {
	v, _ := value.FromJSON(text, t, len(text))
	return v
}

func isTrue(v value.Value) bool { return v.Kind() == value.Bool && v.Reveal() == "true" }

func (p *parser) sample(ref schema.Ref) (names []string) {
	for _, member := range decode(p.samples[ref], nil).Members() {
		names = append(names, member.Name)
	}
	return names
}

func checksOf(list value.Value) (checks []planfile.Check) {
	for _, entry := range list.Members() {
		address := entry.Value.Get("address")
		check := planfile.Check{Kind: address.Get("kind").Reveal(), Address: address.Get("to_display").
			Reveal(), Status: entry.Value.Get("status").Reveal()}
		for _, item := range entry.Value.Get("instances").Members() {
			instance := planfile.CheckInstance{Address: item.Value.Get("address").Get("to_display").
				Reveal(), Status: item.Value.Get("status").Reveal()}
			for _, problem := range item.Value.Get("problems").Members() {
				instance.Messages = append(instance.Messages, problem.Value.Get("message").Reveal())
			}
			check.Instances = append(check.Instances, instance)
		}
		checks = append(checks, check)
	}
	return checks
}
