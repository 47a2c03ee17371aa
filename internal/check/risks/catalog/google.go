package catalog

func google() *provider {
	return &provider{
		objects: googleObjects(), settings: googleSettings(), expiries: googleExpiries(),
		aliases: map[string][]string{
			"google_compute_address":                {"google_compute_global_address"},
			"google_compute_autoscaler":             {"google_compute_region_autoscaler"},
			"google_compute_backend_service":        {"google_compute_region_backend_service"},
			"google_compute_instance":               {"google_compute_instance_from_template"},
			"google_compute_instance_group_manager": {"google_compute_region_instance_group_manager"},
			"google_compute_ssl_certificate":        {"google_compute_region_ssl_certificate"},
			"google_compute_target_http_proxy":      {"google_compute_region_target_http_proxy"},
			"google_compute_target_https_proxy":     {"google_compute_region_target_https_proxy"},
			"google_compute_url_map":                {"google_compute_region_url_map"},
			"google_logging_project_sink":           {"google_logging_folder_sink", "google_logging_organization_sink"},
			"google_organization_policy": {
				"google_folder_organization_policy", "google_project_organization_policy",
			},
			"google_project_iam_audit_config": {
				"google_folder_iam_audit_config", "google_organization_iam_audit_config",
			},
			"google_logging_project_bucket_config": {
				"google_logging_folder_bucket_config", "google_logging_organization_bucket_config",
			},
		},
		passive: []string{
			"google_monitoring_dashboard", "google_compute_ssl_policy", "google_compute_region_ssl_policy",
		},
	}
}

func googleObjects() map[string]Object {
	return map[string]Object{
		"google_project":                         serves("project"),
		"google_project_service":                 serves("API").except(is("disable_on_destroy", "false", "")),
		"google_compute_network":                 serves("network"),
		"google_compute_subnetwork":              serves("subnet"),
		"google_compute_network_peering":         serves("peering"),
		"google_service_networking_connection":   serves("peering"),
		"google_vpc_access_connector":            serves("connector"),
		"google_compute_route":                   serves("route"),
		"google_compute_router":                  serves("router"),
		"google_compute_router_nat":              serves("NAT gateway"),
		"google_compute_router_peer":             serves("BGP session"),
		"google_compute_vpn_tunnel":              serves("VPN tunnel"),
		"google_compute_vpn_gateway":             serves("VPN gateway"),
		"google_compute_ha_vpn_gateway":          serves("VPN gateway"),
		"google_compute_interconnect_attachment": serves("connection"),
		"google_compute_address":                 serves("address"),
		"google_compute_forwarding_rule":         serves("load balancer"),
		"google_compute_global_forwarding_rule":  serves("load balancer"),
		"google_compute_target_http_proxy":       swaps("proxy"),
		"google_compute_target_https_proxy":      swaps("proxy"),
		"google_compute_target_pool":             serves("target pool"),
		"google_compute_url_map":                 swaps("URL map"),
		"google_compute_backend_service":         serves("backend"),
		"google_compute_backend_bucket":          serves("backend"),
		"google_compute_ssl_certificate":         swaps("certificate"),
		"google_compute_managed_ssl_certificate": serves("certificate"),
		"google_certificate_manager_certificate": serves("certificate"),
		"google_dns_managed_zone":                serves("DNS zone"),
		"google_dns_record_set": serves("DNS record").of("managed_zone").
			except(proofOfOwnership...),
		"google_compute_instance":                    serves("machine"),
		"google_compute_attached_disk":               serves("link to a disk").of("instance"),
		"google_compute_instance_group_manager":      serves("instance group"),
		"google_container_cluster":                   serves("cluster"),
		"google_container_node_pool":                 serves("node pool"),
		"google_cloud_run_service":                   serves("service"),
		"google_cloud_run_v2_service":                serves("service"),
		"google_cloud_run_domain_mapping":            serves("service's domain"),
		"google_cloudfunctions_function":             serves("function"),
		"google_cloudfunctions2_function":            serves("function"),
		"google_cloud_scheduler_job":                 serves("schedule"),
		"google_eventarc_trigger":                    serves("trigger"),
		"google_workflows_workflow":                  serves("workflow"),
		"google_composer_environment":                serves("environment"),
		"google_dataproc_cluster":                    serves("cluster"),
		"google_dataflow_job":                        serves("job"),
		"google_alloydb_instance":                    serves("database server").of("cluster"),
		"google_memcache_instance":                   serves("cache"),
		"google_redis_instance":                      serves("cache"),
		"google_redis_cluster":                       serves("cache"),
		"google_service_account":                     serves("identity"),
		"google_iam_workload_identity_pool":          serves("identity pool"),
		"google_iam_workload_identity_pool_provider": serves("identity provider"),
		"google_sql_user":                            serves("database user").of("instance"),
		"google_compute_service_attachment":          serves("endpoint service"),
		"google_vertex_ai_endpoint":                  serves("endpoint"),

		"google_compute_shared_vpc_service_project":        links("link to a shared network").of("service_project"),
		"google_certificate_manager_certificate_map_entry": links("link to a certificate").of("map"),
		"google_storage_notification":                      links("notification").of("bucket"),

		"google_logging_project_sink":                     guards("log export"),
		"google_project_iam_audit_config":                 guards("audit log"),
		"google_compute_security_policy":                  guards("web firewall"),
		"google_compute_disk_resource_policy_attachment":  guards("snapshot schedule").of("disk"),
		"google_firestore_backup_schedule":                guards("backup schedule").of("database"),
		"google_spanner_backup_schedule":                  guards("backup schedule").of("database"),
		"google_gke_backup_backup_plan":                   guards("backup plan").of("cluster"),
		"google_resource_manager_lien":                    guards("deletion lock"),
		"google_org_policy_policy":                        guards("organization policy"),
		"google_organization_policy":                      guards("organization policy").of("constraint"),
		"google_access_context_manager_service_perimeter": guards("service perimeter"),
		"google_binary_authorization_policy":              guards("image policy"),
	}
}

