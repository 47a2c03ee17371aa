package text_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/planinspect/planinspect/internal/text"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	const want = "{\"é\": \"東京 \U0001F600 \ufeff\"}\r\n"
	for _, form := range []encoding.Encoding{
		unicode.UTF8,
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		data, err := form.NewEncoder().Bytes([]byte(want))
		require.NoError(t, err)
		assert.Equal(t, want, string(text.Decode(data)), form)
		assert.Equal(t, form != unicode.UTF8 && form != unicode.UTF8BOM, text.IsWide(data), form)
	}
}

func TestALegacyCodePageIsLeftAsItIs(t *testing.T) {
	assert.Equal(t, "caf\xe9", string(text.Decode([]byte("caf\xe9"))))
	assert.Equal(t, "caf\xe9", string(text.Decode([]byte("\ufeffcaf\xe9"))))
}

func TestPlainTextIsNotCopied(t *testing.T) {
	data := []byte("plain")
	assert.Same(t, &data[0], &text.Decode(data)[0])
}
