package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/planinspect/planinspect/diag"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(name string) string { return string(must(os.ReadFile("../../testdata/corpus/" + name))) }

var (
	planA = sample("lifecycle/tf-1.15.5.plan")
	planB = sample("drift/tf-1.15.5.plan")
	jsonA = strings.TrimSpace(sample("lifecycle/tf-1.15.5.json"))
	jsonB = strings.TrimSpace(sample("drift/tf-1.15.5.json"))
)

type tree = map[string]string

func gzipped(data string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, data))
	return must(&out, w.Close()).String()
}

func zipped(files tree) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for name, data := range files {
		must(io.WriteString(must(w.Create(name)), data))
	}
	return must(&out, w.Close()).String()
}

func tarred(files tree) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for name, data := range files {
		must(0, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))}))
		must(io.WriteString(w, data))
	}
	return must(&out, w.Close()).String()
}

func encoded(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

func wide(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
}

func indented(text string) string {
	var out bytes.Buffer
	return must(&out, json.Indent(&out, []byte(text), "", "  ")).String()
}

func piped(data string) *Finder { return &Finder{Fs: afero.NewOsFs(), Stdin: strings.NewReader(data)} }

// inFolder returns a Finder whose working folder holds files.
func inFolder(t testing.TB, files tree) *Finder {
	dir := t.TempDir()
	for name, data := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(data), 0o600))
	}
	return &Finder{Fs: afero.NewOsFs(), Dir: dir}
}

// outcome lists the plans' names, then "code path" for each warning and error.
func outcome(f *Finder, args ...string) []string {
	sources, notes, err := f.Find(args)
	var lines []string
	for _, source := range sources {
		lines = append(lines, filepath.ToSlash(source.Name))
	}
	for _, d := range notes {
		if d.Severity == diag.Warning {
			lines = append(lines, "warning "+d.Code+" "+filepath.ToSlash(d.Path))
		}
	}
	for _, d := range diag.From(err) {
		lines = append(lines, d.Code+" "+filepath.ToSlash(d.Path))
	}
	return lines
}

func printed(err error) string {
	var out strings.Builder
	for _, d := range diag.From(err) {
		must(0, d.WriteText(&out))
	}
	return out.String()
}
