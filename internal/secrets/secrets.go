// Package secrets decides which values of a plan are secret, by the model in docs/secrets.md.
//
// Scan reads the whole plan once. Given
//
//	variable "db_pw" {}                                  # "tr0ub4dor&3"
//	resource "aws_db_instance" "a" { password = var.db_pw }
//	resource "aws_instance" "b" { user_data = "migrate -d ${var.db_pw} && reboot" }
//
// the schema declares password, so [Mask.Resource] marks it. The variable flows into it, so [Mask.Variable] hides it,
// whatever it looks like. The user data holds a copy, so only that span is cut: "migrate -d (sensitive value) &&
// reboot".
//
// A masked value thus has marks, for what the producer hides too, and cuts, for all else. It must not be printed as
// it is: package diff and [Blank] turn both into words. Only the mask from Reveal hides nothing.
package secrets

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/places"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Options adjust a Scan.
type Options struct {
	// Hide adds to what is declared, and Show takes guesses back.
	Hide, Show Choices
	// ForRedaction hides every string of a type of which nothing is known.
	ForRedaction bool
}

// Mask knows the secrets of one plan. It is safe for concurrent use.
type Mask struct {
	reveals bool
	options Options
	plan    *planfile.Plan
	states  []*planfile.State
	config  *config.Config // nil if it is unreadable

	views     []view // only during Scan
	resources map[planfile.Address]*resource
	gathered  []*resource             // the same, in the order of the plan
	pooled    map[schema.Ref]*pathSet // for types without a schema, what any instance marks
	// variables and outputs have the parts that are declared, and ingredients those of variables that flow into one.
	variables, outputs, ingredients map[string]*pathSet
	literals                        map[string][]literal // by file

	references map[string]bool // what the root module refers to, once Scan has had to ask
	published  map[string]bool
	known      *known
	memory     *memory  // nil until known is complete
	cuts       sync.Map // the value behind each id

	mutex   sync.Mutex
	guessed map[string]bool
}

// Scan finds the secrets of a plan. Without the configuration, nothing says which variables are sensitive,
// so all of them count as that.
func Scan(plan *planfile.Plan, cfg *config.Config, options Options) (*Mask, error) {
	state, err := plan.State()
	if err != nil {
		return nil, err
	}
	previous, err := plan.PreviousState()
	if err != nil {
		return nil, err
	}
	m := &Mask{
		options: options, plan: plan, states: []*planfile.State{state, previous}, config: cfg,
		resources: map[planfile.Address]*resource{}, pooled: map[schema.Ref]*pathSet{},
		variables: map[string]*pathSet{}, outputs: map[string]*pathSet{}, ingredients: map[string]*pathSet{},
		literals: map[string][]literal{}, published: map[string]bool{}, guessed: map[string]bool{},
	}
	var modules []*config.Module
	if cfg != nil {
		modules = cfg.Sorted()
	}
	blocks := make([][]writtenBlock, len(modules))
	err = parallel.Each(1+len(modules), func(job int) error {
		if job == 0 {
			return m.scanResources()
		}
		blocks[job-1] = writtenBlocks(modules[job-1])
		return nil
	})
	if err != nil {
		return nil, err
	}
	var inputs, others learner
	if cfg != nil {
		m.scanConfig(&others, slices.Concat(blocks...))
	}
	m.each(places.Variable|places.Output, m.noteMarks)
	m.each(places.Variable, func(place places.Value) { m.learnVariable(&inputs, place) })
	m.each(places.Output|places.Settings|places.Invocation, func(place places.Value) { m.learnAt(&others, place) })
	for _, r := range m.gathered {
		others.addAll(&r.known)
		r.reaches = nil
	}
	// What is published is no secret for being marked further on, but a sensitive variable stays one.
	maps.DeleteFunc(others.reaches, func(text string, _ reach) bool { return m.published[text] })
	m.known = &others.known
	m.known.addAll(&inputs.known)
	m.memory, m.views = newMemory(len(plan.Changes)), nil
	return m, nil
}

