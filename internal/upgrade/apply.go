// Package upgrade moves one pin in one checkout, and compares the SDK before and after.
// It knows nothing of pull requests.
package upgrade

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
)

// Result is an upgrade that has been made in a checkout.
type Result struct {
	// Package has the symlinks in its SDK's path resolved.
	Package project.Package
	Move    project.Move
	// OldSchema is the pinned release's. It has no Data where it could not be had.
	OldSchema project.Schema
	Outcome   project.Outcome
	// Dropped are the files that lose lines which the generator does not write.
	Dropped []Dropped
	// OldPackaging are the hand-written packaging files that still have the old version.
	OldPackaging []string

	handEdits handEdits
}

// Apply moves the pin and writes the SDK, with the config's commands before and after.
func Apply(ctx context.Context, ws project.Workspace, pkg project.Package, move project.Move) (Result, error) {
	sdk, err := project.SDKFolder(ws.Root, pkg)
	if err != nil {
		return Result{}, err
	}
	pkg.SDK = sdk
	result := Result{Package: pkg, Move: move}
	// mise trusts a config by its path, and a scratch copy's is new.
	env := append(move.Env(), "MISE_TRUSTED_CONFIG_PATHS="+ws.Root)
	if err := ws.RunScripts(ctx, "commands.before", pkg.Commands.Before, pkg.Dir, env); err != nil {
		return Result{}, err
	}
	if !move.KeepsVersion() {
		ws.Log.Infof("%s: upgrading to %s", strings.TrimSuffix(pkg.ID()+"@"+move.Pin.Name, "@"), move.To.Version)
		result.OldSchema = oldSchema(ctx, ws, pkg, move)
	}
	result.handEdits = findHandEdits(ctx, ws, pkg, result.OldSchema)
	if result.Outcome, err = pkg.Driver.Upgrade(ctx, ws, move); err != nil {
		return Result{}, err
	}
	if err := ws.RunScripts(ctx, "commands.after", pkg.Commands.After, pkg.Dir, env); err != nil {
		return Result{}, err
	}
	// A command may have put a symlink in the folder's place.
	if _, err := project.SDKFolder(ws.Root, pkg); err != nil {
		return Result{}, err
	}
	newSDK := os.DirFS(filepath.Join(ws.Root, sdk))
	result.Dropped = result.handEdits.dropped(newSDK)
	// A provider that is built here has a version of its own, which the upstream's does not move.
	if len(pkg.Programs) == 0 {
		result.OldPackaging = oldPackaging(newSDK, move)
	}
	return result, nil
}

// oldSchema never fails, because the report says what it cannot see without that schema.
func oldSchema(ctx context.Context, ws project.Workspace, pkg project.Package, move project.Move) project.Schema {
	if move.From == nil {
		return project.Schema{}
	}
	// Only the provider's own pin names a schema. For another, the one that the repository asks for is the old one.
	var pinned upstream.Release
	if move.Pin.Name == "" {
		pinned.Version = move.From
	}
	schema, err := pkg.Driver.Schema(ctx, ws, pinned)
	if err == nil {
		schema.Data, err = regen.Normalize(schema.Data)
	}
	if err != nil {
		ws.Log.Infof("%s: going on without the schema of %s: %v", pkg.ID(), move.From, err)
		return project.Schema{}
	}
	return schema
}
