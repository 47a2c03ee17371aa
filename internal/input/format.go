package input

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/planinspect/planinspect/internal/text"
	"github.com/planinspect/planinspect/planfile"
)

// format is the outermost layer of some bytes, named as users know it.
type format string

const (
	formatZip     format = "zip"
	formatTar     format = "tar"
	formatGzip    format = "gzip"
	formatBase64  format = "base64"
	formatUnicode format = "UTF-16 or UTF-32"
	formatText    format = "text"
	formatBinary  format = "binary"
)

// formatOf looks only at the head of data.
func formatOf(data []byte) format {
	const tarMagicAt = 257
	head := data[:min(len(data), 1024)]
	switch {
	case hasPrefix(head, "PK\x03\x04", "PK\x05\x06"):
		return formatZip
	case hasPrefix(head, "\x1f\x8b"):
		return formatGzip
	case len(head) > tarMagicAt && hasPrefix(head[tarMagicAt:], "ustar\x00", "ustar  \x00"):
		return formatTar
	case text.IsWide(head):
		return formatUnicode
	case bytes.IndexByte(head, 0) >= 0:
		return formatBinary
	case isBase64(head):
		return formatBase64
	}
	return formatText
}

func isHopeless(head []byte) bool { return formatOf(head) == formatBinary }

func gunzip(data []byte) func() (io.Reader, error) {
	return func() (io.Reader, error) { return gzip.NewReader(bytes.NewReader(data)) }
}

// isBase64 also looks at what head decodes to, since plain words are base64 too.
func isBase64(head []byte) bool {
	const shortest = 12
	inner, err := decodeBase64(head)
	if err != nil && contentOf(err) != planfile.ContentExtraBytes || len(inner) < shortest {
		return false
	}
	if !slices.Contains([]format{formatText, formatBinary}, formatOf(inner)) || hasPrefix(inner, "tfplan") {
		return true
	}
	start := text.Decode(inner[:shortest])
	return !slices.ContainsFunc(start, func(c byte) bool { return c > '~' || c < '\t' })
}

// decodeBase64 takes either alphabet, any line length, missing padding, and the
// header lines of certutil -encode.
func decodeBase64(data []byte) ([]byte, error) {
	const begin, end = "-----BEGIN CERTIFICATE-----", "-----END"
	data = bytes.TrimSpace(text.Decode(data))
	var after []byte
	if body, ok := bytes.CutPrefix(data, []byte(begin)); ok {
		data, after, _ = bytes.Cut(body, []byte(end))
	}
	digits := bytes.Map(func(r rune) rune {
		switch r {
		case ' ', '\t', '\r', '\n':
			return -1
		case '-':
			return '+'
		case '_':
			return '/'
		}
		return r
	}, data)
	digits = bytes.TrimRight(digits, "=")
	if len(digits)%4 == 1 { // cut short, which the layer inside will report
		digits = digits[:len(digits)-1]
	}
	decoded, err := base64.RawStdEncoding.AppendDecode(nil, digits)
	if err == nil && len(after) > len(" CERTIFICATE-----") {
		err = extraBytes("base64 with other text after its last line, as when files are joined")
	}
	return decoded, err
}

func hasPrefix(data []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) })
}

func containsAny(data []byte, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(data, []byte(phrase)) })
}
