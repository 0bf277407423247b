// Package upgrade moves one pin in one checkout, and compares the SDK before and after.
// It knows nothing of pull requests.
package upgrade

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/memory"
)

// Result is an upgrade that has been made in a checkout.
type Result struct {
	// Package has the symlinks in its SDK's path resolved.
	Package project.Package
	Move    project.Move
	Outcome project.Outcome
	// Dropped are the files that lose lines which the generator does not write.
	Dropped []Dropped
	// OldPackaging are the hand-written packaging files that still have the old version.
	OldPackaging []string

	pinned pinnedState
}

// Close removes the temporary files. A failed Apply leaves none.
func (r Result) Close() { _ = os.RemoveAll(r.pinned.generated) }

// Apply moves the pin and writes the SDK, with the config's commands before and after.
func Apply(ctx context.Context, ws project.Workspace, pkg project.Package, move project.Move) (_ Result, err error) {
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
	}
	defer func() {
		if err != nil {
			result.Close()
		}
	}()
	var finish func() (project.Outcome, error)
	if result.pinned, finish, err = stage(ctx, ws, pkg, move); err != nil {
		return Result{}, err
	}
	if result.Outcome, err = finish(); err != nil {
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
	result.Dropped = result.pinned.handEdits.dropped(newSDK)
	// A provider that is built here has a version of its own, which the upstream's does not move.
	if len(pkg.Programs) == 0 {
		result.OldPackaging = oldPackaging(newSDK, move)
	}
	return result, nil
}

// sideBySideMemory is what two plugins need for the largest provider, each with the provider's own process.
var sideBySideMemory int64 = 5 << 30

// stage does all that must come before the first change to the checkout, and returns the rest of the upgrade.
func stage(ctx context.Context, ws project.Workspace, pkg project.Package, move project.Move) (pinned pinnedState, finish func() (project.Outcome, error), err error) {
	driver, isStaged := pkg.Driver.(project.StagedDriver)
	if !isStaged || memory.Available(os.DirFS("/")) < sideBySideMemory {
		return examinePinned(ctx, ws, pkg, move), func() (project.Outcome, error) { return pkg.Driver.Upgrade(ctx, ws, move) }, nil
	}
	examining, stop := context.WithCancel(ctx)
	defer stop()
	var group sync.WaitGroup
	group.Go(func() { pinned = examinePinned(examining, ws, pkg, move) })
	if finish, err = driver.Stage(ctx, ws, move); err != nil {
		stop()
	}
	group.Wait()
	return pinned, finish, err
}
