package report

import (
	"slices"

	"github.com/planinspect/planinspect/internal/diff"
)

// addPolicies ends a change with the statements of the policy documents that it waits for.
func (f folder) addPolicies(c *change) {
	for _, policy := range f.notes.Policies {
		root := policy.Tree()
		document := folder{notes: new(f.annotator.Annotate(policy.Resource, root))}
		statements := document.wholeBody(root)
		statements = slices.DeleteFunc(statements, func(p part) bool { return p.name != policy.Statements })
		if len(statements) == 0 {
			continue
		}
		c.policies = append(c.policies, policy)
		c.body = append(c.body, part{
			label: policy.Address, op: diff.Added, shape: blockShape, children: statements,
			note: "the statements that it waits for",
		})
	}
}

// foldPolicies leaves a document's statements out of its read, if the view is concise and another change shows them.
func (f folder) foldPolicies(changes []*change) {
	type use struct{ user, statements string }
	uses := map[string]use{}
	for _, c := range slices.Backward(changes) {
		for _, policy := range c.policies {
			uses[policy.Address] = use{c.Address, policy.Statements}
		}
	}
	for _, c := range changes {
		u, isShown := uses[c.Address]
		if !isShown || !f.concise || c.isFlagged {
			continue
		}
		all := len(c.body)
		c.body = slices.DeleteFunc(c.body, func(p part) bool { return p.name == u.statements })
		hidden := diff.Count(all-len(c.body), u.statements)
		c.body = append(c.body, remark(hidden+" hidden, and shown with "+u.user))
	}
}
