// Package text is the one place where bytes become text.
package text

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8 without a byte-order mark. Plain UTF-8, which can be a plan of
// hundreds of megabytes, is not copied. Bytes that are not valid UTF-8 are left for the caller to refuse.
func Decode(data []byte) []byte {
	if !IsWide(data) && !bytes.HasPrefix(data, []byte("\ufeff")) {
		return data
	}
	decoded, _, _ := transform.Bytes(decoder(data), data) // these decoders replace what is invalid, and never fail
	return decoded
}

// IsWide reports whether data starts like UTF-16 or UTF-32, whose zero bytes would otherwise pass for binary.
func IsWide(data []byte) bool {
	return startsWith(data, "\xff\xfe") || startsWith(data, "\xfe\xff") || otherDecoder(data) != nil
}

func decoder(data []byte) transform.Transformer {
	if other := otherDecoder(data); other != nil {
		return other
	}
	return unicode.BOMOverride(transform.Nop)
}

// otherDecoder covers the two forms that BOMOverride does not know and that releases have opened:
// UTF-32, and UTF-16 that starts with ASCII instead of a mark. It is nil for all else.
func otherDecoder(data []byte) transform.Transformer {
	switch {
	case len(data) < 4:
		return nil
	case startsWith(data, "\xff\xfe\x00\x00"), startsWith(data, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder()
	case isASCII(data[0], data[1]) && isASCII(data[2], data[3]):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case isASCII(data[1], data[0]) && isASCII(data[3], data[2]):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return nil
}

func isASCII(low, high byte) bool { return high == 0 && '\t' <= low && low <= '~' }

func startsWith(data []byte, prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
