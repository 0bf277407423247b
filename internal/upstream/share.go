package upstream

import (
	"context"

	"github.com/sdkregen/sdkregen/ghclient"
)

// As returns a Catalog that asks GitHub as another identity. The Catalogs made from c share their
// answers about registries and public repositories. What only one identity can see stays with it.
func (c *Catalog) As(client *ghclient.Client) *Catalog {
	view := &Catalog{opts: c.opts, shared: c}
	view.opts.GitHub = client
	return view
}

// answerKeeper returns the Catalog that keeps the answers about the source's repository.
func (s *githubSource) answerKeeper(ctx context.Context) *Catalog {
	own := s.catalog
	if own.shared == nil {
		return own
	}
	public, err := own.shared.public.get(ctx, s.key(), func() (bool, error) {
		repository, err := own.opts.GitHub.Repository(ctx, s.repo)
		return !repository.Private, err
	})
	if err != nil || !public {
		return own
	}
	return own.shared
}
