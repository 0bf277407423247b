package pullreq

import (
	"context"
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/internal/pullreq/sticky"
)

// comment makes sure that the pull request has one comment under key, with this text. A locked
// conversation does not hold up the rest.
func (j *job) comment(ctx context.Context, number int, key, text string) error {
	comment := sticky.Comment{Client: j.client, Repo: j.repo, Number: number, Tag: markerPrefix + "comment " + key + " -->", IsOurs: j.isOurs}
	found, err := comment.Find(ctx)
	if err == nil {
		_, err = comment.Write(ctx, found, text)
	}
	return j.warnIfRefused(err, fmt.Sprintf("comment on #%d", number))
}

// reply reacts to a command and answers it.
func (j *job) reply(ctx context.Context) error {
	if _, err := j.ownPull(ctx); err != nil {
		return err
	}
	if err := j.warnIfRefused(j.client.React(ctx, j.repo, j.step.Reply.CommentID, j.step.Reply.Reaction), "react to the command"); err != nil {
		return err
	}
	return j.comment(ctx, j.step.Number, fmt.Sprintf("reply-%d", j.step.Reply.CommentID), j.step.Reply.Text)
}

// withOutcome fills a reply that has no text with the outcome of the steps before it.
func (r Reply) withOutcome(results []Result, failures []error) *Reply {
	if r.Text != "" {
		return &r
	}
	var parts []string
	for _, result := range results {
		parts = append(parts, result.Message)
	}
	if len(failures) > 0 {
		parts, r.Reaction = append(parts, FailedAnswer(r.RunURL)), "confused"
	}
	r.Text = strings.Join(parts, "\n\n")
	return &r
}

// FailedAnswer is the answer to a command that failed. It never quotes the error: that may hold a
// secret, and only the run's log is masked.
func FailedAnswer(runURL string) string {
	if runURL == "" {
		return "That did not work. The run's log has the reason."
	}
	return "That did not work. The reason is in [the run's log](" + runURL + ")."
}
