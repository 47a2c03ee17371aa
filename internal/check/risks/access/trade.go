package access

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
)

// The plan does not say what a built-in role allows, but its name often says which others it takes in. That is only
// trusted when one is traded for the other, where the trade is reported either way.

// takesIn is by the whole name of a role or a principal.
var takesIn = map[string][]string{
	"*":                          {"*"},
	"policy AdministratorAccess": {"*"},
	"policy PowerUserAccess":     {"policy *ReadOnly*", "policy ViewOnlyAccess", "policy Amazon*"},
	"policy ReadOnlyAccess":      {"policy *ReadOnly*", "policy ViewOnlyAccess", "*:Get*", "*:List*", "*:Describe*"},

	"policy AmazonDynamoDBFullAccess": {"dynamodb:*"},
	"policy AmazonEC2FullAccess":      {"ec2:*"},
	"policy AmazonRDSFullAccess":      {"rds:*"},
	"policy AmazonS3FullAccess":       {"s3:*"},
	"policy AmazonS3ReadOnlyAccess":   {"s3:Get*", "s3:List*"},
	"policy AmazonSNSFullAccess":      {"sns:*"},
	"policy AmazonSQSFullAccess":      {"sqs:*"},
	"policy AWSLambda_FullAccess":     {"lambda:*"},
	"policy CloudWatchLogsFullAccess": {"logs:*"},
	"policy IAMFullAccess":            {"iam:*"},
	"policy SecretsManagerReadWrite":  {"secretsmanager:*"},

	"roles/owner":  {"*"},
	"roles/editor": {"roles/*viewer", "roles/*reader", "roles/*writer", "roles/*editor", "roles/*.developer"},
	"roles/viewer": {"roles/*viewer"},

	"Key Vault Administrator":    {"Key Vault * Officer", "Key Vault * User", "Key Vault Reader"},
	"ClusterRole cluster-admin":  {"*"},
	"ClusterRole admin":          {"ClusterRole edit", "ClusterRole view"},
	"ClusterRole edit":           {"ClusterRole view"},
	"allUsers":                   {"*"},
	"allAuthenticatedUsers":      {"*:*"},
	"Group system:authenticated": {"User *@*", "ServiceAccount *"},
}

// endings say that a name with one ending takes in the same name with the others.
var endings = map[string][]string{
	"FullAccess":         {"ReadOnlyAccess", "ReadOnly", "PowerUser"},
	"PowerUser":          {"ReadOnly"},
	"ClusterAdminPolicy": {"*Policy"},
	"AdminPolicy":        {"EditPolicy", "ViewPolicy"},
	"EditPolicy":         {"ViewPolicy"},
	".admin":             {".*"},
	".owner":             {".*"},
	".editor":            {".viewer", ".client", ".publisher", ".subscriber"},
	".developer":         {".viewer", ".invoker"},
	".writer":            {".reader"},
	".repoAdmin":         {".writer", ".reader"},
	"Admin":              {"*"},
	"Editor":             {"Viewer"},
	"User":               {"Viewer"},
	"Owner":              {"*"},
	"Contributor":        {"*Reader", "*Contributor"},
	"Officer":            {"User"},
	"Push":               {"Pull"},
}

// keptFromAdmins are the roles that Google leaves out of the admin roles of their own service.
var keptFromAdmins = []string{
	"roles/iam.serviceAccountUser", "roles/iam.serviceAccountTokenCreator", "roles/cloudkms.crypto*",
}

func lesser(name string) []string {
	names := slices.Clone(takesIn[name])
	for ending, others := range endings {
		if stem, found := strings.CutSuffix(name, ending); found {
			names = append(names, prefixed(stem, others)...)
		}
	}
	return names
}

func lesserPrincipals(name string) []string {
	if account, found := strings.CutPrefix(name, policy.AccountPrefix); found {
		return []string{"arn:*::" + account + ":*"}
	}
	if domain, found := strings.CutPrefix(name, "domain:"); found {
		return []string{"*@" + domain}
	}
	return takesIn[name]
}

// mostTrades bounds the pairs that are tried. Beyond it, both halves of a trade are reported.
const mostTrades = 100_000

// trade drops the differences that a greater one in the other direction takes in, and notes them there.
func trade(differences, greater []difference) []difference {
	if len(differences) == 0 || len(differences)*len(greater) > mostTrades {
		return differences
	}
	for i := range greater {
		g := &greater[i]
		principals := lesserPrincipals(g.Principal.Patterns[0])
		actions := takesIn[g.Action.Patterns[0]]
		if g.layer == byName {
			actions = lesser(g.Action.Patterns[0])
		}
		if g.Cause != policy.ByAllow || len(principals)+len(actions) == 0 || g.Action.Except != nil {
			continue
		}
		s := g.Statement()
		s.Principals.Patterns = append(s.Principals.Patterns, principals...)
		s.Actions = policy.AnyCase(append(s.Actions.Patterns, actions...)...)
		if strings.HasSuffix(strings.ToLower(g.Action.Patterns[0]), "admin") {
			s.Actions.Except = keptFromAdmins
		}
		differences = slices.DeleteFunc(differences, func(d difference) bool {
			isTaken := d.Cause == policy.ByAllow && s.Covers(*d.Grant)
			if isTaken {
				g.noteTraded(d)
			}
			return isTaken
		})
	}
	return differences
}

func (d *difference) noteTraded(other difference) {
	name := other.Action.Patterns[0]
	if other.Principal.Patterns[0] != d.Principal.Patterns[0] {
		name = other.Principal.Patterns[0]
	}
	if !slices.Contains(d.Shared, name) {
		d.Shared = append(d.Shared, name)
	}
}
