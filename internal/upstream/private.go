package upstream

import (
	"context"

	"github.com/sdkregen/sdkregen/internal/config"
)

// IsPrivate reports whether an upstream's GitHub repository is hidden from the public.
func (c *Catalog) IsPrivate(ctx context.Context, upstream config.Upstream) (bool, error) {
	if upstream.GitHub == "" {
		return false, nil
	}
	source, err := c.github(upstream)
	if err != nil {
		return false, err
	}
	public, err := c.public.get(ctx, source.key(), func() (bool, error) {
		repository, err := c.opts.GitHub.Repository(ctx, source.repo)
		return !repository.Private, err
	})
	return !public, err
}
