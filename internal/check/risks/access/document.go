package access

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// language is a kind of policy document.
type language struct {
	parse func(text string) ([]policy.Statement, error)
	// dataSource builds such documents, and foresee reads what it will make of its arguments.
	dataSource string
	foresee    func(f *foresight, source *planfile.ResourceChange) []policy.Statement
}

type parsed struct {
	language   *language
	statements []policy.Statement
	err        error
}

// statements reads a document. If it cannot be read, that of the other side stands in, so that nothing differs.
func (o object) statements(attribute string, in *language) []policy.Statement {
	statements, problem := o.document(attribute, in)
	if problem == "" {
		if o.value.Get(attribute).HidesOther(o.other.Get(attribute)) {
			o.doubt(attribute, hidesOther)
		}
		return statements
	}
	if o.changes(attribute) || o.from.change.Action.IsReplace() { // the same text may go to another holder
		o.doubt(attribute, problem)
	}
	statements, _ = o.opposite().document(attribute, in)
	return statements
}

func (o object) document(attribute string, in *language) (statements []policy.Statement, problem string) {
	v := o.value.Get(attribute)
	problem = problemOf(v)
	if problem == isUnknown && !v.IsHidden() {
		return o.foresee(attribute, in)
	}
	if problem != "" {
		return nil, problem
	}
	known := o.run.parsed[v.Text()]
	if known.language != in {
		known.language = in
		known.statements, known.err = in.parse(v.Text())
		o.run.parsed[v.Text()] = known
	}
	if known.err != nil {
		return nil, isUnreadable
	}
	return known.statements, ""
}

// unknownName stands in a foreseen document for a string that is unknown.
const unknownName = "(known after apply)"

// foresight reads a document that is unknown until apply from its source: a call of jsonencode with unknown parts,
// or a data source that is read during apply.
type foresight struct {
	object
	attribute string
	language  *language
	steps     int
	hasFailed bool
}

func (o object) foresee(attribute string, in *language) (statements []policy.Statement, problem string) {
	f := &foresight{object: o, attribute: attribute, language: in}
	documents := f.documentsAt(o.from.change.Address, o.pathTo(attribute))
	if f.hasFailed || len(documents) != 1 {
		return nil, isUnknown
	}
	if o.from.doubt.reason == "" {
		o.doubt(attribute, isUnknown)
		o.from.doubt.isForeseen = true
	}
	if !o.run.Config.HasSource || slices.ContainsFunc(documents[0], isVague) {
		o.from.doubt.isPartial = true
	}
	return documents[0], ""
}

func (f *foresight) fail() [][]policy.Statement {
	f.hasFailed = true
	return nil
}

// documentsAt returns the document, or the list of them, that a part of a resource is set to.
func (f *foresight) documentsAt(address planfile.Address, path value.Path) [][]policy.Statement {
	isSecret := func(source eval.Source) bool { return source.Variable.Attr("sensitive").IsTrue() }
	terms, _ := f.run.settings(address, path)
	if len(terms) != 1 || slices.ContainsFunc(f.run.sources(address, path), isSecret) {
		return f.fail()
	}
	return f.documents(terms[0], address)
}

var listFunctions = []string{"compact", "concat", "flatten", "tolist"}

func (f *foresight) documents(term eval.Term, reader planfile.Address) (documents [][]policy.Statement) {
	f.steps++
	term = term.Narrow()
	if f.steps > mostTerms || term.Expr == nil {
		return f.fail()
	}
	if v := valueOf(term); v.IsKnown() {
		return f.known(v)
	}
	each := func(exprs ...hclsyntax.Expression) [][]policy.Statement {
		for _, expr := range exprs {
			documents = append(documents, f.documents(eval.Term{Scope: term.Scope, Expr: expr}, reader)...)
		}
		return documents
	}
	if len(term.Path) > 0 {
		return f.follow(term, reader)
	}
	switch expr := term.Expr.(type) {
	case *hclsyntax.TupleConsExpr:
		return each(expr.Exprs...)
	case *hclsyntax.ConditionalExpr:
		switch valueOf(eval.Term{Scope: term.Scope, Expr: expr.Condition}).Reveal() {
		case "true":
			return each(expr.TrueResult)
		case "false":
			return each(expr.FalseResult)
		}
		return f.fail()
	case *hclsyntax.FunctionCallExpr:
		switch name := config.FunctionName(expr); {
		case name == "jsonencode" && len(expr.Args) == 1:
			written := withStandIns(config.FromCty(term.Scope.Value(expr.Args[0])))
			return f.known(value.NewString(string(written.AppendJSON(nil))))
		case slices.Contains(listFunctions, name):
			return each(expr.Args...)
		}
	}
	return f.follow(term, reader)
}

// follow goes on with what a term passes on unchanged.
func (f *foresight) follow(term eval.Term, reader planfile.Address) [][]policy.Statement {
	source, found := term.Origin()
	// JSON does not say what is done with a reference. Next to nothing is done to a whole document.
	if sources := term.Sources(); !f.run.Config.HasSource && len(sources) == 1 {
		source, found = sources[0], true
	}
	if !found {
		return f.fail()
	}
	if source.Kind != eval.Resource {
		return f.documents(source.Term, reader)
	}
	change := f.run.changeOf(source, reader)
	if change == nil || change.Action != planfile.Read || change.Address.Type != f.language.dataSource {
		return f.fail()
	}
	return [][]policy.Statement{f.language.foresee(f, change)}
}

// known parses an evaluated document, or a list of them.
func (f *foresight) known(v value.Value) (documents [][]policy.Statement) {
	if !v.Kind().IsSequence() {
		return f.parse(f.masked(v))
	}
	for _, element := range v.Members() {
		documents = append(documents, f.known(element.Value)...)
	}
	return documents
}

// masked treats an evaluated document as if the plan had it in the attribute.
func (f *foresight) masked(v value.Value) diff.Value {
	path := value.Path{{Name: f.attribute}}
	v = value.NewMapping(value.Object, value.Member{Name: f.attribute, Value: v})
	for _, step := range slices.Backward(f.path) {
		path = append(value.Path{step, {Kind: value.Index}}, path...)
		v = value.NewMapping(value.Object, value.Member{Name: step.Name, Value: value.NewSequence(value.List, v)})
	}
	change := f.from.change
	masked, _ := f.run.Differ.Attributes(change.Address, change.Provider, value.Ready(v)).At(path)
	return masked
}

func (f *foresight) parse(v diff.Value) (documents [][]policy.Statement) {
	if v.HasHidden() {
		return f.fail()
	}
	for _, element := range elements(v) {
		statements, err := f.language.parse(element.Text())
		if err != nil {
			return f.fail()
		}
		documents = append(documents, statements)
	}
	return documents
}

func withStandIns(v value.Value) value.Value {
	if v.Kind() == value.Unknown {
		return value.NewString(unknownName)
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return withStandIns(member) })
}

// blocks returns the blocks of a data source, which must be there to see.
func (f *foresight) blocks(v diff.Value) []diff.Value {
	blocks := elements(v)
	isUnseen := func(block diff.Value) bool { return problemOf(block) != "" }
	f.hasFailed = f.hasFailed || slices.ContainsFunc(blocks, isUnseen)
	return blocks
}

func foreseenText(v diff.Value) string { return cmp.Or(foreseen(v)...) }

// foreseen returns the strings of a data source's argument, with a stand-in for those that cannot be seen.
func foreseen(v diff.Value) []string {
	if !v.IsKnown() || v.HasHidden() {
		return append(texts(v), unknownName)
	}
	return texts(v)
}
