package planfile

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func recognizeSample(t testing.TB, name string) []byte {
	data, err := os.ReadFile("../testdata/corpus/" + name)
	require.NoError(t, err)
	return data
}

func zipOfOne(t *testing.T, name string, data []byte) []byte {
	var out bytes.Buffer
	zipped := zip.NewWriter(&out)
	file, err := zipped.Create(name)
	require.NoError(t, err)
	_, err = file.Write(data)
	require.NoError(t, err)
	require.NoError(t, zipped.Close())
	return out.Bytes()
}

func recognizedAs(t *testing.T, data []byte) Content {
	t.Helper()
	err := Recognize(data)
	if err == nil {
		return ""
	}
	var notPlan *NotPlanError
	require.ErrorAs(t, err, &notPlan)
	assert.NotContains(t, err.Error(), "CANARY")
	return notPlan.Kind
}

func TestRecognizeTheCorpus(t *testing.T) {
	names, err := filepath.Glob("../testdata/corpus/*/t*-*.*")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		want := map[string]Content{".json": ContentJSONPlan, ".txt": ContentConsole}[filepath.Ext(name)]
		if filepath.Base(name) == "tf-0.11.14.txt" {
			continue // a bare list of resources
		}
		if want == "" {
			want = map[string]Content{"encrypted": ContentEncrypted, "legacy": ContentLegacy}[filepath.Base(filepath.Dir(name))]
		}
		assert.Equal(t, want, recognizedAs(t, data), name)
		if want == "" {
			assert.Equal(t, ContentLineEnds, recognizedAs(t, bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))), name)
			assert.Equal(t, ContentReencoded, recognizedAs(t, bytes.ToValidUTF8(data, []byte("\ufffd"))), name)
		}
	}
}

func TestRecognizeNamesOtherFiles(t *testing.T) {
	plan := recognizeSample(t, "secrets/tf-1.15.5.plan")
	for want, samples := range map[Content][]string{
		"":                {string(zipOfOne(t, "tfplan", []byte{8, 3}))},
		ContentEmpty:      {"", "\ufeff\r\n"},
		ContentTruncated:  {"PK", string(plan[:20]), string(plan[:len(plan)-1]), `{"format_version":"1.2","variables":{"a":"CANARY`},
		ContentDamaged:    {string(plan[:200]) + string(plan[201:]), `{"format_version":CANARY}`, `{"resource_changes":[]}`},
		ContentReencoded:  {"\xff\xfeP\x00K\x00\x03\x00\x04\x00", "\x1f\ufffd\x08"},
		ContentJSONStream: {"Acquiring state lock.\n" + `{"@level":"info","@module":"tofu.ui"}`, `{"@level":"info","@message":"CANARY"}`},
		ContentState:      {`{"version":4,"serial":1}`, `{"format_version":"1.0"}`, `{"format_version":"1.0","values":{}}`, `{"lineage":"","encryption_version":"v0"}`},
		ContentBookmark:   {`{"remote_plan_format":1,"run_id":"run-0","hostname":"tfe.invalid"}`},
		ContentCiphertext: {"Salted__12345678"},
		ContentLFSPointer: {"version https://git-lfs.github.com/spec/v1\n"},
		ContentArchive:    {string(zipOfOne(t, "a.txt", nil)), string(zipOfOne(t, "tfplan", plan))},
		ContentCompressed: {"\x1f\x8b\x08"},
		ContentUnknown:    {"CANARY", "\x7fELF\x00", "{}", `{"format_version":"1.0","provider_schemas":{}}`},
	} {
		for i, sample := range samples {
			assert.Equal(t, want, recognizedAs(t, []byte(sample)), "sample %d", i)
		}
	}
}

func TestParseRefusesJoinedPlans(t *testing.T) {
	destroy, calm := recognizeSample(t, "destroy/tf-1.15.5.plan"), recognizeSample(t, "no-changes/tf-1.15.5.plan")
	for _, parts := range [][][]byte{{destroy, calm}, {calm, calm}, {calm, []byte("{}")}, {destroy[:500], calm}} {
		_, err := Parse(bytes.Join(parts, nil), Options{})
		var notPlan *NotPlanError
		require.ErrorAs(t, err, &notPlan)
		assert.Equal(t, ContentExtraBytes, notPlan.Kind)
	}
}

func FuzzRecognize(f *testing.F) {
	f.Add(recognizeSample(f, "no-changes/tf-1.15.5.plan"))
	f.Add([]byte(`{"format_version":"1.0","planned_values":{}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if Recognize(data) == nil {
			assert.Contains(t, string(data), "tfplan")
		}
	})
}
