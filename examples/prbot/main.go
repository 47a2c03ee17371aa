// Command prbot is a pull-request bot made with package inspect. It prints one JSON document, which holds the
// comment to post, the labels to set and the verdict, for a CI job to hand to its forge.
//
//	go run ./examples/prbot PLANS [APPROVED-PLANS]
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/inspect"
)

// Review is what the bot has to say about a pull request.
type Review struct {
	// Approve is whether nothing needs a person.
	Approve bool     `json:"approve"`
	Labels  []string `json:"labels"`
	// Headline has the totals of each plan, and the largest cause.
	Headline []string `json:"headline"`
	Comment  string   `json:"comment"`
}

var policy = inspect.Options{Deny: []string{"destroy:aws_db_instance.*"}, FailOnRisks: []string{"exposure"}}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 || len(os.Args) > 3 {
		log.Fatal("usage: prbot PLANS [APPROVED-PLANS]")
	}
	if err := run(os.Stdout, os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(w io.Writer, path string, approved []string) error {
	plans, err := inspect.Open(path, policy)
	if err != nil {
		return err
	}
	review, err := reviewOf(plans)
	if err != nil {
		return err
	}
	for _, path := range approved {
		if err := review.compare(path, plans); err != nil {
			return err
		}
	}
	slices.Sort(review.Labels)
	review.Labels = slices.Compact(review.Labels)
	review.Approve = len(review.Labels) == 0
	return json.NewEncoder(w).Encode(review)
}

func reviewOf(plans *inspect.Plans) (*Review, error) {
	result, err := plans.Check()
	if err != nil {
		return nil, err
	}
	causes, err := plans.Causes()
	if err != nil {
		return nil, err
	}
	var comment strings.Builder
	if err := plans.Write(&comment, inspect.Markdown, inspect.ReportOptions{}); err != nil {
		return nil, err
	}

	review := &Review{Labels: []string{}, Comment: comment.String()}
	review.label(!result.Passed, "check-fails")
	review.label(len(result.Unjudged) > 0, "not-judged")
	review.label(len(plans.Drift()) > 0, "drift")
	for _, risk := range result.Risks {
		review.label(risk.Rank != inspect.Routine, "risk:"+risk.Rule)
	}
	for _, change := range plans.Changes() {
		review.label(change.Destroys, "destroys")
	}
	for _, summary := range plans.Summaries() {
		review.label(summary.Errored || !summary.Complete, "partial-plan")
		review.Headline = append(review.Headline, summary.Totals.String())
	}
	if len(causes) > 0 {
		review.Headline = append(review.Headline, fmt.Sprintf("%d from %s", len(causes[0].Addresses), causes[0].Text))
	}
	return review, nil
}

func (r *Review) compare(approvedPath string, plans *inspect.Plans) error {
	approved, err := inspect.Open(approvedPath, inspect.Options{})
	if err != nil {
		return err
	}
	comparison, err := inspect.Compare(approved, plans)
	if err != nil {
		return err
	}
	r.label(len(comparison.Differences) > 0, "changed-since-approval")
	r.label(len(comparison.NotCompared) > 0, "not-compared")
	return nil
}

func (r *Review) label(applies bool, label string) {
	if applies {
		r.Labels = append(r.Labels, label)
	}
}
