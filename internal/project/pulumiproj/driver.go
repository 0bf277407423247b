package pulumiproj

import (
	"cmp"
	"context"
	"fmt"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

type driver struct {
	pkg    project.Package
	origin origin
	// sdk is nil while there is no SDK.
	sdk     *project.PluginFile
	allowed tfregistry.Constraint
	pins    []pin
	locks   locks
	// committed is nil unless the schema is a file of the repository.
	committed *committedSchema
}

// Pinned returns the lower version where the pin and the SDK differ, so that an upgrade mends either.
func (d *driver) Pinned(context.Context, *upstream.Catalog, project.Pin) (*semver.Version, error) {
	if inSDK := d.sdkVersion(); inSDK != nil && (d.pkg.Declared == nil || upstream.CompareVersions(inSDK, d.pkg.Declared) < 0) {
		return inSDK, nil
	}
	return d.pkg.Declared, nil
}

func (d *driver) sdkVersion() *semver.Version {
	if d.sdk == nil {
		return nil
	}
	return d.sdk.Version
}

// Schema takes the declared version for the pinned one, so that an SDK which lags behind it is found out.
func (d *driver) Schema(ctx context.Context, ws project.Workspace, release upstream.Release) (project.Schema, error) {
	version := cmp.Or(release.Version, d.pkg.Declared, d.sdkVersion())
	if version == nil {
		return project.Schema{}, project.ErrNoPin
	}
	schema := project.Schema{Options: regen.Options{
		Version:     version.String(),
		SupportPack: d.pkg.Kind == project.KindPulumi,
		Download:    ws.Catalog.ReferencedSchema,
	}}
	var err error
	if d.committed != nil && d.committed.version.Equal(version) {
		schema.Data, err = project.ReadSchema(ws.Files(), d.committed.file)
	} else if schema.Data, err = d.origin.schema(ctx, ws, d.pkg.Upstream, version); err != nil {
		err = fmt.Errorf("cannot get the schema of %s %s: %w", d.pkg.Name, version, err)
	}
	return schema, err
}

func (d *driver) Upgrade(ctx context.Context, ws project.Workspace, move project.Move) (project.Outcome, error) {
	finish, err := d.Stage(ctx, ws, move)
	if err != nil {
		return project.Outcome{}, err
	}
	return finish()
}

// Stage gets the new schema, for which a plugin can take a minute.
func (d *driver) Stage(ctx context.Context, ws project.Workspace, move project.Move) (func() (project.Outcome, error), error) {
	if !d.allowed.Allows(move.To.Version) && !move.KeepsVersion() {
		return nil, fault.Input("%s %s is outside the range in %s (%s)", d.pkg.Name, move.To.Version, d.pkg.Inputs[0], d.allowed.Range).
			Hint("widen the range there, or choose a version within it")
	}
	if err := d.locks.check(ws.Files()); err != nil {
		return nil, err
	}
	schema, err := d.Schema(ctx, ws, move.To)
	return func() (project.Outcome, error) { return d.write(ctx, ws, move, schema) }, err
}

func (d *driver) write(ctx context.Context, ws project.Workspace, move project.Move, schema project.Schema) (_ project.Outcome, err error) {
	to := move.To
	// A pin that cannot be moved is found before the SDK is generated.
	edits := make([]edit, len(d.pins))
	for i, pin := range d.pins {
		if edits[i], err = pin.moved(ws.Files(), to.Version, schema.Data); err != nil {
			return project.Outcome{}, err
		}
	}
	generated, err := project.WriteSDK(ctx, ws, d.pkg, schema, move.Env())
	if err != nil {
		return project.Outcome{}, err
	}
	for _, edit := range edits {
		if edit.content != nil {
			if err := textfile.Write(ws.Root, edit.file, edit.content); err != nil {
				return project.Outcome{}, err
			}
		}
	}

	outcome := project.Outcome{Schema: schema.Data}
	// Many projects ignore sdks/ and let pulumi install fill it. That choice stands.
	if d.sdk != nil || d.pkg.Kind != project.KindPulumi {
		outcome.Generated = generated
	}
	outcome.Notices, err = d.locks.refresh(ctx, ws, d.pkg)
	outcome.Unfinished = len(outcome.Notices) > 0
	if d.committed != nil && d.committed.isMisnamedAt(to.Version) {
		outcome.Notices = append(outcome.Notices, summarize.MarkdownCode(d.committed.file)+" now holds another version than its name says. "+
			"Give it a name without one, such as `schema.json`.")
	}
	return outcome, err
}