var (
	allUsers        = becomes("allUsers", "allAuthenticatedUsers", "*:allUsers", "*:allAuthenticatedUsers")
	publicPreset    = becomes("publicRead", "publicReadWrite", "authenticatedRead")
	internalOnly    = leaves("ALLOW_INTERNAL*", "INGRESS_TRAFFIC_INTERNAL*")
	sqlModeEncrypts = is("settings.ip_configuration.ssl_mode", "ENCRYPTED_ONLY", "*_REQUIRED")
	sqlTLSModes     = descends("ALLOW_UNENCRYPTED*", "ENCRYPTED_ONLY", "*_CERTIFICATE_REQUIRED")
)

func googleSettings() map[string][]Setting {
	return map[string][]Setting{
		"google_sql_database_instance": {
			{"settings.ip_configuration.ipv4_enabled", leaves("false"), publicAddress},
			{"settings.backup_configuration.enabled", off, fewerBackups},
			{"settings.backup_configuration.point_in_time_recovery_enabled", off, fewerBackups},
			{"settings.backup_configuration.binary_log_enabled", off, fewerBackups},
			{"settings.backup_configuration.transaction_log_retention_days", falls, fewerBackups},
			{"settings.backup_configuration.backup_retention_settings.retained_backups", falls, fewerBackups},
			{"settings.retain_backups_on_delete", off, noLastBackup},
			{"settings.availability_type", leaves("REGIONAL"), lessRedundancy},
			{"settings.ip_configuration.ssl_mode", sqlTLSModes, lessTLS},
			{"settings.ip_configuration.require_ssl", off.unless(sqlModeEncrypts), lessTLS},
			{"settings.activation_policy", becomes("NEVER"), stopped},
			{"settings.tier", differs, restarts},
			{"settings.edition", differs, restarts},
			{"database_version", differs, restarts},
			{"settings.database_flags[cloudsql.enable_pgaudit]", leaves("on"), lessAudit},
			{"settings.database_flags[log_connections]", leaves("on"), lessLogging},
		},
		"google_alloydb_cluster": {
			{"automated_backup_policy.enabled", off, fewerBackups},
			{"automated_backup_policy.quantity_based_retention.count", falls, fewerBackups},
			{"continuous_backup_config.enabled", off, fewerBackups},
			{"continuous_backup_config.recovery_window_days", falls, fewerBackups},
		},
		"google_alloydb_instance": {
			{"network_config.enable_public_ip", on, publicAddress},
			{"availability_type", leaves("REGIONAL"), lessRedundancy},
			{"machine_config.cpu_count", differs, restarts},
		},
		"google_spanner_database":          {{"version_retention_period", falls, fewerBackups}},
		"google_spanner_backup_schedule":   {{"retention_duration", falls, fewerBackups}},
		"google_firestore_backup_schedule": {{"retention", falls, fewerBackups}},
		"google_firestore_database":        {{"point_in_time_recovery_enablement", leaves("*_ENABLED"), fewerBackups}},
		"google_bigtable_instance":         {{"cluster.cluster_id", loses, lessRedundancy}},
		"google_bigtable_table":            {{"automated_backup_policy.retention_period", falls, fewerBackups}},
		"google_bigquery_dataset": {
			{"default_table_expiration_ms", shortens, shorterRetention},
			{"default_partition_expiration_ms", shortens, shorterRetention},
			{"max_time_travel_hours", falls, lessRecovery},
			{"default_encryption_configuration", empties, lessEncryption},
		},
		"google_bigquery_table": {
			{"expiration_time", shortens, shorterRetention},
			{"time_partitioning.expiration_ms", shortens, shorterRetention},
		},
		"google_redis_instance": {
			{"tier", leaves("STANDARD_HA"), lessRedundancy},
			{"auth_enabled", off, weakerSignIn},
			{"transit_encryption_mode", leaves("SERVER_AUTHENTICATION"), lessTLS},
			{"persistence_config.persistence_mode", leaves("RDB"), fewerBackups},
			{"redis_version", differs, restarts},
		},
		"google_redis_cluster": {
			{"replica_count", toZero, lessRedundancy},
			{"transit_encryption_mode", leaves("*_SERVER_AUTHENTICATION"), lessTLS},
			{"persistence_config.mode", leaves("RDB", "AOF"), fewerBackups},
		},

		"google_storage_bucket": {
			{"public_access_prevention", leaves("enforced"), unblocked},
			{"uniform_bucket_level_access", off, lessDefence},
			{"versioning.enabled", off, lessVersioning},
			{"soft_delete_policy.retention_duration_seconds", falls, lessRecovery},
			{"retention_policy.retention_period", falls, lessImmutable},
			{"encryption.default_kms_key_name", empties, lessEncryption},
			{"logging", empties, lessLogging},
		},
		"google_storage_bucket_acl": {
			{"predefined_acl", publicPreset, anonymous},
			{"role_entity", allUsers, anonymous},
		},
		"google_storage_object_acl": {
			{"predefined_acl", publicPreset, anonymous},
			{"role_entity", allUsers, anonymous},
		},
		"google_storage_default_object_acl":            {{"role_entity", allUsers, anonymous}},
		"google_storage_bucket_access_control":         {{"entity", allUsers, anonymous}},
		"google_storage_object_access_control":         {{"entity", allUsers, anonymous}},
		"google_storage_default_object_access_control": {{"entity", allUsers, anonymous}},
		"google_artifact_registry_repository":          {{"docker_config.immutable_tags", off, lessImmutable}},
		"google_compute_resource_policy": {
			{"snapshot_schedule_policy.retention_policy.max_retention_days", shortens, fewerBackups},
		},
		"google_gke_backup_backup_plan": {
			{"retention_policy.backup_retain_days", shortens, fewerBackups},
			{"backup_schedule.paused", on, fewerBackups},
		},

		"google_pubsub_topic": {
			{"message_retention_duration", falls, shorterRetention},
			{"kms_key_name", empties, lessEncryption},
		},
		"google_pubsub_subscription": {
			{"message_retention_duration", falls, shorterRetention},
			{"retain_acked_messages", off, shorterRetention},
			{"dead_letter_policy", empties, noDeadLetters},
			{"push_config.push_endpoint", loses, repointed},
		},
		"google_cloud_tasks_queue":             {{"desired_state", becomes("PAUSED"), stopped}},
		"google_kms_crypto_key":                {{"rotation_period", lengthens, lessRotation}},
		"google_kms_crypto_key_version":        {{"state", leaves("ENABLED"), disabled}},
		"google_secret_manager_secret":         {{"rotation.rotation_period", lengthens, lessRotation}},
		"google_secret_manager_secret_version": {{"enabled", off, disabled}},
		"google_service_account":               {{"disabled", on, disabled}},
		"google_logging_project_sink":          {{"disabled", leaves("false"), lessLogging}},
		"google_logging_project_bucket_config": {{"retention_days", falls, shorterRetention}},
		"google_project_iam_audit_config":      {{"audit_log_config.log_type", loses, lessAudit}},
		"google_org_policy_policy":             {{"spec.rules.enforce", leaves("TRUE"), lessDefence}},
		"google_organization_policy":           {{"boolean_policy.enforced", off, lessDefence}},
		"google_iam_workload_identity_pool":    {{"disabled", on, disabled}},
		"google_iam_workload_identity_pool_provider": {
			{"attribute_condition", empties, weakerSignIn},
			{"disabled", on, disabled},
		},

		"google_compute_instance": {
			{"network_interface.access_config", becomes("*"), publicAddress},
			{"shielded_instance_config.enable_secure_boot", off, lessDefence},
			{"desired_status", becomes("TERMINATED", "SUSPENDED"), stopped},
			{"machine_type", differs, restarts},
			{"min_cpu_platform", differs, restarts},
			{"service_account.email", differs, restarts},
			{"service_account.scopes", differs, restarts},
			{"metadata[enable-oslogin]", leaves("TRUE", "true"), weakerSignIn},
		},
		"google_compute_instance_template":      {{"network_interface.access_config", becomes("*"), publicAddress}},
		"google_compute_instance_group_manager": {{"target_size", toZero, scaledAway}},
		"google_compute_autoscaler":             {{"autoscaling_policy.max_replicas", toZero, scaledAway}},
		"google_container_cluster": {
			{"private_cluster_config.enable_private_endpoint", off, unblocked},
			{"private_cluster_config.enable_private_nodes", off, publicAddress},
			{"database_encryption.state", leaves("ENCRYPTED"), lessEncryption},
			{"logging_service", becomes("none"), lessLogging},
			{"logging_config.enable_components", loses, lessLogging},
			{"network_policy.enabled", off, lessDefence},
			{"enable_shielded_nodes", off, lessDefence},
			{"enable_legacy_abac", on, lessDefence},
			{"workload_identity_config", empties, lessDefence},
			{"binary_authorization.evaluation_mode", leaves("*_ENFORCE"), lessDefence},
			{"node_locations", loses, lessRedundancy},
		},
		"google_container_node_pool": {
			{"network_config.enable_private_nodes", off, publicAddress},
			{"node_locations", loses, lessRedundancy},
			{"node_count", toZero, scaledAway},
			{"node_config.machine_type", differs, newNodes},
			{"node_config.disk_type", differs, newNodes},
			{"node_config.disk_size_gb", differs, newNodes},
			{"node_config.image_type", differs, newNodes},
		},
		"google_cloud_run_service": {{annotation("run.googleapis.com/ingress"), leaves("internal*"), public}},
		"google_cloud_run_v2_service": {
			{"ingress", internalOnly, public},
			{"invoker_iam_disabled", on, anonymous},
			runsAs("template.service_account"),
		},
		"google_cloudfunctions_function": {
			{"ingress_settings", internalOnly, public},
			{"https_trigger_security_level", leaves("SECURE_ALWAYS"), lessTLS},
		},
		"google_cloudfunctions2_function": {
			{"service_config.ingress_settings", internalOnly, public},
			runsAs("service_config.service_account_email"),
		},
		"google_cloud_scheduler_job": {{"paused", on, stopped}},

		"google_compute_subnetwork": {
			{"log_config", empties, lessLogging},
			{"private_ip_google_access", off, turnedOff},
		},
		"google_compute_firewall":        {{"log_config", empties, lessLogging}},
		"google_compute_router_nat":      {{"log_config.enable", off, lessLogging}},
		"google_compute_forwarding_rule": {{"load_balancing_scheme", leaves("INTERNAL*"), public}},
		"google_compute_url_map":         {{"default_service", loses, repointed}},
		"google_compute_backend_service": {
			{"iap.enabled", off, unsigned},
			{"log_config.enable", off, lessLogging},
			{"security_policy", empties, lessDefence},
			{"backend", empties, dropped},
		},
		"google_compute_target_https_proxy": {{"ssl_policy", empties, lessTLS}},
		"google_dns_record_set":             {{"rrdatas", loses, repointed}},
		"google_dns_managed_zone": {
			{"visibility", leaves("private"), unblocked},
			{"dnssec_config.state", leaves("on"), lessDefence},
			{"cloud_logging_config.enable_logging", off, lessLogging},
		},
	}
}

func googleExpiries() map[string][]Expiry {
	return map[string][]Expiry{
		"google_storage_bucket": {{
			Rules: "lifecycle_rule", Except: []Match{is("action.type", "SetStorageClass", "AbortIncomplete*")},
			Limits: []string{
				"condition.age", "condition.days_since_noncurrent_time", "condition.days_since_custom_time",
				"condition.num_newer_versions",
			},
			Prefixes: []string{"condition.matches_prefix"},
			Filters:  []string{"condition.matches_suffix", "condition.matches_storage_class"},
		}},
		"google_artifact_registry_repository": {{
			Rules: "cleanup_policies", Except: []Match{is("action", "KEEP"), is("condition.tag_state", "UNTAGGED")},
			Limits:   []string{"condition.older_than"},
			Prefixes: []string{"condition.tag_prefixes"}, Filters: []string{"condition.package_name_prefixes"},
		}},
	}
}
