package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const corpus = "../../testdata/corpus/"

func reviewed(t *testing.T, plan string, approved ...string) (review Review) {
	var out bytes.Buffer
	require.NoError(t, run(&out, plan, approved))
	require.NoError(t, json.Unmarshal(out.Bytes(), &review))
	review.Comment, _, _ = strings.Cut(review.Comment, "\n")
	return review
}

func TestReview(t *testing.T) {
	const quiet = corpus + "no-changes/tf-1.15.5.plan"
	assert.Equal(t, Review{
		Labels: []string{
			"changed-since-approval", "check-fails", "destroys", "drift", "not-judged",
			"risk:access-gained", "risk:data-loss", "risk:exposure", "risk:outage",
		},
		Headline: []string{"6 to add, 6 to change, 4 to destroy", "3 from new configuration"},
		Comment:  "## Plan: 6 to add, 6 to change, 4 to destroy.",
	}, reviewed(t, corpus+"aws-stack/tf-1.15.5.plan", quiet))

	assert.Equal(t, Review{
		Approve: true, Labels: []string{}, Headline: []string{"0 to add, 0 to change, 0 to destroy"},
		Comment: "## No changes. Your infrastructure matches the configuration.",
	}, reviewed(t, quiet, quiet))
}
