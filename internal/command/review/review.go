// Package review reports what someone else's pull request does to a repository's Python SDKs.
//
// It starts from the files that the pull request touches, and finds the SDKs that move: folders,
// dependencies and pins. It then gets both sides of each, and compares them with the head's program.
//
// The pull request may come from anyone. So the config, the indexes and the providers are the
// base's, the head is read only as git objects in a scratch clone, and none of its code is run.
package review

import (
	"context"
	"errors"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// Request names a pull request and the SDKs to look at.
type Request struct {
	// Repo is the repository that the pull request was made to.
	Repo   bot.Repository
	Number int
	// Bot leads to schemas and plugins, and Index to the SDKs that are published.
	Bot   *bot.Bot
	Index *pypi.Client
	Scope bot.Scope
	// SDK is a slash path from the repository's top. With it, no package has to be detected.
	SDK string
	// DryRun leaves the comment alone.
	DryRun bool
}

// Review compares the SDKs between the merge base and the head, and brings our comment up to date.
// A token that cannot comment is a warning, not a failure.
func (req Request) Review(ctx context.Context) (*Result, error) {
	forge := req.Repo.Forge
	pull, err := forge.Client.PullRequest(ctx, forge.Repo, req.Number)
	if errors.Is(err, ghclient.ErrNotFound) {
		return nil, fault.Input("%s has no pull request %d", forge.Repo, req.Number).
			Hint("check the number, and that the token may read the repository's pull requests")
	}
	if err != nil {
		return nil, err
	}
	result, err := reviewCommits(ctx, req, pull)
	if err != nil || req.DryRun {
		return result, err
	}

	err = req.updateComment(ctx, result)
	if errors.Is(err, ghclient.ErrForbidden) || errors.Is(err, ghclient.ErrUnauthorized) || errors.Is(err, ghclient.ErrNotFound) {
		req.Bot.Log.Warnf("this token cannot comment on the pull request; that takes `pull-requests: write`, "+
			"which a pull_request event from a fork does not get: %v", err)
		err = nil
	}
	return result, err
}
