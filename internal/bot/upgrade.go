package bot

import (
	"context"
	"io/fs"
	"path/filepath"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// upgrade is one package's move from its pin to a release.
type upgrade struct {
	*Bot
	pkg      project.Package
	settings config.Config
	// pinned may be nil.
	pinned *semver.Version
	to     upstream.Release

	// sdk is the SDK's folder with its symlinks resolved.
	sdk string
	// old is the pinned release's schema, with no Data where it could not be had.
	old     project.Schema
	outcome project.Outcome
}

// apply moves the pin and writes the SDK in the checkout at root.
func (u *upgrade) apply(ctx context.Context, root string) (err error) {
	if u.sdk, err = resolveSDK(root, u.pkg.SDK); err != nil {
		return err
	}
	ws := u.workspace(root, u.pkg)
	if err := u.runScripts(ctx, ws, u.pkg.Commands.Before); err != nil {
		return err
	}
	if u.pinned == nil || !u.pinned.Equal(u.to.Version) {
		u.Log.Infof("%s: upgrading to %s", u.pkg.ID(), u.to.Version)
		u.obtainOldSchema(ctx, ws)
	}
	if u.outcome, err = u.pkg.Driver.Upgrade(ctx, ws, u.pinned, u.to); err != nil {
		return err
	}
	return u.runScripts(ctx, ws, u.pkg.Commands.After)
}

func (u *upgrade) runScripts(ctx context.Context, ws project.Workspace, scripts []string) error {
	// mise trusts a config by its path, and a scratch clone's is new.
	env := append(project.CommandEnv(u.pinned, u.to), "MISE_TRUSTED_CONFIG_PATHS="+ws.Root)
	for _, script := range scripts {
		if err := ws.Runner.Shell(ctx, filepath.Join(ws.Root, u.pkg.Dir), script, env...); err != nil {
			return err
		}
	}
	return nil
}

func resolveSDK(root, sdk string) (string, error) {
	resolved, err := textfile.Resolve(root, sdk)
	if err != nil {
		return "", fault.Input("the SDK's folder %w", err)
	}
	return resolved, nil
}

// obtainOldSchema never fails: the report says what it cannot see without it.
func (u *upgrade) obtainOldSchema(ctx context.Context, ws project.Workspace) {
	if u.pinned == nil {
		return
	}
	old, err := u.pkg.Driver.Schema(ctx, ws, upstream.Release{Version: u.pinned})
	if err == nil {
		old.Data, err = regen.Normalize(old.Data)
	}
	if err != nil {
		u.Log.Infof("%s: going on without the schema of %s: %v", u.pkg.ID(), u.pinned, err)
		return
	}
	u.old = old
}

// compare reports on the SDK before and after the upgrade.
func (u *upgrade) compare(before, after fs.FS) (*summarize.Report, error) {
	work := u.Log.Start("Comparing " + u.pkg.ID())
	defer work.Finish()
	options := summarize.Options{
		OldVersion: versionText(u.pinned), NewVersion: u.to.Version.String(),
		Rules: u.settings.Rules, Progress: work.Update,
	}
	if schema, err := regen.Normalize(u.outcome.Schema); err == nil && len(u.old.Data) > 0 {
		options.OldSchema, options.NewSchema = u.old.Data, schema
	}
	return summarize.Compare(before, after, options)
}
