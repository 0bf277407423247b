package schemarepo

import (
	"context"
	"errors"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
)

func (d *driver) Upgrade(ctx context.Context, ws project.Workspace, pinned *semver.Version, to upstream.Release) (project.Outcome, error) {
	// A pin that cannot be moved stops the upgrade before anything is changed.
	if _, _, err := d.movedPin(ws, to.Version); err != nil {
		return project.Outcome{}, err
	}
	before, err := d.checkpoint(ws.Root)
	if err != nil {
		return project.Outcome{}, err
	}
	outcome, err := d.upgrade(ctx, ws, pinned, to)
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
func (d *driver) upgrade(ctx context.Context, ws project.Workspace, pinned *semver.Version, to upstream.Release) (outcome project.Outcome, err error) {
	options, err := d.options(ws, to)
	if err != nil {
		return outcome, err
	}
	if to, err = ws.Catalog.Tagged(ctx, d.entry.Upstream, to); err != nil {
		return outcome, err
	}
	env := project.CommandEnv(pinned, to)
	schema, err := d.newSchema(ctx, ws, to, env)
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
	pinName, pinContent, err := d.movedPin(ws, to.Version)
	if err != nil {
		return outcome, err
	}
	outcome.Generated = append(outcome.Generated, pinName)
	return outcome, textfile.Write(ws.Root, pinName, pinContent)
}
