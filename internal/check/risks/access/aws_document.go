package access

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var iam = &language{parse: policy.ParseIAM, dataSource: "aws_iam_policy_document", foresee: foreseeIAM}

// foreseeIAM merges as the data source does: a later statement takes the place of one with the same Sid.
func foreseeIAM(f *foresight, source *planfile.ResourceChange) (merged []policy.Statement) {
	_, arguments := f.run.Sides(source)
	documents := func(attribute string) []policy.Statement {
		v := arguments.Get(attribute)
		if v.IsKnown() || v.HasHidden() {
			return slices.Concat(f.parse(v)...)
		}
		return slices.Concat(f.documentsAt(source.Address, value.Path{{Name: attribute}})...)
	}
	all := slices.Concat(documents("source_json"), documents("source_policy_documents"))
	for _, block := range f.blocks(arguments.Get("statement")) {
		all = append(all, f.statement(block))
	}
	all = slices.Concat(all, documents("override_policy_documents"), documents("override_json"))

	positions := map[string]int{}
	for _, s := range all {
		if i, found := positions[s.ID]; found && s.ID != "" {
			merged[i] = s
			continue
		}
		positions[s.ID] = len(merged)
		merged = append(merged, s)
	}
	return merged
}

func (f *foresight) statement(block diff.Value) policy.Statement {
	f.hasFailed = f.hasFailed || problemOf(block.Get("effect")) != "" || problemOf(block.Get("sid")) != ""
	principals, notPrincipals := f.principals(block.Get("principals")), f.principals(block.Get("not_principals"))
	s := policy.Statement{
		ID: block.Get("sid").Text(), Deny: block.Get("effect").Text() == "Deny",
		Principals: either(principals, notPrincipals, policy.Holder),
		Actions:    either(foreseen(block.Get("actions")), foreseen(block.Get("not_actions"))),
		Resources:  either(variables(block.Get("resources")), variables(block.Get("not_resources")), "*"),
	}
	s.Actions.AnyCase = true
	positions := map[[2]string]int{}
	for _, condition := range f.blocks(block.Get("condition")) {
		test := [2]string{foreseenText(condition.Get("test")), foreseenText(condition.Get("variable"))}
		if _, found := positions[test]; !found {
			positions[test] = len(s.Conditions)
			s.Conditions = append(s.Conditions, policy.Condition{Operator: test[0], Key: test[1]})
		}
		c := &s.Conditions[positions[test]]
		c.Values = append(c.Values, variables(condition.Get("values"))...)
	}
	return s
}

func (f *foresight) principals(v diff.Value) (principals []string) {
	for _, block := range f.blocks(v) {
		for _, name := range variables(block.Get("identifiers")) {
			principals = append(principals, policy.Principal(name))
		}
	}
	return principals
}

// variables is foreseen, with the data source's own spelling of a policy variable undone.
func variables(v diff.Value) []string {
	names := foreseen(v)
	for i, name := range names {
		names[i] = strings.ReplaceAll(name, "&{", "${")
	}
	return names
}

func either(listed, excepted []string, otherwise ...string) policy.Set {
	switch {
	case listed != nil:
		return policy.Of(listed...)
	case excepted != nil:
		return policy.AllBut(excepted...)
	}
	return policy.Of(otherwise...)
}
