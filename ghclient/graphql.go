package ghclient

import (
	"context"
	"errors"
	"net/http"
)

// query sends a GraphQL query or mutation, and returns its data once isComplete accepts that.
func query[D any](ctx context.Context, c *Client, text string, variables map[string]any, isComplete func(D) bool) (D, error) {
	body := struct {
		Query     string         `json:"query"`
		Variables map[string]any `json:"variables,omitempty"`
	}{text, variables}
	type envelope struct{ Data D }
	reply, err := call(ctx, c, http.MethodPost, c.session.graphQL.String(), body, func(e envelope) bool { return isComplete(e.Data) })
	return reply.Data, err
}

// mutate sends a mutation. GitHub confirms it with an object under the mutation's name.
func (c *Client) mutate(ctx context.Context, name, text string, variables map[string]any) error {
	_, err := query(ctx, c, text, variables, func(data map[string]*struct{}) bool { return data[name] != nil })
	return err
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

func (c *Client) mutatePullRequest(ctx context.Context, mutation, nodeID string) error {
	text := `mutation($id: ID!) { ` + mutation + `(input: {pullRequestId: $id}) { clientMutationId } }`
	return c.mutate(ctx, mutation, text, map[string]any{"id": nodeID})
}
