package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// inEveryContainer searches files as a folder, by a pattern and in archives, and returns the outcomes.
func inEveryContainer(t *testing.T, files tree) map[string]string {
	folder := tree{}
	for name, data := range files {
		folder["top/"+name] = data
	}
	outcomes := map[string]string{}
	for container, lines := range map[string][]string{
		"folder":  outcome(inFolder(t, folder), "top"),
		"pattern": outcome(inFolder(t, folder), "t?p"),
		"zip":     outcome(inFolder(t, tree{"top": zipped(files)}), "top"),
		"tar":     outcome(inFolder(t, tree{"top": gzipped(tarred(files))}), "."),
	} {
		outcomes[container] = strings.ReplaceAll(strings.Join(lines, ", "), "top/", "")
	}
	return outcomes
}

func TestWhatStandsInForAPlanIsAnError(t *testing.T) {
	for _, c := range []struct{ data, code string }{
		{"X" + planB[1:], "not-a-plan"},
		{"X" + planB[1:] + noise(headSize), "not-a-plan"},
		{strings.Repeat("\x00", 4000), "not-a-plan"},
		{strings.Repeat("\x00", 10*headSize), "not-a-plan"},
		{sample("drift/tf-1.15.5.txt"), "console-output"},
		{gzipped(sample("drift/tf-1.15.5.txt")), "console-output"},
		{"<Error><Code>AccessDenied</Code></Error>\n", "not-a-plan"},
		{`{"message":"Not Found"}`, "not-a-plan"},
		{`{"version":4,"lineage":"x"}`, "state"},
		{zipped(tree{"notes.txt": "a"}), "no-plan"},
	} {
		files := tree{"dev/tfplan": planA, "prod/sub/tfplan": planA, "prod/tfplan": c.data}
		for container, got := range inEveryContainer(t, files) {
			assert.Equal(t, "dev/tfplan, prod/sub/tfplan, "+c.code+" prod/tfplan", got, container)
		}
	}
}

func TestALogBesideAPlanIsHarmless(t *testing.T) {
	const cache = "app/.terragrunt-cache/x/y/"
	log := sample("drift/tf-1.15.5.txt")
	for want, files := range map[string]tree{
		"a/tfplan, warning console-output a/plan.out":         {"a/tfplan": planA, "a/plan.out": log},
		"a/x.zip/p, warning console-output a/plan.out":        {"a/x.zip": zipped(tree{"p": planA}), "a/plan.out": log},
		cache + "tfplan, warning console-output app/plan.out": {cache + "tfplan": planA, "app/plan.out": log},
		"a/tfplan, warning not-a-plan bin/plan":               {"a/tfplan": planA, "bin/plan": "#!/bin/sh\n"},
		"dev.tfplan, not-a-plan prod.tfplan":                  {"dev.tfplan": planA, "prod.tfplan": "\x00 no log"},
	} {
		for container, got := range inEveryContainer(t, files) {
			assert.Equal(t, want, got, container)
		}
	}
}

func TestWhatIsNamedLikeTheOtherPlansMustBeOne(t *testing.T) {
	const denied = "Access Denied\n"
	for want, files := range map[string]tree{
		"dev.tfplan, not-a-plan prod.tfplan":      {"dev.tfplan": planA, "prod.tfplan": denied},
		"a.plan.json, state b.plan.json":          {"a.plan.json": jsonA, "b.plan.json": `{"format_version":"1.0"}`},
		"a.plan, warning console-output b.plan":   {"a.plan": planA, "b.plan": sample("drift/tf-1.15.5.txt")},
		"a.tfplan, warning not-a-plan a.plan":     {"a.tfplan": planA, "a.plan": denied},
		"tfplan.out, warning not-a-plan plan.out": {"tfplan.out": planA, "plan.out": denied},
		"dev/out.bin, not-a-plan prod/out.bin":    {"dev/out.bin": planA, "prod/out.bin": "X" + planB[1:]},
		"dev/out, prod/other":                     {"dev/out": planA, "prod/out": denied, "prod/other": planB},
		"dev/plan, warning not-a-plan bin/plan":   {"dev/plan": planA, "bin/plan": "#!/bin/sh\n"},
		"dev/out.json":                            {"dev/out.json": jsonA, "docs/out.json": "{}"},
		"dev/x.zip/p":                             {"dev/x.zip": zipped(tree{"p": planA}), "lib/x.zip": zipped(tree{"a": "b"})},
		"dev/tfplan, not-a-plan prod/tfplan.zip":  {"dev/tfplan": planA, "prod/tfplan.zip": denied},
	} {
		for container, got := range inEveryContainer(t, files) {
			assert.Equal(t, want, got, container)
		}
	}
}
