package check

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var dataLoss = Rule{
	Name: "data-loss", Severity: Warning, Summary: "Something that holds data is destroyed, or loses its deletion protection", guards: true,
	run: func(p *pass) error {
		for _, change := range p.Changes {
			if change.Address.Mode != planfile.ManagedResource || change.Action != planfile.Update && !change.Action.Includes(planfile.Delete) {
				continue
			}
			switch holder := dataHolder(change.Address.Type); {
			case holder == "":
			case change.Action == planfile.Update:
				if name := lostProtection(change.Before.Get(), change.After.Get()); name != "" {
					p.report(p.about(change.Address, "the change of "+name+" takes the deletion protection off this "+holder,
						"keep the protection, unless a later change is meant to destroy it"))
				}
			case !outlivesDelete(change.Before.Get()):
				p.report(p.destruction(change, holder))
			}
		}
		return nil
	},
}

func (p *pass) destruction(change *planfile.ResourceChange, holder string) hit {
	h := p.about(change.Address, "this "+holder+" will be destroyed, and what it holds with it",
		"back it up first; to keep it, use a moved block, or a removed block with destroy = false")
	before, after := p.Mask.Change(change)
	if change.Action.IsReplace() {
		h.message = "this " + holder + " will be replaced, which destroys what it holds"
		h.fix = "back it up first, or undo what forces the replacement; \"planinspect why\" traces that"
	}
	var forcing []string
	for _, path := range change.ReplacePaths {
		forcing = append(forcing, openPart(path, before, after).String())
	}
	if forcing != nil {
		h.details = append(h.details, "the replacement is forced by "+some(slices.Compact(forcing)))
	}
	if because := diff.Because(change); because != "" {
		h.details = append(h.details, because)
	}
	if before.Get("skip_final_snapshot").Reveal() == "true" {
		h.details = append(h.details, "skip_final_snapshot is set, so no snapshot will be left")
	}
	if len(change.ReplacePaths) > 0 {
		return p.blame(h, change.ReplacePaths[0], nil)
	}
	return h
}

// outlivesDelete reports whether the provider is told to leave the object alone.
func outlivesDelete(before value.Value) bool {
	return before.Get("skip_destroy").Reveal() == "true" || before.Get("deletion_policy").Reveal() == "ABANDON"
}

// lostProtection returns the name of a safeguard that an update turns off, or "".
func lostProtection(before, after value.Value) (name string) {
	before.Walk(func(path value.Path, old value.Value) bool {
		if len(path) == 0 || name != "" {
			return name == ""
		}
		now, _ := after.At(path)
		switch last := path[len(path)-1].Name; last {
		case "deletion_protection", "deletion_protection_enabled", "enable_deletion_protection", "delete_protection", "termination_protection",
			"termination_protection_enabled", "purge_protection_enabled", "enable_drop_protection", "delete_protection_state", "deletion_policy":
			if protects(old) && !protects(now) {
				name = last
			}
		case "force_destroy", "force_delete", "delete_contents_on_destroy":
			if old.Reveal() != "true" && now.Reveal() == "true" {
				name = last
			}
		}
		return path[0].Name == "settings"
	})
	return name
}

func protects(setting value.Value) bool {
	return slices.Contains([]string{"true", "PROTECTED", "PREVENT", "DELETE_PROTECTION_ENABLED"}, setting.Reveal())
}

// dataHolder returns what a resource type is, if it holds data. For a provider that is not listed, the end of the name decides.
func dataHolder(resourceType string) string {
	for _, kind := range [...]struct{ noun, types, endings string }{
		{"database", ` aws_db_instance aws_rds_cluster aws_rds_global_cluster aws_dynamodb_table aws_dynamodb_global_table aws_docdb_cluster aws_docdbelastic_cluster
			aws_neptune_cluster aws_redshift_cluster aws_redshiftserverless_namespace aws_elasticache_cluster aws_elasticache_replication_group
			aws_elasticache_serverless_cache aws_memorydb_cluster aws_opensearch_domain aws_elasticsearch_domain aws_opensearchserverless_collection
			aws_keyspaces_table aws_timestreamwrite_table aws_qldb_ledger aws_dsql_cluster aws_cognito_user_pool
			google_sql_database_instance google_spanner_instance google_bigtable_instance google_bigtable_table google_bigquery_dataset google_bigquery_table
			google_alloydb_cluster google_redis_instance google_redis_cluster azurerm_mssql_server azurerm_sql_server azurerm_mssql_managed_instance
			azurerm_postgresql_server azurerm_postgresql_flexible_server azurerm_mysql_server azurerm_mysql_flexible_server azurerm_mariadb_server
			azurerm_cosmosdb_account azurerm_cosmosdb_sql_container azurerm_cosmosdb_mongo_collection azurerm_cosmosdb_table azurerm_redis_cache
			azurerm_storage_table azurerm_kusto_cluster azurerm_synapse_sql_pool mongodbatlas_cluster mongodbatlas_advanced_cluster snowflake_table snowflake_schema `,
			"_database _database_cluster _database_instance _db_instance _rdb_instance _db_system"},
		{"bucket", " azurerm_storage_account azurerm_storage_container azurerm_storage_data_lake_gen2_filesystem aws_glacier_vault ", "_bucket"},
		{"disk", " aws_ebs_volume kubernetes_persistent_volume_claim kubernetes_persistent_volume_claim_v1 kubernetes_persistent_volume_v1 openstack_blockstorage_volume_v3 ", "_disk _volume"},
		{"file system", " azurerm_storage_share google_filestore_instance ", "_file_system"},
		{"key", " google_kms_crypto_key azurerm_key_vault azurerm_key_vault_key aws_kms_external_key aws_kms_replica_key aws_cloudhsm_v2_cluster ", "_kms_key"},
		{"secret", " aws_secretsmanager_secret google_secret_manager_secret vault_mount ", ""},
		{"queue", ` aws_sqs_queue aws_kinesis_stream aws_msk_cluster aws_msk_serverless_cluster aws_mq_broker google_pubsub_topic google_pubsub_subscription
			google_cloud_tasks_queue azurerm_servicebus_namespace azurerm_servicebus_queue azurerm_servicebus_topic azurerm_storage_queue azurerm_eventhub
			azurerm_eventhub_namespace rabbitmq_queue cloudflare_queue kafka_topic `, "_kafka_topic _kafka_cluster"},
		{"backup", " aws_db_snapshot aws_db_cluster_snapshot aws_ebs_snapshot google_compute_snapshot azurerm_snapshot azurerm_recovery_services_vault ", "_backup_vault"},
		{"log store", " aws_cloudwatch_log_group azurerm_log_analytics_workspace ", ""},
		{"repository", " aws_ecr_repository aws_codecommit_repository google_artifact_registry_repository azurerm_container_registry github_repository gitlab_project ", ""},
	} {
		if slices.Contains(strings.Fields(kind.types), resourceType) ||
			slices.ContainsFunc(strings.Fields(kind.endings), func(ending string) bool { return strings.HasSuffix(resourceType, ending) }) {
			return kind.noun
		}
	}
	return ""
}
