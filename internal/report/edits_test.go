package report

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/diff"
)

func TestWhichEditsAreTheSame(t *testing.T) {
	type nodes = []diff.Node
	resize := editedNode("instance_type", "t3.micro", "t3.small")
	recomputed := func(old string) diff.Node {
		return diff.Node{Name: "public_ip", Op: diff.Edited, Old: strconv.Quote(old), New: unknownValue}
	}
	within := func(name string, op diff.Op, children ...diff.Node) diff.Node {
		return diff.Node{Name: name, Op: op, Form: diff.Object, Children: children}
	}
	forcing := resize
	forcing.Forces = true
	for name, c := range map[string]struct {
		verb diff.Verb
		a, b nodes
		same bool
	}{
		"other ids":           {diff.Update, nodes{keptNode("id", "i-1"), resize}, nodes{keptNode("id", "i-2"), resize}, true},
		"recomputed":          {diff.Update, nodes{recomputed("1.1.1.1"), resize}, nodes{recomputed("2.2.2.2"), resize}, true},
		"other folds":         {diff.Update, nodes{resize, {Form: diff.Fold, New: "3 hidden"}}, nodes{resize}, true},
		"same rename":         {diff.Replace, nodes{editedNode("name", "/a-1/r1", "/a-1/r2")}, nodes{editedNode("name", "/b-22/r1", "/b-22/r2")}, true},
		"same suffix":         {diff.Replace, nodes{editedNode("name", "web", "web-v2")}, nodes{editedNode("name", "db", "db-v2")}, true},
		"same prefix":         {diff.Replace, nodes{editedNode("name", "web", "prod-web")}, nodes{editedNode("name", "db", "prod-db")}, true},
		"new names":           {diff.Create, nodes{addedNode("name", "a"), within("tags", diff.Added, addedNode(`"Name"`, "a"))}, nodes{addedNode("name", "b"), within("tags", diff.Added, addedNode(`"Name"`, "b"))}, true},
		"own name in an ARN":  {diff.Update, nodes{keptNode("name", "one"), addedNode("target", "arn:aws:s3:::one/*")}, nodes{keptNode("name", "two"), addedNode("target", "arn:aws:s3:::two/*")}, true},
		"generated and gone":  {diff.Delete, nodes{removedNode("unique_id", "A")}, nodes{removedNode("unique_id", "B")}, true},
		"other rename":        {diff.Replace, nodes{editedNode("name", "a-r1", "a-r2")}, nodes{editedNode("name", "b-r1", "b-r3")}, false},
		"other new type":      {diff.Update, nodes{resize}, nodes{editedNode("instance_type", "t3.micro", "t3.large")}, false},
		"other old type":      {diff.Update, nodes{resize}, nodes{editedNode("instance_type", "t3.large", "t3.small")}, false},
		"other family":        {diff.Update, nodes{resize}, nodes{editedNode("instance_type", "m5.micro", "m5.small")}, false},
		"other type gone":     {diff.Delete, nodes{removedNode("instance_type", "a")}, nodes{removedNode("instance_type", "b")}, false},
		"CIDR from the index": {diff.Create, nodes{addedNode("cidr", "10.0.0.0/24")}, nodes{addedNode("cidr", "10.0.1.0/24")}, false},
		"CIDR as the name":    {diff.Create, nodes{addedNode("name", "10.0.0.0/8"), addedNode("cidr", "10.0.0.0/8")}, nodes{addedNode("name", "0.0.0.0/0"), addedNode("cidr", "0.0.0.0/0")}, false},
		"other grant": {
			diff.Create, nodes{addedNode("name", "Read"), addedNode("policy_arn", "arn:aws:iam::aws:policy/Read")}, nodes{addedNode("name", "Admin"), addedNode("policy_arn", "arn:aws:iam::aws:policy/Admin")}, false,
		},
		"another's ARN":    {diff.Update, nodes{keptNode("name", "one"), addedNode("target", "arn:aws:s3:::one/*")}, nodes{keptNode("name", "two"), addedNode("target", "arn:aws:s3:::one/*")}, false},
		"other reference":  {diff.Create, nodes{addedNode("subnet_id", "a")}, nodes{addedNode("subnet_id", "b")}, false},
		"name of a size":   {diff.Create, nodes{addedNode("sku_name", "Basic")}, nodes{addedNode("sku_name", "Premium")}, false},
		"nested name":      {diff.Create, nodes{within("sku", diff.Added, addedNode("name", "a"))}, nodes{within("sku", diff.Added, addedNode("name", "b"))}, false},
		"another rule":     {diff.Update, nodes{within("rule", diff.Edited, keptNode("port", "22"), resize)}, nodes{within("rule", diff.Edited, keptNode("port", "443"), resize)}, false},
		"one more change":  {diff.Update, nodes{resize}, nodes{resize, addedNode("public", "true")}, false},
		"other forcing":    {diff.Replace, nodes{resize}, nodes{forcing}, false},
		"name not yet set": {diff.Create, nodes{addedNode("name", "a")}, nodes{{Name: "name", Op: diff.Added, New: unknownValue}}, false},
	} {
		edits := groupEdits(pointers([]diff.Resource{instanceOf("thing", 0, c.verb, c.a...), instanceOf("thing", 1, c.verb, c.b...)}))
		assert.Equal(t, c.same, len(edits) == 1, name)
	}
}

