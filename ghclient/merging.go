package ghclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
)

// EnableAutoMerge has GitHub merge a pull request once its required checks pass. method is
// "merge", "squash" or "rebase"; "" means "merge". GitHub refuses it for a draft, and for a pull
// request that has nothing to wait for.
func (c *Client) EnableAutoMerge(ctx context.Context, nodeID, method string) error {
	return c.mutate(ctx, "enablePullRequestAutoMerge", `mutation($id: ID!, $method: PullRequestMergeMethod) {
		enablePullRequestAutoMerge(input: {pullRequestId: $id, mergeMethod: $method}) { clientMutationId }
	}`, map[string]any{"id": nodeID, "method": strings.ToUpper(cmp.Or(method, "merge"))})
}

// DisableAutoMerge withdraws auto-merge. It succeeds if that is off already.
func (c *Client) DisableAutoMerge(ctx context.Context, nodeID string) error {
	refusal := c.mutatePullRequest(ctx, "disablePullRequestAutoMerge", nodeID)
	if e, ok := errors.AsType[*Error](refusal); !ok || !e.mentions("can't disable auto-merge") {
		return refusal
	}
	// GitHub gives no reason, so only the pull request can tell whether there was nothing to do.
	type reply struct {
		Node struct{ AutoMergeRequest json.RawMessage }
	}
	const text = `query($id: ID!) { node(id: $id) { ... on PullRequest { autoMergeRequest { mergeMethod } } } }`
	data, err := query(ctx, c, text, map[string]any{"id": nodeID}, func(r reply) bool { return r.Node.AutoMergeRequest != nil })
	if err != nil || string(data.Node.AutoMergeRequest) == "null" {
		return err
	}
	return refusal
}

// MergeMethods lists which of "merge", "squash" and "rebase" a repository's settings allow, in that order.
func (c *Client) MergeMethods(ctx context.Context, repo Repo) ([]string, error) {
	type reply struct{ Repository map[string]bool }
	const text = `query($owner: String!, $name: String!) {
		repository(owner: $owner, name: $name) { mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed }
	}`
	data, err := query(ctx, c, text, map[string]any{"owner": repo.Owner, "name": repo.Name}, func(r reply) bool { return len(r.Repository) == 3 })
	var allowed []string
	for _, method := range []struct{ name, field string }{
		{"merge", "mergeCommitAllowed"}, {"squash", "squashMergeAllowed"}, {"rebase", "rebaseMergeAllowed"},
	} {
		if data.Repository[method.field] {
			allowed = append(allowed, method.name)
		}
	}
	return allowed, err
}

// InMergeQueue reports whether a pull request is in a merge queue, which bars pushes to its branch.
func (c *Client) InMergeQueue(ctx context.Context, nodeID string) (bool, error) {
	type reply struct {
		Node struct{ IsInMergeQueue *bool }
	}
	const text = `query($id: ID!) { node(id: $id) { ... on PullRequest { isInMergeQueue } } }`
	data, err := query(ctx, c, text, map[string]any{"id": nodeID}, func(r reply) bool { return r.Node.IsInMergeQueue != nil })
	return err == nil && *data.Node.IsInMergeQueue, err
}
