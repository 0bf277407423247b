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
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// Request names a pull request and the SDKs to look at.
type Request struct {
	GitHub *ghclient.Client
	Repo   ghclient.Repo
	Number int
	// Remote is the repository that the pull request was made to, and Environ is git's environment.
	Remote  git.Remote
	Environ []string
	// WebURL is the repository's page, for links to lines. It may be "".
	WebURL string
	// Index has the SDKs that are published. Catalog and Getenv lead to schemas and plugins.
	Index   *pypi.Client
	Catalog *upstream.Catalog
	Getenv  func(name string) string

	// Dir is the project's folder. It, ConfigPath and SDK are slash paths from the repository's top.
	Dir        string
	ConfigPath string
	// Settings are laid over the base's config.
	Settings map[string]string
	// Packages picks some packages. SDK names a folder instead, and then no package has to be detected.
	Packages []string
	SDK      string

	// FullReport is a sentence of Markdown that says where to find what the comment has no room for.
	FullReport string
	// DryRun leaves the comment alone.
	DryRun bool
	Log    progress.Log
}

// Run compares the SDKs between the merge base and the head, and brings our comment up to date.
// A token that cannot comment is a warning, not a failure.
func Run(ctx context.Context, req Request) (*Result, error) {
	pull, err := req.GitHub.PullRequest(ctx, req.Repo, req.Number)
	if errors.Is(err, ghclient.ErrNotFound) {
		return nil, fault.Input("%s has no pull request %d", req.Repo, req.Number).
			Hint("check the number, and that the token may read the repository's pull requests")
	}
	if err != nil {
		return nil, err
	}
	result, err := reviewCommits(ctx, req, pull)
	if err != nil || req.DryRun {
		return result, err
	}

	result.CommentURL, err = updateComment(ctx, req, result)
	if errors.Is(err, ghclient.ErrForbidden) || errors.Is(err, ghclient.ErrUnauthorized) || errors.Is(err, ghclient.ErrNotFound) {
		req.Log.Warnf("this token cannot comment on the pull request; that takes `pull-requests: write`, "+
			"which a pull_request event from a fork does not get: %v", err)
		err = nil
	}
	return result, err
}
