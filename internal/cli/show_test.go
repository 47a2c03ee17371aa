package cli_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

var (
	headings = regexp.MustCompile(`(?m)^ +# (.+?) (?:is tainted, so (?:it )?)?(must be replaced|will be (?:created|destroyed|updated in-place|read|imported|replaced)|has moved to)`)
	counts   = regexp.MustCompile(`[1-9]\d* to (?:import|add|change|destroy)`)
	// secret matches the corpus's made-up secrets, and a generated password or its hash.
	secret = regexp.MustCompile(`CANARY|result"? *[=:] *"\w{24,}"|\$2a\$10\$`)
)

// outline is what a printed plan says in brief.
func outline(text string) (said []string) {
	for _, match := range headings.FindAllStringSubmatch(text, -1) {
		said = append(said, match[1]+" "+match[2])
	}
	slices.Sort(said)
	return append(said, counts.FindAllString(text, -1)...)
}

func TestTextSaysWhatTheProducerSays(t *testing.T) {
	for _, name := range plantest.Names(t) {
		want := outline(string(plantest.Read(t, name+".txt")))
		for _, form := range []string{".plan", ".json"} {
			text := printed(t, plantest.Path(name+form))
			assert.Equal(t, want, outline(text), name+form)
			assert.NotRegexp(t, `(?m)[\x00-\x08\x0b-\x1f]|^\s*::`, text, name+form)
		}
	}
}

func TestNoViewPrintsASecret(t *testing.T) {
	other := plantest.Path("lifecycle/tf-1.15.5.plan")
	for _, name := range plantest.Names(t) {
		if !secret.Match(plantest.Read(t, name+".json")) {
			continue
		}
		for _, command := range []string{"show --all", "show --format summary", "show --format markdown", "show --format html", "info", "info --format json", "check"} {
			c := new(call).run(append(strings.Fields(command), plantest.Path(name+".plan"))...)
			require.NotEmpty(t, c.stdout.String(), "%s %s", command, name)
			assert.NotRegexp(t, secret, c.stdout.String()+c.stderr.String(), "%s %s", command, name)
		}
		assert.NotRegexp(t, secret, endsWith(t, 3, "diff", "--strict", other, plantest.Path(name+".plan")).stdout.String(), name)
	}
	assert.Contains(t, printed(t, "--show-sensitive", plantest.Path("secrets/tf-1.15.5.plan")), "CANARY-literal-in-the-config")
}

// squeezed puts a text on one line, with single blanks.
func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestWhatTheTextShows(t *testing.T) {
	for name, wants := range map[string][]string{
		"aws-stack/tf-1.15.5": {
			`~ ingress = [ ~ { ~ cidr_blocks = [ ~ "10.0.0.0/8" -> "0.0.0.0/0", ] from_port = 22 protocol = "tcp" to_port = 22 # (5 unchanged attributes hidden) }, ]`,
			`# (2 differences of null against empty hidden)`, `threshold = 0.1 -> 0.05`, `hash_key = "id" -> "order_id" # forces replacement`, `~ value = (sensitive value)`,
		},
		"invisible/tf-1.15.5": {
			`disk = null -> [] # differs only in null against empty`, `port = "8080" -> 8080 # only the type changes, from string to number`,
			`from tuple to list(string)`, `+ "echo hello\r"`, `"ssh-ed25519 AAAA deploy\n" # differs only in spaces`, `"cost\u00a0center"`,
			`differs only in JSON layout`, `the order of the same elements`, `~ input = (sensitive value) # differs only in sensitivity`, `access_config = [ + {}, ]`,
		},
		"invisible-disk/tf-0.12.31": {`disk = null -> []`},
		"values/tf-1.15.5":          {`9007199254740992 -> 9007199254740993`, `- apt-get install -y nginx + apt-get install -y caddy`, `Action = [ + "s3:PutObject", # (1 unchanged`},
		"refactor/tf-1.15.5":        {`terraform_data.released will no longer be managed`, `5 to destroy, 1 to forget, 2 to move.`, `(moved from terraform_data.old_and_edited)`},
		"drift/tf-1.15.5":           {`outside of Terraform: # local_file.a has been deleted`},
		"refresh-only/tofu-1.11.5":  {`refresh-only`, `local_file.a has been deleted`},
		"outputs-only/tf-1.15.5":    {`Only outputs change`, `~ region = "eu-west-1" -> "eu-central-1"`},
		"no-changes/tf-0.12.31":     {`No changes.`},
	} {
		text := squeezed(printed(t, plantest.Path(name+".plan")))
		for _, want := range wants {
			assert.Contains(t, text, want, name)
		}
	}
	assert.NotContains(t, printed(t, plantest.Path("aws-stack/tf-1.15.5.plan")), "has changed", "drift from null to empty is noise")
	assert.NotContains(t, printed(t, "--all", plantest.Path("aws-stack/tf-1.15.5.plan")), "hidden)")
}

