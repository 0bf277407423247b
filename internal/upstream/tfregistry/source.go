package tfregistry

import (
	"cmp"
	"context"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// Sources returns the value for upstream.CatalogOptions.Registry.
func Sources(getenv func(string) string, log progress.Log) func(config.Upstream, *upstream.Catalog) (upstream.Source, error) {
	return func(settings config.Upstream, catalog *upstream.Catalog) (upstream.Source, error) {
		provider, err := OpenUpstream(settings, getenv, log)
		if err != nil {
			return nil, err
		}
		settings.Registry, settings.GitHub = "", cmp.Or(settings.GitHub, provider.address.Repository())
		return source{provider: provider, catalog: catalog, notes: settings, log: log}, nil
	}
}

// source takes versions from the registry, which has no notes, and notes from GitHub.
type source struct {
	provider *Provider
	catalog  *upstream.Catalog
	notes    config.Upstream
	log      progress.Log
}

func (s source) Releases(ctx context.Context) ([]upstream.Release, error) {
	versions, err := s.provider.Versions(ctx)
	var releases []upstream.Release
	for _, version := range versions {
		releases = append(releases, upstream.Release{Version: version})
	}
	return releases, err
}

func (s source) History(ctx context.Context, from *semver.Version, to upstream.Release) upstream.History {
	if s.notes.GitHub != "" {
		github, err := s.catalog.Source(s.notes)
		if err == nil {
			return github.History(ctx, from, to)
		}
		s.log.Warnf("no release notes: %v", err)
	}
	return upstream.History{Releases: []upstream.Release{to}}
}
