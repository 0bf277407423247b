package pulumiproj

import (
	"cmp"
	"context"
	"fmt"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
	"github.com/sdkregen/sdkregen/regen"
)

type driver struct {
	pkg    project.Package
	origin origin
	// sdk is nil while there is no SDK.
	sdk *project.PluginFile
	// declared is the exact version that the repository's files name, or nil.
	declared *semver.Version
	allowed  tfregistry.Constraint
	pins     []pin
	locks    locks
	// committed is nil unless the schema is a file of the repository.
	committed *committedSchema
}

// Pinned returns the lower version where the pin and the SDK differ, so that an upgrade mends either.
func (d *driver) Pinned(context.Context, *upstream.Catalog) (*semver.Version, error) {
	if d.sdk != nil && d.sdk.Version != nil && (d.declared == nil || d.sdk.Version.LessThan(d.declared)) {
		return d.sdk.Version, nil
	}
	return d.declared, nil
}

// Schema goes by the declared version, so that an SDK which lags behind its pin is found out.
func (d *driver) Schema(ctx context.Context, ws project.Workspace, pinned upstream.Release) (project.Schema, error) {
	return d.schemaAt(ctx, ws, cmp.Or(d.declared, pinned.Version))
}

func (d *driver) schemaAt(ctx context.Context, ws project.Workspace, version *semver.Version) (schema project.Schema, err error) {
	schema.Options = regen.Options{
		Version:     version.String(),
		SupportPack: d.pkg.Kind == project.KindPulumi,
		Download:    ws.Catalog.ReferencedSchema,
	}
	if d.committed != nil && d.committed.version.Equal(version) {
		schema.Data, err = project.ReadSchema(ws.Files(), d.committed.file)
	} else if schema.Data, err = d.origin.schema(ctx, ws, d.pkg.Upstream, version); err != nil {
		err = fmt.Errorf("cannot get the schema of %s %s: %w", d.pkg.Name, version, err)
	}
	return schema, err
}

func (d *driver) Upgrade(ctx context.Context, ws project.Workspace, pinned *semver.Version, to upstream.Release) (project.Outcome, error) {
	if !d.allowed.Allows(to.Version) && (pinned == nil || !pinned.Equal(to.Version)) {
		return project.Outcome{}, fault.Input("%s %s is outside the range in %s (%s)", d.pkg.Name, to.Version, d.pkg.Inputs[0], d.allowed.Range).
			Hint("widen the range there, or choose a version within it")
	}
	if err := d.locks.check(ws.Files()); err != nil {
		return project.Outcome{}, err
	}
	schema, err := d.schemaAt(ctx, ws, to.Version)
	if err != nil {
		return project.Outcome{}, err
	}
	// A pin that cannot be moved must stop the upgrade before the SDK changes.
	edits := make([]edit, len(d.pins))
	for i, pin := range d.pins {
		if edits[i], err = pin.moved(ws.Files(), to.Version, schema.Data); err != nil {
			return project.Outcome{}, err
		}
	}
	generated, err := project.WriteSDK(ctx, ws, d.pkg, schema, project.CommandEnv(pinned, to))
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
		outcome.Notices = append(outcome.Notices, prbody.Code(d.committed.file)+" now holds another version than its name says. "+
			"Give it a name without one, such as `schema.json`.")
	}
	return outcome, err
}
