package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile/value"
)

func TestDataHolders(t *testing.T) {
	for resourceType, want := range map[string]string{
		"aws_db_instance": "database", "azurerm_mssql_database": "database", "google_storage_bucket": "bucket", "azurerm_managed_disk": "disk",
		"azuredevops_git_repository": "repository", "aws_kms_key": "key", "aws_sqs_queue": "queue", "aws_s3_bucket_policy": "", "aws_db_subnet_group": "", "aws_volume_attachment": "", "aws_kms_alias": "",
	} {
		assert.Equal(t, want, dataHolder(plantest.Change(t, resourceType+".a", "{}", "null")), resourceType)
	}
	for name, want := range map[string]string{
		"Microsoft.Storage/storageAccounts@2023-01-01": "bucket", "microsoft.sql/servers/DATABASES@2021-11-01": "database",
		"Microsoft.Sql/servers/firewallRules@2021-11-01": "",
	} {
		assert.Equal(t, want, dataHolder(plantest.Change(t, "azapi_resource.a", `{"type":"`+name+`"}`, "null")), name)
	}
}

func TestLostProtection(t *testing.T) {
	parse := func(text string) value.Value {
		v, err := value.FromJSON(text, nil, 10)
		require.NoError(t, err)
		return v
	}
	for _, test := range [][3]string{
		{`{"deletion_protection": true}`, `{"deletion_protection": false}`, "deletion_protection"},
		{`{"deletion_protection": true}`, `{"deletion_protection": null}`, "deletion_protection"},
		{`{"deletion_protection": false}`, `{"deletion_protection": true}`, ""},
		{`{"settings": [{"deletion_protection_enabled": true}]}`, `{"settings": [{"deletion_protection_enabled": false}]}`, "deletion_protection_enabled"},
		{`{"tags": {"deletion_protection": "true"}}`, `{"tags": {}}`, ""},
		{`{"force_destroy": false}`, `{"force_destroy": true}`, "force_destroy"},
	} {
		assert.Equal(t, test[2], lostProtection(parse(test[0]), parse(test[1])), test[1])
	}
}
