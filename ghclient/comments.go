package ghclient

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/google/go-github/v62/github"
)

// Comment is a comment in the conversation of a pull request or an issue.
type Comment struct {
	ID      int64
	URL     string
	Body    string
	Author  User
	Created time.Time
}

func toComment(c *github.IssueComment) Comment {
	return Comment{ID: c.GetID(), URL: c.GetHTMLURL(), Body: c.GetBody(), Author: toUser(c.GetUser()), Created: c.GetCreatedAt().Time}
}

// Comments lists the comments on a pull request or an issue. The oldest is first.
func (c *Client) Comments(ctx context.Context, repo Repo, number int) ([]Comment, error) {
	return allPages(ctx, c, hasID, toComment, func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return c.api.Issues.ListComments(ctx, repo.Owner, repo.Name, number, &github.IssueListCommentsOptions{ListOptions: page})
	})
}

// CreateComment comments on a pull request or an issue.
func (c *Client) CreateComment(ctx context.Context, repo Repo, number int, body string) (Comment, error) {
	start := time.Now()
	create := func() (Comment, error) {
		made, resp, err := c.createAPI.Issues.CreateComment(ctx, repo.Owner, repo.Name, number, &github.IssueComment{Body: &body})
		return toComment(made), checkReply(resp, err, hasID(made))
	}
	return createOnce(ctx, c, create, func() (Comment, bool, error) {
		me, err := c.Viewer(ctx)
		if err != nil {
			return Comment{}, false, err
		}
		comments, err := c.Comments(ctx, repo, number)
		// The same words from before this call are another comment. The slack covers clocks
		// that are known to the second.
		since := c.session.clock.now().Add(-time.Since(start) - 5*time.Second)
		for i, got := range slices.Backward(comments) {
			recent := i == len(comments)-1 || got.Created.After(since)
			if recent && got.Author.Login == me.Login && sameText(got.Body, body) {
				return got, true, nil
			}
		}
		return Comment{}, false, err
	})
}

// EditComment replaces a comment's text.
func (c *Client) EditComment(ctx context.Context, repo Repo, id int64, body string) (Comment, error) {
	edited, err := ask(ctx, c, hasID, func() (*github.IssueComment, *github.Response, error) {
		return c.api.Issues.EditComment(ctx, repo.Owner, repo.Name, id, &github.IssueComment{Body: &body})
	})
	return toComment(edited), err
}

// DeleteComment deletes a comment. It succeeds if that is gone already.
func (c *Client) DeleteComment(ctx context.Context, repo Repo, id int64) error {
	_, err := ask(ctx, c, func(deleted bool) bool { return deleted }, func() (bool, *github.Response, error) {
		resp, err := c.api.Issues.DeleteComment(ctx, repo.Owner, repo.Name, id)
		return err == nil && resp.StatusCode == http.StatusNoContent, resp, err
	})
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// React adds a reaction to a comment, unless the client has added it before. It is one of "+1",
// "-1", "laugh", "confused", "heart", "hooray", "rocket" and "eyes".
func (c *Client) React(ctx context.Context, repo Repo, commentID int64, reaction string) error {
	_, err := ask(ctx, c, hasID, func() (*github.Reaction, *github.Response, error) {
		return c.api.Reactions.CreateIssueCommentReaction(ctx, repo.Owner, repo.Name, commentID, reaction)
	})
	return err
}
