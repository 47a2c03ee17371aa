package action_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// recipe returns the first block of a language under a heading of docs/ci.md.
func recipe(t *testing.T, heading, language string) string {
	t.Helper()
	_, section, _ := strings.Cut(read(t, "../docs/ci.md"), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(section)
	require.NotNil(t, block, heading)
	return block[1]
}

// job is a folder in which scripts run. Programs in it come first on the path, and then the planinspect in bin.
type job struct{ dir, bin string }

func (j job) path(name string) string { return filepath.Join(j.dir, name) }

func (j job) run(t *testing.T, script string, env ...string) (status int, log string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", "-c", script)
	command.Dir = j.dir
	command.Env = append([]string{"PATH=" + j.dir + ":" + j.bin + ":" + os.Getenv("PATH")}, env...)
	output, err := command.CombinedOutput()
	if err != nil {
		require.ErrorAs(t, err, new(*exec.ExitError))
	}
	return command.ProcessState.ExitCode(), string(output)
}

func testRecipes(t *testing.T, bin string) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("the recipes need jq")
	}
	t.Run("tags", func(t *testing.T) { testTagRecipe(t, job{t.TempDir(), bin}) })
	t.Run("comment", func(t *testing.T) { testCommentRecipe(t, job{t.TempDir(), bin}) })
	t.Run("gitlab", func(t *testing.T) { testGitLabRecipe(t, job{t.TempDir(), bin}) })
}

func testTagRecipe(t *testing.T, j job) {
	const heading = "Apply a tag-only plan, and hold all others"
	const applied, held = "terraform apply x.plan\n", "held for approval\n"
	write(t, j.path("tags-only.hcl"), recipe(t, heading, "hcl"))
	write(t, j.path("terraform"), "#!/bin/sh\necho terraform \"$@\"\n")
	script := recipe(t, heading, "bash")

	const old, now = `{"name": "a", "tags": {"Team": "a"}}`, `{"name": "a", "tags": {"Team": "b"}}`
	also := func(change *planfile.ResourceChange) func(*planfile.Plan) {
		return func(plan *planfile.Plan) { plan.Changes = append(plan.Changes, change) }
	}
	action := func(action planfile.Action) func(*planfile.Plan) {
		return func(plan *planfile.Plan) { plan.Changes[0].Action = action }
	}
	for name, c := range map[string]struct {
		edit func(*planfile.Plan)
		want string
	}{
		"tags alone":     {func(*planfile.Plan) {}, applied},
		"another update": {also(plantest.Change(t, "acme_queue.b", old, `{"name": "b", "tags": {"Team": "b"}}`)), held},
		"a create":       {also(plantest.Change(t, "acme_queue.b", "null", now)), held},
		"a delete":       {also(plantest.Change(t, "acme_queue.b", old, "null")), held},
		"a replacement":  {action(planfile.DeleteThenCreate), held},
		"a forget":       {action(planfile.Forget), held},
		"a read":         {action(planfile.Read), held},
		"an import":      {func(plan *planfile.Plan) { plan.Changes[0].Import = &planfile.Import{ID: "a"} }, held},
		"a target":       {func(plan *planfile.Plan) { plan.Targets = []string{"acme_queue.a"} }, held},
		"a failure":      {func(plan *planfile.Plan) { plan.Errored = true }, held},
		"a move": {func(plan *planfile.Plan) {
			plan.Changes[0].MovedFrom = &planfile.Address{Mode: planfile.ManagedResource, Type: "acme_queue", Name: "b"}
		}, held},
		"an output": {func(plan *planfile.Plan) {
			change := planfile.Change{Action: planfile.Create, After: value.Ready(value.NewString("a"))}
			plan.Outputs = []*planfile.OutputChange{{Name: "team", Change: change}}
		}, held},
	} {
		plan := plantest.New("", plantest.Change(t, "acme_queue.a", old, now))
		c.edit(plan)
		write(t, j.path("x.plan"), read(t, plantest.Save(t, plan)))
		status, log := j.run(t, script)
		assert.Zero(t, status, name)
		assert.True(t, strings.HasSuffix(log, c.want), "%s:\n%s", name, log)
	}

	for _, damaged := range []string{"tags-only.hcl", "x.plan"} {
		write(t, j.path(damaged), "damaged")
		status, log := j.run(t, script)
		assert.NotZero(t, status, damaged)
		assert.NotContains(t, log, applied, damaged)
	}
}

