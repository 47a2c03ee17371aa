package access

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/planfile"
)

const (
	get       = `{'Effect':'Allow','Action':'s3:GetObject','Resource':'*'}`
	put       = `{'Effect':'Allow','Action':'s3:PutObject','Resource':'*'}`
	publicGet = `{'Effect':'Allow','Principal':'*','Action':'s3:GetObject','Resource':'*'}`
	tlsOnly   = `{'Effect':'Deny','Principal':'*','Action':'s3:*','Condition':{'Bool':{'aws:SecureTransport':'false'}}}`
	awsPolicy = "arn:aws:iam::aws:policy/"
)

func trusting(principal string) string {
	return `<{'Effect':'Allow','Action':'sts:AssumeRole','Principal':{'AWS':'` + principal + `'}}>`
}

func attaching(arn string) string { return `{'role':'app','policy_arn':'` + arn + `'}` }

func TestIdentities(t *testing.T) {
	const mirrored = `{'name':'app','inline_policy':[{'name':'a','policy':<` + get + `>}],'managed_policy_arns':['` + awsPolicy + `X']}`
	runScenarios(t, []scenario{
		{name: "an inline policy becomes a managed one", source: `
			resource "aws_iam_policy" "p" {}
			resource "aws_iam_role_policy_attachment" "a" { policy_arn = aws_iam_policy.p.arn }`, edits: []edit{
			kept("aws_iam_role.app", mirrored),
			deleted("aws_iam_role_policy.a", `{'role':'app','name':'a','policy':<`+get+`>}`),
			created("aws_iam_policy.p", `{'name':'p','arn':'?','policy':<`+get+`>}`),
			created("aws_iam_role_policy_attachment.a", attaching("?")),
		}},
		{name: "a mirror does not keep what is deleted", edits: []edit{
			kept("aws_iam_role.app", mirrored),
			deleted("aws_iam_role_policy.a", `{'role':'app','name':'a','policy':<`+get+`>}`),
			deleted("aws_iam_role_policy_attachment.x", attaching(awsPolicy+"X")),
		}, want: risks(
			"notable access-lost aws_iam_role_policy.a: role app loses s3:GetObject on *",
			"notable access-lost aws_iam_role_policy_attachment.x: role app loses policy X",
		)},
		{name: "a new resource overwrites what a mirror shows", edits: []edit{
			kept("aws_iam_role.app", mirrored),
			created("aws_iam_role_policy.a", `{'role':'app','name':'a','policy':<`+put+`>}`),
			created("aws_iam_role_policy_attachment.x", attaching(awsPolicy+"X")),
		}, want: risks(
			"notable access-gained aws_iam_role_policy.a: role app gains s3:PutObject on *",
			"notable access-lost aws_iam_role_policy.a: role app loses s3:GetObject on *",
		)},
		{name: "a role's own lists are edited", edits: []edit{updated("aws_iam_role.app", mirrored,
			`{'name':'app','inline_policy':[{'name':'a','policy':<`+get+`,`+put+`>}],'managed_policy_arns':[]}`),
		}, want: risks(
			"notable access-gained aws_iam_role.app: this role gains s3:PutObject on *",
			"notable access-lost aws_iam_role.app: this role loses policy X",
		)},
		{name: "a role is renamed", source: `
			resource "aws_iam_role" "app" {}
			resource "aws_iam_role_policy" "a" { role = aws_iam_role.app.id }`, edits: []edit{
			replaced("aws_iam_role.app", mirrored, `{'name':'web','inline_policy':'?','managed_policy_arns':'?'}`),
			replaced("aws_iam_role_policy.a", `{'role':'app','name':'a','policy':<`+get+`>}`, `{'role':'?','name':'a','policy':<`+get+`>}`),
		}},
		{name: "a policy goes to another role", edits: []edit{
			replaced("aws_iam_role_policy.a", `{'role':'app','policy':<`+get+`>}`, `{'role':'web','policy':<`+get+`>}`),
		}, want: risks(
			"notable access-gained aws_iam_role_policy.a: role web gains s3:GetObject on *",
			"notable access-lost aws_iam_role_policy.a: role app loses s3:GetObject on *",
		)},
		{name: "another policy already gives it", edits: []edit{
			kept("aws_iam_policy.p", `{'name':'p','arn':'arn:p','policy':<`+put+`>}`),
			kept("aws_iam_role_policy_attachment.p", attaching("arn:p")),
			updated("aws_iam_role_policy.a", `{'role':'app','policy':<`+get+`>}`, `{'role':'app','policy':<`+get+`,`+put+`>}`),
		}},
		{name: "one edit reaches two holders", edits: []edit{
			updated("aws_iam_policy.p", `{'name':'p','arn':'arn:p','policy':<>}`, `{'name':'p','arn':'arn:p','policy':<`+put+`>}`),
			kept("aws_iam_policy_attachment.p", `{'roles':['app'],'groups':['dev'],'policy_arn':'arn:p'}`),
		}, want: risks("notable access-gained aws_iam_policy.p: role app, group dev gain s3:PutObject on *")},
		{name: "NotAction does not stand for a policy's name", edits: []edit{
			kept("aws_iam_role_policy.a", `{'role':'app','policy':<{'Effect':'Allow','NotAction':'iam:*'}>}`),
			created("aws_iam_role_policy_attachment.x", attaching(awsPolicy+"AdministratorAccess")),
		}, want: risks("critical access-gained aws_iam_role_policy_attachment.x: role app gains policy AdministratorAccess")},
		{name: "a policy is traded for a lesser one", edits: []edit{
			replaced("aws_iam_role_policy_attachment.x", attaching(awsPolicy+"AmazonS3FullAccess"), attaching(awsPolicy+"AmazonS3ReadOnlyAccess")),
			created("aws_iam_role_policy.a", `{'role':'app','policy':<`+put+`>}`),
		}, want: risks("notable access-lost aws_iam_role_policy_attachment.x: role app loses policy AmazonS3FullAccess " +
			"(now only s3:PutObject, policy AmazonS3ReadOnlyAccess)")},
		{name: "trust narrows from an account to its role", edits: []edit{updated("aws_iam_role.app",
			`{'name':'app','assume_role_policy':`+trusting("111122223333")+`}`,
			`{'name':'app','assume_role_policy':`+trusting("arn:aws:iam::111122223333:role/ci")+`}`),
		}, want: risks("notable access-lost aws_iam_role.app: account 111122223333 loses sts:AssumeRole on this role " +
			"(now only arn:aws:iam::111122223333:role/ci)")},
		{name: "boundaries", edits: []edit{
			updated("aws_iam_role.a", `{'name':'a','permissions_boundary':'arn:x/B'}`, `{'name':'a','permissions_boundary':null}`),
			updated("aws_iam_user.b", `{'name':'b','permissions_boundary':''}`, `{'name':'b','permissions_boundary':'arn:x/B'}`),
			deleted("aws_iam_user.c", `{'name':'c','permissions_boundary':'arn:x/B'}`),
		}, want: risks(
			"serious access-gained aws_iam_role.a: this role is no longer denied what the boundary B leaves out",
			"notable access-lost aws_iam_user.b: this user is now denied what the boundary B leaves out",
		)},
		{name: "a membership moves between the two types", edits: []edit{
			updated("aws_iam_group_membership.g", `{'group':'dev','users':['ann','bob']}`, `{'group':'dev','users':[]}`),
			created("aws_iam_user_group_membership.ann", `{'user':'ann','groups':['dev']}`),
		}, want: risks("notable access-lost aws_iam_group_membership.g: user bob loses membership of group dev")},
		{name: "exclusive lists", edits: []edit{
			kept("aws_iam_role.app", mirrored),
			created("aws_iam_role_policy_attachments_exclusive.a", `{'role_name':'app','policy_arns':[]}`),
			created("aws_iam_role_policies_exclusive.a", `{'role_name':'app','policy_names':['a']}`),
			created("aws_iam_user_policies_exclusive.b", `{'user_name':'bob','policy_names':[]}`),
			deleted("aws_iam_group_policy_attachments_exclusive.c", `{'group_name':'dev','policy_arns':['arn:x/Y']}`),
		}, want: risks(
			"serious access-lost aws_iam_user_policies_exclusive.b: user bob loses any inline policies that are not listed here, "+
				"which the plan cannot see",
			"notable access-lost aws_iam_role_policy_attachments_exclusive.a: role app loses policy X",
		)},
		{name: "a service control policy is detached, and so is a tag policy", edits: []edit{
			kept("aws_organizations_policy.s", `{'id':'p-1','name':'s','content':<{'Effect':'Deny','Action':'ec2:*'}>}`),
			deleted("aws_organizations_policy_attachment.s", `{'policy_id':'p-1','target_id':'ou-1'}`),
			deleted("aws_organizations_policy.t", `{'id':'p-2','name':'t','type':'TAG_POLICY','content':'{\'tags\':{}}'}`),
			deleted("aws_organizations_policy_attachment.t", `{'policy_id':'p-2','target_id':'ou-1'}`),
		}, want: risks("serious access-gained aws_organizations_policy_attachment.s: organization target ou-1 " +
			"is no longer denied ec2:* on * through policy s")},
		{name: "Identity Center", edits: []edit{
			kept("aws_ssoadmin_permission_set.s", `{'name':'Ops','arn':'arn:ps'}`),
			created("aws_ssoadmin_managed_policy_attachment.a", `{'permission_set_arn':'arn:ps','managed_policy_arn':'`+awsPolicy+`PowerUserAccess'}`),
			created("aws_ssoadmin_account_assignment.a", `{'permission_set_arn':'arn:ps','principal_type':'GROUP','principal_id':'g-1','target_id':'1'}`),
		}, want: risks(
			"critical access-gained aws_ssoadmin_managed_policy_attachment.a: permission set Ops gains policy PowerUserAccess",
			"notable access-gained aws_ssoadmin_account_assignment.a: group g-1 gains permission set Ops on account 1",
		)},
	})
}

