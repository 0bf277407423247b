package ghclient

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// PullRequestsByBranch is [Client.PullRequests] for several branches, as a rule in one request.
func (c *Client) PullRequestsByBranch(ctx context.Context, repo Repo, branches []string) (map[string][]PullRequest, error) {
	var queried map[string][]PullRequest
	var err error
	if len(branches) > 1 && c.credential != nil {
		if queried, err = c.queryPulls(ctx, repo, branches); err != nil && !mayFallBackToREST(err) {
			return nil, err
		}
	}
	lists := make(map[string][]PullRequest, len(branches))
	for _, branch := range branches {
		pulls, known := queried[branch]
		if !known {
			if pulls, err = c.PullRequests(ctx, repo, branch); err != nil {
				return nil, err
			}
		}
		lists[branch] = pulls
	}
	return lists, nil
}

const pullsFragment = `fragment pulls on PullRequestConnection {
	pageInfo { hasNextPage }
	nodes {
		number id url title body state isDraft createdAt isCrossRepository
		headRefName headRefOid baseRefName baseRefOid
		repository { nameWithOwner }
		author { __typename login ... on User { databaseId } ... on Bot { databaseId } }
		labels(first: 100) { nodes { name } }
		autoMergeRequest { mergeMethod }
	}
}`

// queryPulls leaves out a branch whose pull requests do not fit on one page.
func (c *Client) queryPulls(ctx context.Context, repo Repo, branches []string) (map[string][]PullRequest, error) {
	alias := func(i int) string { return fmt.Sprintf("head%d", i) }
	variables := map[string]any{"owner": repo.Owner, "name": repo.Name}
	var parameters, fields strings.Builder
	for i, branch := range branches {
		variables[alias(i)] = branch
		fmt.Fprintf(&parameters, ", $%s: String!", alias(i))
		fmt.Fprintf(&fields, "%[1]s: pullRequests(headRefName: $%[1]s, first: %d, orderBy: {field: CREATED_AT, direction: DESC}) { ...pulls }\n", alias(i), pageSize)
	}
	text := fmt.Sprintf("query($owner: String!, $name: String!%s) { repository(owner: $owner, name: $name) {\n%s} }\n%s", &parameters, &fields, pullsFragment)

	type reply struct {
		Repository map[string]connection[pullNode]
	}
	data, err := query(ctx, c, text, variables, func(r reply) bool {
		for i := range branches {
			if !listOf(pullNode.isComplete)(r.Repository[alias(i)].Nodes) {
				return false
			}
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	lists := map[string][]PullRequest{}
	for i, branch := range branches {
		page := data.Repository[alias(i)]
		if page.PageInfo.HasNextPage {
			continue
		}
		var pulls []PullRequest
		for _, node := range page.Nodes {
			if !node.IsCrossRepository && node.HeadRefName == branch {
				pulls = append(pulls, node.pullRequest())
			}
		}
		lists[branch] = pulls
	}
	return lists, nil
}

type pullNode struct {
	Number                      int
	ID, URL, Title, Body, State string
	IsDraft, IsCrossRepository  bool
	CreatedAt                   time.Time
	HeadRefName, HeadRefOid     string
	BaseRefName, BaseRefOid     string
	Repository                  struct{ NameWithOwner string }
	Author                      struct {
		Type       string `json:"__typename"`
		Login      string
		DatabaseID int64
	}
	Labels           connection[struct{ Name string }]
	AutoMergeRequest *struct{}
}

func (n pullNode) isComplete() bool { return n.Number > 0 && n.State != "" && n.HeadRefName != "" }

func (n pullNode) pullRequest() PullRequest {
	var repo Repo
	repo.Owner, repo.Name, _ = strings.Cut(n.Repository.NameWithOwner, "/")
	pull := PullRequest{
		Number: n.Number, NodeID: n.ID, URL: n.URL, Title: n.Title, Body: n.Body,
		State: Closed, Merged: n.State == "MERGED", Draft: n.IsDraft, AutoMerge: n.AutoMergeRequest != nil, Created: n.CreatedAt,
		Author: User{Login: n.Author.Login, ID: n.Author.DatabaseID, Bot: n.Author.Type == "Bot"},
		Head:   Branch{Repo: repo, Ref: n.HeadRefName, SHA: n.HeadRefOid},
		Base:   Branch{Repo: repo, Ref: n.BaseRefName, SHA: n.BaseRefOid},
	}
	if n.State == "OPEN" {
		pull.State = Open
	}
	if pull.Author.Bot {
		// GraphQL names a bot without the suffix that REST gives it.
		pull.Author.Login = strings.TrimSuffix(pull.Author.Login, botSuffix) + botSuffix
	}
	for _, label := range n.Labels.Nodes {
		pull.Labels = append(pull.Labels, label.Name)
	}
	return pull
}
