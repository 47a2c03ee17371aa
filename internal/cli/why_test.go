package cli_test

import "testing"

func TestWhyCommand(t *testing.T) {
	runReviewCases(t, map[string]string{"x.plan": "@lifecycle/tf-1.15.5.plan", "x.json": "@lifecycle/tf-1.15.5.json"}, []reviewCase{
		{"why x.plan null_resource.swapped", 0, `null_resource.replaced.id.*var.env is "production"`},
		{"why x.plan null_resource.keyed[old]", 0, `no longer gives the key \["old"\]`},
		{"why x.plan null_resource.record", 0, `^module.net.module.dns.null_resource.record must be replaced`},
		{"why x.plan output.env", 0, `"staging" -> "production"`},
		{"why x.plan null_resource.kept --format json", 0, `"text": "null_resource.kept does not change".*"drags": \[\]`},
		{"why x.json null_resource.swapped", 0, `\[inferred\].*JSON lists references`},
		{"why x.plan null_resource.swaped", 1, `did you mean null_resource.swapped\?`},
		{"why x.plan null_resource.keyed[", 1, `not closed`},
		{"why x.plan", 0, `^\d+ changes come from var.env`},
		{"why", 1, `PLAN is missing`},
		{"why x.plan a b", 1, `"b" is one too many`},
	})
}
