package ghclient

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v62/github"
)

const botSuffix = "[bot]"

// User is a person or a bot. A bot's login ends in "[bot]".
type User struct {
	Login string
	ID    int64
	Bot   bool
}

func toUser(u *github.User) User {
	return User{Login: u.GetLogin(), ID: u.GetID(), Bot: u.GetType() == "Bot"}
}

// Viewer returns who the client acts as. Only the first call makes a request.
func (c *Client) Viewer(ctx context.Context) (User, error) {
	c.viewerMu.Lock()
	defer c.viewerMu.Unlock()
	if c.viewer.Login != "" {
		return c.viewer, nil
	}
	if c.credential == nil {
		return User{}, &Error{Message: "there is no GitHub token", Hint: "Set GITHUB_TOKEN", kind: ErrUnauthorized}
	}
	// REST's /user refuses GITHUB_TOKEN and an App's tokens; GraphQL answers all kinds.
	type reply struct {
		Viewer struct {
			Login      string
			DatabaseID int64
		}
	}
	data, err := query(ctx, c, `query { viewer { login databaseId } }`, nil, func(r reply) bool { return r.Viewer.Login != "" })
	if err != nil {
		return User{}, err
	}
	v := data.Viewer
	c.viewer = User{Login: v.Login, ID: v.DatabaseID, Bot: strings.HasSuffix(v.Login, botSuffix)}
	return c.viewer, nil
}

// Permission is a user's access to a repository: "admin", "write", "read" or "none".
// The maintain role counts as write, and triage as read.
type Permission string

// CanWrite reports whether the user may push.
func (p Permission) CanWrite() bool { return p == "admin" || p == "write" }

// Permission returns a user's access to a repository.
func (c *Client) Permission(ctx context.Context, repo Repo, login string) (Permission, error) {
	level, err := ask(ctx, c, hasPermission, func() (*github.RepositoryPermissionLevel, *github.Response, error) {
		return c.api.Repositories.GetPermissionLevel(ctx, repo.Owner, repo.Name, url.PathEscape(login))
	})
	if e, ok := errors.AsType[*Error](err); ok && e.Status == http.StatusNotFound && e.mentions("is not a user") {
		return "none", nil
	}
	return Permission(level.GetPermission()), err
}
