package input

import (
	"encoding/base64"
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/planfile"
)

func TestWrappedPlansEqualTheCleanOne(t *testing.T) {
	const stamp = "2026-01-02T03:04:05.0000000Z "
	pretty := indented(jsonA)
	for want, forms := range map[string]tree{
		planA: {
			"clean":             planA,
			"gzip":              gzipped(planA),
			"kubernetes":        encoded(gzipped(planA)) + "\n",
			"url base64":        base64.RawURLEncoding.EncodeToString([]byte(planA)),
			"certutil":          "-----BEGIN CERTIFICATE-----\r\n" + encoded(planA) + "\r\n-----END CERTIFICATE-----\r\n",
			"redirected base64": wide(encoded(planA) + "\r\n"),
			"artifact":          zipped(tree{"out/x": planA, "notes.txt": "hi", "plan.txt": sample("lifecycle/tf-1.15.5.txt")}),
			"named tfplan":      zipped(tree{"tfplan": planA}),
			"tarball":           zipped(tree{"a.tgz": gzipped(tarred(tree{"./x": planA, "main.tf": ""}))}),
		},
		jsonA: {
			"clean":         jsonA + "\n",
			"bom":           "\ufeff" + jsonA,
			"bom in base64": encoded("\ufeff" + jsonA),
			"utf-16":        wide(jsonA + "\r\n"),
			"no bom":        wide(jsonA)[2:],
			"utf-32":        must(utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewEncoder().String(jsonA)),
			"base64":        encoded(jsonA),
			"wrapper":       "[command]/x/terraform-bin show -json x\n" + jsonA + "\n::debug::stdout: " + jsonA + "%0A\n::debug::exitcode: 0\n",
			"same line":     jsonA + "::debug::stdout: " + strings.ReplaceAll(pretty, "\n", "%0A"),
			"braces":        "locals {\n${x} {\"level\":\n" + jsonA + "\n} {\"a\":1}",
			"json logger":   `{"level":"info"}` + "\n" + `{"msg":` + string(must(json.Marshal(jsonA))) + "}",
		},
		pretty: {
			"clean":      pretty,
			"timestamps": stamp + "begin\n" + stamp + strings.ReplaceAll(pretty, "\n", "\n"+stamp) + "\n" + stamp + "end\n",
		},
	} {
		for name, data := range forms {
			for arg, finder := range map[string]*Finder{"-": piped(data), "x": inFolder(t, tree{"x": data})} {
				sources, _, err := finder.Find([]string{arg})
				require.NoError(t, err, name)
				require.Len(t, sources, 1, name)
				assert.True(t, want == string(sources[0].Data), name)
				assert.Equal(t, want != planA, sources[0].IsJSON, name)
			}
		}
	}
}

func TestRefusalsNameTheContentAndTheFix(t *testing.T) {
	for _, c := range []struct{ data, code, word string }{
		{"", "empty", "pipefail"},
		{wide(""), "empty", "empty"},
		{planA[:len(planA)/2], "truncated", "truncated"},
		{gzipped(planA)[:500], "truncated", "gzip"},
		{encoded(planA)[:2001], "truncated", "chunks"},
		{encoded(planA)[:2000] + "***", "damaged", "base64"},
		{jsonA[:len(jsonA)-1], "truncated", "truncated"},
		{`{"format_version":"1.2",}`, "damaged", "after 24 bytes"},
		{jsonA[100:], "truncated", "truncated"},
		{strings.ReplaceAll(planA, "\n", "\r\n"), "line-ends-converted", ".gitattributes"},
		{wide(must(charmap.CodePage437.NewDecoder().String(planA))), "reencoded", "PowerShell"},
		{sample("aws-stack/tf-1.15.5.txt"), "console-output", "-out"},
		{wide(sample("values/tf-1.15.5.txt")), "console-output", "-out"},
		{`{"@level":"info","@module":"terraform.ui"}` + "\n" + `{"@level":"info"}`, "json-stream", "show -json"},
		{`{"version":4,"serial":1,"lineage":"x"}`, "state", "-out"},
		{"log\n" + `{"format_version":"1.0","values":{}}`, "state", "state"},
		{`{"remote_plan_format":1,"run_id":"run-AbC","hostname":"tfe.invalid"}`, "cloud-bookmark", "run-AbC"},
		{sample("encrypted/tofu-1.11.5.plan"), "no-passphrase", "PLANINSPECT_PASSPHRASE"},
		{gzipped(sample("legacy/tf-0.11.14.plan")), "legacy-plan", "0.12"},
		{"version https://git-lfs.github.com/spec/v1\n", "git-lfs-pointer", "git lfs pull"},
		{zipped(tree{"a.txt": "a"}), "no-plan", "no plan"},
		{strings.Replace(jsonA, "production", "caf\xe9", 1), "not-utf8", "UTF-8"},
		{"some plain words that are no plan", "not-a-plan", "text"},
	} {
		sources, _, err := piped(c.data).Find([]string{"-"})
		assert.Empty(t, sources)
		require.Len(t, diag.From(err), 1, c.code)
		assert.Equal(t, c.code, diag.From(err)[0].Code, c.word)
		assert.Contains(t, printed(err), c.word)
	}
}

