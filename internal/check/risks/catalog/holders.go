package catalog

import (
	"slices"
	"strings"
)

// holderKind lists the types of one kind of thing that holds data.
type holderKind struct {
	noun  string
	types []string
	// endings of a type's name decide for providers that are not listed.
	endings []string
	// azure are the names of Azure Resource Manager, without "Microsoft.".
	azure []string
}

var holderKinds = []holderKind{
	{
		noun: "database",
		types: []string{
			"aws_db_instance", "aws_rds_cluster", "aws_rds_global_cluster", "aws_dynamodb_table",
			"aws_dynamodb_global_table", "aws_docdb_cluster", "aws_docdbelastic_cluster", "aws_neptune_cluster",
			"aws_redshift_cluster", "aws_redshiftserverless_namespace", "aws_elasticache_cluster",
			"aws_elasticache_replication_group", "aws_elasticache_serverless_cache", "aws_memorydb_cluster",
			"aws_opensearch_domain", "aws_elasticsearch_domain", "aws_opensearchserverless_collection",
			"aws_keyspaces_table", "aws_timestreamwrite_table", "aws_qldb_ledger", "aws_dsql_cluster",
			"aws_cognito_user_pool", "google_sql_database_instance", "google_spanner_instance",
			"google_bigtable_instance", "google_bigtable_table", "google_bigquery_dataset",
			"google_bigquery_table", "google_alloydb_cluster", "google_redis_instance", "google_redis_cluster",
			"azurerm_mssql_server", "azurerm_sql_server", "azurerm_mssql_managed_instance",
			"azurerm_postgresql_server", "azurerm_postgresql_flexible_server", "azurerm_mysql_server",
			"azurerm_mysql_flexible_server", "azurerm_mariadb_server", "azurerm_cosmosdb_account",
			"azurerm_cosmosdb_sql_container", "azurerm_cosmosdb_mongo_collection", "azurerm_cosmosdb_table",
			"azurerm_redis_cache", "azurerm_storage_table", "azurerm_kusto_cluster", "azurerm_synapse_sql_pool",
			"mongodbatlas_cluster", "mongodbatlas_advanced_cluster", "snowflake_table", "snowflake_schema",
		},
		endings: []string{
			"_database", "_database_cluster", "_database_instance", "_db_instance", "_rdb_instance", "_db_system",
		},
		azure: []string{
			"Sql/servers", "Sql/servers/databases", "Sql/managedInstances", "Sql/managedInstances/databases",
			"DBforPostgreSQL/servers", "DBforPostgreSQL/flexibleServers",
			"DBforPostgreSQL/flexibleServers/databases", "DBforMySQL/servers", "DBforMySQL/flexibleServers",
			"DBforMySQL/flexibleServers/databases", "DocumentDB/databaseAccounts",
			"DocumentDB/databaseAccounts/sqlDatabases", "DocumentDB/databaseAccounts/sqlDatabases/containers",
			"DocumentDB/mongoClusters", "Cache/redis", "Cache/redisEnterprise", "Kusto/clusters",
			"Kusto/clusters/databases", "Search/searchServices",
		},
	},
	{
		noun: "bucket",
		types: []string{
			"azurerm_storage_account", "azurerm_storage_container", "azurerm_storage_data_lake_gen2_filesystem",
			"aws_glacier_vault",
		},
		endings: []string{"_bucket"},
		azure:   []string{"Storage/storageAccounts", "Storage/storageAccounts/blobServices/containers"},
	},
	{
		noun: "disk",
		types: []string{
			"aws_ebs_volume", "kubernetes_persistent_volume_claim", "kubernetes_persistent_volume_claim_v1",
			"kubernetes_persistent_volume_v1", "openstack_blockstorage_volume_v3",
		},
		endings: []string{"_disk", "_volume"},
		azure:   []string{"Compute/disks"},
	},
	{
		noun:    "file system",
		types:   []string{"azurerm_storage_share", "google_filestore_instance"},
		endings: []string{"_file_system"},
		azure: []string{
			"Storage/storageAccounts/fileServices/shares", "NetApp/netAppAccounts/capacityPools/volumes",
		},
	},
	{
		noun: "key",
		types: []string{
			"google_kms_crypto_key", "azurerm_key_vault", "azurerm_key_vault_key", "aws_kms_external_key",
			"aws_kms_replica_key", "aws_cloudhsm_v2_cluster",
		},
		endings: []string{"_kms_key"},
		azure:   []string{"KeyVault/vaults", "KeyVault/vaults/keys", "KeyVault/managedHSMs"},
	},
	{
		noun:  "secret",
		types: []string{"aws_secretsmanager_secret", "google_secret_manager_secret", "vault_mount"},
	},
	{
		noun: "queue",
		types: []string{
			"aws_sqs_queue", "aws_kinesis_stream", "aws_msk_cluster", "aws_msk_serverless_cluster",
			"aws_mq_broker", "google_pubsub_topic", "google_pubsub_subscription", "google_cloud_tasks_queue",
			"azurerm_servicebus_namespace", "azurerm_servicebus_queue", "azurerm_servicebus_topic",
			"azurerm_storage_queue", "azurerm_eventhub", "azurerm_eventhub_namespace", "rabbitmq_queue",
			"cloudflare_queue", "kafka_topic",
		},
		endings: []string{"_kafka_topic", "_kafka_cluster"},
		azure: []string{
			"ServiceBus/namespaces", "ServiceBus/namespaces/queues", "ServiceBus/namespaces/topics",
			"EventHub/namespaces", "EventHub/namespaces/eventhubs",
		},
	},
	{
		noun: "backup",
		types: []string{
			"aws_db_snapshot", "aws_db_cluster_snapshot", "aws_ebs_snapshot", "google_compute_snapshot",
			"azurerm_snapshot", "azurerm_recovery_services_vault",
		},
		endings: []string{"_backup_vault"},
		azure:   []string{"Compute/snapshots", "RecoveryServices/vaults", "DataProtection/backupVaults"},
	},
	{
		noun:  "log store",
		types: []string{"aws_cloudwatch_log_group", "azurerm_log_analytics_workspace"},
		azure: []string{"OperationalInsights/workspaces"},
	},
	{
		noun: "repository",
		types: []string{
			"aws_ecr_repository", "aws_codecommit_repository", "google_artifact_registry_repository",
			"azurerm_container_registry", "github_repository", "gitlab_project", "azuredevops_git_repository",
			"azuredevops_project", "google_sourcerepo_repository", "bitbucket_repository", "gitea_repository",
		},
		azure: []string{"ContainerRegistry/registries"},
	},
}

// AnyAzureType is the resource that stands for any kind, which its attribute "type" names.
const AnyAzureType = "azapi_resource"

// Holder returns what an object of a type is, or "" if it holds no data.
func Holder(resourceType string) string {
	return holderThat(func(kind holderKind) bool {
		endsIt := func(ending string) bool { return strings.HasSuffix(resourceType, ending) }
		return slices.Contains(kind.types, resourceType) || slices.ContainsFunc(kind.endings, endsIt)
	})
}

// AzureHolder is Holder for the attribute "type" of an AnyAzureType.
func AzureHolder(versionedName string) string {
	name, _, _ := strings.Cut(versionedName, "@")
	isNamed := func(own string) bool { return strings.EqualFold(name, "Microsoft."+own) }
	return holderThat(func(kind holderKind) bool { return slices.ContainsFunc(kind.azure, isNamed) })
}

func holderThat(fits func(holderKind) bool) string {
	if i := slices.IndexFunc(holderKinds, fits); i >= 0 {
		return holderKinds[i].noun
	}
	return ""
}