func TestWhatLimitsAPlanComesFirst(t *testing.T) {
	assert.Regexp(t, `^Error: Planning failed`, printed(t, plantest.Path("errored/tf-1.15.5.plan")))
	assert.Regexp(t, `^Error: Planning failed`, printed(t, plantest.Path("errored/tf-1.5.7.json")))
	assert.Regexp(t, `^Warning: This plan is targeted.*local_file.a`, printed(t, plantest.Path("targeted/tofu-1.11.5.plan")))

	change := plantest.Change(t, "null_resource.a", "{}", "{}")
	change.Action = "unknown-42"
	text := endsWith(t, 2, "--detailed-exitcode", "--action", "destroy", plantest.Save(t, plantest.New("", change))).stdout.String()
	assert.Regexp(t, `(?s)^Error: .*UNKNOWN.*null_resource.a has an UNKNOWN action.*1 with an UNKNOWN action`, text)
}

func TestAnUpdateWithEqualSidesSaysSo(t *testing.T) {
	assert.Contains(t, printed(t, plantest.Save(t, plantest.New("", plantest.Change(t, "null_resource.a", `{"id":"1"}`, `{"id":"1"}`)))), "no value differs")
}

func TestPlanTextStaysText(t *testing.T) {
	const lines = `\n::error::x\n  ::add-mask::y\n##[error]z\n\u001b[2J`
	change := plantest.Change(t, `local_file.a["\u001b\n::set-env"]`, `{"content":"a`+lines+`"}`, `{"content":"b`+lines+`"}`)
	for _, format := range []string{"text", "summary"} {
		assert.NotRegexp(t, `(?m)\x1b|^\s*::|##\[`, printed(t, "--all", "--format", format, plantest.Save(t, plantest.New("", change))))
	}
}

func TestColorOnlyWhereItIsWanted(t *testing.T) {
	plan := plantest.Path("destroy/tf-1.15.5.plan")
	hasColor := func(c *call, args ...string) bool {
		return strings.Contains(c.run(append(args, plan)...).stdout.String(), "\x1b[")
	}
	assert.False(t, hasColor(&call{}))
	assert.True(t, hasColor(&call{}, "--color", "always"))
	assert.True(t, hasColor(&call{stdout: screen{terminal: true}}))
	assert.False(t, hasColor(&call{stdout: screen{terminal: true}}, "-no-color"))
	assert.False(t, hasColor(&call{stdout: screen{terminal: true}, env: map[string]string{"NO_COLOR": "1"}}))
}

func TestFilters(t *testing.T) {
	plan := plantest.Path("lifecycle/tf-1.15.5.plan")
	text := printed(t, "--address", "module.net", "--action", "destroy", plan)
	assert.Equal(t, "module.net.module.dns.null_resource.record must be replaced", outline(text)[0])
	assert.Contains(t, text, "The filter hides 14 changes")
	assert.Contains(t, endsWith(t, 2, "--detailed-exitcode", "--address", "absent.a", plan).stderr.String(), "no change matches")
	assert.Contains(t, endsWith(t, 1, "-json", "--action", "create", plan).stderr.String(), "mislead a policy")
	assert.Contains(t, endsWith(t, 1, "-o", "", plan).stderr.String(), "--output is empty")
}

