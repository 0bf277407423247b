package schemarepo

import (
	"context"
	"errors"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/regen"
)

func (d *driver) Upgrade(ctx context.Context, ws project.Workspace, move project.Move) (project.Outcome, error) {
	// A pin that cannot be moved stops the upgrade before anything is changed.
	if _, _, err := d.movedPin(ws, move.To.Version); err != nil {
		return project.Outcome{}, err
	}
	before, err := d.checkpoint(ws.Root)
	if err != nil {
		return project.Outcome{}, err
	}
	outcome, err := d.upgrade(ctx, ws, move)
	if err != nil {
		return project.Outcome{}, errors.Join(err, before.Restore())
	}
	return outcome, nil
}

// checkpoint saves what may change before project.WriteSDK, which undoes its own failures.
func (d *driver) checkpoint(root string) (*project.Checkpoint, error) {
	var schemaFile, sdk string
	var err error
	if d.schemaFile != "" {
		schemaFile, err = textfile.Resolve(root, d.schemaFile)
	}
	if err == nil && d.entry.Schema.Command != "" {
		sdk, err = project.SDKFolder(root, d.pkg)
	}
	if err != nil {
		return nil, err
	}
	before, err := project.TakeCheckpoint(root, schemaFile, sdk)
	if err != nil {
		return nil, fault.Failed("cannot read the old schema and SDK: %w", err)
	}
	return before, nil
}

// upgrade moves the pin last, so that the run after a kill does the work again.
func (d *driver) upgrade(ctx context.Context, ws project.Workspace, move project.Move) (outcome project.Outcome, err error) {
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
	if d.schemaFile != "" && d.entry.Schema.Command == "" {
		if err := textfile.Write(ws.Root, d.schemaFile, schema); err != nil {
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