// ForRedaction scans the plan again, with Options.ForRedaction, if that can hide more.
// The new mask also looks for what other plans have shared with this one.
func (m *Mask) ForRedaction() (*Mask, error) {
	if len(m.Warnings()) == 0 {
		return m, nil
	}
	options := m.options
	options.ForRedaction = true
	wider, err := Scan(m.plan, m.config, options)
	if err != nil {
		return nil, err
	}
	wider.known.addAll(m.known)
	return wider, nil
}

// Share makes each of the masks look for the secrets of all. Call it before any is used.
func Share(masks []*Mask) {
	if len(masks) < 2 {
		return
	}
	all := &known{}
	for _, m := range masks {
		if !m.reveals {
			all.addAll(m.known)
			m.known, m.memory = all, newMemory(len(m.plan.Changes))
		}
	}
}

// Prepare builds the index of the known secrets now, instead of at the first search. Call it after Share.
func (m *Mask) Prepare() {
	if !m.known.isEmpty() {
		m.known.once.Do(m.known.prepare)
	}
}

// Reveal returns the mask for a user who asked to see secrets. It removes the plan's own marks too.
func Reveal() *Mask { return &Mask{reveals: true} }

// Reveals reports whether the mask came from Reveal.
func (m *Mask) Reveals() bool { return m.reveals }

func (m *Mask) each(kinds places.Kind, visit func(places.Value)) {
	places.Values(m.plan, m.states, kinds, visit)
}

// noteMarks makes what one value of a variable or an output hides apply to all of its values.
func (m *Mask) noteMarks(place places.Value) {
	switch {
	case place.Kind == places.Variable && m.config == nil:
		m.variables[place.Name] = newPathSet(nil)
	case place.Kind == places.Output && place.Sensitive:
		m.outputs[place.Name] = newPathSet(nil)
	case place.Kind == places.Output:
		m.outputs[place.Name] = m.outputs[place.Name].withExact(place.Lazy().Sensitive...)
	}
}

func (m *Mask) learnVariable(l *learner, place places.Value) {
	name, v := place.Name, place.Get()
	l.parts(name, v, m.variables[name], declaredInput)
	l.parts(name, v, m.options.Hide.forNamed("var", name), declaredInput)
	if m.options.Show.forNamed("var", name) != nil {
		return
	}
	sure := hinted
	if hintOf(name) == strongHint && !looksLikeCredential(v.Reveal()) && m.isUsed(name) {
		sure = enclosed // a password that is handed in and used is one, however plain its words
	}
	l.guesses(m, name, m.variableCutter().named(name, v), sure)
}

func (m *Mask) learnAt(l *learner, place places.Value) {
	v := place.Get()
	switch place.Kind {
	case places.Output:
		l.parts(place.Name, v, m.outputs[place.Name], marked)
		l.parts(place.Name, v, m.options.Hide.forNamed("output", place.Name), declared)
	case places.Settings:
		l.parts(place.Name, v, exactSet(guess(v, nil).SensitivePaths()), enclosed)
	case places.Invocation:
		ref := place.Call.SchemaRef()
		inSchema, guessed := m.ownPaths(ref, m.plan.Schemas.Lookup(ref).Block, v)
		l.parts(place.Name, v, exactSet(append(inSchema, v.SensitivePaths()...)), marked)
		l.parts(place.Name, v, exactSet(guessed), hinted)
	}
}

// At returns the value at a place, masked by the rules for its kind.
func (m *Mask) At(place places.Value) value.Value {
	switch place.Kind {
	case places.Variable:
		return m.Variable(place.Name, place.Get())
	case places.Output:
		return m.Output(place.Name, place.Get())
	case places.Attributes:
		return m.Resource(*place.Address, *place.Provider, place.Get())
	case places.Identity, places.Import:
		return m.Beside(*place.Address, place.Get())
	case places.Settings:
		return m.Settings(place.Get())
	case places.Invocation:
		return m.Invocation(*place.Call)
	}
	return m.Value(place.Get())
}

