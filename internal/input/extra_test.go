package input

import (
	"archive/zip"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func certificate(data string) string {
	return "-----BEGIN CERTIFICATE-----\r\n" + encoded(data) + "\r\n-----END CERTIFICATE-----\r\n"
}

// forms returns a plan in each wrapper.
func forms(plan, document string) tree {
	return tree{
		"plan": plan, "json": document + "\n", "gzip": gzipped(plan), "base64": encoded(plan) + "\n",
		"certutil": certificate(plan), "zip": zipped(tree{"x": plan}), "tar": tarred(tree{"x": plan}),
		"utf-16": wide(document + "\r\n"), "base64 of gzip": encoded(gzipped(plan)) + "\n",
		"base64 of json": encoded(document) + "\n", "gzip of json": gzipped(document + "\n"),
	}
}

func TestJoinedFilesAreReadWholeOrRefused(t *testing.T) {
	firsts, seconds := forms(planA, jsonA), forms(planB, jsonB)
	firsts["encrypted"] = sample("encrypted/tofu-1.11.5.plan")
	for firstName, first := range firsts {
		for secondName, second := range seconds {
			f := piped(first + second)
			f.Passphrase = func() (string, error) { return "correct horse battery staple", nil }
			sources, _, err := f.Find([]string{"-"})
			assert.True(t, err != nil || len(sources) == 2, "%s, then %s", firstName, secondName)
		}
	}
}

func TestExtraBytesAreNamed(t *testing.T) {
	for name, data := range (tree{
		"two plans":       planA + planB,
		"one plan twice":  planA + planA,
		"inside gzip":     gzipped(planA + planB),
		"text after":      planA + "Done.\n",
		"two artifacts":   zipped(tree{"a": planA}) + zipped(tree{"b": planB}),
		"two tars":        tarred(tree{"a": planA}) + tarred(tree{"b": planB}),
		"two certutils":   certificate(planA) + certificate(planB),
		"JSON, then zip":  jsonA + planB,
		"UTF-16 appended": jsonA + "\n" + wide(jsonB),
		"UTF-8 appended":  wide(jsonA+"\n") + jsonB,
	}) {
		assert.Equal(t, []string{"extra-bytes " + StdinName}, outcome(piped(data), "-"), name)
		assert.Equal(t, []string{"z", "extra-bytes a"}, outcome(inFolder(t, tree{"a": data, "z": planA}), "."), name)
	}
}

func TestAnArchiveWithNoSignOfAPlanCanStillHideOne(t *testing.T) {
	big := zipped(tree{"bootstrap": "\x00" + noise(1<<20)})
	tarball := tarred(tree{"a": noise(headSize)})
	want := []string{"z", "warning extra-bytes harmless", "extra-bytes joined", "extra-bytes tars"}
	assert.Equal(t, want, outcome(inFolder(t, tree{
		"joined": big + planB + big, "harmless": big + big, "tars": tarball + tarred(tree{"b": planB}), "z": planA,
	}), "."))
}

func TestPaddingAndCommentsAreNotExtra(t *testing.T) {
	var commented strings.Builder
	w := zip.NewWriter(&commented)
	must(w.Create("out/"))
	must(io.WriteString(must(w.Create("out/x")), planA))
	require.NoError(t, w.SetComment("built by CI"))
	require.NoError(t, w.Close())
	zeros := strings.Repeat("\x00", 9000)
	for i, data := range []string{
		planA + "\r\n", planA + zeros, tarred(tree{"x": planA}) + zeros, jsonA + "\n" + zeros, commented.String(),
		jsonA + "\n" + encoded(zipped(tree{"lambda.py": "pass"})) + "\n" + encoded(`{"alg":"none","typ":"JWT"}`),
	} {
		sources, _, err := piped(data).Find([]string{"-"})
		require.NoError(t, err, i)
		assert.Len(t, sources, 1, i)
	}
}

func TestATarCutAtAnyBlockIsRefused(t *testing.T) {
	longName := strings.Repeat("long/", 60) + "b.plan"
	whole := tarred(tree{"a.plan": planA, longName: planB, "c.tar": tarred(tree{"x": planA})})
	for size := 512; size < len(whole); size += 512 {
		assert.Equal(t, []string{"truncated " + StdinName}, outcome(piped(whole[:size]), "-"), size)
	}
}

func TestACutEncryptedPlanIsNoLogText(t *testing.T) {
	encrypted := sample("encrypted/tofu-1.11.5.plan")
	for _, size := range []int{60, len(encrypted) / 2} {
		got := outcome(piped(jsonA+"\n"+encrypted[:size]), "-")
		assert.Equal(t, []string{StdinName + ":1", "truncated " + StdinName + ":2"}, got, size)
	}
}
