package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/pathutil"
)

type pathFacts struct {
	Path      string                       `json:"path"`
	OS        pathutil.OS                  `json:"os"`
	Kind      pathutil.Kind                `json:"kind"`
	Full      string                       `json:"full"`
	Device    string                       `json:"device,omitempty"`
	StandsFor string                       `json:"stands_for,omitempty"`
	Spellings map[pathutil.Spelling]string `json:"spellings"`
	Problems  []pathutil.Problem           `json:"problems"`
}

func (a *app) pathCommand() *cobra.Command {
	var system string
	var context pathutil.Context
	command := &cobra.Command{
		Use: "path PATH", Short: "Explain a path: its kind, what it resolves to, and what is unportable in it",
		Example: `  planinspect path ../out/x.plan
  planinspect path --os windows --cwd 'C:\repo' --drive-cwd 'D:\data' 'D:x.plan'`,
		Args: a.takes("PATH"),
		RunE: func(_ *cobra.Command, args []string) error {
			context.OS = pathutil.OS(system)
			if context.Dir == "" && context.OS != pathutil.Host() && !context.OS.IsAbs(args[0]) {
				context.Dir = map[pathutil.OS]string{pathutil.Windows: `C:\`, pathutil.POSIX: "/"}[context.OS]
				a.note("assumed-folder", "", "taking "+context.Dir+" as the working folder; --cwd gives another")
			}
			facts, err := explainPath(context, args[0])
			if err != nil {
				return &diag.Diagnostic{
					Code: "bad-path", Summary: "cannot resolve the path", Path: args[0], Cause: err,
					Hints: []string{"a path that is not absolute needs --cwd with an absolute path of the same system"},
				}
			}
			if a.format == "json" {
				return emitJSON(a, facts)
			}
			return a.emit(facts.writeText)
		},
	}
	a.addReportFlags(command, "text", "json")
	addChoice(command, &system, "os", "whose rules apply", string(pathutil.Windows), string(pathutil.POSIX))
	system, command.Flag("os").DefValue = string(pathutil.Host()), string(pathutil.Host())
	command.Flags().StringVar(&context.Dir, "cwd", "", "the working folder `DIR`; by default this process's")
	command.Flags().StringArrayVar(&context.DriveDirs, "drive-cwd", nil,
		"the working folder `DIR` of another drive (repeatable)")
	return command
}

func explainPath(context pathutil.Context, path string) (facts pathFacts, err error) {
	system := context.OS
	if context.Dir == "" && system == pathutil.Host() {
		current, err := pathutil.Current()
		if err != nil {
			return facts, err
		}
		context.Dir, context.DriveDirs = current.Dir, append(context.DriveDirs, current.DriveDirs...)
	}
	facts = pathFacts{
		Path: path, OS: system, Kind: system.Kind(path), Spellings: map[pathutil.Spelling]string{},
		Problems: append([]pathutil.Problem{}, system.Problems(path)...),
	}
	if facts.Full, err = context.Full(path); err != nil {
		return facts, err
	}
	if system == pathutil.Windows {
		facts.Device, _ = pathutil.DeviceName(path)
	}
	if native, _, ok := system.Unspell(path); ok {
		facts.StandsFor = native
	}
	for _, spelling := range pathutil.Spellings() {
		if text, ok := system.Spell(facts.Full, spelling); ok {
			facts.Spellings[spelling] = text
		}
	}
	return facts, nil
}

func (f pathFacts) writeText(w io.Writer) error {
	var text strings.Builder
	row := func(name, content string) {
		if content != "" {
			fmt.Fprintf(&text, "%-12s%s\n", name+":", diag.EscapeInline(content))
		}
	}
	row("path", f.Path)
	row("kind", fmt.Sprintf("%s (%s)", f.Kind, f.OS))
	row("full", f.Full)
	row("device", f.Device)
	row("may mean", f.StandsFor)
	for _, spelling := range pathutil.Spellings() {
		row(string(spelling), f.Spellings[spelling])
	}
	for _, problem := range f.Problems {
		row("unportable", problem.Message)
	}
	if len(f.Problems) == 0 {
		row("portable", "yes")
	}
	_, err := io.WriteString(w, text.String())
	return err
}
