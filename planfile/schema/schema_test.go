package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

const aws = "registry.terraform.io/hashicorp/aws"

func ExampleResolver() {
	resolver := &schema.Resolver{Versions: map[string]string{aws: "5.31.0"}}
	database := resolver.Lookup(schema.Ref{Provider: aws, Name: "aws_db_instance"}).Block
	fmt.Println(database.Attribute("password").Sensitive, database.Attribute("vpc_security_group_ids").Type)
	// Output: true set(string)
}

func TestTheTableHoldsEveryListedRelease(t *testing.T) {
	fsys := afero.NewOsFs()
	list, err := afero.ReadFile(fsys, "releases.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(list)) {
		name, version, _ := strings.Cut(strings.TrimSpace(line), " ")
		var versions []string
		for _, release := range schema.Builtin("mirror.example/someone/" + name) {
			versions = append(versions, release.Version)
		}
		assert.Contains(t, versions, version, name)
	}
	table, err := fsys.Stat("table.bin")
	require.NoError(t, err)
	assert.Less(t, table.Size(), int64(4_000_000))
}

func TestTheLockChoosesTheRelease(t *testing.T) {
	lookup := func(version string) schema.Schema {
		return (&schema.Resolver{Versions: map[string]string{aws: version}}).Lookup(schema.Ref{Provider: aws, Name: "aws_db_instance"})
	}
	assert.EqualValues(t, 1, lookup("4.1.0").Version)
	assert.EqualValues(t, 2, lookup("5.1.0").Version)
	assert.Nil(t, lookup("5.1.0").Block.Attribute("region"))
	assert.NotNil(t, lookup("6.0.0").Block.Attribute("region"))
	assert.False(t, lookup("6.99.0").Outdated)
	assert.True(t, lookup("99.0.0").Outdated)
}

func TestWithoutALockTheValuesChoose(t *testing.T) {
	resolver := &schema.Resolver{Sample: func(schema.Ref) []string { return []string{"id", "name", "security_group_names"} }}
	assert.NotNil(t, resolver.Lookup(schema.Ref{Provider: aws, Name: "aws_db_instance"}).Block.Attribute("security_group_names"))
}

func TestSensitiveInAnyReleaseWins(t *testing.T) {
	oldest := schema.Builtin(aws)[0].Lookup(schema.Managed, "aws_iam_access_key").Block.Attribute("secret")
	assert.True(t, oldest.IsSecret())
	elsewhere := 0
	for _, release := range schema.Builtin(aws) {
		for _, attr := range release.Lookup(schema.Managed, "aws_db_instance").Block.Attributes {
			if attr.SensitiveElsewhere {
				elsewhere++
			}
		}
	}
	assert.Positive(t, elsewhere)
}

const given = `{"provider_schemas": {"registry.terraform.io/hashicorp/aws": {"resource_schemas": {"aws_db_instance": {"version": 7, "block": {
	"attributes": {"logins": {"nested_type": {"nesting_mode": "map", "attributes": {"pin": {"type": "number", "sensitive": true}}}}},
	"block_types": {"user": {"nesting_mode": "set", "block": {"attributes": {"key": {"type": "string", "write_only": true}}}}}}}}}}}`

func TestAGivenSchemaComesFirstOnEitherRegistry(t *testing.T) {
	catalog, err := schema.Parse([]byte(given))
	require.NoError(t, err)
	got := (&schema.Resolver{Catalogs: []schema.Catalog{catalog}}).Lookup(schema.Ref{Provider: "registry.opentofu.org/hashicorp/aws", Name: "aws_db_instance"})
	assert.EqualValues(t, 7, got.Version)
	v, err := value.FromJSON(`{"logins":{"ann":{"pin":1}},"user":[{"key":"k"}]}`, got.Block.Type(), 8)
	require.NoError(t, err)
	assert.Equal(t, value.Set, v.Get("user").Kind())
	assert.Equal(t, `[logins["ann"].pin user[0].key]`, fmt.Sprint(got.Block.SecretPaths(v, (*schema.Attribute).IsSecret)))
}

func TestParseNamesTheCommandThatItWants(t *testing.T) {
	for _, text := range []string{"", `{"format_version":"1.2"}`, given[:100]} {
		_, err := schema.Parse([]byte(text))
		assert.ErrorContains(t, err, "providers schema -json")
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(given))
	f.Fuzz(func(t *testing.T, data []byte) {
		catalog, _ := schema.Parse(data)
		for _, release := range catalog {
			for _, s := range release[schema.Managed] {
				assert.Len(t, s.Block.Type().Fields, len(s.Block.Attributes))
			}
		}
	})
}
