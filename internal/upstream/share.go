package upstream

import (
	"context"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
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
	public, err := s.isPublic(ctx, own.shared)
	if err != nil || !public {
		return own
	}
	return own.shared
}

// isPublic asks as the source's own identity, and leaves the answer with keeper.
func (s *githubSource) isPublic(ctx context.Context, keeper *Catalog) (bool, error) {
	return keeper.public.get(ctx, s.key(), func() (bool, error) {
		repository, err := s.catalog.opts.GitHub.Repository(ctx, s.repo)
		return !repository.Private, err
	})
}

// IsPrivate reports whether an upstream's GitHub repository is hidden from the public.
func (c *Catalog) IsPrivate(ctx context.Context, upstream config.Upstream) (bool, error) {
	if upstream.GitHub == "" {
		return false, nil
	}
	source, err := c.github(upstream)
	if err != nil {
		return false, err
	}
	public, err := source.isPublic(ctx, c)
	return !public, err
}
