package bot

import (
	"context"
	"io/fs"
	"os"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/upgrade"
)

// propose makes one upgrade in a scratch checkout, and returns the pull request for it.
func (p *pass) propose(ctx context.Context, pkg project.Package, move project.Move, decision pullreq.Decision) (*pullreq.Proposal, error) {
	work, err := p.checkout(ctx, pkg)
	if err != nil {
		return nil, err
	}
	ws := p.bot.workspace(work.Dir, pkg)
	result, err := upgrade.Apply(ctx, ws, pkg, move)
	if err != nil {
		return nil, err
	}
	tree, err := work.Snapshot(ctx, result.Outcome.Generated)
	if err != nil {
		return nil, err
	}
	c, err := p.compare(ctx, ws, result, tree)
	if err != nil {
		return nil, err
	}
	commits, err := p.commits(ctx, work, c, tree)
	if err != nil {
		return nil, err
	}
	content, err := p.describe(ctx, c, commits)
	if err != nil {
		return nil, err
	}
	return p.plan(ctx, c, commits, content, decision)
}

func (p *pass) checkout(ctx context.Context, pkg project.Package) (*git.WorkTree, error) {
	if err := p.tree.CheckOutsideSubmodules(pkg.SDK); err != nil {
		return nil, err
	}
	task := p.bot.Log.Start("Checking out " + p.base)
	defer task.Finish()
	if p.repo.ReadByAPI {
		if err := p.clone.Fetch(ctx, p.baseCommit); err != nil {
			return nil, err
		}
	}
	var err error
	if p.baseTree, err = p.clone.TreeID(ctx, p.baseCommit); err != nil {
		return nil, err
	}
	return p.clone.Checkout(ctx, p.baseCommit)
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
type commitSet struct{ generator, upgrade, mends *pullreq.Commit }

func (s commitSet) list() (list []pullreq.Commit) {
	for _, commit := range []*pullreq.Commit{s.generator, s.upgrade, s.mends} {
		if commit != nil {
			list = append(list, *commit)
		}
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
	commits := commitSet{generator: p.generatorCommit(ctx, c, tree), upgrade: &pullreq.Commit{Tree: tree, Message: c.commitMessage()}}
	commits.mends, err = mendsCommit(ctx, work, c)
	return commits, err
}

// plan puts the commits, the texts and the options together.
func (p *pass) plan(ctx context.Context, c change, commits commitSet, content prbody.Content, decision pullreq.Decision) (*pullreq.Proposal, error) {
	proposal := c.proposal()
	proposal.Commits, proposal.BaseCommit = commits.list(), p.baseCommit
	proposal.HeldUntil, proposal.Rebase, proposal.Recreate = decision.HeldUntil, decision.Rebase, decision.Recreate

	p.planned.Changes = append(p.planned.Changes, content)
	content.FullReport, content.Footer = p.whereTheReportIs(c, decision.Step), footer
	proposal.Body = prbody.Render(content, decision.Room(proposal.Labels))
	if previous := decision.Previous; previous != nil {
		proposal.Since, proposal.Comment = previous.Commit, p.sinceLastPush(ctx, c, *previous, commits.upgrade.Tree)
	}

	var trees []string
	for _, commit := range proposal.Commits {
		trees = append(trees, commit.Tree)
	}
	var err error
	proposal.Pack, err = p.clone.Pack(ctx, p.baseCommit, trees)
	return proposal, err
}
