package access

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/check/risks/policy"
)

var (
	// almighty roles can do anything, or give themselves the rest.
	almighty = policy.AnyCase(
		"policy AdministratorAccess", "policy PowerUserAccess", "policy IAMFullAccess", "permission set Administrator*",
		"*/AmazonEKSClusterAdminPolicy", "group system:masters", "ClusterRole cluster-admin",
		"roles/owner", "roles/editor", "roles/*IamAdmin", "roles/iam.securityAdmin",
		"roles/resourcemanager.organizationAdmin",
		"Owner", "Contributor", "User Access Administrator", "Role Based Access Control Administrator",
	)
	mighty = policy.AnyCase("*admin*", "*FullAccess*", "*owner", "roles/iam.serviceAccountTokenCreator")
	// escalating actions lead to more than they give, if they are allowed on every resource.
	escalating = policy.AnyCase(
		"iam:PassRole", "iam:Attach*", "iam:Put*", "iam:Create*Key", "iam:CreatePolicyVersion",
		"iam:UpdateAssumeRolePolicy",
		"sts:AssumeRole", "secretsmanager:GetSecretValue", "*.setIamPolicy", "iam.serviceAccounts.actAs",
		"Microsoft.Authorization/*/write", "escalate", "bind", "impersonate",
	)
)

func (r *run) rank(d difference) check.Rank {
	action, resource := d.Action.Patterns[0], d.Resource.Patterns[0]
	// In a resource's own policy, "*" is that resource.
	isResourcePolicy := d.Principal.Patterns[0] != policy.Holder && d.entry.uses == nil
	isEverywhere := resource == "*" || resource == "*/*" || d.holder.kind == tenant
	isWhole := !isResourcePolicy && isWholeService(action)
	isNewGuard := d.Cause == policy.ByGuard && d.holder.kind.class != identity
	switch {
	case d.kind == judge.Exposure:
		return check.Critical
	case !d.isGain && (d.holder.isDestroyed() || isNewGuard):
		return check.Routine
	case !d.isGain:
		return check.Notable
	case d.Cause != policy.ByAllow:
		return check.Serious
	case isWhole && isEverywhere, d.layer == byName && almighty.Matches(action):
		return check.Critical
	case isWhole, d.layer == byName && mighty.Matches(action):
		return check.Serious
	case r.isForNewcomer(d):
		return check.Routine
	case isResourcePolicy && d.layer != byName, resource == "core/secrets", isEverywhere && escalating.Matches(action):
		return check.Serious
	}
	return check.Notable
}

func isWholeService(action string) bool {
	return action == "*" || strings.HasSuffix(action, ":*") || strings.HasSuffix(action, "/*")
}

// isForNewcomer reports whether a grant is to something that the plan creates, or on it.
func (r *run) isForNewcomer(d difference) bool {
	if d.holder.isCreated() {
		return true
	}
	from := d.entry.from
	if d.holder.kind.class == identity || d.holder.owners != nil || !isCreated(from.change) {
		return false
	}
	if from.refersToNew == nil {
		from.refersToNew = new(slices.ContainsFunc(r.referenced(from.change.Address, nil), isCreated))
	}
	return *from.refersToNew
}
