package bot

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// generatorCommit returns the pinned version through today's generator, when another one wrote
// the SDK. Without that commit the pull request is only harder to read, so it never fails.
func (p *pass) generatorCommit(ctx context.Context, c change, final string) *pullreq.Commit {
	if !c.result.Package.Embedded || c.result.Move.From == nil || !c.listsSDK || !showsAnotherGenerator(c.report) {
		return nil
	}
	tree, err := p.regeneratePinned(ctx, c)
	if err != nil {
		p.bot.Log.Warnf("%s: the generator's changes get no commit of their own: %v", c.result.Package.ID(), err)
		return nil
	}
	if tree == p.baseTree || tree == final || c.start.Sources != nil && tree == c.start.Sources.Tree {
		return nil
	}
	return &pullreq.Commit{Tree: tree, Message: fmt.Sprintf(
		"Regenerate %s %s with Pulumi %s\n\nThe schema is the same. This keeps the generator's own changes out of the next commit.",
		c.result.Package.ID(), c.result.Move.From, regen.GeneratorVersion())}
}

// showsAnotherGenerator reads the signs in the report, which is quicker than a second upgrade on every run.
func showsAnotherGenerator(report *summarize.Report) bool {
	// An upgrade by the same generator changes only the version's lines in the runtime helpers.
	const versionLines = 3
	return slices.ContainsFunc(report.Files, func(file summarize.File) bool {
		helpers := path.Base(file.Path) == "_utilities.py" && file.Status == summarize.StatusModified
		return file.Cause == summarize.CauseGenerator || (helpers && max(file.Added, file.Removed) > versionLines)
	})
}

func (p *pass) regeneratePinned(ctx context.Context, c change) (string, error) {
	work, err := p.clone.Checkout(ctx, c.start.Commit)
	if err != nil {
		return "", err
	}
	pkg, move := c.result.Package, c.result.Move
	move.To = upstream.Release{Version: move.From}
	p.bot.Log.Infof("%s: another generator wrote the SDK, so %s is regenerated for a commit of its own", pkg.ID(), move.From)
	result, err := upgrade.Apply(ctx, p.bot.Workspace(work.Dir, pkg), pkg, move)
	if err != nil {
		return "", err
	}
	defer result.Close()
	return work.Snapshot(ctx, result.Outcome.Generated)
}
