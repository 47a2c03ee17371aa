package pathutil

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
	"pgregory.net/rapid"
)

// wineErrs matches the inputs for which Wine is known to differ from Windows.
var wineErrs = regexp.MustCompile(strings.Join([]string{
	`^/($|[^\\/])`,               // read as a Unix path
	`^.:$`,                       // gains a separator
	`[^\\/:]\.\.[\\/]`,           // an inner name that ends in two dots loses one
	`^[\\/]{2}host.*[\\/]\.\.?$`, // the share gains a separator
	`share[\\/]{2}`,              // separators after the share are not collapsed
	`¹`,                          // not reserved
}, "|"))

func TestFullEqualsTheSystemCall(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	underWine := windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
	windows11 := windows.RtlGetVersion().BuildNumber >= 22000
	t.Chdir(t.TempDir())
	context, err := Current()
	require.NoError(t, err)

	start := rapid.SampledFrom([]string{"", `\`, "/", "C:", "c:", "Q:", `C:\`, "d:/", `\\host\share\`, "//host/share/", `\\.\C:\`, `\\?\C:\`, "//?/C:/"})
	name := rapid.SampledFrom([]string{"a", "Bc", ".", "..", "...", "a.", "a..", "a ", " a", "a. .", ".a", "a.b", "größe", "*", "ab:c", "NUL", "con.txt", "COM1", "COM0", "COM¹"})
	separator := rapid.SampledFrom([]string{`\`, "/", `\\`})
	paths := rapid.Custom(func(t *rapid.T) string {
		p := start.Draw(t, "start")
		for range rapid.IntRange(0, 4).Draw(t, "depth") {
			p += name.Draw(t, "name") + separator.Draw(t, "separator")
		}
		if p == "" || rapid.Bool().Draw(t, "ends in a name") {
			p += name.Draw(t, "name")
		}
		return p
	}).Filter(func(p string) bool {
		// Only a bare reserved name is a device everywhere: Windows 10 wants its
		// folder to exist, and Windows 11 takes most other forms for files.
		if device, ok := reservedEnd(p); ok && device != p && (windows11 || strings.ContainsAny(p, separators+":")) && !underWine {
			return false
		}
		return !underWine || !wineErrs.MatchString(p)
	})

	rapid.Check(t, func(t *rapid.T) {
		for _, p := range rapid.SliceOfN(paths, 50, 50).Draw(t, "paths") {
			want, err := windows.FullPath(p)
			require.NoError(t, err, p)
			got, err := context.Full(p)
			require.NoError(t, err, p)
			require.Equal(t, want, got, p)
		}
	})
}