func TestDetailedExitCode(t *testing.T) {
	for name, status := range map[string]int{
		"no-changes/tf-1.15.5": 0, "no-changes/tf-0.12.31": 0, "outputs-only/tofu-1.11.5": 2, "refresh-only/tf-1.15.5": 2, "errored/tofu-1.11.5": 1,
	} {
		endsWith(t, status, "-detailed-exitcode", plantest.Path(name+".plan"))
		endsWith(t, status, "-detailed-exitcode", plantest.Path(name+".json"))
	}
}

// tree copies files of the corpus into a new folder.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	fsys, root := afero.NewOsFs(), t.TempDir()
	for name, source := range files {
		require.NoError(t, afero.WriteReader(fsys, filepath.Join(root, name), strings.NewReader(string(plantest.Read(t, source)))))
	}
	return root
}

func TestTheSetOfPlansMustBeTheRightOne(t *testing.T) {
	const cache = "app/.terragrunt-cache/x/y/"
	files := map[string]string{
		"dev/p": "aws-stack/tf-1.15.5.plan", "prod/p": "aws-stack/tf-1.15.5.plan", "prod/p.json": "aws-stack/tf-1.15.5.json",
		cache + "p": "lifecycle/tf-1.15.5.plan", "app/p.json": "lifecycle/tf-1.15.5.json",
	}
	root := tree(t, files)
	assert.Contains(t, printed(t, "--expect", "3", "--max-age", "3d", root), "Total of 3 plans: 20 to add, 13 to change, 18 to destroy.")
	assert.Contains(t, endsWith(t, 1, "--expect", "4", root).stdout.String(), "INCOMPLETE")
	assert.Contains(t, endsWith(t, 1, "--max-age", "5m", root).stderr.String(), "old, and --max-age is 5m")
	endsWith(t, 0, "--expect", "3", root, filepath.Join(root, "dev"))
	assert.Equal(t, 3, plantest.Value(t, printed(t, "-json", root)).Len())

	files[cache+"old.json"] = "drift/tf-1.15.5.json"
	assert.Contains(t, endsWith(t, 1, tree(t, files)).stderr.String(), "JSON document of another plan")
}

func TestOneBadPlanFailsTheRunAndHidesNoOther(t *testing.T) {
	bad := plantest.Open(t, "drift/tf-1.15.5.plan").Archive
	bad.Set(planfile.StateMember, []byte("{"))
	data, err := bad.Bytes()
	require.NoError(t, err)
	root := tree(t, map[string]string{"good": "aws-stack/tf-1.15.5.plan"})
	require.NoError(t, afero.WriteFile(afero.NewOsFs(), filepath.Join(root, "bad"), data, 0o600))
	c := endsWith(t, 1, root)
	assert.Contains(t, c.stdout.String(), "aws_vpc.main")
	assert.Regexp(t, `(?s)bad.*tfstate`, c.stderr.String())
}

func TestMaskedJSONWarnsOnlyIfItHidSomething(t *testing.T) {
	assert.Contains(t, endsWith(t, 0, "--format", "json", plantest.Path("aws-stack/tf-1.15.5.plan")).stderr.String(), "--show-sensitive")
	plain := plantest.Path("lifecycle/tf-1.15.5.plan")
	c := endsWith(t, 0, "--format", "json", plain)
	assert.Empty(t, c.stderr.String())
	assert.Equal(t, printed(t, "-json", plain), c.stdout.String())
}

func TestSchemaFlagSettlesAGuess(t *testing.T) {
	plan := plantest.Save(t, plantest.New("", plantest.Change(t, "acme_user.a", "null", `{"code":"1234-5","ratio":0.1,"token":"shown"}`)))
	assert.Contains(t, endsWith(t, 0, plan).stderr.String(), "--schema")
	schema := filepath.Join(t.TempDir(), "schema.json")
	require.NoError(t, afero.WriteFile(afero.NewOsFs(), schema, []byte("\ufeff"+`{"provider_schemas":{"registry.terraform.io/hashicorp/acme":{"resource_schemas":{"acme_user":
		{"block":{"attributes":{"code":{"type":"string","sensitive":true},"ratio":{"type":"number"},"token":{"type":"string"}}}}}}}}`), 0o600))
	c := endsWith(t, 0, "--schema", schema, plan)
	assert.Contains(t, squeezed(c.stdout.String()), `+ code = (sensitive value) + ratio = 0.1 + token = "shown"`)
	assert.Empty(t, c.stderr.String())
}

