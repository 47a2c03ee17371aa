package redact

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// marker is the content of the member that says that a plan is redacted.
const marker = `{"format":1}` + "\n"

// members rewrites the configuration, and drops every member that is not accounted for.
func (r *redactor) members() {
	archive := r.plan.Archive
	known := map[string]bool{
		planfile.PlanMember: true, planfile.StateMember: true, planfile.PreviousStateMember: true,
		planfile.LockMember: true, planfile.RedactedMember: true, planfile.ManifestMember: r.manifest(),
	}
	if cfg := r.plan.Config; cfg != nil {
		rewritten := map[*config.File][]byte{}
		for _, module := range cfg.Sorted() {
			for _, file := range module.Files {
				if rewritten[file] == nil {
					rewritten[file] = r.source(file)
				}
				base := file.Path[strings.LastIndexByte(file.Path, '/')+1:]
				name := planfile.SourceModule{Key: module.Key}.Member(base)
				known[name] = true
				archive.Set(name, rewritten[file])
			}
		}
	}
	for _, member := range archive.Members() {
		if !known[member.Name] {
			r.Dropped("the member " + r.mask.Text(member.Name))
			archive.Remove(member.Name)
		}
	}
	archive.Set(planfile.RedactedMember, []byte(marker))
}

// manifest takes the credentials out of module sources, and reports whether it could.
func (r *redactor) manifest() bool {
	data, err := r.plan.Archive.Read(planfile.ManifestMember)
	if err != nil {
		return false
	}
	modules, err := value.FromJSON(string(data), nil, r.plan.Limits.Depth)
	if err != nil {
		return false
	}
	modules = modules.Rewrite(func(_ value.Step, module value.Value) value.Value {
		return module.Rewrite(func(_ value.Step, field value.Value) value.Value {
			return value.NewString(r.Text(field.Reveal()))
		})
	})
	r.plan.Archive.Set(planfile.ManifestMember, modules.AppendJSON(nil))
	return true
}

// source edits a file token by token, so that every line keeps its number and findings still point at the right one.
func (r *redactor) source(file *config.File) []byte {
	values, sources := valueRanges(file)
	var alsoAt func(int) bool
	if r.allStrings {
		alsoAt = values.contain
	}
	out, at := []byte{}, 0
	for _, piece := range r.mask.Pieces(file, alsoAt) {
		text := string(file.Content[piece.Start:piece.End])
		out = append(out, file.Content[at:piece.Start]...)
		at = piece.End
		switch {
		case piece.Kind == secrets.Comment:
			r.Dropped("comments in the configuration")
			out = bytes.TrimRight(out, " \t")
			if strings.HasPrefix(text, "/*") {
				out = append(out, " /*"+strings.Repeat("\n", strings.Count(text, "\n"))+"*/"...)
			}
		case sources.contain(piece.Start): // it must stay an address, and match the manifest
			out = append(out, r.Text(text)...)
		case isBlank(text) || r.allStrings && (text == "true" || text == "false"):
			out = append(out, text...)
		default:
			out = append(out, r.of(text)...)
		}
	}
	return append(out, file.Content[at:]...)
}

// ranges are sorted and do not overlap.
type ranges []hcl.Range

func (rs ranges) contain(offset int) bool {
	i, _ := slices.BinarySearchFunc(rs, offset+1, func(r hcl.Range, offset int) int { return r.End.Byte - offset })
	return i < len(rs) && rs[i].Start.Byte <= offset
}

// valueRanges returns where a file has strings that are values, and where it has module sources.
// Other strings, such as labels, keys and version constraints, are needed to read the file at all.
func valueRanges(file *config.File) (values, sources ranges) {
	var last *config.Block
	var arguments []string
	(&config.Block{Blocks: file.Blocks}).EachExpr(func(owner *config.Block, name string, expr *config.Expr) {
		if owner != last { // the attributes of a block come together
			last, arguments = owner, owner.Arguments()
		}
		if owner.Type == "module" && name == "source" {
			sources = append(sources, expr.Range())
		}
		if isStructural(owner, arguments, name) {
			return
		}
		start := expr.Range()
		var keys ranges
		_ = hclsyntax.VisitAll(expr.Syntax(), func(node hclsyntax.Node) hcl.Diagnostics {
			if key, isKey := node.(*hclsyntax.ObjectConsKeyExpr); isKey && config.KeyName(key) != "" {
				keys = append(keys, key.Range())
			}
			return nil
		})
		for _, key := range keys {
			values = append(values, hcl.Range{Start: start.Start, End: key.Start})
			start.Start = key.End
		}
		values = append(values, start)
	})
	for _, rs := range []ranges{values, sources} {
		slices.SortFunc(rs, func(a, b hcl.Range) int { return a.Start.Byte - b.Start.Byte })
	}
	return values, sources
}

func isStructural(owner *config.Block, arguments []string, name string) bool {
	switch owner.Type {
	case "terraform", "required_providers", "moved", "removed", "lifecycle":
		return true
	case "variable":
		return name == "type"
	case "import":
		return name == "to" || name == "provider"
	case "dynamic":
		return name == "iterator"
	case "output":
		return name == "depends_on"
	}
	_, isArgument := slices.BinarySearch(arguments, name)
	return name != "for_each" && name != "count" && !isArgument
}
