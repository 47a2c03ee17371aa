// Command build writes the browser page: one file that holds its styles, its scripts, an example, and package inspect
// as WebAssembly. Run it anywhere in the module:
//
//	go run ./web/build -o planinspect.html
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/spf13/afero"
)

const (
	module  = "github.com/planinspect/planinspect"
	example = "testdata/corpus/aws-stack/tf-1.15.5.plan"
	maxSize = 12_000_000
)

// page is what web/page.html is filled with. Nothing is escaped, since a script must keep its hash.
type page struct {
	Version, Style, Script string
	// Worker, Program and Example are base64, and Program is gzip inside that.
	Worker, Program, Example string
}

// ScriptHash lets the content security policy allow this script and no other.
func (p page) ScriptHash() string {
	hash := sha256.Sum256([]byte(p.Script))
	return base64.StdEncoding.EncodeToString(hash[:])
}

func main() {
	log.SetFlags(0)
	output := flag.String("o", "planinspect.html", "write the page to `FILE`")
	version := flag.String("version", "(devel)", "the `VERSION` that the page states")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("the argument %q is one too many; name the page with -o", flag.Arg(0))
	}
	if err := build(afero.NewOsFs(), *output, *version); err != nil {
		log.Fatal("cannot build the page: ", err)
	}
}

func build(fsys afero.Fs, output, version string) error {
	root, err := goCommand("list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return err
	}
	goRoot, err := goCommand("env", "GOROOT")
	if err != nil {
		return err
	}
	program, err := compile(fsys)
	if err != nil {
		return err
	}
	var errs []error
	read := func(folder, name string) string {
		data, err := afero.ReadFile(fsys, filepath.Join(folder, filepath.FromSlash(name)))
		errs = append(errs, err)
		return string(data)
	}
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	content := page{
		Version: version,
		Style:   read(root, "internal/report/page.css") + read(root, "web/page.css"),
		// As a function, the report's own script can run once for each report.
		Script: "function reportScript() {\n" + read(root, "internal/report/page.js") + "}\n" +
			read(root, "web/page.js"),
		Worker:  encode(read(goRoot, "lib/wasm/wasm_exec.js") + read(root, "web/worker.js")),
		Program: encode(program),
		Example: encode(read(root, example)),
	}
	layout := read(root, "web/page.html")
	if err := errors.Join(errs...); err != nil {
		return err
	}
	filled, err := fill(layout, content)
	if err != nil {
		return err
	}
	return afero.WriteFile(fsys, output, filled, 0o666)
}

func fill(layout string, content page) ([]byte, error) {
	parsed, err := template.New("page").Parse(layout)
	if err != nil {
		return nil, err
	}
	var filled bytes.Buffer
	if err := parsed.Execute(&filled, content); err != nil {
		return nil, err
	}
	if filled.Len() > maxSize {
		return nil, fmt.Errorf("it has %d bytes, and may have %d", filled.Len(), maxSize)
	}
	return filled.Bytes(), nil
}

// compile returns the worker as WebAssembly, in gzip.
func compile(fsys afero.Fs) (string, error) {
	folder, err := afero.TempDir(fsys, "", "planinspect-web")
	if err != nil {
		return "", err
	}
	defer func() { _ = fsys.RemoveAll(folder) }() // the system clears what is left
	file := filepath.Join(folder, "worker.wasm")
	_, err = goCommand("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", file, module+"/web/worker")
	if err != nil {
		return "", err
	}
	program, err := afero.ReadFile(fsys, file)
	if err != nil {
		return "", err
	}
	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(program)
	err = errors.Join(err, packer.Close())
	return packed.String(), err
}

// goCommand runs go for the browser's platform, and returns what it printed.
func goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}
