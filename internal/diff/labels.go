package diff

// mirrors has the attributes in which providers repeat another, together with their own defaults.
var mirrors = map[string]string{"tags_all": "tags", "terraform_labels": "labels", "effective_labels": "labels"}

// IsLabels reports whether a top-level attribute holds an object's tags or labels.
func IsLabels(attribute string) bool {
	return attribute == "tags" || attribute == "labels" || mirrors[attribute] != ""
}
