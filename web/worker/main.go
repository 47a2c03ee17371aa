//go:build js && wasm

// Command worker is package inspect for the browser page. It runs in a web worker, where web/worker.js calls the two
// functions that it exports. Each returns an object whose diagnostics read as the command prints them.
package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strings"
	"syscall/js"
	"time"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/inspect"
)

// session holds the plans that were opened last.
type session struct{ plans *inspect.Plans }

func main() {
	s := &session{}
	export("openPlans", s.open)
	export("redactPlans", s.redact)
	select {}
}

func export(name string, work func(request, reply js.Value) error) {
	js.Global().Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		reply := newObject()
		reply.Set("diagnostics", js.Global().Get("Array").New())
		err := diag.Catch(func() error { return work(args[0], reply) })
		tell(reply, diag.From(err))
		return reply
	}))
}

func newObject() js.Value { return js.Global().Get("Object").New() }

func tell(reply js.Value, diagnostics []*diag.Diagnostic) {
	for _, d := range diagnostics {
		var text strings.Builder
		_ = d.WriteText(&text) // memory takes every write
		told := newObject()
		told.Set("code", d.Code)
		told.Set("path", diag.EscapeInline(d.Path))
		told.Set("severity", string(cmp.Or(d.Severity, diag.Error)))
		told.Set("text", text.String())
		reply.Get("diagnostics").Call("push", told)
	}
}

func toJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// open takes {files: [{name, data}], passphrase, progress}, and gives {data}, the HTML report.
func (s *session) open(request, reply js.Value) error {
	s.plans = nil
	fsys := afero.NewMemMapFs()
	names, err := store(fsys, request.Get("files"))
	if err != nil {
		return err
	}
	plans, err := inspect.OpenAll(names, inspect.Options{
		Fs: fsys, Passphrase: request.Get("passphrase").String(), KeepGoing: true,
		Progress: func(done, total int) { request.Call("progress", done, total) },
	})
	if err != nil {
		return err
	}
	var report bytes.Buffer
	err = plans.Write(&report, inspect.HTML, inspect.ReportOptions{})
	tell(reply, plans.Diagnostics())
	if err != nil {
		return err
	}
	s.plans = plans
	reply.Set("data", toJS(report.Bytes()))
	return nil
}

// store puts the files into a file system. A browser gives no folders, so one whose name is taken gets a number.
func store(fsys afero.Fs, files js.Value) (names []string, err error) {
	taken := map[string]bool{}
	for i := range files.Length() {
		file := files.Index(i)
		data := make([]byte, file.Get("data").Length())
		js.CopyBytesToGo(data, file.Get("data"))
		name := unused(file.Get("name").String(), taken)
		if err := afero.WriteFile(fsys, name, data, 0o600); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

func unused(name string, taken map[string]bool) string {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
	taken[name] = true
	return name
}

// redact gives {name, data, replaced, dropped}: the copy of one plan, or a zip of the copies of several.
func (s *session) redact(_, reply js.Value) error {
	copies, err := s.plans.Redact(inspect.RedactOptions{})
	if err != nil {
		return err
	}
	name, data := path.Base(fileName(copies[0])), copies[0].Data
	if len(copies) > 1 {
		name = "redacted-plans.zip"
		data, err = zipped(copies)
	}
	if err != nil {
		return err
	}
	replaced := 0
	var dropped []string
	for _, c := range copies {
		replaced += c.Replaced
		dropped = append(dropped, c.Dropped...)
	}
	reply.Set("name", name)
	reply.Set("data", toJS(data))
	reply.Set("replaced", replaced)
	reply.Set("dropped", strings.Join(dropped, "; "))
	return nil
}

// fileName stays below the folder that it is unpacked in, whatever an archive called the plan.
func fileName(c inspect.Copy) string {
	name := path.Clean("/" + strings.NewReplacer(`\`, "/", ":", "-").Replace(c.Plan))[1:]
	name = cmp.Or(strings.TrimSuffix(name, path.Ext(name)), "plan")
	if c.IsJSON {
		return name + ".redacted.json"
	}
	return name + ".redacted.plan"
}

func zipped(copies []inspect.Copy) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	taken := map[string]bool{}
	for _, c := range copies {
		header := &zip.FileHeader{Name: unused(fileName(c), taken), Method: zip.Deflate, Modified: time.Now()}
		member, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := member.Write(c.Data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}
