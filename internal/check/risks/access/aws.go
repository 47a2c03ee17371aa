package access

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
	"github.com/planinspect/planinspect/planfile"
)

func iamKind(noun string, class class, owner string) *kind {
	return &kind{noun: noun, class: class, owners: []string{owner}, name: []string{"name"}, family: "IAM"}
}

// awsKind is a resource that has a policy. The attribute name is what its owners call it.
func awsKind(noun, name string, owners ...string) *kind {
	return &kind{noun: noun, owners: owners, name: []string{name}, family: noun}
}

// awsNoun is a resource that is known only by the name that its policy gives.
func awsNoun(noun string) *kind { return &kind{noun: noun, family: noun} }

func inVPC(k *kind) *kind {
	k.class = private
	return k
}

var (
	role          = iamKind("role", identity, "aws_iam_role")
	user          = iamKind("user", identity, "aws_iam_user")
	group         = iamKind("group", identity, "aws_iam_group")
	permissionSet = iamKind("permission set", identity, "aws_ssoadmin_permission_set")
	managedPolicy = iamKind("policy", definition, "aws_iam_policy")
	orgPolicy     = iamKind("policy", definition, "aws_organizations_policy")
	orgTarget     = iamKind("organization target", identity, "aws_organizations_organizational_unit")
	iotPolicy     = iamKind("IoT policy", definition, "aws_iot_policy")

	accessPoint     = awsKind("access point", "name", "aws_s3_access_point")
	api             = awsKind("API", "id", "aws_api_gateway_rest_api")
	apiDomain       = awsKind("domain name", "domain_name", "aws_api_gateway_domain_name")
	bucket          = awsKind("bucket", "bucket", "aws_s3_bucket", "aws_s3_directory_bucket")
	cluster         = awsKind("cluster", "name", "aws_eks_cluster")
	endpoint        = inVPC(awsKind("endpoint", "id", "aws_vpc_endpoint"))
	endpointService = awsKind("endpoint service", "id", "aws_vpc_endpoint_service")
	eventBus        = awsKind("event bus", "name", "aws_cloudwatch_event_bus")
	fileSystem      = inVPC(awsKind("file system", "id", "aws_efs_file_system"))
	function        = awsKind("function", "function_name", "aws_lambda_function")
	key             = awsKind("key", "id", "aws_kms_key", "aws_kms_external_key",
		"aws_kms_replica_key", "aws_kms_replica_external_key")
	queue         = awsKind("queue", "name", "aws_sqs_queue")
	searchDomain  = awsKind("domain", "domain_name", "aws_opensearch_domain", "aws_elasticsearch_domain")
	secret        = awsKind("secret", "name", "aws_secretsmanager_secret")
	topic         = awsKind("topic", "name", "aws_sns_topic")
	glacierVault  = awsKind("vault", "name", "aws_glacier_vault")
	emailIdentity = awsKind("identity", "id", "aws_ses_domain_identity", "aws_ses_email_identity",
		"aws_sesv2_email_identity")
	backupVault        = awsKind("vault", "name", "aws_backup_vault")
	artifactDomain     = awsKind("domain", "domain", "aws_codeartifact_domain")
	artifactRepository = awsKind("repository", "repository", "aws_codeartifact_repository")
	repository         = awsKind("repository", "name", "aws_ecr_repository")
	publicRepository   = awsKind("repository", "repository_name", "aws_ecrpublic_repository")
	share              = awsKind("share", "name", "aws_ram_resource_share")

	// plain is for whatever needs no more than its ARN.
	plain = awsKind("resource", "arn", "aws_dynamodb_table", "aws_kinesis_stream", "aws_msk_cluster")
)

const (
	policyIn   = document("policy")
	documentIn = document("policy_document")
)

