package document_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/document"
)

func TestDecode(t *testing.T) {
	const script = "#!/bin/sh\necho é\n"
	plain := document.Encode(script, document.Base64)
	for encoded, want := range map[string]document.Encoding{
		plain: document.Base64, strings.TrimRight(plain, "="): document.Base64,
		plain[:16] + "\r\n" + plain[16:] + "\n": document.Base64, document.Encode(script, document.Gzip): document.Gzip,
	} {
		text, encoding, err := document.Decode(encoded)
		require.NoError(t, err, encoded)
		assert.Equal(t, script, text)
		assert.Equal(t, want, encoding)
	}
	for _, text := range []string{
		"", "YQ==", "AdministratorAccess", "two words in a row", "H4sIAAAAAAAAAAAA",
		base64.StdEncoding.EncodeToString([]byte("starts as text\x00\x01")),
	} {
		_, _, err := document.Decode(text)
		require.ErrorIs(t, err, document.ErrNotEncoded, text)
	}
}

func TestGzipIsBounded(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(bytes.Repeat([]byte("a"), 1<<20))
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	_, _, err = document.Decode(base64.StdEncoding.EncodeToString(packed.Bytes()))
	require.ErrorIs(t, err, document.ErrTooLarge)
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		` {"a": [1, "b"]}`:                       `JSON {a = [1, "b"]}`,
		"a: 1\nb: '1'\nc: true\nd: ~\ne: 1.10\n": `YAML {a = 1, b = "1", c = true, d = null, e = "1.10"}`,
		"a: &x [1]\nb: *x\n":                     `YAML {a = [1], b = [1]}`,
		"---\nkind: A\n---\n---\n- name: b\n":    `YAML documents [{kind = "A"}, [{name = "b"}]]`,
	} {
		parsed, isDocument := document.Parse(text)
		require.True(t, isDocument, text)
		assert.Equal(t, want, parsed.Encoding.String()+" "+parsed.Value.String())
	}
}

func TestWhatStaysText(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for level := '1'; level <= '9'; level++ {
		bomb += "a" + string(level) + ": &a" + string(level) + " [" + strings.Repeat("*a"+string(level-1)+",", 9) + "]\n"
	}
	for name, text := range map[string]string{
		"repeated JSON key": `{"a":{"b":1,"b":2}}`, "repeated YAML key": "a: 1\na: 2\n", "script": "#!/bin/sh\na: b\n",
		"prose": "echo done: ok\n", "empty": "{}", "broken": "a: [\n", "aliases": bomb, "cycle": "a: &a [*a]\n",
		"deep": "a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100),
		"long": "a: " + strings.Repeat("b", 1<<20),
	} {
		_, isDocument := document.Parse(text)
		assert.False(t, isDocument, name)
	}
}

func TestRemarksKeepWhatValuesCannot(t *testing.T) {
	for _, c := range []struct {
		old, now string
		want     bool
	}{
		{"a: 1 # note\nb: 2\n", "b:   3\na: 1 # note\n", true},
		{"a: 'x'\n", "a: x\n", true},
		{"#cloud-config\na: 1\n", "# cloud-config\na: 1\n", false},
		{"#cloud-config\na: 1\n", "\n#cloud-config\na: 1\n", false},
		{"a: 1 # note\nb: 2\n", "a: 1\nb: 2 # note\n", false},
		{"a: yes\n", "a: 'yes'\n", false},
		{"a: 0755\n", "a: '0755'\n", false},
		{"a: !Ref x\n", "a: !Sub x\n", false},
		{"1: a\n", "'1': a\n", false},
		{"- a: 1\n- b: 2\n", "a: 1\n---\nb: 2\n", false},
	} {
		old, wasDocument := document.Parse(c.old)
		now, isDocument := document.Parse(c.now)
		require.True(t, wasDocument && isDocument, c.old)
		assert.Equal(t, c.want, old.ComparesWith(now), c.now)
	}
}

func TestAsPolicy(t *testing.T) {
	parsed, _ := document.Parse(`{"Statement":{"Effect":"Allow","Action":["b","a","b"],"Principal":{"AWS":"x"},` +
		`"Condition":{"Bool":{"k":"true"}},"NotPrincipal":"*"}}`)
	policy, isPolicy := document.AsPolicy(parsed.Value)
	require.True(t, isPolicy)
	assert.Equal(t, `{Statement = [{Action = ["a", "b"], Condition = {Bool = {k = ["true"]}}, Effect = "Allow", `+
		`NotPrincipal = "*", Principal = {AWS = ["x"]}}]}`, policy.String())

	parsed, _ = document.Parse(`{"Statement":["of income"]}`)
	_, isPolicy = document.AsPolicy(parsed.Value)
	assert.False(t, isPolicy)
}

func FuzzParse(f *testing.F) {
	f.Add("#cloud-config\na: &x [1, yes]\nb: *x\n---\nc: !Ref d\n")
	f.Add(`{"Statement":[{"Effect":"Allow","Action":"a"}]}`)
	f.Add(document.Encode("a: 1\n", document.Gzip))
	f.Fuzz(func(t *testing.T, text string) {
		if decoded, encoding, err := document.Decode(text); err == nil && len(decoded) >= document.MinEncoded {
			again, _, err := document.Decode(document.Encode(decoded, encoding))
			require.NoError(t, err)
			assert.Equal(t, decoded, again)
		}
		if parsed, isDocument := document.Parse(text); isDocument {
			assert.Positive(t, parsed.Value.Len())
			once, _ := document.AsPolicy(parsed.Value)
			twice, _ := document.AsPolicy(once)
			assert.True(t, once.Equal(twice))
		}
	})
}
