package schemarepo

import (
	"context"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/regen"
)

func (d *driver) Upgrade(ctx context.Context, ws project.Workspace, move project.Move) (outcome project.Outcome, err error) {
	// A pin that cannot be moved is found before the long work.
	if _, _, err := d.movedPin(ws, move.To.Version); err != nil {
		return outcome, err
	}
	options, err := d.options(ws, move.To)
	if err != nil {
		return outcome, err
	}
	if move.To, err = ws.Catalog.Tagged(ctx, move.Pin.Upstream, move.To); err != nil {
		return outcome, err
	}
	env := move.Env()
	schema, err := d.newSchema(ctx, ws, move.To, env)
	if err != nil {
		return outcome, err
	}
	if outcome.Schema, err = regen.Normalize(schema); err != nil {
		return outcome, project.GenerationError(d.pkg, options.Version, err)
	}
	if d.pkg.SchemaFile != "" && d.entry.Schema.Command == "" {
		if err := textfile.Write(ws.Root, d.pkg.SchemaFile, schema); err != nil {
			return outcome, err
		}
	}
	if outcome.Generated, err = project.WriteSDK(ctx, ws, d.pkg, project.Schema{Data: outcome.Schema, Options: options}, env); err != nil {
		return outcome, err
	}
	pinName, pinContent, err := d.movedPin(ws, move.To.Version)
	if err != nil {
		return outcome, err
	}
	outcome.Generated = append(outcome.Generated, pinName)
	return outcome, textfile.Write(ws.Root, pinName, pinContent)
}
