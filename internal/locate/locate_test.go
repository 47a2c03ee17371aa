package locate_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/locate"
)

func TestFile(t *testing.T) {
	fsys := afero.NewMemMapFs()
	unit := func(source string) string { return "\nterraform {\n  source = \"" + source + "\"\n}\n" }
	for name, content := range map[string]string{
		"infra/db/main.tf": "", "modules/app/main.tf": "", "live/near/extra.tf": "",
		"live/near/terragrunt.hcl":     unit("../../modules//app"),
		"live/rooted/terragrunt.hcl":   unit("${get_repo_root()}/modules/app"),
		"live/remote/terragrunt.hcl":   unit("git::https://example.com/modules.git//app?ref=v1"),
		"live/included/terragrunt.hcl": `include "root" {}`,
	} {
		require.NoError(t, afero.WriteFile(fsys, filepath.FromSlash(name), []byte(content), 0o644))
	}
	for _, c := range []struct{ root, plan, unit, file, want string }{
		{"", "plans/db/tfplan", "", "main.tf", "main.tf:0"},
		{"infra", "plans/db/tfplan", "", "main.tf", "infra/db/main.tf:0"},
		{"infra/db", "plans/x/tfplan", "", "main.tf", "infra/db/main.tf:0"},
		{"/ws/other", "plans/db/tfplan", "", "main.tf", "other/db/main.tf:0"},
		{"", "", "live/near", "main.tf", "modules/app/main.tf:0"},
		{".", "", "live/near", "extra.tf", "live/near/extra.tf:0"},
		{"live/near/.terragrunt-cache/a/b", "", "live/near", "main.tf", "modules/app/main.tf:0"},
		{"", "", "live/rooted", "main.tf", "modules/app/main.tf:0"},
		{"", "", "live/remote", "main.tf", "live/remote/terragrunt.hcl:3"},
		{"", "", "live/included", "main.tf", "live/included/terragrunt.hcl:1"},
	} {
		finder := locate.Finder{Fs: fsys, Root: c.root, Args: []string{"plans"}, Workspace: "/ws"}
		path, line := finder.File(&loaded.Plan{Input: loaded.Input{Name: c.plan, Title: c.unit}}, c.file)
		assert.Equal(t, c.want, fmt.Sprintf("%s:%d", path, line), "%v", c)
	}
}