func TestResourcePolicies(t *testing.T) {
	bucketPolicy := func(statements string) string { return `{'bucket':'b','policy':<` + statements + `>}` }
	const office = `{'Effect':'Deny','Principal':'*','Action':'*','Condition':{'NotIpAddress':{'aws:SourceIp':'192.0.2.0/24'}}}`
	const invoke = `{'function_name':'f','action':'lambda:InvokeFunction','principal':`
	runScenarios(t, []scenario{
		{name: "a policy leaves the bucket's own attribute", edits: []edit{
			kept("aws_s3_bucket.b", bucketPolicy(publicGet)), created("aws_s3_bucket_policy.b", bucketPolicy(publicGet)),
		}},
		{name: "a bucket is destroyed with its policy", edits: []edit{
			deleted("aws_s3_bucket.b", bucketPolicy(tlsOnly)), deleted("aws_s3_bucket_policy.b", bucketPolicy(tlsOnly)),
		}},
		{name: "TLS becomes required", edits: []edit{
			updated("aws_s3_bucket_policy.b", bucketPolicy(publicGet), bucketPolicy(publicGet+","+tlsOnly)),
		}},
		{name: "TLS is no longer required", edits: []edit{
			kept("aws_s3_bucket.b", bucketPolicy(tlsOnly)), deleted("aws_s3_bucket_policy.b", bucketPolicy(tlsOnly)),
		}, want: risks("serious access-gained aws_s3_bucket_policy.b: any principal is no longer denied s3:* on bucket b " +
			"if aws:SecureTransport = false")},
		{name: "a Deny keeps strangers out", edits: []edit{
			updated("aws_s3_bucket_policy.b", bucketPolicy(office), bucketPolicy(publicGet+","+office)),
		}, want: risks("serious access-gained aws_s3_bucket_policy.b: any principal gains s3:GetObject on bucket b")},
		{name: "that Deny goes", edits: []edit{
			updated("aws_s3_bucket_policy.b", bucketPolicy(publicGet+","+office), bucketPolicy(publicGet)),
		}, want: risks("critical exposure aws_s3_bucket_policy.b: anyone is no longer denied s3:GetObject on bucket b " +
			"if aws:SourceIp not in 192.0.2.0/24")},
		{name: "an endpoint without a policy allows everything, but not everyone", edits: []edit{
			deleted("aws_vpc_endpoint_policy.e", `{'vpc_endpoint_id':'e','policy':<`+publicGet+`>}`),
		}, want: risks("serious access-gained aws_vpc_endpoint_policy.e: any principal gains * on endpoint e (was only s3:GetObject)")},
		{name: "both the action and the resource widen", edits: []edit{
			updated("aws_iam_policy.p",
				`{'policy':<{'Effect':'Allow','Action':['s3:GetObject','s3:PutObject'],'Resource':'arn:aws:s3:::b/*'}>}`,
				`{'policy':<{'Effect':'Allow','Action':'s3:*','Resource':'*'}>}`),
		}, want: risks("critical access-gained aws_iam_policy.p: this policy gains s3:* on * " +
			"(was only s3:GetObject, s3:PutObject on arn:aws:s3:::b/*)")},
		{name: "a topic's default policy is no loss", edits: []edit{
			kept("aws_sns_topic.t", `{'name':'t','arn':'arn:t','policy':<{'Effect':'Allow','Principal':{'AWS':'*'},`+
				`'Action':'SNS:Publish','Condition':{'StringEquals':{'AWS:SourceOwner':'1'}}}>}`),
			created("aws_sns_topic_policy.t", `{'arn':'arn:t','policy':<>}`),
		}},
		{name: "the default event bus", edits: []edit{
			created("aws_cloudwatch_event_permission.p", `{'principal':'111122223333','action':'events:PutEvents'}`),
		}, want: risks("notable access-gained aws_cloudwatch_event_permission.p: account 111122223333 gains events:PutEvents on the event bus")},
		{name: "a key's policy outlives its resource", edits: []edit{
			deleted("aws_kms_key_policy.k", `{'key_id':'k','policy':<`+publicGet+`>}`),
		}},
		{name: "single grants", edits: []edit{
			replaced("aws_lambda_permission.a", invoke+`'s3.amazonaws.com','source_account':'1'}`, invoke+`'s3.amazonaws.com'}`),
			created("aws_lambda_permission.b", invoke+`'*'}`),
			created("aws_ami_launch_permission.c", `{'image_id':'ami-1','group':'all'}`),
			created("aws_eks_access_policy_association.d", `{'cluster_name':'c','principal_arn':'arn:r','policy_arn':'arn:x/AmazonEKSClusterAdminPolicy'}`),
		}, want: risks(
			"critical exposure aws_lambda_permission.b: anyone gains lambda:InvokeFunction on function f (was only s3.amazonaws.com)",
			"critical exposure aws_ami_launch_permission.c: anyone gains launch permission on image ami-1",
			"critical access-gained aws_eks_access_policy_association.d: arn:r gains arn:x/AmazonEKSClusterAdminPolicy on cluster c",
			"notable access-gained aws_lambda_permission.a: s3.amazonaws.com gains lambda:InvokeFunction on function f "+
				"(was only if aws:SourceAccount = 1)",
		)},
	})
}

