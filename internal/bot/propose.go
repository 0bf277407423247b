package bot

import (
	"context"
	"slices"

	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/summarize"
)

// propose makes the upgrade in a scratch checkout, and describes what would be committed.
func (p *pass) propose(ctx context.Context, u *upgrade, decision pullreq.Decision) (*pullreq.Proposal, error) {
	final, report, err := p.generate(ctx, u)
	if err != nil {
		return nil, err
	}
	proposal := u.proposal(report, final)
	proposal.BaseCommit, proposal.Inputs = p.baseCommit, p.fingerprint(u.pkg)
	proposal.HeldUntil, proposal.Rebase, proposal.Recreate = decision.HeldUntil, decision.Rebase, decision.Recreate

	content := u.content(report)
	if noise := p.generatorCommit(ctx, u, report, final); noise != nil {
		proposal.Commits = slices.Insert(proposal.Commits, 0, *noise)
		content.ReviewCommitURL = p.repo.WebURL + "/commit/" + final
	}
	if err := p.describe(ctx, u, final, &content); err != nil {
		return nil, err
	}
	p.Changes = append(p.Changes, content)
	content.FullReport, content.Footer = p.whereTheReportIs(u, decision.Step), footer
	proposal.Body = prbody.Render(content, decision.Room(proposal.Labels))
	if previous := decision.Previous; previous != nil {
		proposal.Since, proposal.Comment = previous.Commit, p.sinceLastPush(ctx, u, *previous, final)
	}

	var trees []string
	for _, commit := range proposal.Commits {
		trees = append(trees, commit.Tree)
	}
	proposal.Pack, err = p.clone.Pack(ctx, p.baseCommit, trees)
	return proposal, err
}

// generate returns the tree with the upgrade in it, and the report on its SDK.
func (p *pass) generate(ctx context.Context, u *upgrade) (string, *summarize.Report, error) {
	work, err := p.checkout(ctx)
	if err != nil {
		return "", nil, err
	}
	if err := u.apply(ctx, work.Dir); err != nil {
		return "", nil, err
	}
	tree, err := work.Snapshot(ctx, u.outcome.Generated)
	if err != nil {
		return "", nil, err
	}
	if tree == p.baseTree {
		return "", nil, fault.Failed("the upgrade to %s changed no file", u.to.Version).Hint("check that no command in the config undoes it")
	}
	report, err := p.reportOn(ctx, u, work.Dir, tree)
	if err != nil {
		return "", nil, err
	}
	changelog, err := u.addChangelogEntry(work.Dir, p.request.Dir, report)
	if changelog != "" && err == nil {
		tree, err = work.Snapshot(ctx, []string{changelog})
	}
	return tree, report, err
}

func (p *pass) checkout(ctx context.Context) (*git.WorkTree, error) {
	work := p.Log.Start("Checking out " + p.base)
	defer work.Finish()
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
