package secrets

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
)

// named traces what an expression gives to a name, if that hints at a credential.
func (t *tracer) named(scope config.Scope, expr *config.Expr, name string, enough hint) {
	found := hintOf(name)
	if expr == nil || found == noHint {
		return
	}
	wanted := trail{name: name, role: guessed}
	if holdsCredentials(name) && found >= enough {
		t.expr(scope, expr, wanted.under(config.Every))
	}
	if found >= enough || isNamedSecret(found, enough, expr.Text()) {
		t.expr(scope, expr, wanted)
	}
}

// writtenBlock is a top-level block of a module, with the arguments in it that are worth a search.
type writtenBlock struct {
	module  *config.Module
	block   *config.Block
	telling []argument
}

type argument struct {
	name string
	expr *config.Expr
}

// writtenBlocks also parses the telling arguments. It needs no mask, so it can run beside the scan of the resources.
func writtenBlocks(module *config.Module) (blocks []writtenBlock) {
	hasSensitive := slices.ContainsFunc(module.BlocksOfType("variable"), isSensitive)
	// What an override replaced is still in the file, and takes a secret if its replacement does.
	for _, block := range slices.Concat(module.Blocks, module.Overridden) {
		written := writtenBlock{module: module, block: block}
		block.EachExpr(func(_ *config.Block, name string, expr *config.Expr) {
			if mayTell(expr) || hasSensitive && mayCompare(expr) {
				expr.Syntax()
				written.telling = append(written.telling, argument{name, expr})
			}
		})
		blocks = append(blocks, written)
	}
	return blocks
}

// mayTell and mayCompare save parsing. Between them they must let through all that searchSyntax acts on.
func mayTell(expr *config.Expr) bool {
	return expr.MayContain("sensitive") || expr.MayContain("base64encode") ||
		expr.MayHaveKey(isTellingKey) || expr.MayHaveItem(isTellingFlag)
}

func mayCompare(expr *config.Expr) bool { return expr.MayContain("==") || expr.MayContain("!=") }

func isTellingKey(key string) bool   { return key == "value" || hintOf(key) != noHint }
func isTellingFlag(flag string) bool { return flagHint(flag) != noHint }

// search finds the secrets that any expression may hold, whatever it is given to.
func (t *tracer) search(scope config.Scope, expr *config.Expr, name string) {
	if expr.Syntax() != nil {
		t.searchSyntax(scope, expr.Syntax(), name)
	} else if constant, ok := expr.Constant(); ok && constant.Len() > 0 {
		t.learner.guesses(t.Mask, name, t.cutter(site{}).named(name, constant), hinted)
	}
}

func (t *tracer) searchSyntax(scope config.Scope, node hclsyntax.Expression, name string) {
	switch node := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		if config.FunctionName(node) == "sensitive" {
			t.call(scope, node, trail{name: name, role: itself})
		}
		if config.FunctionName(node) == "base64encode" && len(node.Args) == 1 && isLogin(config.ExprOf(node.Args[0])) {
			t.syntax(scope, node.Args[0], trail{name: "password", role: guessed})
		}
	case *hclsyntax.ObjectConsExpr:
		t.searchObject(scope, node)
	case *hclsyntax.TupleConsExpr:
		t.searchArguments(scope, node)
	case *hclsyntax.BinaryOpExpr:
		if node.Op == hclsyntax.OpEqual || node.Op == hclsyntax.OpNotEqual {
			t.comparedWith(scope, node.LHS, node.RHS)
			t.comparedWith(scope, node.RHS, node.LHS)
		}
	case *hclsyntax.ForExpr:
		t.searchSyntax(scope, node.CollExpr, name)
		for _, child := range config.Children(node)[1:] {
			t.searchSyntax(scope.InFor(node), child, name)
		}
		return
	}
	for _, child := range config.Children(node) {
		t.searchSyntax(scope, child, name)
	}
}

// isLogin reports whether a literal is a user and a password, as basic authentication encodes them.
func isLogin(literal *config.Expr) bool {
	user, password, _ := strings.Cut(literal.Text(), ":")
	return !strings.ContainsAny(user, " \n{\"") && !strings.HasPrefix(password, "//") && looksLikeCredential(password)
}

// searchObject goes by the keys of an object, and by the name in a pair of name and value.
func (t *tracer) searchObject(scope config.Scope, object *hclsyntax.ObjectConsExpr) {
	var label, labelled *config.Expr
	for _, item := range object.Items {
		switch key := config.KeyName(item.KeyExpr); key {
		case "name", "key":
			label = config.ExprOf(item.ValueExpr)
		case "value":
			labelled = config.ExprOf(item.ValueExpr)
		default:
			t.named(scope, config.ExprOf(item.ValueExpr), key, strongHint)
		}
	}
	if labelled != nil {
		t.named(scope, labelled, label.Text(), strongHint)
	}
}

// searchArguments finds what follows a flag such as --client-secret.
func (t *tracer) searchArguments(scope config.Scope, list *hclsyntax.TupleConsExpr) {
	for i := 1; i < len(list.Exprs); i++ {
		if template, isText := list.Exprs[i-1].(*hclsyntax.TemplateExpr); isText && template.IsStringLiteral() {
			if flag := config.ExprOf(template).Text(); isTellingFlag(flag) {
				t.named(scope, config.ExprOf(list.Exprs[i]), flag, strongHint)
			}
		}
	}
}

// comparedWith hides what a sensitive variable is compared with, since the plan shows whether the two are equal.
func (t *tracer) comparedWith(scope config.Scope, one, other hclsyntax.Expression) {
	if name, isName := one.(*hclsyntax.ScopeTraversalExpr); isName {
		if ref := scope.ResolveTraversal(name.Traversal, nil); ref.Target == config.Variable && isSensitive(ref.Block) {
			t.syntax(scope, other, trail{name: ref.Name, role: ingredient})
		}
	}
}

// isUsed reports whether anything in the root module refers to a variable.
func (m *Mask) isUsed(variable string) bool {
	if m.config == nil {
		return false
	}
	if m.references == nil {
		m.references = map[string]bool{}
		(&config.Block{Blocks: m.config.Root.Blocks}).EachExpr(func(_ *config.Block, _ string, expr *config.Expr) {
			for _, reference := range expr.References() {
				m.references[reference] = true
			}
		})
	}
	return m.references["var."+variable]
}