func TestWhichConditionsKeepStrangersOut(t *testing.T) {
	for condition, isPublic := range map[string]bool{
		`'StringEquals':{'aws:PrincipalOrgID':'o-1'}`:               false,
		`'StringEqualsIfExists':{'aws:PrincipalOrgID':'o-1'}`:       true,
		`'StringNotEquals':{'aws:PrincipalOrgID':'o-1'}`:            true,
		`'ForAllValues:StringLike':{'aws:PrincipalOrgPaths':'o-1'}`: true,
		`'StringLike':{'AWS:SourceOwner':'*'}`:                      true,
		`'ArnLike':{'aws:SourceArn':'arn:aws:s3:*:*:logs'}`:         false,
		`'ArnLike':{'aws:SourceArn':'arn:aws:s3:::*'}`:              true,
		`'ArnLike':{'aws:PrincipalArn':'arn:aws:iam::*:role/ci'}`:   true,
		`'ArnLike':{'aws:PrincipalArn':'arn:aws:iam::1:*'}`:         false,
		`'IpAddress':{'aws:SourceIp':'10.0.0.0/8'}`:                 false,
		`'IpAddress':{'aws:SourceIp':['10.0.0.0/8','0.0.0.0/1']}`:   true,
		`'Bool':{'aws:SecureTransport':'true'}`:                     true,
		`'StringEquals':{'aws:Referer':'example.com'}`:              true,
	} {
		statement := `{'Effect':'Allow','Principal':'*','Action':'a','Condition':{` + condition + `}}`
		got := reported(t, planOf(t, "", []edit{created("aws_sqs_queue_policy.q", `{'queue_url':'q','policy':<`+statement+`>}`)}))
		assert.Equal(t, isPublic, got[:len("critical exposure")] == "critical exposure", "%s: %s", condition, got)
	}
}

