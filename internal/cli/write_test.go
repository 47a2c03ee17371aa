package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func fileText(t *testing.T, path ...string) string {
	t.Helper()
	data, err := afero.ReadFile(afero.NewOsFs(), filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

func membersOf(t *testing.T, data string) map[string]string {
	t.Helper()
	archive, err := planfile.ParseArchive([]byte(data), planfile.Limits{})
	require.NoError(t, err)
	all := map[string]string{}
	for _, member := range archive.Members() {
		content, err := archive.Read(member.Name)
		require.NoError(t, err)
		all[member.Name] = string(content)
	}
	return all
}

func TestPackGivesBackWhatExtractWrote(t *testing.T) {
	for _, name := range []string{"lifecycle/tf-0.12.31", "windows-made/tf-1.5.7", "syntax/tofu-1.11.5"} {
		plan, dir := plantest.Path(name+".plan"), filepath.Join(t.TempDir(), "x.d")
		endsWith(t, 0, "extract", plan, "-o", dir)
		assert.Equal(t, membersOf(t, fileText(t, plan)), membersOf(t, printed(t, "pack", dir, "-o", "-")), name)
		assert.Equal(t, fileText(t, dir, "tfstate"), printed(t, "cat", plan, "tfstate"))
		assert.Contains(t, endsWith(t, 1, "extract", plan, "-o", dir).stderr.String(), "--force")
		endsWith(t, 1, "pack", dir, "--force", "-o", filepath.Join(dir, "tfplan"))

		require.NoError(t, afero.WriteFile(afero.NewOsFs(), filepath.Join(dir, "tfstate"), []byte("{"), 0o600))
		assert.Contains(t, endsWith(t, 1, "pack", dir, "-o", dir+".plan").stderr.String(), "tfstate: bad JSON")
		assert.NoFileExists(t, dir+".plan")
	}
}

func TestExtractConfigMakesATree(t *testing.T) {
	dir := t.TempDir()
	endsWith(t, 0, "extract", "--config", plantest.Path("windows-made/tf-1.5.7.plan"), "-o", dir)
	assert.Equal(t, "resource \"terraform_data\" \"where\" {\r\n  input = path.module\r\n}\r\n", fileText(t, dir, "modules", "inner", "main.tf"))

	plan := plantest.New("# root")
	plan.Archive.Set(planfile.ManifestMember, []byte(`[{"Key":"","Dir":"."},{"Key":"a","Dir":"..\\..\\shared"},{"Key":"b","Dir":"../../shared"},{"Key":"c","Dir":"C:\\mods\\c"}]`))
	for _, key := range []string{"a", "b", "c"} {
		plan.Archive.Set(planfile.SourceModule{Key: key}.Member("main.tf"), []byte("# module"))
	}
	dir = t.TempDir()
	assert.Contains(t, endsWith(t, 0, "extract", "--config", plantest.Save(t, plan), "-o", dir).stderr.String(), "the root module is in")
	assert.Equal(t, "# root", fileText(t, dir, "root", "root", "main.tf"))
	assert.Equal(t, "# module", fileText(t, dir, "shared", "main.tf"))
	assert.Equal(t, "# module", fileText(t, dir, "root", "root", "external", "mods", "c", "main.tf"))
}

func TestBinaryNeverReachesATerminal(t *testing.T) {
	plan := plantest.Path("windows-made/tf-1.5.7.plan")
	for command, status := range map[string]int{"cat PLAN tfplan": 1, "redact PLAN -o -": 1, `cat PLAN tfconfig\m-\main.tf`: 0, "ls PLAN": 0} {
		args := strings.Fields(command)
		args[1] = plan
		c := (&call{stdout: screen{terminal: true}}).run(args...)
		assert.Equal(t, status, c.status, command)
		assert.Equal(t, status == 0, c.stdout.Len() > 0, command)
	}
}

func TestRedactKeepsTheChangesAndNoSecret(t *testing.T) {
	copied := filepath.Join(t.TempDir(), "safe")
	for _, name := range plantest.Names(t) {
		forms := []string{".plan"}
		if secret.Match(plantest.Read(t, name+".json")) && !strings.Contains(name, "tf-0.1") {
			forms = append(forms, ".json")
		}
		for _, form := range forms {
			endsWith(t, 0, "redact", plantest.Path(name+form), "-o", copied, "--force")
			text := printed(t, "--show-sensitive", copied)
			assert.Equal(t, outline(string(plantest.Read(t, name+".txt"))), outline(text), name+form)
			assert.Contains(t, text, "This plan is redacted", name+form)
			assert.NotRegexp(t, secret, printed(t, "-json", copied), name+form)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	const long = "a-long-secret-used-as-a-key"
	change := plantest.Change(t, `terraform_data.a["`+long+`"]`,
		`{"input":{"Secret-Key":1.5,"changes":"one","same":"`+long+`"}}`, `{"input":{"Secret-Key":1.5,"changes":"two","same":"`+long+`"}}`, "input")
	change.Private, change.GeneratedConfig = []byte("PRIVATE"), "GENERATED"
	change.ReplacePaths = []value.Path{{{Name: "input"}, {Kind: value.Key, Name: "Secret-Key"}}}
	plan := plantest.New(`module "m" { source = "git::https://bob:URLPASS@h/m" } /* COMMENT */`, change)
	plan.Backend.Config = plantest.Value(t, `{"password":"BACKEND"}`)
	plan.Archive.Set(planfile.ManifestMember, []byte(`[{"Key":"","Dir":"."},{"Key":"m","Dir":"m","Source":"git::https://bob:URLPASS@h/m"}]`))
	plan.Archive.Set("notes.txt", []byte("UNKNOWN"))
	path := plantest.Save(t, plan)

	c := endsWith(t, 0, "redact", path, "-o", "-")
	assert.Equal(t, c.stdout.String(), printed(t, "redact", path, "-o", "-"))
	assert.Regexp(t, `(?s)comments.*generated.*private data.*notes.txt`, c.stderr.String())
	for name, content := range membersOf(t, c.stdout.String()) {
		assert.NotRegexp(t, long+"|Secret-Key|PRIVATE|GENERATED|URLPASS|COMMENT|BACKEND|UNKNOWN", content, name)
	}
	redacted, err := planfile.Parse([]byte(c.stdout.String()), planfile.Options{})
	require.NoError(t, err)
	got := redacted.Changes[0]
	assert.Equal(t, `{input = {redacted-1 = 999000002, redacted-3 = "redacted-4", redacted-5 = "redacted-6"}}`, got.Before.Get().Unmark().String())
	assert.Equal(t, `{input = {redacted-1 = 999000002, redacted-3 = "redacted-7", redacted-5 = "redacted-6"}}`, got.After.Get().Unmark().String())
	assert.Equal(t, "redacted-6", got.Address.Key.Text)
}

func TestRedactDropsWhatIsKnownOfAnUnknown(t *testing.T) {
	plan := plantest.Path("values/tf-1.15.5.plan")
	require.Contains(t, printed(t, "cat", plan, "tfplan"), "app")
	assert.NotContains(t, membersOf(t, printed(t, "redact", plan, "-o", "-"))["tfplan"], "\xa3app")
}

func TestAllStringsLeavesNoValue(t *testing.T) {
	for name, content := range membersOf(t, printed(t, "redact", "--all-strings", plantest.Path("aws-stack/tf-1.15.5.plan"), "-o", "-")) {
		assert.NotRegexp(t, `payments|10\.0\.0\.0|arn:aws|us-east-1`, content, name)
	}
	assert.NotRegexp(t, `payments|10\.0\.0\.0|arn:aws|us-east-1`, printed(t, "redact", "--all-strings", plantest.Path("aws-stack/tf-1.15.5.json"), "-o", "-"))
}

func TestRedactFailsIfASecretIsLeft(t *testing.T) {
	plan := plantest.New(`variable "v" { sensitive = true }`, plantest.Change(t, "null_resource.x9Kq2mVb7Lp", "null", "{}"))
	plan.Variables = []planfile.Variable{{Name: "v", Value: value.NewString("x9Kq2mVb7Lp")}}
	target := filepath.Join(t.TempDir(), "safe.plan")
	assert.Contains(t, endsWith(t, 1, "redact", plantest.Save(t, plan), "-o", target).stderr.String(), "a secret is still in tfplan")
	assert.NoFileExists(t, target)
}

func TestEncryptedPlans(t *testing.T) {
	plan, file := plantest.Path("encrypted/tofu-1.11.5.plan"), filepath.Join(t.TempDir(), "passphrase")
	require.NoError(t, afero.WriteFile(afero.NewOsFs(), file, []byte("correct horse battery staple\r\n"), 0o600))
	assert.Contains(t, endsWith(t, 1, plan).stderr.String(), "PLANINSPECT_PASSPHRASE")
	assert.Contains(t, endsWith(t, 0, "redact", "--passphrase-file", file, plan, "-o", "-").stderr.String(), "the plan is encrypted, and what was written from it is not")
	assert.Contains(t, endsWith(t, 0, "-json", "--passphrase-file", file, plan).stderr.String(), "[written-in-clear]")
	c := (&call{env: map[string]string{"PLANINSPECT_PASSPHRASE": "correct horse battery staple"}}).run(plan)
	assert.Contains(t, c.stdout.String(), "terraform_data.a")
}

func TestARedactedPlanCanBeRedactedFurther(t *testing.T) {
	safe := filepath.Join(t.TempDir(), "safe.plan")
	endsWith(t, 0, "redact", plantest.Path("secrets/tf-1.15.5.plan"), "-o", safe)
	assert.NotContains(t, membersOf(t, printed(t, "redact", "--all-strings", safe, "-o", "-"))["tfplan"], "api.example.test")
}
