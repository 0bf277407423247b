package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// Repository is a repository on GitHub that gets pull requests.
type Repository struct {
	Forge  pullreq.Forge
	Remote git.Remote
	// WebURL is the repository's page, and RunURL that of this workflow run, if any.
	WebURL, RunURL string
	// ReadByAPI reads the base through GitHub's API, so that a pass with nothing to do fetches nothing.
	ReadByAPI bool
}

// Request is what a pass is asked to do.
type Request struct {
	Scope Scope
	// Base is the branch to work on. When it is "", the config on the default branch says.
	Base string
	// Command is a comment to act on, in place of the usual pass.
	Command *Command
	// Postpone generates nothing, and puts every upgrade that is due into Planned.Postponed.
	Postpone bool
}

// Planned is the outcome of a pass.
type Planned struct {
	Plan *pullreq.Plan
	// Changes hold the full report of each proposal.
	Changes []prbody.Content
	// Postponed are the upgrades that Bot.RefuseCode or Request.Postpone kept out of the plan.
	Postponed []pullreq.Step
	// Config is the one on the base branch.
	Config config.Config
}

// pass is one Request being planned.
type pass struct {
	bot      *Bot
	planned  Planned
	repo     Repository
	request  Request
	clone    *git.Scratch
	branches git.Branches
	// base is the branch's name, baseCommit its tip and tree the files there.
	base, baseCommit string
	tree             *git.Tree
	// baseTree is known once the base is checked out.
	baseTree   string
	openIssues func() ([]ghclient.Issue, error)
}

// Pass works out what to publish, from the base branch as origin has it. Beside an error it
// returns the plan for the packages that did not fail, and the issues about those that did.
func (b *Bot) Pass(ctx context.Context, repo Repository, request Request) (Planned, error) {
	p := &pass{bot: b, repo: repo, request: request, planned: Planned{Plan: pullreq.NewPlan(repo.Forge.Repo.String())}}
	p.openIssues = sync.OnceValues(func() ([]ghclient.Issue, error) { return repo.Forge.OpenIssues(ctx) })
	var err error
	if p.clone, err = git.NewScratch(ctx, repo.Remote, b.Environ); err != nil {
		return p.planned, err
	}
	defer p.close()
	if p.branches, err = repo.Forge.Branches(ctx, p.clone); err != nil {
		return p.planned, err
	}
	p.planned.Plan.DefaultBranch = p.branches.Default
	if request.Command != nil {
		err = p.handleCommand(ctx, *request.Command)
	} else {
		err = p.planPackages(ctx, nil)
	}
	return p.planned, err
}

func (p *pass) close() {
	if p.tree != nil {
		_ = p.tree.Close()
	}
	if err := p.clone.Close(); err != nil {
		p.bot.Log.Warnf("could not remove the scratch clone: %v", err)
	}
}

func (p *pass) planPackages(ctx context.Context, command *pullreq.CommentCommand) error {
	if p.repo.ReadByAPI && len(p.branches.Tips) == 0 {
		return fault.Input("there is %w in an empty repository", detect.ErrNoPackage)
	}
	if err := p.readBase(ctx, cmp.Or(p.request.Base, p.branches.Default)); err != nil {
		return err
	}
	named := p.planned.Config.PullRequest.Base
	if p.request.Base == "" && named != "" && named != p.base {
		if err := p.readBase(ctx, named); err != nil {
			return err
		}
	}
	packages, err := p.bot.packages(detect.Packages, p.tree, p.request.Scope, p.planned.Config)
	if errors.Is(err, detect.ErrNoPackage) && !p.repo.ReadByAPI {
		err = fault.Input("%w\n  hint: this run reads %s as origin has it: push a new config first, or try it with --local", err, p.base)
	}
	failures := []error{err}
	for _, pkg := range packages {
		pins, err := p.request.Scope.Pins(packages, pkg)
		if err == nil && p.bot.CheckPackage != nil {
			err = p.bot.CheckPackage(pkg, p.planned.Config)
		}
		if err != nil {
			failures, pins = append(failures, fmt.Errorf("%s: %w", pkg.ID(), err)), nil
		}
		for _, pin := range pins {
			if command != nil && command.Pin != pin.Name || ctx.Err() != nil {
				continue
			}
			if err := p.planPin(ctx, pkg, pin, command); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", pinID(pkg, pin), err))
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(failures...)
}

func (p *pass) readBase(ctx context.Context, branch string) (err error) {
	if p.tree != nil {
		_ = p.tree.Close()
	}
	p.base, p.baseCommit, p.tree = branch, p.branches.Tips[branch], nil
	if p.baseCommit == "" {
		return fault.Input("origin has no branch %q", branch).Hint("push it, or name another with --base or pull-request.base")
	}
	if p.repo.ReadByAPI {
		if p.tree, err = treeByAPI(ctx, p.repo.Forge, p.baseCommit); err != nil {
			return err
		}
	}
	if p.tree == nil {
		if err := p.clone.Fetch(ctx, p.baseCommit); err != nil {
			return err
		}
		if p.tree, err = p.clone.Tree(ctx, p.baseCommit); err != nil {
			return err
		}
	}
	p.planned.Config, err = p.request.Scope.Config(p.tree)
	return err
}
