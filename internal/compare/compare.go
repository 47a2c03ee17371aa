// Package compare answers whether two plans would do the same thing.
//
// What the plans hold is compared as values. What they do not hold is compared by its meaning in the configuration:
// unknown and write-only arguments, provisioners and provider settings. Take
//
//	command = "join ${aws_instance.new.id} ${aws_eip.old.public_ip} ${file(var.key)}"
//
// Its meaning is a digest of the template, the name aws_instance.new.id, the address that the unchanged aws_eip.old
// holds, and the call with the value of var.key. Another digest is a difference. The same digest still leaves a
// doubt, the content of the file, which is listed as not compared.
package compare

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Difference is one way in which plan B is not plan A. It holds no secret.
type Difference struct {
	// Plan names the pair, when trees are compared.
	Plan string `json:"plan,omitempty"`
	// Kind is a stable word, such as "action", "values" or "workspace".
	Kind    string `json:"kind"`
	Address string `json:"address,omitempty"`
	Message string `json:"message"`
	// Detail leads from A to B.
	Detail []Detail `json:"-"`
}

// Result is the outcome of a comparison.
type Result struct {
	Differences []Difference `json:"differences"`
	// Context differs without changing what the plans do.
	Context []Difference `json:"context"`
	// NotCompared says what could be neither shown equal nor told apart.
	NotCompared []string `json:"not_compared"`

	// doubted is by place.
	doubted map[string]doubts
}

type comparison struct {
	*Result
	a, b *loaded.Plan
	name string
	// masks are those of the plans as they were given, which know more than those of their JSON.
	masks []*loaded.Plan
}

// add compares one pair of plans.
func (r *Result) add(name string, a, b *loaded.Plan) error {
	for _, plan := range []*loaded.Plan{a, b} {
		if plan.ConfigErr != nil && !plan.Input.IsJSON {
			return &loaded.ReadError{Name: plan.Input.Name, Err: plan.ConfigErr}
		}
	}
	c := &comparison{Result: r, a: a, b: b, name: name, masks: []*loaded.Plan{a, b}}
	if err := c.circumstances(); err != nil {
		return err
	}
	if a.Input.IsJSON != b.Input.IsJSON {
		var err error
		if c.a, err = asJSON(a); err != nil {
			return err
		}
		if c.b, err = asJSON(b); err != nil {
			return err
		}
	}
	return c.content()
}

// asJSON lets a saved plan forget what JSON does not record, so that like is compared with like.
func asJSON(plan *loaded.Plan) (*loaded.Plan, error) {
	if plan.Input.IsJSON {
		return plan, nil
	}
	var document bytes.Buffer
	if err := showjson.Write(&document, plan.Plan, plan.Config); err != nil {
		return nil, &loaded.ReadError{Name: plan.Input.Name, Err: err}
	}
	options := loaded.Options{
		Options: planfile.Options{Limits: plan.Limits, Schemas: plan.Schemas.Catalogs[0]}, ShowSensitive: true,
	}
	return loaded.Open(loaded.Input{Name: plan.Input.Name, IsJSON: true}, document.Bytes(), options)
}

func (c *comparison) difference(kind, address, message string, detail ...Detail) Difference {
	return Difference{Plan: c.name, Kind: kind, Address: c.text(address), Message: c.text(message), Detail: detail}
}

func (c *comparison) differ(kind, address, message string, detail ...Detail) {
	c.Differences = append(c.Differences, c.difference(kind, address, message, detail...))
}

func (c *comparison) context(kind, message string, detail ...Detail) {
	c.Context = append(c.Context, c.difference(kind, "", message, detail...))
}

func (c *comparison) skipped(what string) {
	if !slices.Contains(c.NotCompared, what) {
		c.NotCompared = append(c.NotCompared, what)
	}
}

// versus words one difference.
func versus(what, a, b string) string {
	return what + ": " + cmp.Or(a, "none") + " in A, " + cmp.Or(b, "none") + " in B"
}

// withoutRegistry drops the host that differs between the producers. Any other host is another provider.
func withoutRegistry(source string) string {
	for _, producer := range []planfile.Producer{planfile.Terraform, planfile.OpenTofu} {
		host, _, _ := strings.Cut(producer.ImpliedSource(""), "/")
		if rest, found := strings.CutPrefix(source, host+"/"); found {
			return rest
		}
	}
	return source
}

// sameValue takes a missing attribute for null, since another release of a provider has other attributes.
func sameValue(a, b value.Value) bool {
	return a.Matches(b, value.AnyCollection|value.MissingAsNull|value.RoundedFloats)
}