var awsRows = []row{
	// Identities.
	{"aws_iam_role", role, itself, readFunc(readTrust)},
	{"aws_iam_role", role, itself, readFunc(readInlineBlocks)},
	{"aws_iam_role", role, itself, attachment{of: managedPolicy, by: "managed_policy_arns", isMirror: true}},
	{"aws_iam_role", role, itself, boundary{"permissions_boundary"}},
	{"aws_iam_user", user, itself, boundary{"permissions_boundary"}},
	{"aws_iam_policy", managedPolicy, itself, policyIn},
	{"aws_iam_role_policy", role, "role", readFunc(readInline)},
	{"aws_iam_user_policy", user, "user", readFunc(readInline)},
	{"aws_iam_group_policy", group, "group", readFunc(readInline)},
	{"aws_iam_role_policy_attachment", role, "role", attached},
	{"aws_iam_user_policy_attachment", user, "user", attached},
	{"aws_iam_group_policy_attachment", group, "group", attached},
	{"aws_iam_policy_attachment", role, "roles", attached},
	{"aws_iam_policy_attachment", user, "users", attached},
	{"aws_iam_policy_attachment", group, "groups", attached},
	{"aws_iam_role_policy_attachments_exclusive", role, "role_name", allAttached("policy_arns")},
	{"aws_iam_user_policy_attachments_exclusive", user, "user_name", allAttached("policy_arns")},
	{"aws_iam_group_policy_attachments_exclusive", group, "group_name", allAttached("policy_arns")},
	{"aws_iam_role_policies_exclusive", role, "role_name", readFunc(readAllInline)},
	{"aws_iam_user_policies_exclusive", user, "user_name", readFunc(readAllInline)},
	{"aws_iam_group_policies_exclusive", group, "group_name", readFunc(readAllInline)},
	{"aws_iam_group_membership", user, "users", membership("group")},
	{"aws_iam_user_group_membership", user, "user", membership("groups")},
	{"aws_iot_policy", iotPolicy, itself, policyIn},
	{"aws_organizations_policy", orgPolicy, itself, readFunc(readOrgPolicy)},
	{"aws_organizations_policy_attachment", orgTarget, "target_id", lasting{reader: readFunc(readOrgAttachment)}},

	// Identity Center.
	{"aws_ssoadmin_permission_set_inline_policy", permissionSet, "permission_set_arn", document("inline_policy")},
	{"aws_ssoadmin_managed_policy_attachment", permissionSet, "permission_set_arn", attachment{
		of: managedPolicy, by: "managed_policy_arn",
	}},
	{
		"aws_ssoadmin_managed_policy_attachments_exclusive",
		permissionSet, "permission_set_arn", allAttached("managed_policy_arns"),
	},
	{"aws_ssoadmin_customer_managed_policy_attachment", permissionSet, "permission_set_arn", attachment{
		of: managedPolicy, by: "customer_managed_policy_reference.name",
	}},
	{"aws_ssoadmin_permissions_boundary_attachment", permissionSet, "permission_set_arn", boundary{
		"permissions_boundary.managed_policy_arn", "permissions_boundary.customer_managed_policy_reference.name",
	}},
	{"aws_ssoadmin_account_assignment", awsNoun("account"), "target_id", readFunc(readAccountAssignment)},
	{"aws_identitystore_group_membership", awsNoun("group"), "group_id", assignment{
		who: []string{"member_id"}, prefix: "membership",
	}},

	// Resources that have a policy of their own, beside the resource that sets it from outside.
	{"aws_api_gateway_rest_api", api, itself, mirror("policy")},
	{"aws_api_gateway_rest_api_policy", api, "rest_api_id", policyIn},
	{"aws_elasticsearch_domain", searchDomain, itself, mirror("access_policies")},
	{"aws_elasticsearch_domain_policy", searchDomain, "domain_name", document("access_policies")},
	{"aws_opensearch_domain", searchDomain, itself, mirror("access_policies")},
	{"aws_opensearch_domain_policy", searchDomain, "domain_name", document("access_policies")},
	{"aws_kms_key", key, itself, mirror("policy")},
	{"aws_kms_external_key", key, itself, mirror("policy")},
	{"aws_kms_replica_key", key, itself, mirror("policy")},
	{"aws_kms_replica_external_key", key, itself, mirror("policy")},
	{"aws_kms_key_policy", key, "key_id", lasting{policyIn, true}},
	{"aws_s3_access_point", accessPoint, itself, mirror("policy")},
	{"aws_s3control_access_point_policy", accessPoint, "access_point_arn", policyIn},
	{"aws_s3_bucket", bucket, itself, mirror("policy")},
	{"aws_s3_bucket_policy", bucket, "bucket", policyIn},
	{"aws_secretsmanager_secret", secret, itself, mirror("policy")},
	{"aws_secretsmanager_secret_policy", secret, "secret_arn", policyIn},
	{"aws_sns_topic", topic, itself, mirror("policy")},
	{"aws_sns_topic_policy", topic, "arn", policyIn},
	{"aws_sqs_queue", queue, itself, mirror("policy")},
	{"aws_sqs_queue_policy", queue, "queue_url", policyIn},
	{"aws_vpc_endpoint", endpoint, itself, mirror("policy")},
	{"aws_vpc_endpoint_policy", endpoint, "vpc_endpoint_id", readFunc(readEndpointPolicy)},

	// Other resource policies.
	{"aws_acmpca_policy", plain, "resource_arn", policyIn},
	{"aws_api_gateway_domain_name", apiDomain, itself, policyIn},
	{"aws_backup_vault_policy", backupVault, "backup_vault_name", policyIn},
	{"aws_cloudsearch_domain_service_access_policy", awsNoun("domain"), "domain_name", document("access_policy")},
	{"aws_cloudwatch_event_bus_policy", eventBus, "event_bus_name", policyIn},
	{
		"aws_cloudwatch_log_destination_policy",
		awsNoun("log destination"), "destination_name", document("access_policy"),
	},
	{"aws_cloudwatch_log_resource_policy", awsNoun("logs"), implied, documentIn},
	{"aws_codeartifact_domain_permissions_policy", artifactDomain, "domain", documentIn},
	{"aws_codeartifact_repository_permissions_policy", artifactRepository, "repository", documentIn},
	{"aws_codebuild_resource_policy", plain, "resource_arn", policyIn},
	{"aws_dynamodb_resource_policy", plain, "resource_arn", policyIn},
	{"aws_ecr_registry_policy", awsNoun("registry"), implied, policyIn},
	{"aws_ecr_repository_policy", repository, "repository", policyIn},
	{"aws_ecrpublic_repository_policy", publicRepository, "repository_name", policyIn},
	{"aws_efs_file_system_policy", fileSystem, "file_system_id", policyIn},
	{"aws_glacier_vault", glacierVault, itself, document("access_policy")},
	{"aws_glacier_vault_lock", glacierVault, "vault_name", policyIn},
	{"aws_glue_resource_policy", awsNoun("catalog"), implied, policyIn},
	{"aws_kinesis_resource_policy", plain, "resource_arn", policyIn},
	{"aws_media_store_container_policy", awsNoun("container"), "container_name", policyIn},
	{"aws_msk_cluster_policy", plain, "cluster_arn", policyIn},
	{"aws_networkfirewall_resource_policy", plain, "resource_arn", policyIn},
	{"aws_oam_sink_policy", plain, "sink_identifier", policyIn},
	{"aws_prometheus_resource_policy", plain, "workspace_id", documentIn},
	{"aws_redshift_resource_policy", plain, "resource_arn", policyIn},
	{"aws_redshiftserverless_resource_policy", plain, "resource_arn", policyIn},
	{"aws_s3control_access_grants_instance_resource_policy", awsNoun("access grants"), implied, policyIn},
	{"aws_s3control_bucket_policy", plain, "bucket", policyIn},
	{"aws_s3control_multi_region_access_point_policy", accessPoint, "details.name", document("details.policy")},
	{"aws_s3control_object_lambda_access_point_policy", accessPoint, "name", policyIn},
	{"aws_s3tables_table_bucket_policy", plain, "table_bucket_arn", document("resource_policy")},
	{"aws_s3tables_table_policy", awsNoun("table"), "name", document("resource_policy")},
	{"aws_s3vectors_vector_bucket_policy", plain, "vector_bucket_arn", policyIn},
	{
		"aws_sagemaker_model_package_group_policy",
		awsNoun("model group"), "model_package_group_name", document("resource_policy"),
	},
	{"aws_schemas_registry_policy", awsNoun("registry"), "registry_name", policyIn},
	{"aws_ses_identity_policy", emailIdentity, "identity", policyIn},
	{"aws_sesv2_email_identity_policy", emailIdentity, "email_identity", policyIn},
	{"aws_vpclattice_auth_policy", inVPC(awsNoun("service")), "resource_identifier", policyIn},
	{"aws_vpclattice_resource_policy", plain, "resource_arn", policyIn},
	{"aws_xray_resource_policy", awsNoun("traces"), implied, documentIn},

	// Single grants.
	{"aws_lambda_permission", function, "function_name", assignment{
		who: []string{"principal"}, role: "action", spell: policy.Principal, only: map[string]string{
			"source_arn": "aws:SourceArn", "source_account": "aws:SourceAccount",
			"principal_org_id": "aws:PrincipalOrgID", "event_source_token": "lambda:EventSourceToken",
			"function_url_auth_type": "lambda:FunctionUrlAuthType",
		},
	}},
	{"aws_lambda_layer_version_permission", awsNoun("layer"), "layer_name", lasting{reader: assignment{
		who: []string{"principal"}, role: "action", spell: policy.Principal,
		only: map[string]string{"organization_id": "aws:PrincipalOrgID"},
	}}},
	{"aws_cloudwatch_event_permission", eventBus, "event_bus_name", assignment{
		who: []string{"principal"}, role: "action", spell: policy.Principal,
		only: map[string]string{"condition.value": "aws:PrincipalOrgID"},
	}},
	{"aws_kms_grant", key, "key_id", assignment{
		who: []string{"grantee_principal"}, prefix: "kms:", role: "operations",
	}},
	{"aws_ami_launch_permission", awsNoun("image"), "image_id", assignment{
		who:    []string{"account_id", "group", "organization_arn", "organizational_unit_arn"},
		prefix: "launch permission", spell: launcher,
	}},
	{"aws_snapshot_create_volume_permission", awsNoun("snapshot"), "snapshot_id", assignment{
		who: []string{"account_id"}, prefix: "ec2:CreateVolume", spell: launcher,
	}},
	{"aws_ram_principal_association", share, "resource_share_arn", assignment{
		who: []string{"principal"}, prefix: "access", spell: policy.Principal,
	}},
	{"aws_vpc_endpoint_service", endpointService, itself, assignment{
		who: []string{"allowed_principals"}, prefix: "access", spell: policy.Principal, isMirror: true,
	}},
	{"aws_vpc_endpoint_service_allowed_principal", endpointService, "vpc_endpoint_service_id", assignment{
		who: []string{"principal_arn"}, prefix: "access", spell: policy.Principal,
	}},
	{"aws_eks_access_entry", cluster, "cluster_name", readFunc(readAccessEntry)},
	{"aws_eks_access_policy_association", cluster, "cluster_name", assignment{
		who: []string{"principal_arn"}, role: "policy_arn",
		only: map[string]string{"access_scope.namespaces": "namespace"},
	}},
}

