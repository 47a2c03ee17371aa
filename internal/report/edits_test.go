package report

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

func TestWhichEditsAreTheSame(t *testing.T) {
	// Each instance is its two sides, and perhaps the attribute that forces a replacement.
	resize := []string{`{"type":"t3.micro"}`, `{"type":"t3.small"}`}
	renamed := func(old, now string) []string { return []string{`{"name":"` + old + `"}`, `{"name":"` + now + `"}`} }
	created := func(members string) []string { return []string{"null", "{" + members + "}"} }
	deleted := func(members string) []string { return []string{"{" + members + "}", "null"} }
	resizedWith := func(old, now string) []string {
		return []string{`{"type":"t3.micro",` + old + "}", `{"type":"t3.small",` + now + "}"}
	}
	targeting := func(name, bucket string) []string {
		return []string{`{"name":"` + name + `"}`, `{"name":"` + name + `","target":"arn:aws:s3:::` + bucket + `/*"}`}
	}
	rule := func(port string) []string {
		return []string{`{"rule":[{"port":` + port + `,"a":1}]}`, `{"rule":[{"port":` + port + `,"a":2}]}`}
	}
	same := map[string][2][]string{
		"other ids":          {resizedWith(`"id":"i-1"`, `"id":"i-1"`), resizedWith(`"id":"i-2"`, `"id":"i-2"`)},
		"recomputed":         {resizedWith(`"ip":"1.1.1.1"`, `"ip":"?"`), resizedWith(`"ip":"2.2.2.2"`, `"ip":"?"`)},
		"other folds":        {resizedWith(`"a":1`, `"a":1`), resize},
		"same rename":        {renamed("/a-1/r1", "/a-1/r2"), renamed("/b-22/r1", "/b-22/r2")},
		"same suffix":        {renamed("web", "web-v2"), renamed("db", "db-v2")},
		"same prefix":        {renamed("web", "prod-web"), renamed("db", "prod-db")},
		"new names":          {created(`"name":"a","tags":{"Name":"a"}`), created(`"name":"b","tags":{"Name":"b"}`)},
		"own name in an ARN": {targeting("one", "one"), targeting("two", "two")},
		"generated and gone": {deleted(`"unique_id":"A"`), deleted(`"unique_id":"B"`)},
	}
	different := map[string][2][]string{
		"other rename":        {renamed("a-r1", "a-r2"), renamed("b-r1", "b-r3")},
		"other new type":      {resize, {`{"type":"t3.micro"}`, `{"type":"t3.large"}`}},
		"other old type":      {resize, {`{"type":"t3.large"}`, `{"type":"t3.small"}`}},
		"other family":        {resize, {`{"type":"m5.micro"}`, `{"type":"m5.small"}`}},
		"other type gone":     {deleted(`"type":"a"`), deleted(`"type":"b"`)},
		"number and string":   {created(`"port":22`), created(`"port":"22"`)},
		"CIDR from the index": {created(`"cidr":"10.0.0.0/24"`), created(`"cidr":"10.0.1.0/24"`)},
		"CIDR as the name": {
			created(`"name":"10.0.0.0/8","cidr":"10.0.0.0/8"`), created(`"name":"0.0.0.0/0","cidr":"0.0.0.0/0"`),
		},
		"other grant": {
			created(`"name":"Read","policy_arn":"arn:aws:iam::aws:policy/Read"`),
			created(`"name":"Admin","policy_arn":"arn:aws:iam::aws:policy/Admin"`),
		},
		"another's ARN":    {targeting("one", "one"), targeting("two", "one")},
		"other reference":  {created(`"subnet_id":"a"`), created(`"subnet_id":"b"`)},
		"name of a size":   {created(`"sku_name":"Basic"`), created(`"sku_name":"Premium"`)},
		"nested name":      {created(`"sku":{"name":"a"}`), created(`"sku":{"name":"b"}`)},
		"another rule":     {rule("22"), rule("443")},
		"other line":       {created(`"script":"a\nb"`), created(`"script":"a\nc"`)},
		"one more change":  {resize, resizedWith(`"public":null`, `"public":true`)},
		"other forcing":    {{resize[0], resize[1], "other"}, {resize[0], resize[1], "type"}},
		"name not yet set": {created(`"name":"a"`), created(`"name":"?"`)},
	}
	countEdits := func(pair [2][]string) int {
		var changes []*planfile.ResourceChange
		for i, sides := range pair {
			change := plantest.Change(t, fmt.Sprintf("thing.this[%d]", i), sides[0], sides[1])
			if len(sides) > 2 {
				replacing(change, sides[2])
			}
			changes = append(changes, change)
		}
		return len(groupEdits(foldedOf(t, changes...)))
	}
	for name, pair := range same {
		assert.Equal(t, 1, countEdits(pair), name)
	}
	for name, pair := range different {
		assert.Equal(t, 2, countEdits(pair), name)
	}
}

func TestTheOddOneComesFirstAndSaysHow(t *testing.T) {
	var changes []*planfile.ResourceChange
	for i, size := range []string{"small", "small", "huge", "small"} {
		changes = append(changes, plantest.Change(t, fmt.Sprintf("server.this[%d]", i),
			fmt.Sprintf(`{"ami":"a","id":"%d","size":"micro"}`, i), fmt.Sprintf(`{"ami":"b","id":"%d","size":%q}`, i, size)))
	}
	folded := foldedOf(t, changes...)
	edits := groupEdits(folded)
	require.Len(t, edits, 2)
	assert.Equal(t, "server.this[2]", edits[0].first().Address)
	assert.Equal(t, "unlike 3 others in size", edits[0].oddity())
	assert.Empty(t, edits[1].oddity())

	body, varies := edits[1].body()
	assert.True(t, varies)
	assert.Equal(t, []bool{false, true, false}, []bool{body[0].varies, body[1].varies, body[2].varies})
	assert.False(t, folded[0].body[1].varies, "the first member's own parts are left alone")
}

func TestALargePlanIsSevenEditsAndItsDeletes(t *testing.T) {
	sections, err := folder{}.sections(reportOf(t, largePlan).Plan)
	require.NoError(t, err)
	sizes := map[string][]int{}
	for _, s := range sections {
		for _, e := range groupEdits(s.changes) {
			sizes[s.kind] = append(sizes[s.kind], len(e.members))
		}
	}
	assert.Equal(t, map[string][]int{
		"replace": {196}, "update": {196, 196, 196, 196, 196, 196}, "delete": {20, 20, 20, 20, 20, 20, 20, 20, 20, 20},
	}, sizes)
}

func TestParticulars(t *testing.T) {
	moved := plantest.Change(t, "thing.a", `{"name":"a"}`, `{"name":"a"}`)
	moved.MovedFrom = &planfile.Address{Type: "thing", Name: "old"}
	for want, change := range map[string]*planfile.ResourceChange{
		`name = "a"`:                plantest.Change(t, "thing.a", "null", `{"name":"a"}`),
		`name = "new"`:              plantest.Change(t, "thing.a", `{"name":"old"}`, `{"name":"new"}`),
		`bucket = "logs"`:           plantest.Change(t, "x_bucket.a", `{"arn":"arn:logs","bucket":"logs","id":"logs"}`, "null"),
		`name = "web"; id = "sg-1"`: plantest.Change(t, "thing.a", `{"id":"sg-1","name":"web"}`, "null"),
		"moved from thing.old":      moved,
	} {
		assert.Equal(t, want, particulars(foldedOf(t, change)[0]))
	}
}