func TestInfo(t *testing.T) {
	text := squeezed(printed(t, "info", plantest.Path("secrets/tf-1.5.7.plan")))
	for _, want := range []string{"Terraform 1.5.7", "Workspace: default", "serial 6", "hashicorp/random 3.7.2", "var.api_token", "random_password.untouched: bcrypt_hash, result", "main.tf: line 7"} {
		assert.Contains(t, text, want)
	}
}

func TestOneFlagRaisesTheLimits(t *testing.T) {
	plan := plantest.New("", plantest.Change(t, "terraform_data.a", "null", `{"input":`+strings.Repeat("[", 600)+strings.Repeat("]", 600)+"}"))
	plan.Limits.Depth = 1000
	path := plantest.Save(t, plan)
	assert.Contains(t, endsWith(t, 1, path).stderr.String(), "--limit depth=")
	endsWith(t, 0, "--limit", "depth=700,size=2GiB", path)
	endsWith(t, 1, "--limit", "size=1KiB", plantest.Path("aws-stack/tf-1.15.5.plan"))
	endsWith(t, 1, "--limit", "speed=9", path)
}

func TestManySmallElementsCountAgainstTheSize(t *testing.T) {
	for _, input := range []string{"[" + strings.Repeat("0,", 40_000) + "0]", `"` + strings.Repeat(`\n`, 40_000) + `"`} {
		plan := plantest.Save(t, plantest.New("", plantest.Change(t, "terraform_data.a", "null", `{"input":`+input+"}")))
		document := filepath.Join(t.TempDir(), "x.json")
		endsWith(t, 0, "-json", plan, "-o", document)
		assert.Contains(t, endsWith(t, 1, "--limit", "size=2MiB", plan).stderr.String(), "--limit size=")
		assert.Contains(t, endsWith(t, 1, "--limit", "size=2MiB", document).stderr.String(), "--limit size=")
	}
}

func TestReferencesThatMultiplyEnd(t *testing.T) {
	source := "resource \"aws_db_instance\" \"a\" { password = local.l0 }\nlocals {\n l12 = \"CANARY\"\n" +
		repeated(12, "\n", func(i int) string {
			return fmt.Sprintf("l%d = try(%s)", i, repeated(9, ", ", func(k int) string { return fmt.Sprintf("local.l%d.k%d", i+1, k) }))
		}) + "\n}"
	plan := plantest.Save(t, plantest.New(source))
	assert.NotContains(t, membersOf(t, printed(t, "redact", plan, "-o", "-"))["tfconfig/m-/main.tf"], "CANARY")
}

func TestALargePlanComesOutWholeInOrderAndMasked(t *testing.T) {
	path := plantest.Large("aws-1000.plan")
	plan, err := planfile.Open(afero.NewOsFs(), path, planfile.Options{})
	require.NoError(t, err)
	assert.Equal(t, len(plan.Changes), plantest.Value(t, printed(t, "-json", path)).Get("resource_changes").Len())
	masked := printed(t, "--format", "json", path)
	assert.Equal(t, len(plan.Changes), plantest.Value(t, masked).Get("resource_changes").Len())
	assert.NotContains(t, masked, "CANARY")

	var changes []*planfile.ResourceChange
	for i := range 3000 {
		changes = append(changes, plantest.Change(t, fmt.Sprintf("null_resource.a[%d]", i), "{}", "null"))
	}
	shown := headings.FindAllStringSubmatch(printed(t, plantest.Save(t, plantest.New("", changes...))), -1)
	require.Len(t, shown, len(changes))
	for i, change := range changes {
		require.Equal(t, change.Address.String(), shown[i][1])
	}
}

func TestAFilterAlsoChoosesAReportsFindings(t *testing.T) {
	plan := plantest.Path("aws-stack/tf-1.15.5.plan")
	assert.Contains(t, printed(t, "--format", "markdown", "--address", "aws_dynamodb_table.orders", plan), "data-loss")
	assert.NotContains(t, printed(t, "--format", "markdown", "--address", "aws_vpc.main", plan), "data-loss")
}
