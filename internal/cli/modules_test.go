package cli_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func planWithModules(t *testing.T, host, version, token, ref string) string {
	t.Helper()
	plan := plantest.New(`variable "s" { sensitive = true }`)
	plan.Variables = []planfile.Variable{{Name: "s", Value: value.NewString("CANARY-in-the-path")}}
	registry := `"Source":"` + host + `/example/vpc/aws","Version":"` + version + `"`
	plan.Archive.Set(planfile.ManifestMember, []byte(`[{"Key":"","Dir":"."},{"Key":"own","Source":"./own","Dir":"own"},
		{"Key":"a",`+registry+`,"Dir":"a"},{"Key":"b",`+registry+`,"Dir":"b"},
		{"Key":"git","Source":"git::https://`+token+`@example.com/CANARY-in-the-path?ref=`+ref+`","Dir":"git"}]`))
	return plantest.Save(t, plan)
}

func TestInfoNamesModules(t *testing.T) {
	plan := planWithModules(t, "registry.terraform.io", "5.1.0", "CANARY-token", "v1")
	assert.Equal(t, `Modules:   git::https://(sensitive value)@example.com/(sensitive value)?ref=v1 (module.git)
           registry.terraform.io/example/vpc/aws 5.1.0 (module.a, module.b)
Variables`, regexp.MustCompile(`(?s)Modules:.*Variables`).FindString(printed(t, "info", plan)))
	assert.NotContains(t, printed(t, "info", "--format", "json", plan), "CANARY")
	assert.Contains(t, printed(t, "info", "--show-sensitive", plan), "https://CANARY-token@")
}

func TestDiffNamesModules(t *testing.T) {
	a := planWithModules(t, "registry.terraform.io", "5.1.0", "CANARY-token", "v1")
	same := planWithModules(t, "registry.opentofu.org", "5.1.0", "CANARY-fresh", "v1")
	assert.Contains(t, printed(t, "diff", "--strict", a, same), "The plans are the same.")

	newer := planWithModules(t, "registry.terraform.io", "5.2.0", "CANARY-token", "v2")
	const git = "git::https://(sensitive value)@example.com/(sensitive value)?ref="
	assert.Contains(t, printed(t, "diff", a, newer), `
Context, which counts only with --strict:
  # module.a: example/vpc/aws 5.1.0 in A, example/vpc/aws 5.2.0 in B
  # module.b: example/vpc/aws 5.1.0 in A, example/vpc/aws 5.2.0 in B
  # module.git: `+git+`v1 in A, `+git+`v2 in B

The plans are the same.
`)
}
