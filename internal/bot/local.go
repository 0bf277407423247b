package bot

import (
	"context"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/regen/safewrite"
	"github.com/sdkregen/sdkregen/summarize"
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
	finished, err := safewrite.Finish(ctx, root)
	if err != nil {
		return nil, err
	}
	if finished > 0 {
		b.Log.Warnf("an earlier run stopped half-way, and the rest of its changes are now written")
	}
	var results []LocalResult
	err = b.forEachPackage(ctx, tree, scope, func(pkg project.Package, settings config.Config) error {
		move, err := b.chooseMove(ctx, pkg, scope.To)
		if err != nil {
			return err
		}
		result := LocalResult{Package: pkg.ID(), Pinned: project.VersionText(move.From)}
		// A fresh clone of a project that keeps its SDKs out of git gets them at their pins.
		if move.To.Version != nil && (!move.KeepsVersion() || !upgrade.HasSDK(tree, pkg)) {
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

// upgradeLocally makes the upgrade in a scratch copy, and then changes the working tree in one step.
func (b *Bot) upgradeLocally(ctx context.Context, root, configDir string, settings config.Config, pkg project.Package, move project.Move) (*prbody.Content, error) {
	var changelog []string
	if name := settings.PullRequest.Changelog; name != "" {
		changelog = append(changelog, path.Join(configDir, name))
	}
	copying := b.Log.Start("Copying the working tree")
	scratch, err := upgrade.NewScratch(ctx, root, pkg, b.Environ, changelog...)
	copying.Finish()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()

	ws := b.workspace(scratch.Dir, pkg)
	result, err := upgrade.Apply(ctx, ws, pkg, move)
	if err != nil {
		return nil, err
	}
	visible, err := scratch.Visible(ctx)
	if err != nil {
		return nil, err
	}
	c, err := newChange(ctx, ws, result, settings, os.DirFS(root), os.DirFS(scratch.Dir), upgrade.ProgramOf(visible, result.Package).Files)
	if err != nil {
		return nil, fmt.Errorf("nothing was written, because %s cannot be compared with %s: %w", pkg.SDK, move.To.Version, err)
	}
	if err := c.checkStillImports(); err != nil {
		return nil, err
	}
	if _, err := c.addChangelogEntry(scratch.Dir, configDir); err != nil {
		return nil, err
	}
	batch, err := scratch.Batch(ctx, result)
	if err != nil {
		return nil, err
	}
	writing := b.Log.Start("Writing " + pkg.SDK)
	batch.Progress = writing.Update
	err = batch.Apply(ctx)
	writing.Finish()
	if err != nil {
		return nil, err
	}
	for _, notice := range c.notices() {
		b.Log.Warnf("%s: %s", pkg.ID(), notice)
	}
	return new(c.content()), nil
}

// checkStillImports keeps a working SDK from being replaced with one that Python refuses.
func (c change) checkStillImports() error {
	if c.report == nil {
		return nil
	}
	var reasons strings.Builder
	for _, failure := range c.report.ImportErrors() {
		if failure.Level == summarize.LevelBreaking {
			fmt.Fprintf(&reasons, "\n    %s: %s", failure.File, failure.Detail)
		}
	}
	if reasons.Len() == 0 {
		return nil
	}
	return fault.Failed("nothing was written, because Python cannot import the SDK of %s:%s", c.result.Move.To.Version, reasons.String()).
		Hint("choose another version with --to, or patch the SDK with commands.after")
}
