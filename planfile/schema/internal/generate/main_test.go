package main

import (
	"fmt"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/planfile/schema"
)

func TestSecretsAreSharedAndEqualRecordsStoredOnce(t *testing.T) {
	fsys := afero.NewMemMapFs()
	var releases []release
	for version, sensitive := range []bool{false, true} {
		path := fmt.Sprintf("acme-%d.0.0.json", version)
		text := fmt.Sprintf(`{"provider_schemas":{"x/y/acme":{"resource_schemas":{"acme_user":{"block":{"attributes":{"code":{"type":"string","sensitive":%t}}}}}}}}`, sensitive)
		require.NoError(t, afero.WriteFile(fsys, path, []byte(text), 0o600))
		r, err := load(fsys, path)
		require.NoError(t, err)
		releases = append(releases, r)
	}
	shareSecrets(releases)
	older := releases[0].schemas.Lookup(schema.Managed, "acme_user").Block.Attribute("code")
	assert.False(t, older.Sensitive)
	assert.True(t, older.SensitiveElsewhere)
	assert.Regexp(t, `(?s)acme_user`, string(encode(releases)))
	assert.NotRegexp(t, `(?s)acme_user.*acme_user`, string(encode(releases)))
}
