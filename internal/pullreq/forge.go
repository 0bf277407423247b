package pullreq

import (
	"context"
	"errors"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// Forge is one repository on GitHub.
type Forge struct {
	Client *ghclient.Client
	Repo   ghclient.Repo
}

// Branches lists the remote's branches and makes sure that the default one is known.
func (f Forge) Branches(ctx context.Context, clone *git.Scratch) (git.Branches, error) {
	branches, err := clone.Branches(ctx)
	if err != nil || branches.Default != "" {
		return branches, err
	}
	repository, err := f.Client.Repository(ctx, f.Repo)
	branches.Default = repository.DefaultBranch
	if branches.Default == "" && (err == nil || isRefusal(err)) {
		// Neither git nor the API names it, so it is guessed.
		for _, usual := range []string{"main", "master"} {
			if branches.Tips[usual] != "" {
				branches.Default = usual
				return branches, nil
			}
		}
	}
	return branches, err
}

// actionsLogin is the user behind a workflow's GITHUB_TOKEN.
const actionsLogin = "github-actions[bot]"

// identity returns who the token acts as. A token that may not ask is a workflow's GITHUB_TOKEN.
func (f Forge) identity(ctx context.Context) (ghclient.User, error) {
	me, err := f.Client.Viewer(ctx)
	if me.Login == "" && (err == nil || isRefusal(err)) && !errors.Is(err, ghclient.ErrUnauthorized) {
		return ghclient.User{Login: actionsLogin, ID: 41898282, Bot: true}, nil
	}
	return me, err
}

// isRefusal reports whether GitHub answered no, so that asking again would change nothing.
func isRefusal(err error) bool {
	failure, ok := errors.AsType[*ghclient.Error](err)
	return ok && failure.Status < 500 && failure.Unwrap() == nil && !errors.Is(err, ghclient.ErrRateLimited)
}
