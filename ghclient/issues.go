package ghclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"
)

// Issue is an issue that is not a pull request.
type Issue struct {
	Number int
	URL    string
	Title  string
	Body   string
	State  State
	Author User
	Labels []string
}

func toIssue(i *github.Issue) Issue {
	if i == nil {
		return Issue{}
	}
	return Issue{
		Number: i.GetNumber(), URL: i.GetHTMLURL(), Title: i.GetTitle(), Body: i.GetBody(),
		State: State(i.GetState()), Author: toUser(i.User), Labels: labelNames(i.Labels),
	}
}

func labelNames(labels []*github.Label) []string {
	var names []string
	for _, label := range labels {
		names = append(names, label.GetName())
	}
	return names
}

// OpenIssues lists the open issues that creator opened, or with "" all of them. The newest is first.
func (c *Client) OpenIssues(ctx context.Context, repo Repo, creator string) ([]Issue, error) {
	convert := func(i *github.Issue) Issue {
		if i.IsPullRequest() {
			return Issue{}
		}
		return toIssue(i)
	}
	issues, err := allPages(ctx, c, isIssue, convert, func(page github.ListOptions) ([]*github.Issue, *github.Response, error) {
		opts := &github.IssueListByRepoOptions{State: string(Open), Creator: creator, ListOptions: page}
		return c.api.Issues.ListByRepo(ctx, repo.Owner, repo.Name, opts)
	})
	return slices.DeleteFunc(issues, func(i Issue) bool { return i.Number == 0 }), err
}

// CreateIssue opens an issue.
func (c *Client) CreateIssue(ctx context.Context, repo Repo, title, body string) (Issue, error) {
	create := func() (Issue, error) {
		made, resp, err := c.createAPI.Issues.Create(ctx, repo.Owner, repo.Name, &github.IssueRequest{Title: &title, Body: &body})
		return toIssue(made), checkReply(resp, err, isIssue(made))
	}
	return createOnce(ctx, c, create, func() (Issue, bool, error) {
		me, err := c.Viewer(ctx)
		if err != nil {
			return Issue{}, false, err
		}
		issues, err := c.OpenIssues(ctx, repo, me.Login)
		for _, got := range issues {
			if sameText(got.Title, title) && sameText(got.Body, body) {
				return got, true, nil
			}
		}
		return Issue{}, false, err
	})
}

// EditIssue changes, closes or reopens an issue.
func (c *Client) EditIssue(ctx context.Context, repo Repo, number int, edit Edit) (Issue, error) {
	i, err := ask(ctx, c, isIssue, func() (*github.Issue, *github.Response, error) {
		return c.api.Issues.Edit(ctx, repo.Owner, repo.Name, number, &github.IssueRequest{
			Title: optional(edit.Title), Body: optional(edit.Body), State: optional(string(edit.State)),
		})
	})
	return toIssue(i), err
}

// AddLabels adds labels to a pull request or an issue, and keeps those that it has. If GitHub
// cannot create one of them, it adds none.
func (c *Client) AddLabels(ctx context.Context, repo Repo, number int, labels ...string) error {
	if len(labels) == 0 {
		return nil
	}
	// go-github sends a bare list, a form that GitHub's description has dropped.
	address := c.repoURL(repo, fmt.Sprintf("issues/%d/labels", number))
	_, err := call(ctx, c, http.MethodPost, address, map[string]any{"labels": labels}, listOf(hasName[*github.Label]))
	return err
}

// RemoveLabel takes a label off a pull request or an issue. It succeeds if the label is not on it.
func (c *Client) RemoveLabel(ctx context.Context, repo Repo, number int, label string) error {
	address := c.repoURL(repo, fmt.Sprintf("issues/%d/labels/%s", number, url.PathEscape(label)))
	_, err := call(ctx, c, http.MethodDelete, address, nil, listOf(hasName[*github.Label]))
	if e, ok := errors.AsType[*Error](err); ok && e.mentions("label does not exist") {
		return nil
	}
	return err
}

// AddAssignees assigns users to a pull request or an issue. GitHub passes over those who cannot
// be assigned; the others are assigned, and the error names the rest.
func (c *Client) AddAssignees(ctx context.Context, repo Repo, number int, logins ...string) error {
	if len(logins) == 0 {
		return nil
	}
	issue, err := ask(ctx, c, isIssue, func() (*github.Issue, *github.Response, error) {
		return c.api.Issues.AddAssignees(ctx, repo.Owner, repo.Name, number, logins)
	})
	if err != nil {
		return err
	}
	left := slices.DeleteFunc(slices.Clone(logins), func(login string) bool {
		return slices.ContainsFunc(issue.Assignees, func(u *github.User) bool { return strings.EqualFold(u.GetLogin(), login) })
	})
	if len(left) > 0 {
		return &Error{
			Message: "GitHub did not assign " + strings.Join(left, ", "),
			Hint:    "An assignee needs access to the repository",
		}
	}
	return nil
}

// sameText allows for GitHub trimming the text that it stores.
func sameText(a, b string) bool {
	return slices.Equal(strings.Fields(a), strings.Fields(b))
}
