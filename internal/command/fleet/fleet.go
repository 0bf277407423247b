// Package fleet is the command that makes the bot's pass over many repositories, none of which it trusts.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/publish"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// MaxParallel stays under the 100 concurrent requests that GitHub allows.
const MaxParallel = 64

// mode is how far a run goes.
type mode int

const (
	publishing mode = iota
	// dryRunning generates and compares, and writes nothing.
	dryRunning
	// surveying only finds out what is due.
	surveying
)

// fleet is one run over many repositories.
type fleet struct {
	env    command.Env
	client *ghclient.Client
	// bot is copied for each repository.
	bot      *bot.Bot
	policy   Policy
	mode     mode
	parallel int
	// catalogs and exhausted are keyed by client. The latter holds those that ran out of requests.
	catalogs, exhausted sync.Map
}

// isApp reports whether the client is a GitHub App, and so has a token for each installation.
func (f *fleet) isApp() bool { return f.env.GitHub.AppID != "" }

// run works on the selected repositories, and returns their rows in the order of their names.
// One repository's failure is a row. The error is for a selection that could not be listed at all.
func (f *fleet) run(ctx context.Context, selection Selection) (resultTable, error) {
	members, err := f.find(ctx, selection)
	if err != nil {
		return nil, err
	}
	rows := make([][]tableRow, len(members))
	f.inParallel(ctx, "Repositories", len(members), func(i int) {
		rows[i] = f.visit(ctx, members[i])
		for _, row := range rows[i] {
			if row.State == stateFailed && ctx.Err() == nil {
				f.env.Log.Warnf("%s: %s", row.Repository, row.Message)
			} else if row.State == stateHeld {
				f.env.Log.Warnf("%s: %s: %s", row.Repository, row.Package, row.Message)
			}
		}
	})
	return slices.Concat(rows...), nil
}

// inParallel calls work for 0 to count-1, a few at a time, until ctx ends.
func (f *fleet) inParallel(ctx context.Context, title string, count int, work func(i int)) {
	task := f.env.Log.Start(title)
	defer task.Finish()
	task.Update(0, count)
	var done atomic.Int64
	var workers errgroup.Group
	workers.SetLimit(f.parallel)
	for i := 0; i < count && ctx.Err() == nil; i++ {
		workers.Go(func() error {
			work(i)
			task.Update(int(done.Add(1)), count)
			return nil
		})
	}
	_ = workers.Wait()
}

func (f *fleet) visit(ctx context.Context, m member) (rows []tableRow) {
	defer func() {
		if cause := recover(); cause != nil {
			rows = m.failures(fault.Failed("sdkregen has a bug: %v", cause).Hint("please report it with the command that you ran"))
		}
	}()
	if m.skipReason != "" {
		return []tableRow{m.row(stateSkipped, m.skipReason)}
	}
	if m.err != nil {
		return m.failures(m.err)
	}
	m.mayRunCode = f.policy.AllowCode && f.mode != surveying
	err := f.unlessExhausted(m.client, func() (err error) {
		rows, err = f.pass(ctx, m)
		return err
	})
	if errors.Is(err, detect.ErrNoPackage) {
		return []tableRow{m.row(stateSkipped, "It has no package.")}
	}
	return append(rows, m.failures(err)...)
}

// unlessExhausted leaves GitHub alone once a client's rate limit has outlasted the longest wait.
func (f *fleet) unlessExhausted(client *ghclient.Client, work func() error) error {
	if _, exhausted := f.exhausted.Load(client); exhausted {
		return fault.Failed("not tried, because GitHub's rate limit is used up").Hint("run again once the limit is reset")
	}
	err := work()
	if errors.Is(err, ghclient.ErrRateLimited) {
		f.exhausted.Store(client, true)
	}
	return err
}

func (f *fleet) pass(ctx context.Context, m member) ([]tableRow, error) {
	worker := *f.bot
	worker.Catalog, worker.Log = f.catalog(m.client), progress.Prefixed(f.env.Log, m.name)
	worker.RefuseCode = !f.policy.AllowCode
	var packages []project.Package
	worker.CheckPackage = func(pkg project.Package, settings config.Config) error {
		packages = append(packages, pkg)
		return f.policy.checkPackage(pkg, settings)
	}
	repo := f.env.GitHub.Connect(m.client, m.repo)
	// The pull requests do not link to the run: it is the operator's, and their readers may not see it.
	repo.ReadByAPI, repo.RunURL = true, ""

	planned, planErr := worker.Pass(ctx, repo, bot.Request{Scope: bot.Scope{Dir: "."}, Postpone: f.mode == surveying})
	if !m.private {
		planErr = errors.Join(planErr, f.dropDisclosures(ctx, worker.Catalog, packages, planned.Plan))
	}
	var rows []tableRow
	for _, step := range planned.Postponed {
		row := m.dueRow(step)
		if f.mode != surveying {
			row.State, row.Message = stateHeld, "The upgrade runs commands or a provider's plugin, which needs --allow-code."
		}
		rows = append(rows, row)
	}
	if f.mode != publishing {
		for _, step := range planned.Plan.Steps {
			rows = append(rows, m.plannedRow(step))
		}
		return rows, planErr
	}
	publisher := publish.NewPublisher(f.env, repo, planned.Config)
	publisher.Log = worker.Log
	results, err := publisher.Publish(ctx, planned.Plan)
	for _, result := range results {
		state := stateUnchanged
		if result.Operation != pullreq.None {
			state = rowState(result.Operation)
			worker.Log.Infof("%s: %s", result.Package, result.Message)
		}
		rows = append(rows, m.stepRow(result, state))
	}
	return rows, errors.Join(planErr, err)
}

// dropDisclosures takes each package that fails checkDisclosure out of the plan. It asks only about
// those with something to propose, so that a quiet run costs no further request.
func (f *fleet) dropDisclosures(ctx context.Context, catalog *upstream.Catalog, packages []project.Package, plan *pullreq.Plan) error {
	var failures []error
	for _, pkg := range packages {
		isOfPackage := func(step pullreq.Step) bool { return step.Package == pkg.Name && step.Dir == pkg.Dir }
		if !slices.ContainsFunc(plan.Steps, func(step pullreq.Step) bool { return isOfPackage(step) && step.Propose != nil }) {
			continue
		}
		if err := f.policy.checkDisclosure(ctx, catalog, pkg); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", pkg.ID(), err))
			plan.Steps = slices.DeleteFunc(plan.Steps, isOfPackage)
		}
	}
	return errors.Join(failures...)
}

// catalog returns a separate one for each installation, so that none sees another's private upstreams.
func (f *fleet) catalog(client *ghclient.Client) *upstream.Catalog {
	if !f.isApp() {
		return f.bot.Catalog
	}
	catalog, _ := f.catalogs.LoadOrStore(client, f.bot.Catalog.As(client))
	return catalog.(*upstream.Catalog)
}
