package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProducersAcceptTheFixForACountShift(t *testing.T) {
	const resource = "resource \"terraform_data\" \"a\" {\n%s\ntriggers_replace = %s\n}\n"
	const module = "module \"m\" {\nsource = \"./m\"\n%s\nname = %s\n}\n"
	const inModule = "variable \"name\" {}\nresource \"terraform_data\" \"a\" { triggers_replace = var.name }\n"
	const list = "variable \"names\" { type = list(string) }\n"
	for _, program := range []string{"terraform", "tofu"} {
		for name, block := range map[string]string{"resource": resource, "module": module} {
			t.Run(program+" "+name, func(t *testing.T) {
				try := realProgram(t, program, nil)
				must := func(args ...string) string {
					output, err := try(args...)
					require.NoError(t, err, output)
					return output
				}
				fsys := afero.NewOsFs()
				write := func(file, text string) {
					require.NoError(t, afero.WriteFile(fsys, file, []byte(text), 0o600))
				}
				require.NoError(t, fsys.Mkdir("m", 0o700))
				write("m/main.tf", inModule)
				write("main.tf", list+fmt.Sprintf(block, "count = length(var.names)", "var.names[count.index]"))
				must("init")
				must("apply", "-auto-approve", `-var=names=["a","b","c","d"]`)
				const shorter = `-var=names=["a","c","d"]`
				assert.Contains(t, must("plan", "-out=x.plan", shorter), "2 to add, 0 to change, 3 to destroy")

				var result struct {
					Risks []struct{ Rule, Message, Fix string }
				}
				require.NoError(t, json.Unmarshal([]byte(printed(t, "check", "--format", "json", "x.plan")), &result))
				require.Len(t, result.Risks, 1)
				assert.Equal(t, "count-shift", result.Risks[0].Rule)
				assert.Contains(t, result.Risks[0].Message, ": the indexes of count move, which replaces 2 objects")
				advice, moves, _ := strings.Cut(result.Risks[0].Fix, "\n")
				assert.Contains(t, advice, "for_each, keyed by triggers_replace")

				write("main.tf", list+fmt.Sprintf(block, "for_each = toset(var.names)", "each.key")+moves)
				assert.Contains(t, must("plan", shorter), "0 to add, 0 to change, 1 to destroy")
			})
		}
	}
}
