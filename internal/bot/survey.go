package bot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// planPin adds a step for each branch of one pin, and makes the upgrades that are due.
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
		pinned := project.VersionText(state.Pinned)
		step := pullreq.Step{Subject: state.Subject, From: pinned, Reason: NothingDue(pinned)}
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
	inputs := slices.Sorted(slices.Values(append([]string{pkg.SDK, p.planned.Config.Path}, pkg.Inputs...)))
	// The program counts because a line that the base has gained may break, which the body and auto-merge must not miss.
	for _, name := range append(inputs, upgrade.ProgramFiles(p.tree, pkg)...) {
		fmt.Fprintf(sum, "%s\x00%s\x00", name, p.tree.ID(name))
	}
	// Without a config file, the workflow's inputs are all the config there is.
	for _, name := range slices.Sorted(maps.Keys(p.request.Scope.Settings)) {
		fmt.Fprintf(sum, "%s=%s\x00", name, p.request.Scope.Settings[name])
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:12])
}
