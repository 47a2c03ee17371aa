package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// convertCommand is "convert FROM TO FORM...". It does to a file, in order, what happens to plans on their way.
func convertCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 3 {
		ts.Fatalf("usage: convert FROM TO FORM...")
	}
	data := []byte(ts.ReadFile(args[0]))
	for _, form := range args[2:] {
		var err error
		data, err = convert(data, form)
		ts.Check(err)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o600))
}

func convert(data []byte, form string) ([]byte, error) {
	var out bytes.Buffer
	switch form {
	case "gzip":
		w := gzip.NewWriter(&out)
		_, err := w.Write(data)
		err = errors.Join(err, w.Close())
		return out.Bytes(), err
	case "zip":
		w := zip.NewWriter(&out)
		member, err := w.Create("out/x")
		if err == nil {
			_, err = member.Write(data)
		}
		err = errors.Join(err, w.Close())
		return out.Bytes(), err
	case "base64":
		return base64.StdEncoding.AppendEncode(nil, data), nil
	case "bom":
		return unicode.UTF8BOM.NewEncoder().Bytes(data)
	case "utf16":
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	case "cp437": // how PowerShell 5.1 reads a program's output
		return charmap.CodePage437.NewDecoder().Bytes(data)
	case "crlf":
		return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")), nil
	case "log":
		return fmt.Appendf(nil, "[command]terraform show -json x.plan\n%[1]s\n::debug::stdout: %[1]s\n::debug::exitcode: 0\n", bytes.TrimSpace(data)), nil
	case "half":
		return data[:len(data)/2], nil
	}
	return nil, fmt.Errorf("there is no form %q", form)
}
