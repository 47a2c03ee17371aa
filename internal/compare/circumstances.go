package compare

import (
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// circumstances compares where and how the plans apply.
func (c *comparison) circumstances() error {
	a, b := c.a, c.b
	if a.Errored != b.Errored {
		outcome := map[bool]string{true: "failed", false: "succeeded"}
		c.differ("errored", "", versus("planning", outcome[a.Errored], outcome[b.Errored]))
	}
	if a.Redacted || b.Redacted {
		c.skipped("secrets, since a redacted plan holds only placeholders")
	}
	if a.WithholdsSecrets() || b.WithholdsSecrets() {
		c.skipped("secrets, since masked JSON hides their values")
	}
	if releaseA, releaseB := string(a.Producer)+" "+a.Version, string(b.Producer)+" "+b.Version; releaseA != releaseB {
		c.context("release", versus("release", releaseA, releaseB))
	}
	c.variables()
	c.moduleSources()
	if a.Input.IsJSON || b.Input.IsJSON {
		c.skipped("mode, backend, workspace, state lineage and provider versions, which JSON does not record")
		return nil
	}
	if a.Mode != b.Mode {
		c.differ("mode", "", versus("mode", string(a.Mode), string(b.Mode)))
	}
	c.backend()
	c.providerVersions()
	return c.states()
}

func (c *comparison) backend() {
	a, b := c.a.Backend, c.b.Backend
	settings := func(plan *loaded.Plan, v value.Value) value.Value { return plan.Mask.Settings(v) }
	switch {
	case a.Type != b.Type || (a.Store == nil) != (b.Store == nil):
		c.differ("backend", "", versus("backend", a.Type, b.Type))
	case !sameValue(a.Config, b.Config):
		c.differ("backend", "", "the backend's settings differ", c.details(a.Type, a.Config, b.Config, settings)...)
	case a.Store != nil && withoutRegistry(a.Store.Source) != withoutRegistry(b.Store.Source):
		c.differ("backend", "", versus("provider of the state store", a.Store.Source, b.Store.Source))
	case a.Store != nil && !sameValue(a.Store.Config, b.Store.Config):
		detail := c.details(a.Type, a.Store.Config, b.Store.Config, settings)
		c.differ("backend", "", "the settings of the state store's provider differ", detail...)
	}
	if a.Workspace != b.Workspace {
		c.differ("workspace", "", versus("workspace", a.Workspace, b.Workspace))
	}
}

func (c *comparison) states() error {
	var states [2]*planfile.State
	for i, plan := range []*loaded.Plan{c.a, c.b} {
		var err error
		if states[i], err = plan.State(); err != nil {
			return &loaded.ReadError{Name: plan.Input.Name, Err: err}
		}
	}
	switch a, b := states[0], states[1]; {
	case a.Lineage != b.Lineage:
		c.differ("lineage", "", versus("state lineage", a.Lineage, b.Lineage))
	case a.Serial != b.Serial:
		c.context("serial", versus("state serial", strconv.FormatUint(a.Serial, 10), strconv.FormatUint(b.Serial, 10)))
	}
	return nil
}

func (c *comparison) providerVersions() {
	versions := func(plan *loaded.Plan) map[string]string {
		found := map[string]string{}
		for _, lock := range plan.Locks {
			found[withoutRegistry(lock.Source)] = lock.Version
		}
		return found
	}
	a, b := versions(c.a), versions(c.b)
	for _, source := range sortedKeys(a, b) {
		if a[source] != b[source] {
			c.context("provider-version", versus(source, a[source], b[source]))
		}
	}
}

// moduleSources leaves credentials out, since a pipeline may get fresh ones for each run.
func (c *comparison) moduleSources() {
	// Each form spells them its own way.
	if c.a.Config == nil || c.b.Config == nil || c.a.Input.IsJSON != c.b.Input.IsJSON {
		return
	}
	sources := func(plan *loaded.Plan) map[string]string {
		found := map[string]string{}
		for _, module := range plan.Config.Packages() {
			source := withoutRegistry(config.WithoutCredentials(module.Source))
			found[module.Address()] = strings.TrimSpace(source + " " + module.Version)
		}
		return found
	}
	a, b := sources(c.a), sources(c.b)
	for _, module := range sortedKeys(a, b) {
		if a[module] != b[module] {
			c.context("module-source", versus(module, a[module], b[module]))
		}
	}
}

func (c *comparison) variables() {
	a, b := rootVariables(c.a), rootVariables(c.b)
	for _, name := range sortedKeys(a, b) {
		if !a[name].Matches(b[name], value.AnyCollection|value.AnySpelling) {
			mark := func(plan *loaded.Plan, v value.Value) value.Value { return plan.Mask.Variable(name, v) }
			c.context("variable", "var."+name+" differs", c.details(name, a[name], b[name], mark)...)
		}
	}
}

func rootVariables(plan *loaded.Plan) map[string]value.Value {
	found := map[string]value.Value{}
	for _, variable := range config.RootVariables(plan.Plan, plan.Config) {
		found[variable.Name] = variable.Value
	}
	return found
}

// asText makes 2 and "2" the same: a variable is stored as it was supplied, and converted later.
func asText(v value.Value) value.Value {
	if v.Kind().IsPrimitive() {
		return value.NewString(v.Reveal())
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return asText(member) })
}
