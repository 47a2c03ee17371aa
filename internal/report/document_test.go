package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/document"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/value"
)

// editOf draws the edit of a string on one line.
func editOf(t testing.TB, old, now string) string {
	t.Helper()
	mask, err := secrets.Scan(plantest.New(""), nil, secrets.Options{})
	assert.NoError(t, err)
	nodes := diff.Values("a", mask.Value(value.NewString(old)), mask.Value(value.NewString(now)), mask)
	var text []byte
	eachLine(folder{}.named(nodes), 0, false, func(l line) { text = append(l.appendTo(text, false), ' ') })
	return strings.Join(strings.Fields(string(text)), " ")
}

func TestEditsInsideStrings(t *testing.T) {
	inBase64 := func(text string) string { return document.Encode(text, document.Base64) }
	inGzip := func(text string) string { return document.Encode(text, document.Gzip) }
	policy := func(statements string) string { return `{"Statement":` + statements + `}` }
	for name, c := range map[string]struct{ old, now, want string }{
		"layers": {
			inGzip("files:\n- body: " + inBase64(`{"port":80}`) + "\n"), inGzip("files:\n- body: " + inBase64(`{"port":81}`) + "\n"),
			"~ a = base64gzip( ~ yamlencode( ~ { ~ files = [ ~ { ~ body = base64encode( ~ jsonencode( ~ { ~ port = 80 -> 81 } ) ) }, ] } ) )",
		},
		"a secret beside an edit": {
			inBase64("DB_PASSWORD=hunter\nsleep 1\n"), inBase64("DB_PASSWORD=hunter\nreboot\n"),
			"~ a = base64encode( ~ <<-EOT DB_PASSWORD=(sensitive value) # hidden by planinspect: it is named like a credential " +
				"- sleep 1 + reboot EOT )",
		},
		"only the secret": {
			"run --token hunter", "run --token gatherer",
			`~ a = "run --token (sensitive value)" # hidden by planinspect: it is named like a credential`,
		},
		"another encoding": {
			"one\ntwo\n", inGzip("one\ntwo\n"), "~ a = base64gzip( # was plain text, is gzip in base64 <<-EOT one two EOT )",
		},
		"several documents": {
			"name: a\n---\nname: b\nn: 1\n", "name: a\n---\nn: 2\nname: b\n",
			`~ a = yamlencode( # each element is a document ~ [ ~ { ~ n = 1 -> 2 name = "b" }, # (1 unchanged element hidden) ] )`,
		},
		"a comment":   {"#a\nb: 1\n", "# a\nb: 2\n", "~ a = <<-EOT - #a - b: 1 + # a + b: 2 EOT"},
		"YAML layout": {"a: [1]\nb: 2\n", "a:\n- 1\nb: 2\n", "~ a = <<-EOT # differs only in YAML layout - a: [1] + a: + - 1 b: 2 EOT"},
		"a repeated key": {
			`{"a":1,"a":2}`, `{"a":2,"a":1}`, `~ a = "{\"a\":1,\"a\":2}" -> "{\"a\":2,\"a\":1}"`,
		},
		"a policy": {
			policy(`[{"Effect":"Deny","Action":"x"},{"Effect":"Allow","Action":"a","Resource":"r"}]`),
			policy(`[{"Effect":"Allow","Action":["b","a"],"Resource":["r"]},{"Effect":"Deny","Action":["x"]}]`),
			`~ a = jsonencode( ~ { ~ Statement = [ ~ { ~ Action = [ + "b", # (1 unchanged element hidden) ] ` +
				`Effect = "Allow" Resource = "r" }, # (1 unchanged element hidden) ] } )`,
		},
		"the same policy": {
			policy(`[{"Effect":"Allow","Action":"a"}]`), policy(`[{"Effect":"Allow","Action":["a"]}]`),
			`~ a = jsonencode( # differs only in the layout of the policy ~ { ~ Statement = [ ~ { ` +
				`~ Action = "a" -> [ + "a", ] Effect = "Allow" }, ] } )`,
		},
		"line ends and indentation": {
			"<a>\r\n\t<b/>\r\n\t<c/>\r\n</a>", "<a>\n  <b/>\n  <d/>\n</a>",
			`~ a = <<-EOT # also differs throughout in line ends (CRLF) and indentation <a> <b/> - "\t<c/>\r" + <d/> </a> EOT`,
		},
		"indentation alone": {
			"<a>\n\t<b/>\n</a>", "<a>\n  <b/>\n</a>", "~ a = <<-EOT # differs only in indentation <a> - <b/> + <b/> </a> EOT",
		},
		"one line moves out of its block": {
			"if a\n  b\n  c\n", "if a\n  b\nc\n", "~ a = <<-EOT if a b - c + c EOT",
		},
		"letter case": {"/resourcegroups/a", "/resourceGroups/a", `~ a = "/resourcegroups/a" -> "/resourceGroups/a" # differs only in letter case`},
		"letter case throughout": {
			"select a\nfrom b\nwhere c\nlimit 1", "SELECT A\nFROM B\nWHERE C\nLIMIT 2",
			"~ a = <<-EOT # also differs throughout in letter case SELECT A FROM B WHERE C - limit 1 + LIMIT 2 EOT",
		},
		"one line in another case": {"a\nallow\nb", "a\nALLOW\nb", "~ a = <<-EOT a - allow + ALLOW b EOT"},
	} {
		assert.Equal(t, c.want, editOf(t, c.old, c.now), name)
	}
}

func TestALongLineShowsEachPartThatDiffers(t *testing.T) {
	var long strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&long, "row%012d,", i)
	}
	edited := strings.NewReplacer("row000000000100", "one", "row000000000900,", "").Replace(long.String())
	assert.Equal(t, "~ a = <<-EOT # the parts that differ in one long line "+
		"- …row000000000098,row000000000099,row000000000100,row000000000101,row000000000102,… "+
		"+ …row000000000098,row000000000099,one,row000000000101,row000000000102,… "+
		"- …row000000000898,row000000000899,row000000000900,row000000000901,row000000000902,… "+
		"+ …row000000000898,row000000000899,row000000000901,row000000000902,… EOT", editOf(t, long.String(), edited))

	side, near := strings.Repeat("é", 1000), strings.Repeat("é", 20)
	assert.Equal(t, "~ a = <<-EOT top - …"+near+"1"+near+"… + …"+near+"2"+near+"… EOT",
		editOf(t, "top\n"+side+"1"+side, "top\n"+side+"2"+side))
}

// FuzzEditOfAString holds that opening never loses a difference: a line is marked as changed, or a note names it.
func FuzzEditOfAString(f *testing.F) {
	f.Add("a: 1\nb: [x]\n", "b:\n- x\na: 1 # c\n")
	f.Add(`{"Statement":{"Effect":"Allow","Action":"a"}}`, `{"Statement":[{"Effect":"Allow","Action":["a"]}]}`)
	f.Add(document.Encode("one\ntwo", document.Base64), document.Encode("one\r\n two", document.Gzip))
	f.Add(strings.Repeat("a,", 300)+"b", strings.Repeat("a,", 300)+"c")
	f.Fuzz(func(t *testing.T, old, now string) {
		if old != now {
			assert.Regexp(t, ` [-+] | -> | [-+]$|differs only|was .*, is |hidden by planinspect`, editOf(t, old, now))
		}
	})
}
