package cli_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/cli"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

func measure(b *testing.B, args ...string) {
	b.ReportAllocs()
	for b.Loop() {
		var stderr strings.Builder
		status := cli.Run(cli.Env{Args: args, Stdout: io.Discard, Stderr: &stderr, Fs: afero.NewOsFs(), Getenv: os.Getenv, Now: time.Now})
		require.Zero(b, status, stderr.String())
	}
}

func BenchmarkStack(b *testing.B) { measure(b, plantest.Path("aws-stack/tf-1.15.5.plan")) }

func BenchmarkLarge(b *testing.B) {
	for _, command := range []string{"show", "show -json", "show --format=json", "show --format=markdown", "show --format=html", "check"} {
		for _, size := range []string{"1000", "10000"} {
			b.Run(command+"/"+size, func(b *testing.B) {
				measure(b, append(strings.Fields(command), plantest.Large("aws-"+size+".plan"))...)
			})
		}
	}
}

func BenchmarkLargeFromJSON(b *testing.B) {
	document := filepath.Join(b.TempDir(), "plan.json")
	status := cli.Run(cli.Env{
		Args:   []string{"show", "-json", "-o", document, plantest.Large("aws-10000.plan")},
		Stdout: io.Discard, Stderr: io.Discard, Fs: afero.NewOsFs(), Getenv: os.Getenv, Now: time.Now,
	})
	require.Zero(b, status)
	measure(b, "show", document)
}

// repeated joins count texts, each made from its index.
func repeated(count int, separator string, text func(i int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = text(i)
	}
	return strings.Join(parts, separator)
}

func BenchmarkSetWithOneEdit(b *testing.B) {
	rules := repeated(10_000, ",", func(i int) string {
		return fmt.Sprintf(`{"from_port":%d,"to_port":%[1]d,"protocol":"tcp","cidr_blocks":["10.0.%d.0/24"]}`, i, i)
	})
	before := `{"ingress":[` + rules + `]}`
	change := plantest.Change(b, "aws_security_group.a", before, strings.Replace(before, "10.0.5000.0/24", "0.0.0.0/0", 1))
	measure(b, plantest.Save(b, plantest.New("", change)))
}

func BenchmarkStringWithOneChangedLine(b *testing.B) {
	before := `{"content":"` + repeated(200_000, `\n`, func(i int) string { return fmt.Sprintf("line %06d of a file that is ten megabytes in all", i) }) + `"}`
	change := plantest.Change(b, "local_file.a", before, strings.Replace(before, "line 100000 of", "line 100000 in", 1))
	measure(b, plantest.Save(b, plantest.New("", change)))
}

func BenchmarkModuleInstances(b *testing.B) {
	var changes []*planfile.ResourceChange
	for i := range 10_000 {
		changes = append(changes, plantest.Change(b, fmt.Sprintf(`module.m["k%d"].null_resource.r%d`, i%2000, i/2000), "null", `{"id":"?"}`))
	}
	path := plantest.Save(b, plantest.New("", changes...))
	b.Run("text", func(b *testing.B) { measure(b, path) })
	b.Run("json", func(b *testing.B) { measure(b, "-json", path) })
}

func BenchmarkDifferentSecrets(b *testing.B) {
	var changes []*planfile.ResourceChange
	for i := range 10_000 {
		after := fmt.Sprintf(`{"name":"/app/a-long-shared-prefix-%d","value":"a-long-shared-prefix-%[1]d-secret"}`, i)
		changes = append(changes, plantest.Change(b, fmt.Sprintf("aws_ssm_parameter.p[%d]", i), "null", after))
	}
	measure(b, plantest.Save(b, plantest.New("", changes...)))
}

func BenchmarkManyPlans(b *testing.B) {
	fsys, tree, plan := afero.NewOsFs(), b.TempDir(), plantest.Read(b, "aws-stack/tf-1.15.5.plan")
	for i := range 500 {
		require.NoError(b, afero.WriteFile(fsys, filepath.Join(tree, strconv.Itoa(i)+".plan"), plan, 0o600))
	}
	measure(b, "--expect", "500", tree)
}
