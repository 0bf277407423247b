package schemarepo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
)

func (d *driver) Schema(ctx context.Context, ws project.Workspace, release upstream.Release) (project.Schema, error) {
	pinned, err := d.pkg.Pinned(ctx, ws.Catalog)
	if err != nil {
		return project.Schema{}, err
	}
	release.Version = cmp.Or(release.Version, pinned)
	if release.Version == nil {
		return project.Schema{}, project.ErrNoPin
	}
	options, err := d.options(ws, release)
	if err != nil {
		return project.Schema{}, err
	}
	if d.pkg.SchemaFile != "" && release.Version.Equal(pinned) {
		data, err := project.ReadSchema(ws.Files(), d.pkg.SchemaFile)
		if !errors.Is(err, fs.ErrNotExist) {
			return project.Schema{Data: data, Options: options}, err
		}
		if d.entry.Schema.Command != "" {
			return project.Schema{}, fault.Input("%w", err).Hint("commit the schema that schema.command writes, and name it in schema.file")
		}
	}
	if d.entry.Schema.Command != "" {
		return project.Schema{}, project.NeedsBuild(release)
	}
	data, err := ws.Catalog.Schema(ctx, d.entry.Upstream, d.entry.Schema, release)
	return project.Schema{Data: data, Options: options}, err
}

// newSchema downloads or builds the schema of the release to move to.
func (d *driver) newSchema(ctx context.Context, ws project.Workspace, to upstream.Release, env []string) ([]byte, error) {
	if d.entry.Schema.Command == "" {
		return ws.Catalog.Schema(ctx, d.entry.Upstream, d.entry.Schema, to)
	}
	if err := ws.RunScripts(ctx, "schema.command", []string{d.entry.Schema.Command}, d.pkg.Dir, env); err != nil {
		return nil, err
	}
	data, err := project.ReadSchema(ws.Files(), d.pkg.SchemaFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Input("schema.command did not write %s", d.pkg.SchemaFile).Hint("name the file that it writes in schema.file")
	}
	return data, err
}

func (d *driver) options(ws project.Workspace, release upstream.Release) (regen.Options, error) {
	options := regen.Options{Version: release.Version.String(), Download: ws.Catalog.ReferencedSchema}
	for _, ref := range d.refs {
		data, err := project.ReadSchema(ws.Files(), ref)
		if err != nil {
			return regen.Options{}, fault.Input("%s: schema.refs: %w", d.entry.Place, err)
		}
		options.References = append(options.References, data)
	}
	return options, nil
}
