package compare

import (
	"context"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/regen"
)

// findRelease opens a release from the index that the project in env's folder would take it from.
func (s *Side) findRelease(ctx context.Context, env command.Env, index *pypi.Client, name, version string) error {
	tree, scope, err := command.Scope{}.Open(ctx, env)
	if err != nil {
		return err
	}
	release, err := pydeps.FindRelease(ctx, index, tree, scope.Dir, name, version)
	if err != nil {
		return err
	}
	if release.Yanked {
		env.Log.Warnf("%s is yanked: its publisher has withdrawn it", release)
	}
	return s.openRelease(ctx, index, release)
}

// OpenRelease opens a release from a package index.
func OpenRelease(ctx context.Context, index *pypi.Client, release pypi.Release) (*Side, error) {
	s := &Side{name: release.String(), version: release.Version}
	return s, s.openRelease(ctx, index, release)
}

func (s *Side) openRelease(ctx context.Context, index *pypi.Client, release pypi.Release) error {
	archive, err := index.Open(ctx, release)
	if err == nil {
		s.setArchive(archive)
		s.release, s.index = release, index
	}
	return err
}

// FetchSchemas gets the schemas of the sides that are releases, from their provider's repository.
// Only a schema shows which inputs force a replacement. One that cannot be had is a warning.
func (p *Pair) FetchSchemas(ctx context.Context) {
	for _, s := range []*Side{p.old, p.current} {
		if s.index == nil {
			continue
		}
		if err := s.fetchSchema(ctx, p.env); err != nil {
			p.env.Log.Warnf("%s: no input of a resource is renamed, since that might replace it: %v", s.release, err)
			return
		}
	}
}

func (s *Side) fetchSchema(ctx context.Context, env command.Env) error {
	local, err := command.NewLocalBot(ctx, env)
	if err != nil {
		return err
	}
	schema, err := pydeps.Schemas{Index: s.index, Catalog: local.Catalog, WebURL: env.GitHub.WebURL}.Of(ctx, s.release, s.files)
	if err == nil {
		s.schema, err = regen.Normalize(schema)
	}
	return err
}