func (m *Mask) variableCutter() *cutter { return &cutter{Mask: m, enough: likelyHint} }

// Variable masks the value of a root variable.
func (m *Mask) Variable(name string, v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	v = m.hideParts(m.variables[name].mark(v), m.options.Hide.forNamed("var", name), chosen)
	cut := m.variableCutter().named(name, m.hideParts(v, m.ingredients[name], flows))
	return m.withShown(cut, v, m.options.Show.forNamed("var", name))
}

// Output masks a value of a root output.
func (m *Mask) Output(name string, v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	v = m.hideParts(m.outputs[name].mark(v), m.options.Hide.forNamed("output", name), chosen)
	return m.withShown(m.cutter(site{}).named(name, v), v, m.options.Show.forNamed("output", name))
}

// Settings masks the settings of a backend or a provider.
func (m *Mask) Settings(v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	return m.Value(guess(v, nil))
}

// Invocation returns the masked settings of an action.
func (m *Mask) Invocation(call planfile.Invocation) value.Value {
	settings := call.Config.Get()
	if m.reveals {
		return settings.Unmark()
	}
	block := m.plan.Schemas.Lookup(call.SchemaRef()).Block
	inSchema, guessed := m.ownPaths(call.SchemaRef(), block, settings)
	settings = m.hideParts(settings.MarkPaths(inSchema), exactSet(guessed), schemaless)
	return m.cutter(site{}).attributes(settings, block)
}

// Value cuts copies, shapes and named credentials out of any value. Marks that it has stay.
func (m *Mask) Value(v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	return m.cutter(site{}).named("", v)
}

// Keys returns a hidden value with its members hidden in its place. Only the keys that are no secret then show.
func (m *Mask) Keys(hidden value.Value) value.Value {
	return m.Value(hidden.Unmark().Rewrite(func(_ value.Step, member value.Value) value.Value { return member.Mark() }))
}

// Text returns a message or a key as it may be printed.
func (m *Mask) Text(text string) string { return Plain(m.cutMessage(text)) }

// Contains reports whether Text would hide anything.
func (m *Mask) Contains(text string) bool { return m.cutMessage(text) != text }

// Replace is Text with what substitute returns in the place of each secret.
func (m *Mask) Replace(text string, substitute func(secret string) string) string {
	return m.Fill(m.cutMessage(text), substitute)
}

func (m *Mask) cutMessage(text string) string {
	if m.reveals || len(text) < minCopy {
		return text
	}
	return m.cut(text, site{isMessage: true})
}

// Holds reports whether a text holds a declared secret that cannot be there by chance.
func (m *Mask) Holds(text string) (isFound bool) {
	m.known.each(text, func(_, _ int, how reach) bool {
		isFound = isFound || how == everywhere
		return isFound
	})
	return isFound
}

func (m *Mask) noteGuess(ref schema.Ref, block *schema.Block) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if block == nil {
		m.guessed[ref.Name] = true
	} else {
		m.guessed["parts of "+ref.Name] = true
	}
}

// Warnings says where masking is less than sure.
func (m *Mask) Warnings() (warnings []string) {
	if m.reveals {
		return nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if names := slices.Sorted(maps.Keys(m.guessed)); len(names) > 0 {
		const most = 5
		if len(names) > most {
			names = append(names[:most], fmt.Sprintf("%d more", len(names)-most))
		}
		warnings = append(warnings, "no schema covers "+strings.Join(names, ", ")+
			", so masking there was a guess from names; "+
			"--schema with the output of `providers schema -json` settles it")
	}
	if m.plan.Document != nil && !m.plan.Since("0.15") {
		warnings = append(warnings,
			"JSON from before Terraform 0.15 records no sensitivity, so secrets may show; the saved plan is safer")
	}
	return warnings
}

// UnreadableConfig returns the warning for a Scan that had to do without the configuration.
func UnreadableConfig(cause error) string {
	return "the configuration could not be read, so every variable counts as sensitive: " + cause.Error()
}
