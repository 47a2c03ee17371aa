package showjson

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// relevantAttributes keeps each producer's order. It means nothing, but with it the documents are equal outright.
func (w writer) relevantAttributes() {
	attributes := slices.Clone(w.plan.Relevant)
	switch {
	case w.plan.Producer == planfile.OpenTofu:
		slices.SortStableFunc(attributes, func(a, b planfile.ResourceAttribute) int {
			return strings.Compare(a.Resource, b.Resource)
		})
	case w.plan.Since("1.11"):
		keys := make([]string, len(attributes))
		for i, attribute := range attributes {
			keys[i] = orderKey(attribute)
		}
		// The keys stay put while the entries move: that reproduces the half-sorted order that Terraform prints.
		sort.SliceStable(attributes, func(i, j int) bool { return keys[i] < keys[j] })
	}
	fastjson.OptionalObjects(w.Writer, "relevant_attributes", attributes, func(attribute planfile.ResourceAttribute) {
		w.Key("resource").String(attribute.Resource)
		w.path(w.Key("attribute"), attribute.Path)
	})
}

// orderKey puts the root module first and data before managed. Otherwise whatever is absent or shorter comes last.
func orderKey(attribute planfile.ResourceAttribute) string {
	const end = "~"
	keyText := func(key planfile.Key) string { return strings.Trim(key.String(), "[]") + end }
	address, _ := planfile.ParseAddress(attribute.Resource)
	parts := []string{strconv.FormatBool(address.Module != "")}
	for _, step := range address.ModuleSteps() {
		parts = append(parts, step.Name, keyText(step.Key))
	}
	parts = append(parts, end, string(address.Mode), address.Type, address.Name, keyText(address.Key))
	for _, step := range attribute.Path {
		switch step.Kind {
		case value.Attr:
			parts = append(parts, "attr", step.Name)
		case value.Index:
			parts = append(parts, "index", strconv.Itoa(step.Index))
		case value.Key:
			parts = append(parts, "key", step.Name)
		}
	}
	return strings.Join(append(parts, end), " ")
}
