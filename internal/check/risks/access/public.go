package access

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
)

var (
	everyone = []string{
		"*", "allUsers", "allAuthenticatedUsers",
		"User system:anonymous", "Group system:anonymous", "Group system:unauthenticated", "Group system:authenticated",
	}
	// openIssuers give a token to anyone who signs up, so that only a condition says who is trusted.
	openIssuers = policy.Of("*:oidc-provider/token.actions.githubusercontent.com", "*:oidc-provider/gitlab.com")
	// identifyingKeys are the condition keys that a stranger cannot choose.
	identifyingKeys = policy.AnyCase(
		"aws:SourceArn", "aws:SourceAccount", "aws:SourceOwner", "aws:SourceOrg*", "aws:SourceVpc*", "aws:SourceIp",
		"aws:VpcSourceIp", "aws:Vpce*", "aws:PrincipalArn", "aws:PrincipalAccount", "aws:PrincipalOrg*",
		"aws:PrincipalServiceName*", "aws:userid", "kms:CallerAccount", "s3:DataAccessPoint*",
		"s3:AccessPointNetworkOrigin", "lambda:EventSourceToken",
		"*:sub", "*:repository*", "*:job_workflow_ref", "*:project_*", "*:namespace_*",
	)
)

// isPublic reports whether a stranger gets a grant, in spite of the holder's other statements.
func isPublic(g policy.Grant, statements []policy.Statement) bool {
	principal := g.Principal.Patterns[0]
	isOpen := slices.Contains(everyone, principal) || openIssuers.Matches(principal)
	if !isOpen || g.Cause == policy.ByGuard || slices.ContainsFunc(g.Conditions, identifies) {
		return false
	}
	g.Principal = policy.Name("(a stranger)")
	return !slices.ContainsFunc(statements, func(s policy.Statement) bool {
		if !s.Deny {
			return false
		}
		s.Conditions = slices.DeleteFunc(slices.Clone(s.Conditions), holdsForStrangers)
		return s.Covers(g)
	})
}

// identifies reports whether a condition keeps strangers out.
func identifies(c policy.Condition) bool {
	isService := strings.EqualFold(c.Key, "aws:PrincipalIsAWSService") && slices.Equal(c.Values, []string{"true"})
	return c.Requires() && (isService || namesSome(c)) || hasUnknown([]string{c.Operator, c.Key})
}

func holdsForStrangers(c policy.Condition) bool {
	isAboutServices := policy.AnyCase("aws:PrincipalIsAWSService", "aws:ViaAWSService").Matches(c.Key)
	return c.IsNegated() && namesSome(c) || isAboutServices && slices.Equal(c.Values, []string{"false"})
}

func namesSome(c policy.Condition) bool {
	return identifyingKeys.Matches(c.Key) && !slices.ContainsFunc(c.Values, fitsAnyone)
}

// fitsAnyone reports whether a value of an identifying key is so wide that it identifies no one.
func fitsAnyone(text string) bool {
	const widestPrivate = 8
	if network := policy.Network(text); network.IsValid() {
		return network.Bits() < widestPrivate
	}
	const service, account, name = 2, 4, 5
	if arn := strings.SplitN(text, ":", name+1); arn[0] == "arn" {
		if len(arn) <= name {
			return strings.HasSuffix(text, "*")
		}
		// Only a bucket's name is unique without an account.
		return arn[account] == "*" && arn[service] != "s3" || strings.Trim(arn[account]+arn[name], "*") == ""
	}
	return strings.HasPrefix(strings.TrimPrefix(text, "repo:"), "*")
}