// The groups of slots.
const (
	inlinePolicies  = "inline policies"
	managedPolicies = "managed policies"
)

var ownPolicy = slot{group: "policy"}

// document is an attribute that holds an IAM policy.
type document string

func (d document) read(o object, h *holder) {
	o, attribute := o.at(string(d))
	o.add(h, entry{attribute: attribute, statements: o.statements(attribute, iam), slot: ownPolicy})
}

// mirror is a document that another resource may set instead.
type mirror string

func (m mirror) read(o object, h *holder) {
	attribute := string(m)
	statements := o.mirrored(attribute).statements(attribute, iam)
	o.add(h, entry{attribute: attribute, statements: statements, slot: ownPolicy, isMirror: true})
}

func readTrust(o object, h *holder) {
	const attribute = "assume_role_policy"
	o.add(h, entry{attribute: attribute, layer: trusted, statements: o.statements(attribute, iam)})
}

func inline(o object) entry {
	statements := o.statements("policy", iam)
	return entry{attribute: "policy", statements: statements, slot: slot{inlinePolicies, o.text("name")}}
}

func readInline(o object, h *holder) { o.add(h, inline(o)) }

func readInlineBlocks(o object, h *holder) {
	for _, block := range o.mirrored("inline_policy").blocks("inline_policy") {
		e := inline(block)
		e.isMirror = true
		block.add(h, e)
	}
}

