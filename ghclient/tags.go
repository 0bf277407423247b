package ghclient

import (
	"context"
	"time"

	"github.com/google/go-github/v62/github"
)

// Tag is a git tag and the commit that it leads to.
type Tag struct {
	Name   string
	Commit string
	// Date is the commit's. Only [Client.DatedTags] sets it.
	Date time.Time
}

// Tags lists all of a repository's tags.
func (c *Client) Tags(ctx context.Context, repo Repo) ([]Tag, error) {
	convert := func(t *github.RepositoryTag) Tag { return Tag{Name: t.GetName(), Commit: t.GetCommit().GetSHA()} }
	return allPages(ctx, c, hasName, convert, func(page github.ListOptions) ([]*github.RepositoryTag, *github.Response, error) {
		return c.api.Repositories.ListTags(ctx, repo.Owner, repo.Name, &page)
	})
}

const datedTagsQuery = `query($owner: String!, $name: String!, $after: String) {
	repository(owner: $owner, name: $name) {
		refs(refPrefix: "refs/tags/", first: 100, after: $after) {
			pageInfo { hasNextPage endCursor }
			nodes { name target { ...commit ... on Tag { target { ...commit } } } }
		}
	}
}
fragment commit on GitObject { __typename oid ... on Commit { committedDate } }`

type tagNode struct {
	Name   string
	Target gitObject
}

type gitObject struct {
	Type          string `json:"__typename"`
	Oid           string
	CommittedDate time.Time
	// Target is set in an annotated tag.
	Target *gitObject
}

// DatedTags is [Client.Tags] with each tag's date, in as many requests. Where GitHub does not
// give the dates, as to an anonymous client, they are zero and [Client.Commit] tells them.
func (c *Client) DatedTags(ctx context.Context, repo Repo) ([]Tag, error) {
	if c.credential != nil {
		if tags, whole, err := c.queryTags(ctx, repo); whole || (err != nil && !mayFallBackToREST(err)) {
			return tags, err
		}
	}
	return c.Tags(ctx, repo)
}

// queryTags gives up on a tag of a tag, which only REST follows to its end.
func (c *Client) queryTags(ctx context.Context, repo Repo) (tags []Tag, whole bool, err error) {
	type reply struct {
		Repository struct{ Refs connection[tagNode] }
	}
	isComplete := func(r reply) bool {
		return listOf(func(n tagNode) bool { return n.Name != "" })(r.Repository.Refs.Nodes)
	}
	variables := map[string]any{"owner": repo.Owner, "name": repo.Name}
	for range c.session.opts.MaxPages {
		data, err := query(ctx, c, datedTagsQuery, variables, isComplete)
		if err != nil {
			return nil, false, err
		}
		page := data.Repository.Refs
		for _, node := range page.Nodes {
			target := node.Target
			if target.Target != nil {
				target = *target.Target
			}
			if target.Type == "Tag" {
				return nil, false, nil
			}
			tags = append(tags, Tag{Name: node.Name, Commit: target.Oid, Date: target.CommittedDate})
		}
		if !page.PageInfo.HasNextPage {
			return tags, true, nil
		}
		variables["after"] = page.PageInfo.EndCursor
	}
	return nil, false, nil
}
