package secrets

import (
	"slices"

	"github.com/planinspect/planinspect/planfile/value"
)

// mirror is an attribute that a provider fills from another, and leaves without that one's marks.
type mirror struct {
	// resourceType is empty for any type.
	resourceType, from string
	to                 []string // "" stands for every element
	// keepsShape is whether each part is at the same path in both. Otherwise one secret hides all of the mirror.
	keepsShape bool
}

var mirrors = []mirror{
	{"", "tags", []string{"tags_all"}, true},
	{"", "labels", []string{"effective_labels"}, true},
	{"", "labels", []string{"terraform_labels"}, true},
	{"", "annotations", []string{"effective_annotations"}, true},
	{"", "content", []string{"content_base64"}, false},
	{"terraform_data", "input", []string{"output"}, true},
	{"null_data_source", "inputs", []string{"outputs"}, true},
	{"kubernetes_manifest", "manifest", []string{"object"}, true},
	{"helm_release", "values", []string{"metadata", "values"}, false},
	{"helm_release", "values", []string{"metadata", "", "values"}, false},
	{"helm_release", "values", []string{"manifest"}, false},
	{"helm_template", "values", []string{"manifest"}, false},
	{"helm_template", "values", []string{"manifests"}, false},
	{"cloudinit_config", "part", []string{"rendered"}, false},
	{"template_cloudinit_config", "part", []string{"rendered"}, false},
	{"template_file", "vars", []string{"rendered"}, false},
	{"template_file", "template", []string{"rendered"}, false},
	{"http", "response_body", []string{"body"}, false},
	{"http", "response_body", []string{"response_body_base64"}, false},
}

func (m mirror) appliesTo(resourceType string) bool {
	return m.resourceType == "" || m.resourceType == resourceType
}

// mirrored returns the paths that repeat a hidden one.
func mirrored(resourceType string, hidden value.Path) (paths []value.Path) {
	for _, m := range mirrors {
		if len(hidden) == 0 || hidden[0].Name != m.from || !m.appliesTo(resourceType) {
			continue
		}
		var path value.Path
		for _, name := range m.to {
			path = append(path, value.Step{Name: name})
		}
		if m.keepsShape {
			path = append(path, hidden[1:]...)
		}
		paths = append(paths, path)
	}
	return paths
}

// mirroredFrom is the reverse of mirrored.
func mirroredFrom(resourceType string, path value.Path) (paths []value.Path) {
	for _, m := range mirrors {
		if len(path) == 0 || path[0].Name != m.to[0] || !m.appliesTo(resourceType) {
			continue
		}
		source := value.Path{{Name: m.from}}
		if m.keepsShape {
			source = append(source, path[1:]...)
		}
		paths = append(paths, source)
	}
	return paths
}

// carriers are the managed types that only make or hold a value, with the attributes that spell one and the same.
// A trail goes on into these and into data sources. What other resources give to a secret is their host or name.
var carriers = map[string][]string{
	"random_id":      {"b64_std", "b64_url", "dec", "hex", "id"},
	"random_string":  {"id", "result"},
	"random_uuid":    {"id", "result"},
	"random_integer": {"id", "result"},
	"random_pet":     nil,
	"null_resource":  nil,
	"terraform_data": nil,
	"local_file":     nil,
}

// remoteParts are where a data source stores what it read of another stack, without that stack's marks.
var remoteParts = map[string]*pathSet{
	"terraform_remote_state": newPathSet(
		value.Path{{Name: "outputs"}, every}, value.Path{{Name: "defaults"}, every},
		value.Path{{Name: "config"}, every},
	),
}

// publication is a value that a schema calls sensitive even where its owner does not, since the type is also used
// to publish settings. It is hidden in place, as the producer hides it, and is no secret anywhere else.
type publication struct {
	attribute, kindAttribute string
	openKinds                []string
}

var publications = map[string]publication{
	"aws_ssm_parameter": {"value", "type", []string{"String", "StringList"}},
}

func (p publication) isOpen(kind string) bool { return slices.Contains(p.openKinds, kind) }
