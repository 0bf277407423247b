package bot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/upgrade"
)

// propose makes one upgrade in a scratch checkout, and returns the pull request for it. Where the build
// fails after the pin has moved, it returns a draft beside the error.
func (p *pass) propose(ctx context.Context, pkg project.Package, move project.Move, decision pullreq.Decision) (*pullreq.Proposal, error) {
	work, start, err := p.checkout(ctx, pkg, decision)
	if err != nil {
		return nil, err
	}
	ws := p.bot.Workspace(work.Dir, pkg)
	ws.RemoteTags = p.clone.Tags
	result, err := upgrade.Apply(ctx, ws, pkg, move)
	if failure, ok := errors.AsType[*project.BuildError](err); ok && ctx.Err() == nil {
		result = upgrade.Result{Package: pkg, Move: move, Outcome: failure.Outcome}
		draft, draftErr := p.draft(ctx, work, change{result: result, config: p.planned.Config, start: start, failure: failure}, decision)
		return draft, errors.Join(err, draftErr)
	}
	if err != nil {
		return nil, err
	}
	defer result.Close()
	tree, err := work.Snapshot(ctx, result.Outcome.Generated)
	if err != nil {
		return nil, err
	}
	c, err := p.compare(ctx, ws, result, tree)
	if err != nil {
		return nil, err
	}
	c.start = start
	if c.overwritten, err = p.overwrittenSources(ctx, c, tree); err != nil {
		return nil, err
	}
	return p.plan(ctx, work, c, tree, decision)
}

// draft proposes the moved pin alone, so that the build can be mended on the branch. It returns nil if no file has changed.
func (p *pass) draft(ctx context.Context, work *git.WorkTree, c change, decision pullreq.Decision) (*pullreq.Proposal, error) {
	tree, err := work.Snapshot(ctx, nil)
	if err != nil || tree == p.baseTree {
		return nil, err
	}
	return p.plan(ctx, work, c, tree, decision)
}

func (p *pass) checkout(ctx context.Context, pkg project.Package, decision pullreq.Decision) (work *git.WorkTree, start pullreq.Start, err error) {
	if err := p.tree.CheckOutsideSubmodules(pkg.SDK); err != nil {
		return nil, start, err
	}
	task := p.bot.Log.Start("Checking out " + p.base)
	defer task.Finish()
	if p.repo.ReadByAPI {
		if err := p.clone.Fetch(ctx, p.baseCommit); err != nil {
			return nil, start, err
		}
	}
	if p.baseTree, err = p.clone.TreeID(ctx, p.baseCommit); err != nil {
		return nil, start, err
	}
	if start, err = p.findStart(ctx, pkg, decision); err != nil {
		return nil, start, err
	}
	work, err = p.clone.Checkout(ctx, start.Commit)
	return work, start, err
}

// compare reports on the upgrade, of which tree is the snapshot.
func (p *pass) compare(ctx context.Context, ws project.Workspace, result upgrade.Result, tree string) (c change, err error) {
	if tree == p.baseTree {
		return c, fault.Failed("the upgrade to %s changed no file", result.Move.To.Version).Hint("check that no command in the config undoes it")
	}
	err = p.withTrees(ctx, p.baseCommit, tree, func(before, after *git.Tree) error {
		isCommitted := upgrade.HasSDK(after, result.Package)
		var newFiles fs.FS = after
		if !isCommitted {
			newFiles = os.DirFS(ws.Root)
		}
		program := upgrade.ProgramOf(after, result.Package)
		if c, err = newChange(ctx, ws, result, p.planned.Config, before, newFiles, program.Files); err != nil {
			return err
		}
		// An SDK that git lacks on either side has no files of its own in the listing.
		c.listsSDK = c.listsSDK && isCommitted && (result.Move.From == nil || upgrade.HasSDK(before, result.Package))
		c.mends = p.findMends(c, program)
		return nil
	})
	return c, err
}

// commitSet is what goes on the branch, in this order. Only upgrade is always there.
type commitSet struct {
	generator *pullreq.Commit
	// upgrade is the moved pin with the SDK, and then each mend of the provider's source.
	upgrade []pullreq.Commit
	// mends adapts the repository's programs.
	mends *pullreq.Commit
}

func (s commitSet) list() []pullreq.Commit {
	list := slices.Clone(s.upgrade)
	if s.generator != nil {
		list = slices.Insert(list, 0, *s.generator)
	}
	if s.mends != nil {
		list = append(list, *s.mends)
	}
	return list
}

// commits adds the changelog's entry to tree, and sets the generator's own changes and the mends apart.
func (p *pass) commits(ctx context.Context, work *git.WorkTree, c change, tree string) (commitSet, error) {
	changelog, err := c.addChangelogEntry(work.Dir, p.request.Scope.Dir)
	if changelog != "" && err == nil {
		tree, err = work.Snapshot(ctx, []string{changelog})
	}
	if err != nil {
		return commitSet{}, err
	}
	commits := commitSet{generator: p.generatorCommit(ctx, c, tree)}
	if commits.upgrade, err = upgradeCommits(ctx, work, c, tree); err != nil {
		return commitSet{}, err
	}
	commits.mends, err = mendsCommit(ctx, work, c)
	return commits, err
}

// plan puts the commits, the texts and the options together. tree is the snapshot of work.
func (p *pass) plan(ctx context.Context, work *git.WorkTree, c change, tree string, decision pullreq.Decision) (*pullreq.Proposal, error) {
	commits, err := p.commits(ctx, work, c, tree)
	if err != nil {
		return nil, err
	}
	content, err := p.describe(ctx, c, commits)
	if err != nil {
		return nil, err
	}
	proposal := c.proposal()
	proposal.Commits, proposal.BaseCommit = commits.list(), p.baseCommit
	proposal.HeldUntil, proposal.Rebase, proposal.Recreate = decision.HeldUntil, decision.Rebase, decision.Recreate

	p.planned.Changes = append(p.planned.Changes, content)
	content.FullReport, content.Footer = p.whereTheReportIs(c, decision.Step), footer
	proposal.Body = prbody.Render(content, decision.Room(proposal))
	if previous := decision.Previous; previous != nil && c.failure == nil {
		proposal.Since, proposal.Comment = previous.Commit, p.sinceLastPush(ctx, c, *previous, tree)
	}

	var trees []string
	for _, commit := range proposal.Commits {
		trees = append(trees, commit.Tree)
	}
	if proposal.Sources != nil {
		trees = append(trees, proposal.Sources.Tree)
	}
	if proposal.Pack, err = p.clone.Pack(ctx, p.baseCommit, trees); err != nil {
		return nil, err
	}
	return proposal, nil
}
