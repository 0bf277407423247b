package ghclient

import (
	"context"
	"slices"
	"time"

	"github.com/google/go-github/v62/github"
)

// State is whether a pull request or an issue is open.
type State string

// The states. A merged pull request is Closed.
const (
	Open   State = "open"
	Closed State = "closed"
)

// PullRequest is a pull request.
type PullRequest struct {
	Number int
	// NodeID names it in [Client.EnableAutoMerge] and the other calls that take one.
	NodeID string
	URL    string
	Title  string
	Body   string
	State  State
	Merged bool
	Draft  bool
	Author User
	Labels []string
	Head   Branch
	Base   Branch
	// AutoMerge is whether auto-merge is switched on.
	AutoMerge bool
	// Mergeable is nil in lists, and while GitHub is still working it out.
	Mergeable *bool
	// Behind is whether the base requires branches to be up to date, and this one is not. It is known
	// only when Mergeable is.
	Behind  bool
	Created time.Time
}

// Branch is one side of a pull request.
type Branch struct {
	// Repo is zero when the head was in a fork that has been deleted.
	Repo Repo
	// Ref is the branch's name, without refs/heads/.
	Ref string
	SHA string
}

func toPullRequest(p *github.PullRequest) PullRequest {
	if p == nil {
		return PullRequest{}
	}
	branch := func(b *github.PullRequestBranch) Branch {
		return Branch{Repo: toRepo(b.GetRepo()), Ref: b.GetRef(), SHA: b.GetSHA()}
	}
	return PullRequest{
		Number: p.GetNumber(), NodeID: p.GetNodeID(), URL: p.GetHTMLURL(), Title: p.GetTitle(), Body: p.GetBody(),
		State: State(p.GetState()), Merged: p.MergedAt != nil, Draft: p.GetDraft(), Author: toUser(p.User),
		Labels: labelNames(p.Labels), Head: branch(p.Head), Base: branch(p.Base),
		AutoMerge: p.AutoMerge != nil, Mergeable: p.Mergeable, Behind: p.GetMergeableState() == "behind",
		Created: p.GetCreatedAt().Time,
	}
}

// PullRequests lists the pull requests, open or not, whose head is the given branch of repo
// itself and not of a fork. The newest is first.
func (c *Client) PullRequests(ctx context.Context, repo Repo, branch string) ([]PullRequest, error) {
	pulls, moved, err := c.listPulls(ctx, repo, branch)
	if err == nil && moved {
		// The filter names the owner, and after a transfer the old one matches nothing.
		var current Repository
		if current, err = c.Repository(ctx, repo); err == nil && current.Repo.Owner != repo.Owner {
			pulls, _, err = c.listPulls(ctx, current.Repo, branch)
		}
	}
	return slices.DeleteFunc(pulls, func(p PullRequest) bool {
		return p.Head.Ref != branch || !p.Head.Repo.Equal(p.Base.Repo)
	}), err
}

func (c *Client) listPulls(ctx context.Context, repo Repo, branch string) (pulls []PullRequest, moved bool, err error) {
	pulls, err = allPages(ctx, c, isListedPull, toPullRequest, func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		opts := &github.PullRequestListOptions{State: "all", Head: repo.Owner + ":" + branch, ListOptions: page}
		list, resp, err := c.api.PullRequests.List(ctx, repo.Owner, repo.Name, opts)
		moved = err == nil && resp.Request.Response != nil
		return list, resp, err
	})
	return pulls, moved, err
}

// PullRequest returns one pull request.
func (c *Client) PullRequest(ctx context.Context, repo Repo, number int) (PullRequest, error) {
	p, err := ask(ctx, c, isPull, func() (*github.PullRequest, *github.Response, error) {
		return c.api.PullRequests.Get(ctx, repo.Owner, repo.Name, number)
	})
	return toPullRequest(p), err
}

// NewPullRequest is a pull request to open. Head and Base are branches of the same repository.
type NewPullRequest struct {
	Title, Body string
	Head, Base  string
	Draft       bool
}

// CreatePullRequest opens a pull request. It returns [ErrAlreadyExists] when one is open for
// the same head and base.
func (c *Client) CreatePullRequest(ctx context.Context, repo Repo, p NewPullRequest) (PullRequest, error) {
	create := func() (PullRequest, error) {
		made, resp, err := c.createAPI.PullRequests.Create(ctx, repo.Owner, repo.Name, &github.NewPullRequest{
			Title: &p.Title, Body: &p.Body, Head: &p.Head, Base: &p.Base, Draft: &p.Draft,
		})
		return toPullRequest(made), checkReply(resp, err, isPull(made))
	}
	return createOnce(ctx, c, create, func() (PullRequest, bool, error) {
		pulls, err := c.PullRequests(ctx, repo, p.Head)
		for _, got := range pulls {
			if got.State == Open && got.Base.Ref == p.Base && sameText(got.Body, p.Body) {
				return got, true, nil
			}
		}
		return PullRequest{}, false, err
	})
}

// Edit is a change to a pull request or an issue. Empty fields stay as they are.
type Edit struct {
	Title, Body string
	State       State
}

// EditPullRequest changes, closes or reopens a pull request.
func (c *Client) EditPullRequest(ctx context.Context, repo Repo, number int, edit Edit) (PullRequest, error) {
	p, err := ask(ctx, c, isPull, func() (*github.PullRequest, *github.Response, error) {
		return c.api.PullRequests.Edit(ctx, repo.Owner, repo.Name, number, &github.PullRequest{
			Title: optional(edit.Title), Body: optional(edit.Body), State: optional(string(edit.State)),
		})
	})
	return toPullRequest(p), err
}

// RequestReviewers asks users, and teams by their slug, for a review. If GitHub refuses one of
// them, it asks none.
func (c *Client) RequestReviewers(ctx context.Context, repo Repo, number int, users, teams []string) error {
	if len(users)+len(teams) == 0 {
		return nil
	}
	_, err := ask(ctx, c, isPull, func() (*github.PullRequest, *github.Response, error) {
		return c.api.PullRequests.RequestReviewers(ctx, repo.Owner, repo.Name, number, github.ReviewersRequest{Reviewers: users, TeamReviewers: teams})
	})
	return err
}

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// ConvertToDraft makes a pull request a draft.
func (c *Client) ConvertToDraft(ctx context.Context, nodeID string) error {
	return c.mutatePullRequest(ctx, "convertPullRequestToDraft", nodeID)
}

// MarkReady makes a draft ready for review.
func (c *Client) MarkReady(ctx context.Context, nodeID string) error {
	return c.mutatePullRequest(ctx, "markPullRequestReadyForReview", nodeID)
}