func TestWhatCannotBeSeen(t *testing.T) {
	inline := func(document string) string { return `{'role':'app','policy':` + document + `}` }
	const deferred = `
		data "aws_iam_policy_document" "d" {}
		resource "aws_iam_role_policy" "a" { policy = data.aws_iam_policy_document.d.json }`
	read := func(arguments string) edit {
		return edit{address: "data.aws_iam_policy_document.d", before: "null", after: arguments, action: planfile.Read}
	}
	becomesUnknown := updated("aws_iam_role_policy.a", inline(`<`+get+`>`), inline(`'?'`))
	many := ""
	for i := range 1000 {
		many += fmt.Sprintf("'n%d',", i)
	}
	runScenarios(t, []scenario{
		{name: "unknown", edits: []edit{becomesUnknown},
			want: risks("notable not-judged aws_iam_role_policy.a: policy is unknown until apply")},
		{name: "a read is only deferred", source: deferred, edits: []edit{
			read(`{'statement':[{'actions':['s3:GetObject'],'resources':['*']}]}`), becomesUnknown,
		}, want: risks("routine not-judged aws_iam_role_policy.a: policy is unknown until apply; as written, it changes no one's access",
			"    it waits for data.aws_iam_policy_document.d")},
		{name: "a deferred read overrides a statement", source: deferred, edits: []edit{
			read(`{'statement':[{'sid':'A','actions':['s3:GetObject']}],'override_policy_documents':[<{'Sid':'A','Effect':'Allow','Action':'*'}>]}`),
			becomesUnknown,
		}, want: risks("critical access-gained aws_iam_role_policy.a: role app gains * on * (was only s3:GetObject)")},
		{name: "an unknown resource may be the old one", source: deferred, edits: []edit{
			read(`{'statement':[{'actions':['s3:GetObject'],'resources':['?']}]}`), becomesUnknown,
		}, want: risks("routine not-judged aws_iam_role_policy.a: policy is unknown until apply",
			"    it waits for data.aws_iam_policy_document.d")},
		{name: "a function may do anything to a document", edits: []edit{
			read(`{'statement':[{'actions':['s3:GetObject']}]}`), becomesUnknown,
		}, source: `
			data "aws_iam_policy_document" "d" {}
			resource "aws_iam_role_policy" "a" { policy = replace(data.aws_iam_policy_document.d.json, "Get", "Put") }`,
			want: risks("notable not-judged aws_iam_role_policy.a: policy is unknown until apply",
				"    it waits for data.aws_iam_policy_document.d")},
		{name: "a module picks the document", source: `
			data "aws_iam_policy_document" "d" {}
			locals { documents = { app = true ? data.aws_iam_policy_document.d.json : "" } }
			resource "aws_iam_role_policy" "a" { policy = false ? null : local.documents.app }`, edits: []edit{
			read(`{'statement':[{'not_actions':['iam:*'],'resources':['home/&{aws:username}']}]}`), becomesUnknown,
		}, want: risks(
			"serious access-gained aws_iam_role_policy.a: role app gains * (except iam:*) on home/${aws:username} (was only s3:GetObject)",
			"notable access-lost aws_iam_role_policy.a: role app loses s3:GetObject on * (now only home/${aws:username})",
		)},
		{name: "an unknown choice", source: `
			resource "aws_iam_role" "r" {}
			resource "aws_iam_role_policy" "a" { policy = aws_iam_role.r.id == "" ? jsonencode({}) : "{}" }`,
			edits: []edit{becomesUnknown}, want: risks("notable not-judged aws_iam_role_policy.a: policy is unknown until apply")},
		{name: "a hidden policy goes to another role", edits: []edit{
			replaced("aws_iam_role_policy.a", inline(`<`+get+`>`), `{'role':'web','policy':<`+get+`>}`).hiding("policy"),
		}, want: risks("notable not-judged aws_iam_role_policy.a: policy is hidden as a secret, so its change is not judged")},
		{name: "unknown lists", source: `resource "aws_iam_role" "a" { inline_policy = aws_iam_role.b.inline_policy }`, edits: []edit{
			updated("aws_iam_role.a", `{'name':'a','inline_policy':[{'policy':<`+get+`>}]}`, `{'name':'a','inline_policy':'?'}`),
			updated("aws_iam_group_membership.g", `{'group':'g','users':['ann']}`, `{'group':'g','users':'?'}`),
			updated("aws_iam_user_policies_exclusive.u", `{'user_name':'u','policy_names':[]}`, `{'user_name':'u','policy_names':'?'}`),
		}, want: risks(
			"notable not-judged aws_iam_group_membership.g: users is unknown until apply",
			"notable not-judged aws_iam_user_policies_exclusive.u: policy_names is unknown until apply",
			"notable not-judged aws_iam_role.a: inline_policy is unknown until apply",
		)},
		{name: "hidden", edits: []edit{
			updated("aws_iam_role_policy.a", inline(`<`+get+`>`), inline(`<`+put+`>`)).hiding("policy"),
		}, want: risks("notable not-judged aws_iam_role_policy.a: policy is hidden as a secret, so its change is not judged")},
		{name: "hidden, and only tagged", edits: []edit{
			updated("aws_iam_policy.a", `{'policy':<`+get+`>,'tags':{}}`, `{'policy':<`+get+`>,'tags':{'a':'b'}}`).hiding("policy"),
		}},
		{name: "no policy", edits: []edit{updated("aws_iam_role_policy.a", inline(`<`+get+`>`), inline(`'{'`))},
			want: risks("notable not-judged aws_iam_role_policy.a: policy cannot be read as a policy")},
		{name: "too large", edits: []edit{
			created("aws_iam_role_policy.a", inline(`<{'Effect':'Allow','Action':[`+many+`'a'],'Resource':[`+many+`'r']}>`)),
		}, want: risks("notable not-judged aws_iam_role_policy.a: the policy is too large to compare")},
	})
}

