package input

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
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

const byteOrderMark = "\ufeff"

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
	case wideEncoding(head) != nil:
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

// wideEncoding goes by the byte-order mark, or else by two ASCII characters in UTF-16.
func wideEncoding(data []byte) encoding.Encoding {
	ascii := func(low, high int) bool {
		return len(data) >= 4 && data[high] == 0 && '\t' <= data[low] && data[low] <= '~'
	}
	switch {
	case hasPrefix(data, "\xff\xfe\x00\x00", "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case hasPrefix(data, "\xff\xfe", "\xfe\xff"), ascii(0, 1) && ascii(2, 3):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case ascii(1, 0) && ascii(3, 2):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// DecodeText returns text as UTF-8 without a byte-order mark, from that, UTF-16 or UTF-32.
func DecodeText(text []byte) ([]byte, error) {
	if wide := wideEncoding(text); wide != nil {
		return wide.NewDecoder().Bytes(text)
	}
	return bytes.TrimPrefix(text, []byte(byteOrderMark)), nil
}

// isBase64 also looks at what head decodes to, since plain words are base64 too.
func isBase64(head []byte) bool {
	const shortest = 12
	inner, err := decodeBase64(head)
	if err != nil || len(inner) < shortest {
		return false
	}
	isText := !slices.ContainsFunc(inner[:shortest], func(c byte) bool { return c > '~' || c < '\t' })
	return isText || hasPrefix(inner, "tfplan", byteOrderMark) || !slices.Contains([]format{formatText, formatBinary}, formatOf(inner))
}

// decodeBase64 takes either alphabet, any line length, missing padding, and the
// header lines of certutil -encode.
func decodeBase64(text []byte) ([]byte, error) {
	const begin, end = "-----BEGIN CERTIFICATE-----", "-----END"
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte(byteOrderMark)))
	if body, ok := bytes.CutPrefix(text, []byte(begin)); ok {
		text, _, _ = bytes.Cut(body, []byte(end))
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
	}, text)
	digits = bytes.TrimRight(digits, "=")
	if len(digits)%4 == 1 { // cut short, which the layer inside will report
		digits = digits[:len(digits)-1]
	}
	return base64.RawStdEncoding.AppendDecode(nil, digits)
}

func hasPrefix(data []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) })
}

func containsAny(data []byte, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(data, []byte(phrase)) })
}
