package showjson

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
)

// formatKeys are the keys that decide what a plan does or hides.
// Unlike others, they are no secret, so errors name them.
var formatKeys = []string{
	"format_version", "errored", "applyable", "complete", "variables", "checks", "status", "configuration",
	"resource_changes", "resource_drift", "output_changes", "deferred_changes", "resource_change",
	"action_invocations", "deferred_action_invocations", "action_invocation",
	"planned_values", "prior_state", "root_module", "child_modules", "resources", "outputs",
	"values", "sensitive_values",
	"address", "previous_address", "module_address", "mode", "type", "name", "index", "deposed", "action_reason",
	"change", "actions", "before", "after", "after_unknown", "before_sensitive", "after_sensitive",
	"replace_paths", "importing", "generated_config", hiddenChangesKey,
}

// refuseRepeats keeps a gate from judging one of two values while another program acts on the other.
func refuseRepeats(data []byte, limits planfile.Limits) error {
	repeat, found := fastjson.FindRepeat(fastjson.Text(data), limits.Depth+documentDepth)
	if !found {
		return nil
	}
	key := "a key"
	if slices.Contains(formatKeys, repeat.Key) {
		key = fmt.Sprintf("the key %q", repeat.Key)
	}
	return &planfile.FormatError{Err: fmt.Errorf("the object at byte %d has %s twice", repeat.Offset, key)}
}

// skipUnknown passes over the value of a key that we do not read. It refuses one of formatKeys in another letter case,
// since readers built on Go's encoding/json take that for the key itself.
func (p *parser) skipUnknown(key string) {
	for _, known := range formatKeys {
		if key != known && strings.EqualFold(key, known) {
			p.Fail(fmt.Sprintf("the key %q in lower case", known))
		}
	}
	p.Skip()
}
