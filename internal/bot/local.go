package bot

import (
	"context"
	"errors"
	"fmt"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/upstream"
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
	var results []LocalResult
	err := b.each(ctx, tree, scope, func(pkg project.Package, settings config.Config) error {
		u := &upgrade{Bot: b, pkg: pkg, settings: settings}
		due, err := u.choose(ctx, scope.To)
		result := LocalResult{Package: pkg.ID(), Pinned: versionText(u.pinned)}
		if !due && err == nil && u.pinned != nil && !exists(tree, pkg.SDK) {
			// As in a fresh clone of a project that keeps its SDKs out of git.
			u.to, due = upstream.Release{Version: u.pinned}, true
		}
		if due && err == nil {
			result.Change, err = u.applyLocally(ctx, root, scope.Dir)
		}
		if err == nil {
			results = append(results, result)
		}
		return err
	})
	return results, err
}

// choose sets the pin and the target, and reports whether they differ. A forced version needs no
// list of releases, so that it works offline.
func (u *upgrade) choose(ctx context.Context, forced string) (due bool, err error) {
	if forced != "" {
		if u.pinned, err = u.pkg.Driver.Pinned(ctx, u.Catalog); err != nil {
			return false, err
		}
		// A plugin is known by its version alone. Other kinds need the release's tag.
		if u.to.Version, err = config.ParseVersion(forced); err != nil || u.pkg.Kind != project.KindPulumi {
			u.to, err = u.Catalog.Resolve(ctx, u.pkg.Upstream, forced)
		}
		return err == nil && (u.pinned == nil || !u.pinned.Equal(u.to.Version)), err
	}
	found, err := u.offer(ctx, u.pkg)
	u.mentionHeldBack(u.pkg, found)
	if u.pinned = found.pinned; err != nil || len(found.eligible) == 0 {
		return false, err
	}
	u.to = found.eligible[0]
	return true, nil
}

func (u *upgrade) applyLocally(ctx context.Context, root, configDir string) (*prbody.Content, error) {
	before, err := readSDK(root, u.pkg.SDK)
	if err != nil {
		return nil, err
	}
	if err := u.applyOrUndo(ctx, root); err != nil {
		return nil, err
	}
	for _, notice := range u.outcome.Notices {
		u.Log.Warnf("%s: %s", u.pkg.ID(), notice)
	}
	var report *summarize.Report
	after, err := readSDK(root, u.pkg.SDK)
	if err == nil {
		report, err = u.compare(before.FS(), after.FS())
	}
	if err != nil {
		return nil, fmt.Errorf("%s is now at %s, but there is no report on it: %w", u.pkg.SDK, u.to.Version, err)
	}
	content := u.content(report)
	_, err = u.addChangelogEntry(root, configDir, report)
	return &content, err
}

// applyOrUndo leaves no moved pin behind a failed command, or the next run would find nothing to do.
func (u *upgrade) applyOrUndo(ctx context.Context, root string) error {
	// Drivers undo their own failures. A bridged provider's is left for a person to go on from.
	if u.pkg.Kind == project.KindBridged || len(u.pkg.Commands.After) == 0 {
		return u.apply(ctx, root)
	}
	checkpoint, err := project.TakeCheckpoint(root, append([]string{u.pkg.SDK}, u.pkg.Inputs...)...)
	if err != nil {
		return err
	}
	if err := u.apply(ctx, root); err != nil {
		return errors.Join(err, checkpoint.Restore())
	}
	return nil
}
