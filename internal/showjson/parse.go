// Package showjson reads, writes and masks the document that `terraform show -json` prints.
// Package planjson is its public face.
package showjson

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// redactedKey marks a document whose secrets were replaced.
const redactedKey = "planinspect_redacted"

// documentDepth allows for the nesting of the document itself, which grows with that of modules.
const documentDepth = 64

// bytesPerElement allows four times the elements of a saved plan, since a document repeats each value about that often.
const bytesPerElement = 32

// parser checks all of a document, but leaves values as text until they are asked for.
type parser struct {
	*fastjson.Scanner
	plan    *planfile.Plan
	samples map[schema.Ref]string
	subject string // what is being read, for the error

	sensitiveOutputs map[string]bool
}

// Parse reads a `show -json` document into the same model as a saved plan. The result shares data, which must
// not change. It has no Archive, backend or locks, and cannot be written as a saved plan.
func Parse(data []byte, options planfile.Options) (*planfile.Plan, error) {
	plan := &planfile.Plan{Document: data, Mode: planfile.NormalMode, Limits: options.Limits.OrDefault()}
	p := &parser{Scanner: fastjson.Scan(fastjson.Text(data), plan.Limits.Depth+documentDepth), plan: plan, samples: map[schema.Ref]string{}}
	plan.Schemas = &schema.Resolver{Catalogs: []schema.Catalog{options.Schemas}, Sample: p.sample}
	if elements := bytes.Count(data, []byte(",")) + bytes.Count(data, []byte(`\n`)); int64(elements) > plan.Limits.Size/bytesPerElement {
		return nil, &planfile.LimitError{Limit: "size", Max: plan.Limits.Size}
	}
	has, section := map[string]bool{}, ""
	for section = range p.Object() {
		has[section], p.subject = true, ""
		p.section(section)
	}
	if err := p.End(); err != nil {
		return nil, config.Fault(plan.Limits, section, p.subject, err)
	}
	if !has["format_version"] || !has["planned_values"] && !has["resource_changes"] && !has["output_changes"] {
		return nil, &planfile.FormatError{Err: errors.New("the JSON is not the output of `show -json` for a saved plan")}
	}
	p.derive(has)
	return plan, nil
}

func (p *parser) section(key string) {
	plan := p.plan
	switch key {
	case "format_version":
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
			plan.Invocations = append(plan.Invocations, p.invocation())
		}
	case "deferred_action_invocations":
		p.deferred("action_invocation", func() *string {
			plan.Invocations = append(plan.Invocations, p.invocation())
			return &plan.Invocations[len(plan.Invocations)-1].DeferredReason
		})
	case "output_changes":
		for name := range p.Object() {
			plan.Outputs = append(plan.Outputs, p.outputChange(name))
		}
	case "planned_values":
		p.plannedOutputs()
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
	default:
		p.Skip()
	}
}

// derive fills in what the document does not say.
func (p *parser) derive(has map[string]bool) {
	plan := p.plan
	plan.Producer = planfile.Terraform
	if !has["applyable"] && plan.Version != "" && (plan.Since("1.8") || plan.Since("1.6") && strings.Contains(fastjson.Text(plan.Document), "registry.opentofu.org/")) {
		plan.Producer = planfile.OpenTofu
	}
	if len(plan.Changes) == 0 && len(plan.Drift) > 0 && (plan.Applyable || !has["applyable"]) { // any other plan lists unchanged resources too
		plan.Mode = planfile.RefreshOnlyMode
	}
	if !has["errored"] && plan.Version != "" && plan.Since("1.4") && !plan.Since("1.6") {
		// These releases save a failed plan, but do not say so in JSON. Only a failed condition gives it away.
		plan.Errored = slices.ContainsFunc(plan.Checks, func(c planfile.Check) bool { return c.Kind != "check" && (c.Status == "fail" || c.Status == "error") })
		plan.Notes = append(plan.Notes, "JSON from Terraform 1.4 and 1.5 does not record whether planning failed; the saved plan does")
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
	slices.SortFunc(plan.Variables, func(a, b planfile.Variable) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(plan.Outputs, func(a, b *planfile.OutputChange) int { return strings.Compare(a.Name, b.Name) })
	for _, output := range plan.Outputs {
		output.Sensitive = output.Sensitive || p.sensitiveOutputs[output.Name]
	}
	plan.Notes = append(plan.Notes, plan.ReleaseNotes()...)
}

// plannedOutputs reads the flags, which old releases put nowhere else.
func (p *parser) plannedOutputs() {
	p.sensitiveOutputs = map[string]bool{}
	for key := range p.Object() {
		if key != "outputs" {
			p.Skip()
			continue
		}
		for name := range p.Object() {
			p.sensitiveOutputs[name] = isTrue(p.tree().Get("sensitive"))
		}
	}
}

func (p *parser) deferred(innerKey string, inner func() (reason *string)) {
	for range p.Array() {
		reason, target := "", new(string)
		for key := range p.Object() {
			switch key {
			case "reason":
				reason = p.String()
			case innerKey:
				target = inner()
			default:
				p.Skip()
			}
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
		check := planfile.Check{Kind: address.Get("kind").Reveal(), Address: address.Get("to_display").Reveal(), Status: entry.Value.Get("status").Reveal()}
		for _, item := range entry.Value.Get("instances").Members() {
			instance := planfile.CheckInstance{Address: item.Value.Get("address").Get("to_display").Reveal(), Status: item.Value.Get("status").Reveal()}
			for _, problem := range item.Value.Get("problems").Members() {
				instance.Messages = append(instance.Messages, problem.Value.Get("message").Reveal())
			}
			check.Instances = append(check.Instances, instance)
		}
		checks = append(checks, check)
	}
	return checks
}
