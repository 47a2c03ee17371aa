package document

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
)

// The errors of Decode.
var (
	ErrNotEncoded = errors.New("not text in base64")
	ErrTooLarge   = errors.New("the text unpacks to too much")
)

const (
	// MinEncoded is the length from which a string is tried as base64. Shorter ones too often decode by chance.
	MinEncoded = 12
	// maxGrowth and leastRoom bound what gzip may unpack to, so that the cost stays in step with the input.
	maxGrowth = 100
	leastRoom = 64 << 10

	gzipStart = "H4sI"
)

// Decode returns the text that a string holds in base64, with or without gzip. Binary data is ErrNotEncoded.
func Decode(encoded string) (string, Encoding, error) {
	if !mayBeEncoded(encoded) {
		return "", Plain, ErrNotEncoded
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	if err != nil {
		return "", Plain, ErrNotEncoded
	}
	encoding := Base64
	if strings.HasPrefix(encoded, gzipStart) {
		encoding = Gzip
		data, err = gunzip(data)
	}
	if err != nil {
		return "", Plain, err
	}
	if !utf8.Valid(data) || hasControls(data) {
		return "", Plain, ErrNotEncoded
	}
	return string(data), encoding, nil
}

// mayBeEncoded rules out most strings by their first bytes, and allocates nothing.
func mayBeEncoded(encoded string) bool {
	if len(encoded) < MinEncoded {
		return false
	}
	if strings.HasPrefix(encoded, gzipStart) {
		return true
	}
	var start [MinEncoded]byte
	var decoded [MinEncoded / 4 * 3]byte
	copy(start[:], encoded)
	size, err := base64.StdEncoding.Decode(decoded[:], start[:])
	if err != nil || hasControls(decoded[:size]) {
		return false
	}
	for cut := range utf8.UTFMax { // the last character may go on
		if utf8.Valid(decoded[:max(0, size-cut)]) {
			return true
		}
	}
	return false
}

func hasControls(data []byte) bool {
	for _, c := range data {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\x1b' {
			return true
		}
	}
	return false
}

func gunzip(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, ErrNotEncoded
	}
	room := max(leastRoom, maxGrowth*len(packed))
	data, err := io.ReadAll(io.LimitReader(reader, int64(room)+1))
	switch {
	case len(data) > room:
		return nil, ErrTooLarge
	case err != nil:
		return nil, ErrNotEncoded
	}
	return data, nil
}

// Encode is the reverse of Decode, for Base64 and Gzip.
func Encode(text string, encoding Encoding) string {
	if encoding != Gzip {
		return base64.StdEncoding.EncodeToString([]byte(text))
	}
	var packed bytes.Buffer
	// A poor ratio keeps the result within what Decode unpacks.
	writer, _ := gzip.NewWriterLevel(&packed, gzip.HuffmanOnly) // the level is valid
	_, _ = io.WriteString(writer, text)                         // a buffer takes all
	_ = writer.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}
