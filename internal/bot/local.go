package bot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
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
	settings, err := scope.Config(tree)
	if err != nil {
		return nil, err
	}
	packages, err := b.packages(detect.Packages, tree, scope, settings)
	failures := []error{err}
	var results []LocalResult
	for _, pkg := range packages {
		pins, err := scope.Pins(packages, pkg)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", pkg.ID(), err))
		}
		for i, pin := range pins {
			result, err := b.localPin(ctx, root, tree, scope, settings, pkg, pin)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", pinID(pkg, pin), err))
				break
			}
			results = append(results, result)
			// Two moves in one set of changes could not be told apart, or committed apart.
			if result.Change != nil && i+1 < len(pins) {
				b.Log.Infof("%s is left for the next run, once this upgrade is committed", pinID(pkg, pins[i+1]))
				break
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	return results, errors.Join(failures...)
}

func (b *Bot) localPin(ctx context.Context, root string, tree project.Tree, scope Scope, settings config.Config, pkg project.Package, pin project.Pin) (LocalResult, error) {
	move, err := b.chooseMove(ctx, pkg, pin, scope.To)
	if err != nil {
		return LocalResult{}, err
	}
	result := LocalResult{Package: pinID(pkg, pin), Pinned: project.VersionText(move.From)}
	// A fresh clone of a project that keeps its SDKs out of git gets them at their pins.
	if move.To.Version != nil && (!move.KeepsVersion() || !upgrade.HasSDK(tree, pkg)) {
		result.Change, err = b.upgradeLocally(ctx, root, scope.Dir, settings, pkg, move)
	}
	return result, err
}

// chooseMove goes to the forced version, else to the highest eligible one, else stays at the pin.
// A forced version needs no list of releases, so that it works offline.
func (b *Bot) chooseMove(ctx context.Context, pkg project.Package, pin project.Pin, forced string) (move project.Move, err error) {
	move.Pin = pin
	if forced == "" {
		found, err := b.candidates(ctx, pkg, pin)
		b.mentionHeldBack(pkg, pin, found)
		move.From, move.To.Version = found.pinned, found.pinned
		if len(found.eligible) > 0 {
			move.To = found.eligible[0]
		}
		return move, err
	}
	if move.From, err = pkg.Driver.Pinned(ctx, b.Catalog, pin); err != nil {
		return move, err
	}
	move.To.Version, err = config.ParseVersion(forced)
	if err != nil || !pkg.NeedsNoTag {
		move.To, err = b.Catalog.Resolve(ctx, pin.Upstream, forced)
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

	ws := b.Workspace(scratch.Dir, pkg)
	result, err := upgrade.Apply(ctx, ws, pkg, move)
	if err != nil {
		return nil, err
	}
	defer result.Close()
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