func readAllInline(o object, h *holder) {
	if o.value.Get("policy_names").IsKnown() {
		o.claim(h, inlinePolicies, o.names("policy_names"))
	} else {
		o.doubt("policy_names", isUnknown)
	}
}

// attachment reads an attribute that names policies.
type attachment struct {
	of                    *kind
	by                    string
	isMirror, isExclusive bool
}

var attached = attachment{of: managedPolicy, by: "policy_arn"}

func allAttached(by string) reader {
	return lasting{attachment{of: managedPolicy, by: by, isExclusive: true}, true}
}

func (a attachment) read(o object, h *holder) {
	if a.isMirror {
		o = o.mirrored(a.by)
	}
	if a.isExclusive {
		o.claim(h, managedPolicies, nil)
	}
	for _, named := range o.resolve(a.of, a.by) {
		name := policyName(named)
		o.add(h, entry{
			attribute: a.by, layer: byName, statements: []policy.Statement{allow(policy.Holder, "policy "+name)},
			uses: named.owned, slot: slot{managedPolicies, name}, isMirror: a.isMirror,
		})
	}
}

// policyName drops the account and the path of an ARN, which tell a reader nothing.
func policyName(named resolved) string {
	switch {
	case named.owned != nil:
		return named.owned.name
	case strings.HasPrefix(named.name, "arn:"):
		return lastSegment(named.name)
	}
	return named.name
}

