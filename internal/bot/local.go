package bot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/regen"
)

// LocalResult is what happened to one package of a working tree.
type LocalResult struct {
	Package string
	Pinned  string
	// Change is nil when the package was up to date.
	Change *prbody.Content
}

// Local upgrades each package in the working tree at root. It commits nothing.
func (b *Bot) Local(ctx context.Context, root string, tree project.Tree, scope Scope) ([]LocalResult, error) {
	var results []LocalResult
	err := b.each(ctx, tree, scope, func(pkg project.Package, settings config.Config) error {
		move, err := b.chooseMove(ctx, pkg, scope.To)
		if err != nil {
			return err
		}
		result := LocalResult{Package: pkg.ID(), Pinned: project.VersionText(move.From)}
		// A fresh clone of a project that keeps its SDKs out of git gets them at their pins.
		if move.To.Version != nil && (!move.KeepsVersion() || !exists(tree, pkg.SDK)) {
			if result.Change, err = b.upgradeLocally(ctx, root, scope.Dir, settings, pkg, move); err != nil {
				return err
			}
		}
		results = append(results, result)
		return nil
	})
	return results, err
}

// chooseMove goes to the forced version, else to the highest eligible one, else stays at the pin.
// A forced version needs no list of releases, so that it works offline.
func (b *Bot) chooseMove(ctx context.Context, pkg project.Package, forced string) (move project.Move, err error) {
	move.Pin = pkg.Pin()
	if forced == "" {
		found, err := b.candidates(ctx, pkg)
		b.mentionHeldBack(pkg, found)
		move.From, move.To.Version = found.pinned, found.pinned
		if len(found.eligible) > 0 {
			move.To = found.eligible[0]
		}
		return move, err
	}
	if move.From, err = pkg.Pinned(ctx, b.Catalog); err != nil {
		return move, err
	}
	move.To.Version, err = config.ParseVersion(forced)
	if err != nil || !pkg.NeedsNoTag {
		move.To, err = b.Catalog.Resolve(ctx, pkg.Upstream, forced)
	}
	return move, err
}

func (b *Bot) upgradeLocally(ctx context.Context, root, configDir string, settings config.Config, pkg project.Package, move project.Move) (*prbody.Content, error) {
	sdk, err := project.SDKFolder(root, pkg)
	if err != nil {
		return nil, err
	}
	old, err := readSDK(root, pkg)
	if err != nil {
		return nil, err
	}
	before := regen.Files{}
	for name, content := range old {
		before[path.Join(sdk, name)] = content
	}
	ws := b.workspace(root, pkg)
	result, err := applyOrUndo(ctx, ws, pkg, move)
	if err != nil {
		return nil, err
	}
	c, err := newChange(ctx, ws, result, settings, before.FS(), os.DirFS(root))
	if err != nil {
		return nil, fmt.Errorf("%s is now at %s, but there is no report on it: %w", pkg.SDK, move.To.Version, err)
	}
	for _, notice := range c.notices() {
		b.Log.Warnf("%s: %s", pkg.ID(), notice)
	}
	_, err = c.addChangelogEntry(root, configDir)
	return new(c.content()), err
}

// applyOrUndo leaves no moved pin behind a failed command, or the next run would find nothing to do.
func applyOrUndo(ctx context.Context, ws project.Workspace, pkg project.Package, move project.Move) (upgrade.Result, error) {
	// Drivers undo their own failures. A provider's failed build is left for a person to go on from.
	if len(pkg.Programs) > 0 || len(pkg.Commands.After) == 0 {
		return upgrade.Apply(ctx, ws, pkg, move)
	}
	checkpoint, err := project.TakeCheckpoint(ws.Root, append([]string{pkg.SDK}, pkg.Inputs...)...)
	if err != nil {
		return upgrade.Result{}, err
	}
	result, err := upgrade.Apply(ctx, ws, pkg, move)
	if err != nil {
		err = errors.Join(err, checkpoint.Restore())
	}
	return result, err
}
