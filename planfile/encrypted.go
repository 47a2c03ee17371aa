package planfile

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/text"
)

// maxKeyIterations bounds the time that one file can demand. OpenTofu's default is 600,000.
const maxKeyIterations = 10_000_000

// Errors of [Decrypt].
var (
	ErrNoPassphrase = errors.New("the plan is encrypted and no passphrase was given")
	// ErrWrongPassphrase is also what altered ciphertext, or a method that sets "aad", looks like.
	ErrWrongPassphrase   = errors.New("the passphrase does not open this encrypted plan")
	ErrTooManyIterations = errors.New("the encrypted plan asks for more than 10,000,000 iterations of PBKDF2")
)

// KeyProviderError reports a plan whose key does not come from a passphrase.
type KeyProviderError struct {
	// Providers are named as in the file, such as "key_provider.aws_kms.main".
	Providers []string
}

func (e *KeyProviderError) Error() string {
	if len(e.Providers) == 0 {
		return "the plan is encrypted with a key provider that it does not name"
	}
	return fmt.Sprintf("the plan is encrypted with a key from %.300s, not with a passphrase",
		strings.Join(e.Providers, ", "))
}

// Decrypt opens a plan that OpenTofu encrypted with the pbkdf2 key provider, and
// returns the saved plan inside. With an empty passphrase it does no costly work
// and returns [ErrNoPassphrase] only if a passphrase could help.
func Decrypt(data []byte, passphrase string) ([]byte, error) {
	var envelope struct {
		Meta    map[string][]byte `json:"meta"`
		Sealed  []byte            `json:"encrypted_data"`
		Version string            `json:"encryption_version"`
	}
	const nonceAndTag = 12 + 16
	if json.Unmarshal(text.Decode(data), &envelope) != nil || len(envelope.Sealed) < nonceAndTag {
		return nil, &NotPlanError{ContentDamaged, "not a whole encrypted plan"}
	}
	if envelope.Version != "v0" {
		return nil, &NotPlanError{
			ContentEncrypted, fmt.Sprintf("an encrypted plan in the unknown format %.20q", envelope.Version),
		}
	}
	recipes, err := keyRecipes(envelope.Meta)
	if err != nil {
		return nil, err
	}
	if passphrase == "" {
		return nil, ErrNoPassphrase
	}
	for _, recipe := range recipes {
		aead, err := recipe.cipher(passphrase)
		if err != nil {
			return nil, fmt.Errorf("deriving the key: %w", err)
		}
		if plan, err := aead.Open(nil, nil, envelope.Sealed, nil); err == nil {
			return plan, nil
		}
	}
	return nil, ErrWrongPassphrase
}

// keyRecipe is what the pbkdf2 key provider stores.
type keyRecipe struct {
	Salt       []byte `json:"salt"`
	Iterations int    `json:"iterations"`
	Hash       string `json:"hash_function"`
	KeyLength  int    `json:"key_length"`
}

// keyRecipes goes by content, because an entry's name can be an alias.
func keyRecipes(meta map[string][]byte) ([]keyRecipe, error) {
	var recipes []keyRecipe
	names := slices.Sorted(maps.Keys(meta))
	budget := maxKeyIterations
	for _, name := range names {
		var r keyRecipe
		if json.Unmarshal(meta[name], &r) != nil || len(r.Salt) == 0 ||
			r.Iterations < 1 || r.Hash != "sha256" && r.Hash != "sha512" {
			continue
		}
		budget -= r.Iterations
		if budget < 0 {
			return nil, ErrTooManyIterations
		}
		if r.KeyLength == 16 || r.KeyLength == 24 || r.KeyLength == 32 {
			recipes = append(recipes, r)
		}
	}
	if len(recipes) == 0 {
		return nil, &KeyProviderError{Providers: names}
	}
	return recipes, nil
}

func (r keyRecipe) cipher(passphrase string) (cipher.AEAD, error) {
	hash := sha512.New
	if r.Hash == "sha256" {
		hash = sha256.New
	}
	key, err := pbkdf2.Key(hash, passphrase, r.Salt, r.Iterations, r.KeyLength)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block) // reads the nonce from the front
}
