package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/internal/upstream"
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

func (p *pass) planPin(ctx context.Context, pkg project.Package, pin project.Pin, command *pullreq.CommentCommand) error {
	state, err := p.packageState(ctx, pkg, pin)
	if err != nil {
		return err
	}
	state.CommentCommand = command
	decisions, err := p.repo.Forge.Survey(ctx, state)
	if err != nil {
		return err
	}
	if len(decisions) == 0 {
		step := pullreq.Step{Subject: state.Subject, From: project.VersionText(state.Pinned), Reason: "The upstream has no release that the config accepts."}
		if step.From != "" {
			step.Reason = "Up to date at " + step.From + "."
		}
		decisions = append(decisions, pullreq.Decision{Step: step})
	}
	var failures []error
	postponed, reported := false, false
	for _, decision := range decisions {
		if decision.Target != nil && (p.request.Postpone || p.bot.RefuseCode && pkg.RunsCode) {
			p.planned.Postponed, postponed = append(p.planned.Postponed, decision.Step), true
			continue
		}
		if decision.Target != nil {
			move := project.Move{Pin: pin, From: state.Pinned, To: *decision.Target}
			if decision.Step.Propose, err = p.propose(ctx, pkg, move, decision); err != nil {
				failures = append(failures, err)
			}
			if decision.Step.Propose == nil {
				// A pin has one issue, which the first failure without a draft gets.
				if !reported {
					p.reportFailure(ctx, pkg, move, decision.Step, err)
				}
				reported = true
				continue
			}
			decision.Step.Propose.Inputs = state.Inputs
		}
		p.planned.Plan.Add(decision.Step)
	}
	if len(failures) > 0 || postponed || !pkg.RunsCode || command != nil {
		return errors.Join(failures...)
	}
	return p.resolveFailure(state.Subject)
}

func (p *pass) packageState(ctx context.Context, pkg project.Package, pin project.Pin) (pullreq.PackageState, error) {
	found, err := p.bot.candidates(ctx, pkg, pin)
	if err != nil {
		return pullreq.PackageState{}, err
	}
	state := pullreq.PackageState{
		Subject:  pullreq.Subject{Package: pkg.Name, Dir: pkg.Dir, Base: p.base, Pin: pin.Name},
		Branches: p.branches, Inputs: p.fingerprint(pkg), HasSources: p.hasSources(pkg),
		Pinned: found.pinned, Published: found.published, Eligible: found.eligible,
		Unlisted: func(version *semver.Version) (*upstream.Release, error) { return p.bareTag(ctx, pin, version) },
	}
	if !p.repo.ReadByAPI {
		state.Clone = p.clone
	}
	if p.request.Scope.To == "" {
		p.bot.mentionHeldBack(pkg, pin, found)
		return state, nil
	}
	forced, err := p.bot.Catalog.Resolve(ctx, pin.Upstream, p.request.Scope.To)
	if kind, _ := fault.KindOf(err); kind == fault.BadInput {
		err = unknownVersionError{cause: err}
	}
	state.Forced = &forced
	return state, err
}

// unknownVersionError means that the upstream lacks the version that was asked for.
type unknownVersionError struct{ cause error }

func (e unknownVersionError) Error() string { return e.cause.Error() }
func (e unknownVersionError) Unwrap() error { return e.cause }

// bareTag returns a version that the upstream has tagged without a release, or nil.
func (p *pass) bareTag(ctx context.Context, pin project.Pin, version *semver.Version) (*upstream.Release, error) {
	release, err := p.bot.Catalog.Resolve(ctx, pin.Upstream, version.String())
	if kind, _ := fault.KindOf(err); kind == fault.BadInput || (err == nil && release.Tag == "") {
		return nil, nil
	}
	return &release, err
}

// fingerprint changes with the SDK in the base, with anything that it is made from, and with the program that uses it.
func (p *pass) fingerprint(pkg project.Package) string {
	sum := sha256.New()
	for _, name := range slices.Sorted(slices.Values(append([]string{pkg.SDK, p.planned.Config.Path}, pkg.Inputs...))) {
		fmt.Fprintf(sum, "%s\x00%s\x00", name, p.tree.ID(name))
	}
	// A line that the base has gained since may break, which the body and auto-merge must not miss.
	for _, name := range upgrade.ProgramFiles(p.tree, pkg) {
		fmt.Fprintf(sum, "%s\x00%s\x00", name, p.tree.ID(name))
	}
	// Without a config file, the workflow's inputs are all the config there is.
	for _, name := range slices.Sorted(maps.Keys(p.request.Scope.Settings)) {
		fmt.Fprintf(sum, "%s=%s\x00", name, p.request.Scope.Settings[name])
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:12])
}
