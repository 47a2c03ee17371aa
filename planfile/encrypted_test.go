package planfile

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDecryptRealPlans(t *testing.T) {
	for _, name := range []string{"encrypted/tofu-1.9.1.plan", "encrypted/tofu-1.11.5.plan"} {
		plan, err := Decrypt(recognizeSample(t, name), "correct horse battery staple")
		require.NoError(t, err)
		assert.NoError(t, Recognize(plan))
	}
}

func TestDecryptSaysWhyItCannot(t *testing.T) {
	decrypt := func(version, provider, meta, passphrase string) error {
		data, err := json.Marshal(map[string]any{
			"meta": map[string][]byte{provider: []byte(meta)}, "encrypted_data": make([]byte, 40), "encryption_version": version,
		})
		require.NoError(t, err)
		_, err = Decrypt(data, passphrase)
		return err
	}
	recipe := func(iterations string) string {
		return `{"salt":"c2FsdA==","hash_function":"sha256","key_length":16,"iterations":` + iterations + "}"
	}
	assert.ErrorIs(t, decrypt("v0", "alias", recipe("1"), ""), ErrNoPassphrase)
	assert.ErrorIs(t, decrypt("v0", "alias", recipe("1"), "wrong"), ErrWrongPassphrase)
	assert.ErrorIs(t, decrypt("v0", "alias", recipe("10000001"), "x"), ErrTooManyIterations)
	assert.ErrorContains(t, decrypt("v1", "alias", recipe("1"), "x"), `unknown format "v1"`)
	assert.Equal(t, &KeyProviderError{[]string{"key_provider.aws_kms.main"}},
		decrypt("v0", "key_provider.aws_kms.main", `{"ciphertext_blob":"AA=="}`, ""))
	_, err := Decrypt([]byte(`{"encrypted_data":"AA==","encryption_version":"v0"}`), "x")
	assert.ErrorContains(t, err, "not a whole encrypted plan")
}
