package cli_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
)

var (
	// shellBlock matches commands, and the excerpt of their output that may follow.
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```(?:\n\n```(?:text)?\n(.*?)```)?")
	ourCommand = regexp.MustCompile(`(?m)(?:^|[|(] *|^ +)(?:planinspect|go run \./cmd/planinspect) ([^|#>)\n]*)`)
	shellWord  = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
)

// runExamples runs our commands in a script, in a folder that has the files they name, and returns what they print.
func runExamples(t *testing.T, script string) (output string) {
	const stack = "aws-stack/tf-1.15.5.plan"
	settings := regexp.MustCompile("(?s)```hcl\n(.*?)```").FindStringSubmatch(fileText(t, plantest.Path("../../docs/check.md")))[1]
	files := map[string]string{}
	for _, name := range []string{"x.plan", "approved.plan", "new.plan", "live/app/tfplan", "live/db/tfplan", "approved/app/tfplan", "plans/db/tfplan"} {
		files[name] = stack
	}
	t.Chdir(tree(t, files))
	require.NoError(t, afero.WriteFile(afero.NewOsFs(), "planinspect.hcl", []byte(settings), 0o600))
	endsWith(t, 0, "extract", "x.plan", "-o", "x.d")
	endsWith(t, 0, "cat", "x.plan", "tfstate", "-o", "current.tfstate")
	endsWith(t, 0, "cat", "x.plan", ".terraform.lock.hcl", "-o", ".terraform.lock.hcl")
	for _, command := range ourCommand.FindAllStringSubmatch(strings.ReplaceAll(script, "\\\n", " "), -1) {
		args := shellWord.FindAllString(command[1], -1)
		for i, arg := range args {
			args[i] = strings.Trim(arg, `'"`)
			if bundled, found := strings.CutPrefix(arg, "testdata/corpus/"); found {
				args[i] = plantest.Path(bundled)
			}
		}
		c := (&call{stdin: string(plantest.Read(t, stack))}).run(args...)
		assert.NotEqual(t, 1, c.status, "%q said: %s", args, c.stderr.String())
		output += c.stdout.String()
	}
	return output
}

func TestTheExamplesInTheDocsWork(t *testing.T) {
	pages, err := afero.Glob(afero.NewOsFs(), plantest.Path("../../docs/*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range append(pages, plantest.Path("../../README.md")) {
		for _, block := range shellBlock.FindAllStringSubmatch(fileText(t, page), -1) {
			t.Run(filepath.Base(page), func(t *testing.T) {
				output := runExamples(t, block[1])
				for line := range strings.Lines(block[2]) {
					assert.Contains(t, output, line)
				}
			})
		}
	}
}

func TestEveryHelpHasExamplesThatWork(t *testing.T) {
	_, list, _ := strings.Cut(printed(t, "--help"), "Available Commands:\n")
	list, _, _ = strings.Cut(list, "\n\n")
	require.Contains(t, list, "redact")
	for line := range strings.Lines(list) {
		name := strings.Fields(line)[0]
		t.Run(name, func(t *testing.T) {
			_, examples, found := strings.Cut(printed(t, name, "--help"), "Examples:\n")
			require.True(t, found)
			examples, _, _ = strings.Cut(examples, "\n\n")
			require.True(t, slices.Contains(strings.Fields(examples), name))
			runExamples(t, examples)
		})
	}
}
