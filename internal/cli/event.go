package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/review"
	"github.com/sdkregen/sdkregen/internal/command/run"
)

// runForEvent is the command run, with what the workflow's event asks for added to the flags.
func runForEvent(ctx context.Context, env command.Env, opts run.Options) (command.Outcome, error) {
	if opts.Local {
		return run.Run(ctx, env, opts)
	}
	event, err := action.ReadEvent(env.Getenv)
	if err != nil {
		return command.Outcome{}, err
	}
	opts.To = cmp.Or(strings.TrimSpace(opts.To), event.Version)
	if strings.TrimSpace(strings.Join(opts.Scope.Packages, "")) == "" {
		opts.Scope.Packages = []string{event.Package}
	}
	words, isCommand := bot.CommandWords(event.Comment.Body)
	switch {
	case event.Name == "merge_group":
		env.Log.Infof("a merge queue's run upgrades nothing")
		opts.Idle = true
	case event.Name == "issue_comment" && isCommand && event.PullRequest != 0:
		opts.Comment = &bot.Command{Number: event.PullRequest, CommentID: event.Comment.ID, Author: event.Comment.Author, Words: words}
	case event.Name == "issue_comment":
		env.Log.Infof("the comment is no new command on a pull request, so there is nothing to do")
		opts.Idle = true
	}
	return run.Run(ctx, env, opts)
}

// reviewForEvent is the command review, for the event's pull request unless the flags name one.
// The result is nil where nothing was reviewed.
func reviewForEvent(ctx context.Context, env command.Env, opts review.Options) (*review.Result, error) {
	if opts.PullRequest == 0 {
		event, err := action.ReadEvent(env.Getenv)
		if err != nil {
			return nil, err
		}
		if event.Name == "merge_group" {
			env.Log.Infof("a merge queue's run has nothing to review: each pull request was reviewed before it joined")
			return nil, nil
		}
		opts.PullRequest = event.PullRequest
	}
	// The checkout may be of a fork's head, and the pull request is still the workflow's repository's.
	opts.Repo = cmp.Or(opts.Repo, env.GitHub.Repository)
	return review.Run(ctx, env, opts)
}
