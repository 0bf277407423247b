package ghclient

import (
	"context"
	"errors"
	"net/http"
	"strings"
)

func (c *Client) query(ctx context.Context, query string, variables map[string]any, data any) error {
	body := struct {
		Query     string         `json:"query"`
		Variables map[string]any `json:"variables,omitempty"`
	}{query, variables}
	return c.call(ctx, http.MethodPost, c.session.graphQL.String(), body, &struct{ Data any }{data})
}

// connection is one page of a list.
type connection[T any] struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []T
}

// mayFallBackToREST reports whether GitHub refused a GraphQL query. The same REST calls may still
// work, and their refusals name the missing permission.
func mayFallBackToREST(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.cause == nil && !errors.Is(e, ErrRateLimited)
}

// EnableAutoMerge has GitHub merge a pull request once its required checks pass. method is
// "merge", "squash" or "rebase"; "" means "merge". GitHub refuses it for a draft, and for a pull
// request that has nothing to wait for.
func (c *Client) EnableAutoMerge(ctx context.Context, nodeID, method string) error {
	variables := map[string]any{"id": nodeID}
	if method != "" {
		variables["method"] = strings.ToUpper(method)
	}
	return c.query(ctx, `mutation($id: ID!, $method: PullRequestMergeMethod = MERGE) {
		enablePullRequestAutoMerge(input: {pullRequestId: $id, mergeMethod: $method}) { clientMutationId }
	}`, variables, nil)
}

// DisableAutoMerge withdraws auto-merge. It succeeds if that is off already.
func (c *Client) DisableAutoMerge(ctx context.Context, nodeID string) error {
	err := c.mutatePullRequest(ctx, "disablePullRequestAutoMerge", nodeID)
	if e, ok := errors.AsType[*Error](err); !ok || !e.mentions("can't disable auto-merge") {
		return err
	}
	// GitHub gives no reason, so only the pull request can tell whether there was nothing to do.
	var data struct {
		Node struct{ AutoMergeRequest *struct{} }
	}
	const query = `query($id: ID!) { node(id: $id) { ... on PullRequest { autoMergeRequest { mergeMethod } } } }`
	if lookup := c.query(ctx, query, map[string]any{"id": nodeID}, &data); lookup != nil || data.Node.AutoMergeRequest == nil {
		return lookup
	}
	return err
}

// ConvertToDraft makes a pull request a draft.
func (c *Client) ConvertToDraft(ctx context.Context, nodeID string) error {
	return c.mutatePullRequest(ctx, "convertPullRequestToDraft", nodeID)
}

// MarkReady makes a draft ready for review.
func (c *Client) MarkReady(ctx context.Context, nodeID string) error {
	return c.mutatePullRequest(ctx, "markPullRequestReadyForReview", nodeID)
}

func (c *Client) mutatePullRequest(ctx context.Context, mutation, nodeID string) error {
	query := `mutation($id: ID!) { ` + mutation + `(input: {pullRequestId: $id}) { clientMutationId } }`
	return c.query(ctx, query, map[string]any{"id": nodeID}, nil)
}