// boundary is the attributes that may name a permissions boundary, which acts as a Deny.
type boundary []string

func (b boundary) read(o object, h *holder) {
	for _, attribute := range b {
		for _, named := range o.resolve(managedPolicy, attribute) {
			s := allow(policy.Holder, "what the boundary "+policyName(named)+" leaves out")
			s.Deny = true
			o.add(h, entry{attribute: attribute, layer: byName, statements: []policy.Statement{s}})
		}
	}
}

// membership is the attribute that names a user's groups.
type membership string

func (m membership) read(o object, h *holder) {
	for _, g := range o.holders(group, string(m)) {
		s := allow(policy.Holder, "membership of group "+g.name)
		o.add(h, entry{attribute: string(m), layer: byName, statements: []policy.Statement{s}})
	}
}

// limitsAccess is false for the policies of an organization that set tags, backups and the like.
func limitsAccess(o object) bool {
	return o.text("type") == "" || strings.HasSuffix(o.text("type"), "_CONTROL_POLICY")
}

func readOrgPolicy(o object, h *holder) {
	if limitsAccess(o) {
		document("content").read(o, h)
	}
}

// readOrgAttachment takes a policy that the plan lacks for a limit, as all but FullAWSAccess are.
func readOrgAttachment(o object, h *holder) {
	for _, named := range o.resolve(orgPolicy, "policy_id") {
		if named.owned != nil && !limitsAccess(o.run.peek(named.owned.owners[0], o.side)) {
			continue
		}
		s := allow(policy.Holder, "policy "+policyName(named))
		if named.name != "p-FullAWSAccess" {
			s.Deny, s.Actions = true, policy.Of("what the policy "+policyName(named)+" forbids")
		}
		o.add(h, entry{attribute: "policy_id", layer: byName, statements: []policy.Statement{s}, uses: named.owned})
	}
}

// readEndpointPolicy knows that an endpoint whose policy is deleted allows everything.
func readEndpointPolicy(o object, h *holder) {
	mirrored := o.mirrored("policy")
	policyIn.read(mirrored, h)
	if o.from.change.Action == planfile.Delete {
		o.opposite().add(h, entry{statements: []policy.Statement{allow("*", "*")}, slot: ownPolicy})
	}
}

func readAccountAssignment(o object, h *holder) {
	who := strings.TrimSpace(strings.ToLower(o.text("principal_type")) + " " + o.name("principal_id"))
	for _, set := range o.holders(permissionSet, "permission_set_arn") {
		s := allow(who, "permission set "+set.name)
		o.add(h, entry{attribute: "principal_id", layer: byName, statements: []policy.Statement{s}})
	}
}

func readAccessEntry(o object, h *holder) {
	groups := prefixed("group ", o.mirrored("kubernetes_groups").names("kubernetes_groups"))
	s := allow(o.name("principal_arn"), append(groups, "sign-in")...)
	o.add(h, entry{attribute: "principal_arn", layer: byName, statements: []policy.Statement{s}})
}

// launcher spells whom an image or a snapshot is shared with.
func launcher(name string) string {
	if name == "all" {
		return "*"
	}
	return policy.Principal(name)
}

var transportKeys = policy.AnyCase("aws:SecureTransport", "s3:TlsVersion")

// isTransportGuard reports whether a loss is only that of requests without TLS.
func isTransportGuard(d difference) bool {
	isTransport := func(c policy.Condition) bool { return transportKeys.Matches(c.Key) }
	return d.Cause != policy.ByAllow && slices.ContainsFunc(d.Conditions, isTransport)
}

// isTopicDefault reports whether a loss is of the policy that SNS gives a new topic. Its account keeps that access.
func isTopicDefault(d difference) bool {
	isOwner := func(c policy.Condition) bool { return c.Key == "AWS:SourceOwner" }
	return d.holder.kind == topic && d.entry.isMirror && slices.ContainsFunc(d.Conditions, isOwner)
}
