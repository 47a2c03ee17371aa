package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/planfile"
)

// openArchive opens one saved plan without decoding it, so that even a damaged one can be taken apart.
func (a *app) openArchive(arg string) (*planfile.Archive, input.Source, error) {
	found, err := a.loader.Find([]string{arg})
	if err != nil {
		return nil, input.Source{}, err
	}
	var saved []input.Source
	var names []string
	for _, source := range found {
		if !source.IsJSON {
			saved, names = append(saved, source), append(names, source.Name)
		}
	}
	switch {
	case len(saved) == 0:
		return nil, input.Source{}, &diag.Diagnostic{
			Code: "json-plan", Summary: "this is the output of show -json, which has no members", Path: arg,
			Hints: []string{"give the file that plan -out wrote"},
		}
	case len(saved) > 1:
		return nil, input.Source{}, severalPlans(arg, names)
	}
	archive, err := planfile.ParseArchive(saved[0].Data, a.limits)
	if err != nil {
		return nil, input.Source{}, input.ExplainDecoding(saved[0].Name, err)
	}
	return archive, saved[0], nil
}

func (a *app) warnIfDecrypted(name string, wasEncrypted bool) {
	if wasEncrypted {
		a.tell(planset.WrittenInClear(name))
	}
}

func (a *app) lsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "ls PLAN", Short: "List the files inside a plan", Example: "  planinspect ls x.plan",
		Args: a.takes("PLAN"),
		RunE: func(_ *cobra.Command, args []string) error {
			archive, _, err := a.openArchive(args[0])
			if err != nil {
				return err
			}
			return a.list(archive.Members())
		},
	}
	a.addReportFlags(command, "text", "json")
	a.addOpenFlags(command)
	return command
}

func (a *app) list(members []planfile.Member) error {
	type entry struct {
		Name string `json:"name"`
		Size int64  `json:"size"`
	}
	var entries []entry
	var text []byte
	for _, member := range members {
		entries = append(entries, entry{member.Name, member.Size})
		text = fmt.Appendf(text, "%10d  %s\n", member.Size, diag.EscapeInline(member.Name))
	}
	if a.format == "json" {
		return emitJSON(a, map[string][]entry{"members": entries})
	}
	return a.emitBytes(text)
}

func (a *app) catCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "cat PLAN MEMBER", Short: "Print one file from inside a plan, secrets and all",
		Example: "  planinspect cat x.plan tfconfig/m-/main.tf\n  planinspect cat x.plan tfstate -o state.json",
		Args:    a.takes("PLAN", "MEMBER"),
		RunE:    func(_ *cobra.Command, args []string) error { return a.cat(args[0], args[1]) },
	}
	a.addOutputFlags(command, "write to `FILE` instead of standard output")
	a.addOpenFlags(command)
	return command
}

func (a *app) cat(arg, name string) error {
	archive, source, err := a.openArchive(arg)
	if err != nil {
		return err
	}
	if !archive.Has(name) {
		name = strings.ReplaceAll(name, `\`, "/") // as a Windows user would type it
	}
	content, err := archive.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return &diag.Diagnostic{
			Code: "no-such-member", Summary: "the plan has no member " + name, Path: source.Name,
			Hints: []string{"planinspect ls lists them"},
		}
	} else if err != nil {
		return input.ExplainDecoding(source.Name, err)
	}
	if err := a.emitBytes(content); err != nil {
		return err
	}
	a.warnIfDecrypted(source.Name, source.Decrypted)
	return nil
}

// emitBytes writes data unchanged. What a terminal would take for commands never goes to one.
func (a *app) emitBytes(data []byte) error {
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if a.toTerminal() &&
		(!utf8.Valid(data) || bytes.ContainsFunc(bytes.ReplaceAll(data, []byte("\r\n"), nil), isControl)) {
		return &diag.Diagnostic{
			Code: "binary-to-terminal", Summary: "the output is binary, and would garble the terminal",
			Hints: []string{"write it to a file with -o FILE"},
		}
	}
	return a.emit(func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func (a *app) toTerminal() bool {
	switch strings.ToLower(a.output) {
	case "", "-", "/dev/stdout":
		return a.run.Stdout.IsTerminal()
	case "/dev/stderr":
		return a.run.Stderr.IsTerminal()
	}
	return a.output == "/dev/tty" || strings.EqualFold(a.output, "con")
}
