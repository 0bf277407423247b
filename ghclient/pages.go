package ghclient

import (
	"fmt"

	"github.com/google/go-github/v62/github"
)

const pageSize = 100

// allPages reads a list to its end.
func allPages[W, T any](c *Client, convert func(W) T, get func(github.ListOptions) ([]W, *github.Response, error)) ([]T, error) {
	var all []T
	page := github.ListOptions{PerPage: pageSize}
	for read := 1; ; read++ {
		items, resp, err := get(page)
		if err != nil {
			return nil, asError(resp, err)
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