// fakeGH answers the three calls of the recipe from comments.json, in pages of one comment.
const fakeGH = `#!/usr/bin/env bash
set -euo pipefail
save() { jq --rawfile body "${7#body=@}" "$filter" comments.json >next.json && mv next.json comments.json; }
case $* in
"api --paginate repos/o/r/issues/7/comments --jq "*) jq -c '.[] | [.]' comments.json | jq -r "$5" ;;
"api --silent --method POST repos/o/r/issues/7/comments --field body=@"*)
  filter='. + [{id: (length + 1), user: {login: "github-actions[bot]"}, $body}]' save "$@" ;;
"api --silent --method PATCH repos/o/r/issues/comments/"*" --field body=@"*)
  filter="(.[] | select(.id == ${5##*/})).body = \$body" save "$@" ;;
*) exit 64 ;;
esac
`

func testCommentRecipe(t *testing.T, j job) {
	write(t, j.path("gh"), fakeGH)
	write(t, j.path("comments.json"), `[
		{"id": 1, "user": {"login": "someone"}, "body": "a copy\n<!-- planinspect -->"},
		{"id": 2, "user": {"login": "github-actions[bot]"}, "body": "<!-- planinspect --> is another tool's marker"}]`)
	script := recipe(t, "One comment for each pull request", "bash")
	env := []string{"GITHUB_REPOSITORY=o/r", "NUMBER=7", "REPORT=the report.md"}

	type comment struct{ Body string }
	for _, scenario := range []string{"aws-stack", "no-changes", "destroy"} {
		write(t, j.path("x.plan"), string(plantest.Read(t, scenario+"/tf-1.15.5.plan")))
		status, log := j.run(t, `planinspect show --format markdown x.plan >"$REPORT"`+"\n"+script, env...)
		require.Zero(t, status, log)
		var comments []comment
		require.NoError(t, json.Unmarshal([]byte(read(t, j.path("comments.json"))), &comments))
		assert.Equal(t, []comment{
			{"a copy\n<!-- planinspect -->"}, {"<!-- planinspect --> is another tool's marker"}, {read(t, j.path("the report.md"))},
		}, comments, scenario)
	}

	write(t, j.path("gh"), "#!/bin/sh\necho \"$2\"  >&2\nexit 1\n")
	status, log := j.run(t, script, env...)
	assert.Equal(t, 1, status)
	assert.Equal(t, "--paginate\n", log, "a list that fails must not add a second comment")
}

func testGitLabRecipe(t *testing.T, j job) {
	yaml := recipe(t, "GitLab Code Quality", "yaml")
	parts := regexp.MustCompile(`(?s)script:\s+- ([^\n]+).*codequality: (\S+)`).FindStringSubmatch(yaml)
	require.NotNil(t, parts)
	require.NoError(t, files.Mkdir(j.path("infra"), 0o700))
	for scenario, want := range map[string]struct {
		status int
		first  string
	}{
		"aws-stack":  {0, "data-loss major infra/main.tf:49\n"},
		"errored":    {3, "errored-plan critical infra/x.plan:1\n"},
		"no-changes": {0, ""},
	} {
		write(t, j.path("infra/x.plan"), string(plantest.Read(t, scenario+"/tf-1.15.5.plan")))
		status, log := j.run(t, parts[1])
		assert.Equal(t, want.status, status, log)
		status, first := j.run(t, `jq -r '.[:1][] | "\(.check_name) \(.severity) \(.location.path):\(.location.lines.begin)"' `+parts[2])
		assert.Zero(t, status)
		assert.Equal(t, want.first, first)
	}
}