func TestDocumentCutAnywhereFailsAndHidesNoOther(t *testing.T) {
	for _, whole := range []string{jsonB, indented(jsonB)} {
		for n := len(`{"f`) + strings.Index(whole, `"`); n < len(whole); n += 7 {
			sources, _, err := piped(jsonA + "\n" + whole[:n] + "\n" + jsonA + "\n").Find([]string{"-"})
			require.Error(t, err, n)
			require.Len(t, sources, 2, n)
		}
	}
}

func TestSeveralDocuments(t *testing.T) {
	const in = StdinName
	assert.Equal(t, []string{in + ":1", in + ":1#2"}, outcome(piped("["+jsonA+","+jsonB+"]"), "-"))
	assert.Equal(t, []string{in + ":1", "truncated " + in + ":1#2"}, outcome(piped("["+jsonA+","), "-"))
	assert.Equal(t, []string{in + ":2", "state " + in + ":1"}, outcome(piped(`{"format_version":"1.0"}`+"\n"+jsonA), "-"))

	log := "10:00:00.000 STDOUT \x1b[1m[app]\x1b[0m terraform: " + jsonA + "\n[/live/vpc] " + jsonB + "\n[INFO] " + jsonB
	sources, notes, err := piped(log).Find([]string{"-"})
	require.NoError(t, err)
	require.Len(t, sources, 3)
	assert.Equal(t, []string{"app", "/live/vpc", ""}, []string{sources[0].Title, sources[1].Title, sources[2].Title})
	assert.Equal(t, "text-skipped", notes[0].Code)
}

func TestPassphraseIsAskedOnce(t *testing.T) {
	f := inFolder(t, tree{"a": sample("encrypted/tofu-1.11.5.plan"), "b": gzipped(sample("encrypted/tofu-1.9.1.plan"))})
	asked := 0
	f.Passphrase = func() (string, error) {
		asked++
		return "correct horse battery staple", nil
	}
	sources, _, err := f.Find([]string{"."})
	require.NoError(t, err)
	require.Len(t, sources, 2)
	assert.True(t, sources[0].Decrypted)
	assert.Equal(t, 1, asked)
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		limit  string
		limits planfile.Limits
		data   string
	}{
		{"size", planfile.Limits{Size: 1000}, planA},
		{"size", planfile.Limits{Size: 1000}, jsonA},
		{"size", planfile.Limits{Size: 10_000}, gzipped(jsonA)},
		{"size", planfile.Limits{Size: 10_000}, zipped(tree{"a": jsonA})},
		{"members", planfile.Limits{Members: 1}, zipped(tree{"a": "", "b": ""})},
		{"members", planfile.Limits{Members: 1}, tarred(tree{"a": "", "b": ""})},
		{"layers", planfile.Limits{Layers: 1}, gzipped(gzipped(planA))},
		{"depth", planfile.Limits{}, `{"format_version":"1.2","planned_values":` + strings.Repeat("[", 1e6)},
	} {
		for arg, finder := range map[string]*Finder{"-": piped(c.data), "x": inFolder(t, tree{"x": c.data})} {
			finder.Limits = c.limits
			_, _, err := finder.Find([]string{arg})
			var past *planfile.LimitError
			require.ErrorAs(t, err, &past, c.limit)
			assert.Contains(t, printed(err), "--limit "+c.limit+"=")
		}
	}
}

func TestBombIsRefusedInLittleMemory(t *testing.T) {
	f := piped(strings.Repeat(gzipped(strings.Repeat("x ", 4<<20)), 40))
	f.Limits.Size = 300 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	assert.Equal(t, []string{"limit " + StdinName}, outcome(f, "-"))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100<<20))
}

func TestLargeContentIsInflatedWhole(t *testing.T) {
	sources, _, err := piped(strings.Repeat(gzipped(strings.Repeat(". ", 4<<20)), 5) + gzipped(jsonA)).Find([]string{"-"})
	require.NoError(t, err)
	assert.Equal(t, jsonA, string(sources[0].Data))
}

func TestStandardInputIsReadToItsEnd(t *testing.T) {
	for _, junk := range []string{"Still creating...\n", "\x00"} {
		stdin := strings.NewReader(strings.Repeat(junk, 100_000))
		assert.Equal(t, []string{"stdin-twice ", "not-a-plan " + StdinName}, outcome(&Finder{Stdin: stdin}, "-", "-"))
		assert.Zero(t, stdin.Len())
	}
	stdin := strings.NewReader("abc")
	(&Finder{Stdin: stdin}).Drain()
	assert.Zero(t, stdin.Len())
}

func FuzzUnwrap(f *testing.F) {
	const doc = `{"format_version":"1.2","planned_values":{}}`
	for _, seed := range []string{
		doc, wide(doc), encoded(gzipped(doc)), zipped(tree{"a": doc}), tarred(tree{"a": doc}), zipped(tree{"tfplan": "\x08\x03"}),
		"x " + strings.ReplaceAll(indented(doc), "\n", "\nx "), "[" + doc + ",\n::debug::" + doc, `{"m":"{\"format_version\":1}"}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		finder := piped(data)
		finder.Limits.Size = 1 << 20
		sources, _, err := finder.Find([]string{"-"})
		require.True(t, len(sources) > 0 || err != nil, "neither a plan nor an error")
		for _, d := range diag.From(err) {
			require.NotEqual(t, diag.CodeInternal, d.Code, d.Error())
		}
	})
}

func BenchmarkCleanPlan(b *testing.B) {
	f := inFolder(b, tree{"x": planA})
	for b.Loop() {
		_, _, _ = f.Find([]string{"x"})
	}
}
