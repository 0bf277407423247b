package ghclient

import (
	"context"
	"fmt"

	"github.com/google/go-github/v62/github"
)

const pageSize = 100

// allPages reads a list to its end. isComplete checks one entry.
func allPages[W, T any](
	ctx context.Context, c *Client, isComplete func(W) bool, convert func(W) T, get func(github.ListOptions) ([]W, *github.Response, error),
) ([]T, error) {
	var all []T
	var resp *github.Response
	page := github.ListOptions{PerPage: pageSize}
	for read := 1; ; read++ {
		items, err := ask(ctx, c, listOf(isComplete), func() (items []W, _ *github.Response, err error) {
			items, resp, err = get(page)
			return items, resp, err
		})
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			all = append(all, convert(item))
		}
		if resp.NextPage == 0 {
			return all, nil
		}
		if max(read+1, resp.LastPage) > c.session.opts.MaxPages {
			return nil, &Error{
				Request: describe(resp.Request), kind: ErrTooLarge,
				Message: fmt.Sprintf("the list is longer than the limit of %d pages of %d", c.session.opts.MaxPages, pageSize),
			}
		}
		page.Page = resp.NextPage
	}
}
