package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/unpack"
)

// needsOutput adds to a check of the arguments that -o was given.
func (a *app) needsOutput(name string, args cobra.PositionalArgs) cobra.PositionalArgs {
	return cobra.MatchAll(args, func(command *cobra.Command, _ []string) error {
		if a.output == "" || a.output == "-" && name == "DIR" {
			return a.usageError(command, errors.New("-o "+name+" is missing"))
		}
		return nil
	})
}

func (a *app) extractCommand() *cobra.Command {
	var configOnly bool
	command := &cobra.Command{
		Use: "extract PLAN -o DIR", Short: "Unpack a plan into a folder, secrets and all",
		Example: "  planinspect extract x.plan -o unpacked\n  planinspect extract --config x.plan -o source",
		Args:    a.needsOutput("DIR", a.takes("PLAN")),
		RunE:    func(_ *cobra.Command, args []string) error { return a.extract(args[0], configOnly) },
	}
	a.addOutputFlags(command, "the folder `DIR` to write into")
	a.addOpenFlags(command)
	command.Flags().BoolVar(&configOnly, "config", false,
		"write only the configuration, as a tree that an editor or a linter can use")
	return command
}

func (a *app) extract(arg string, configOnly bool) error {
	archive, source, err := a.openArchive(arg)
	if err != nil {
		return err
	}
	var files []fsutil.File
	root := "."
	if configOnly {
		files, root, err = unpack.Config(archive)
	} else {
		files, err = unpack.Members(archive)
	}
	if err != nil {
		return input.ExplainDecoding(source.Name, err)
	}
	dir, err := a.outputPath()
	if err != nil {
		return err
	}
	if err := a.writer().Extract(dir, files); err != nil {
		return err
	}
	var hints []string
	if root != "." {
		hints = append(hints, "the root module is in "+filepath.Join(a.output, filepath.FromSlash(root)))
	}
	a.note("extracted", a.output, "wrote "+diff.Count(len(files), "file")+", with any secrets in clear", hints...)
	a.warnIfDecrypted(source.Name, source.Decrypted)
	return nil
}

func (a *app) packCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "pack DIR -o PLAN", Short: "Make a plan file from an extracted folder",
		Example: "  planinspect pack x.d -o y.plan", Args: a.needsOutput("PLAN", a.takes("DIR")),
		RunE: func(_ *cobra.Command, args []string) error { return a.pack(args[0]) },
	}
	a.addOutputFlags(command, "the file `PLAN` to write, or - for standard output")
	a.addLimitFlag(command)
	return command
}

func (a *app) pack(arg string) error {
	dir, notes, err := a.finder.Existing(arg)
	a.tell(notes...)
	if err != nil {
		return err
	}
	data, inputs, err := unpack.Pack(a.Fs, dir, a.limits)
	if err != nil {
		return &diag.Diagnostic{
			Code: "cannot-pack", Summary: "the folder does not make a plan", Path: arg, Resolved: dir, Cause: err,
			Hints: []string{"pack takes a folder that planinspect extract wrote, without --config"},
		}
	}
	a.loader.Inputs = append(a.loader.Inputs, inputs...)
	return a.emitBytes(data)
}
