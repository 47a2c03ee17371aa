package policy

import (
	"errors"
	"strings"

	"github.com/planinspect/planinspect/planfile/value"
)

// Holder is the principal of a statement that names none: whoever has the policy.
const Holder = ""

// ErrNotPolicy is for text that is no IAM policy. It quotes nothing.
var ErrNotPolicy = errors.New("not an IAM policy")

// ParseIAM reads an AWS policy document. An empty text has no statements.
func ParseIAM(text string) (statements []Statement, err error) {
	const mostDepth = 16
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	document, err := value.FromJSON(text, nil, mostDepth)
	if err != nil || !document.Kind().IsMapping() {
		return nil, ErrNotPolicy
	}
	for _, member := range document.Members() {
		if member.Name != "Statement" && member.Name != "Version" && member.Name != "Id" {
			return nil, ErrNotPolicy
		}
	}
	for _, item := range items(document.Get("Statement")) {
		statement, ok := parseStatement(item)
		if !ok {
			return nil, ErrNotPolicy
		}
		statements = append(statements, statement)
	}
	return statements, nil
}

// parseStatement refuses what it does not understand, since to skip that could hide a change.
func parseStatement(v value.Value) (s Statement, ok bool) {
	s = Statement{Principals: Of(Holder), Resources: Of("*")}
	for _, member := range v.Members() {
		name, isNot := strings.CutPrefix(member.Name, "Not")
		set := Of
		if isNot {
			set = AllBut
		}
		var names []string
		ok = true
		switch {
		case member.Value.Kind() == value.Null || name == "Effect":
		case name == "Sid":
			s.ID = member.Value.Reveal()
		case name == "Principal":
			names, ok = parsePrincipals(member.Value)
			s.Principals = set(names...)
		case name == "Action":
			names, ok = texts(member.Value)
			s.Actions = set(names...)
			s.Actions.AnyCase = true
		case name == "Resource":
			names, ok = texts(member.Value)
			s.Resources = set(names...)
		case member.Name == "Condition":
			s.Conditions, ok = parseConditions(member.Value)
		default:
			ok = false
		}
		if !ok {
			return s, false
		}
	}
	effect := v.Get("Effect").Reveal()
	s.Deny = strings.EqualFold(effect, "Deny")
	return s, s.Deny || strings.EqualFold(effect, "Allow")
}

func parsePrincipals(v value.Value) (principals []string, ok bool) {
	if !v.Kind().IsMapping() {
		return texts(v)
	}
	for _, member := range v.Members() {
		names, ok := texts(member.Value)
		if !ok {
			return nil, false
		}
		for _, name := range names {
			principals = append(principals, Principal(name))
		}
	}
	return principals, true
}

// Principal gives an AWS account one spelling: its number. AWS rewrites that as the ARN of its root.
func Principal(name string) string {
	if account, isRoot := strings.CutSuffix(name, ":root"); isRoot && strings.HasPrefix(name, "arn:") {
		name = account[strings.LastIndexByte(account, ':')+1:]
		if name == "*" {
			return name
		}
		return AccountPrefix + name
	}
	if len(name) == len("123456789012") && strings.Trim(name, "0123456789") == "" {
		return AccountPrefix + name
	}
	return name
}

// AccountPrefix starts the principal that is a whole AWS account.
const AccountPrefix = "account "

func parseConditions(v value.Value) (conditions []Condition, ok bool) {
	for _, operator := range v.Members() {
		if !operator.Value.Kind().IsMapping() {
			return nil, false
		}
		for _, key := range operator.Value.Members() {
			values, ok := texts(key.Value)
			if !ok {
				return nil, false
			}
			conditions = append(conditions, Condition{operator.Name, key.Name, values})
		}
	}
	return conditions, v.Kind().IsMapping()
}

// items returns the elements of a list, which IAM lets one element stand for.
func items(v value.Value) (list []value.Value) {
	if v.Kind() != value.Null && !v.Kind().IsSequence() {
		return []value.Value{v}
	}
	for _, member := range v.Members() {
		list = append(list, member.Value)
	}
	return list
}

func texts(v value.Value) (list []string, ok bool) {
	for _, item := range items(v) {
		if !item.Kind().IsPrimitive() {
			return nil, false
		}
		list = append(list, item.Reveal())
	}
	return list, true
}