func TestTheOddOneComesFirstAndSaysHow(t *testing.T) {
	var resources []diff.Resource
	for i, size := range []string{"small", "small", "huge", "small"} {
		resources = append(resources, instanceOf("server", i, diff.Update, keptNode("id", strconv.Itoa(i)), editedNode("ami", "a", "b"), editedNode("size", "micro", size)))
	}
	edits := groupEdits(pointers(resources))
	require.Len(t, edits, 2)
	assert.Equal(t, "server.this[2]", edits[0].first().Address)
	assert.Equal(t, "unlike 3 others in size", edits[0].oddity())
	assert.Empty(t, edits[1].oddity())

	body := edits[1].body()
	assert.Equal(t, []string{"varies", "", ""}, []string{body[0].Note, body[1].Note, body[2].Note})
	assert.Empty(t, resources[0].Body[0].Note, "the shared tree is left alone")
}

func TestALargePlanIsSevenEditsAndItsDeletes(t *testing.T) {
	sizes := map[string][]int{}
	for _, s := range sectionsOf(reportOf(t, largePlan).Plan) {
		for _, e := range groupEdits(s.resources) {
			sizes[s.kind] = append(sizes[s.kind], len(e.members))
		}
	}
	assert.Equal(t, map[string][]int{
		"replace": {196}, "update": {196, 196, 196, 196, 196, 196}, "delete": {20, 20, 20, 20, 20, 20, 20, 20, 20, 20},
	}, sizes)
}

func TestParticulars(t *testing.T) {
	moved := instanceOf("thing", 0, diff.Update, keptNode("name", "a"))
	moved.MovedFrom = "thing.old"
	for want, r := range map[string]diff.Resource{
		`name = "a"`:                instanceOf("thing", 0, diff.Create, addedNode("name", "a")),
		`name = "new"`:              instanceOf("thing", 0, diff.Replace, editedNode("name", "old", "new")),
		`bucket = "logs"`:           instanceOf("aws_s3_bucket", 0, diff.Delete, removedNode("arn", "arn:logs"), removedNode("bucket", "logs"), removedNode("id", "logs")),
		`name = "web"; id = "sg-1"`: instanceOf("thing", 0, diff.Delete, removedNode("id", "sg-1"), removedNode("name", "web")),
		"moved from thing.old":      moved,
	} {
		assert.Equal(t, want, particulars(&r))
	}
}
