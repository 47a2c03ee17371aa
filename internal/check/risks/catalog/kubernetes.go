package catalog

var kubernetes = provider{
	objects: map[string]Object{
		"kubernetes_namespace":              serves("namespace"),
		"kubernetes_deployment":             serves("deployment"),
		"kubernetes_stateful_set":           serves("stateful set"),
		"kubernetes_daemonset":              serves("daemon set"),
		"kubernetes_replication_controller": serves("replication controller"),
		"kubernetes_pod":                    serves("pod"),
		"kubernetes_cron_job":               serves("schedule"),
		"kubernetes_service":                serves("service"),
		"kubernetes_ingress":                serves("ingress"),
		"kubernetes_pod_disruption_budget":  guards("disruption budget"),
		"helm_release":                      serves("release"),
	},
	settings: map[string][]Setting{
		"kubernetes_deployment":             workload,
		"kubernetes_stateful_set":           workload,
		"kubernetes_replication_controller": workload,
		"kubernetes_daemonset":              podTemplate,
		"kubernetes_cron_job":               {{"spec.suspend", on, stopped}},
		"kubernetes_namespace": {
			{podSecurity, leaves("restricted"), lessDefence},
			{podSecurity, leaves("restricted", "baseline"), lessDefence},
		},
		"kubernetes_service": {
			{"spec.type", becomes("LoadBalancer").unless(internalBalancer...), public},
			{"spec.port.port", loses, dropped},
			{"spec.selector", differs, repointed},
		},
		"kubernetes_ingress": {
			{annotation("alb.ingress.kubernetes.io/scheme"), becomes("internet-facing"), public},
			{annotation("kubernetes.io/ingress.class"), leaves("*internal*"), unblocked},
			{"spec.ingress_class_name", leaves("*internal*"), unblocked},
			{"spec.tls", empties, lessTLS},
			{"spec.rule.host", loses, dropped},
		},
		"kubernetes_persistent_volume": {{"spec.persistent_volume_reclaim_policy", leaves("Retain"), lessRecovery}},
		"kubernetes_storage_class":     {{"reclaim_policy", leaves("Retain"), lessRecovery}},
	},
	aliases: map[string][]string{
		"kubernetes_namespace":              {"kubernetes_namespace_v1"},
		"kubernetes_deployment":             {"kubernetes_deployment_v1"},
		"kubernetes_stateful_set":           {"kubernetes_stateful_set_v1"},
		"kubernetes_daemonset":              {"kubernetes_daemon_set_v1"},
		"kubernetes_replication_controller": {"kubernetes_replication_controller_v1"},
		"kubernetes_pod":                    {"kubernetes_pod_v1"},
		"kubernetes_cron_job":               {"kubernetes_cron_job_v1"},
		"kubernetes_service":                {"kubernetes_service_v1"},
		"kubernetes_ingress":                {"kubernetes_ingress_v1"},
		"kubernetes_pod_disruption_budget":  {"kubernetes_pod_disruption_budget_v1"},
		"kubernetes_persistent_volume":      {"kubernetes_persistent_volume_v1"},
		"kubernetes_storage_class":          {"kubernetes_storage_class_v1"},
	},
}

const podSecurity = "metadata.labels[pod-security.kubernetes.io/enforce]"

var (
	podTemplate = []Setting{
		{"spec.template.spec.container.security_context.privileged", on, lessDefence},
		{"spec.template.spec.security_context.run_as_non_root", off, lessDefence},
		{"spec.template.spec.host_network", on, lessDefence},
		{"spec.template.spec.host_pid", on, lessDefence},
		{"spec.template.spec.container.security_context.run_as_non_root", off, lessDefence},
		{"spec.template.spec.container.security_context.read_only_root_filesystem", off, lessDefence},
	}
	workload = append([]Setting{{"spec.replicas", toZero, scaledAway}}, podTemplate...)
)

// internalBalancer has the ways to ask each cloud for a load balancer without a public address.
var internalBalancer = []Match{
	is(annotation("service.beta.kubernetes.io/aws-load-balancer-internal"), "true", "0.0.0.0/0"),
	is(annotation("service.beta.kubernetes.io/aws-load-balancer-scheme"), "internal"),
	is(annotation("service.beta.kubernetes.io/azure-load-balancer-internal"), "true"),
	is(annotation("service.beta.kubernetes.io/oci-load-balancer-internal"), "true"),
	is(annotation("networking.gke.io/load-balancer-type"), "Internal", "internal"),
	is(annotation("cloud.google.com/load-balancer-type"), "Internal", "internal"),
}

func annotation(key string) string { return "metadata.annotations[" + key + "]" }