func TestLongListsGoIntoTheDetails(t *testing.T) {
	statements := `{'Effect':'Allow','Action':['a:1','a:2','a:3','a:4','a:5'],'Resource':'r'}`
	long := strings.Repeat("x", 150)
	statements += `,{'Effect':'Allow','Action':'b:1','Resource':'` + long + `'},{'Effect':'Allow','Action':'c:*','Resource':'*'}`
	runScenarios(t, []scenario{{name: "three statements", edits: []edit{
		created("aws_iam_role_policy.a", `{'role':'app','policy':<`+statements+`>}`),
	}, want: risks(
		"critical access-gained aws_iam_role_policy.a: role app gains c:* on *; role app gains a:1, a:2, a:3 and 2 others on r; and 1 more change",
		"    role app gains a:1, a:2, a:3, a:4, a:5 on r",
		"    role app gains b:1 on "+long,
	)}})
}

func TestOrdinaryGrantsAreJoined(t *testing.T) {
	var edits []edit
	for _, name := range []string{"a", "b", "c", "d"} {
		edits = append(edits, created("aws_iam_role."+name, `{'name':'`+name+`','assume_role_policy':`+trusting("arn:"+name)+`}`))
	}
	runScenarios(t, []scenario{{name: "four roles", edits: edits, source: `
		resource "aws_iam_role" "a" {}
		resource "aws_iam_role" "b" {}
		resource "aws_iam_role" "c" {}
		resource "aws_iam_role" "d" {}`, want: risks(
		"routine access-gained aws_iam_role.a, aws_iam_role.b, aws_iam_role.c and 1 other: ordinary grants that come with new resources",
		"    aws_iam_role.a: arn:a gains sts:AssumeRole on this role",
		"    aws_iam_role.b: arn:b gains sts:AssumeRole on this role",
		"    aws_iam_role.c: arn:c gains sts:AssumeRole on this role",
		"    aws_iam_role.d: arn:d gains sts:AssumeRole on this role",
	)}})
}
