// Package run is the command that makes the bot's pass over one repository, or upgrades its working tree.
package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/publish"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Options are the command's flags, with what the workflow's event adds to them.
type Options struct {
	Scope           command.Scope
	Repo, Base, To  string
	PlanOut, Report string
	DryRun, Local   bool
	// RefuseCode fails each package whose upgrade would run commands or a plugin.
	RefuseCode bool
	// Comment is a command in a comment, to act on in place of the usual pass.
	Comment *bot.Command
	// Idle is set for an event that asks for nothing. The plan is then empty.
	Idle bool
}

// Run plans the upgrades, and publishes, prints or saves the plan.
func Run(ctx context.Context, env command.Env, opts Options) (command.Outcome, error) {
	tree, scope, err := opts.Scope.Open(ctx, env)
	if err != nil {
		return command.Outcome{}, err
	}
	scope.To = strings.TrimSpace(opts.To)
	if opts.Local {
		return runLocal(ctx, env, tree, scope, opts.Report)
	}
	request := bot.Request{Scope: scope, Base: opts.Base, Command: opts.Comment}
	if own, err := scope.Config(tree); err == nil {
		request.Base = cmp.Or(request.Base, own.PullRequest.Base)
	}
	publishing := !opts.DryRun && opts.PlanOut == ""
	if publishing && !opts.Idle {
		if err := env.GitHub.RequireToken(); err != nil {
			return command.Outcome{}, err
		}
	}
	repo, err := command.OpenRepository(ctx, env, opts.Repo)
	if err != nil {
		return command.Outcome{}, err
	}
	worker, err := command.NewBot(env, repo.Forge.Client)
	if err != nil {
		return command.Outcome{}, err
	}
	if opts.RefuseCode {
		worker.CheckPackage = refuseCode
	}
	planned := bot.Planned{Plan: pullreq.NewPlan(repo.Forge.Repo.String())}
	var planErr error
	if !opts.Idle {
		planned, planErr = worker.Pass(ctx, repo, request)
	}
	if ctx.Err() != nil {
		return command.Outcome{}, ctx.Err()
	}
	report, err := writeReport(env, planned.Changes, opts.Report)
	if err != nil {
		return command.Outcome{}, errors.Join(planErr, err)
	}
	var outcome command.Outcome
	if publishing {
		outcome, err = publish.Plan(ctx, env, repo, planned.Plan, planned.Config)
	} else {
		outcome = publish.Show(env, planned.Plan, opts.DryRun)
		outcome.Plan, err = savePlan(env, planned.Plan, opts.PlanOut)
	}
	outcome.Report = report
	return outcome, errors.Join(planErr, err)
}

func refuseCode(pkg project.Package, _ config.Config) error {
	if !pkg.RunsCode {
		return nil
	}
	return fault.Input("its upgrade runs commands or a plugin, which this job refuses because it can write to the repository (allow-code is false)").
		Hint("delete this workflow and run `sdkregen init` again: it then writes two jobs, and the one that runs code can only read")
}

// savePlan returns the name once that file is written. For "" it does nothing.
func savePlan(env command.Env, plan *pullreq.Plan, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	data, err := json.MarshalIndent(plan, "", "  ")
	if err != nil {
		return "", err
	}
	if err := env.WriteFile(name, append(data, '\n')); err != nil {
		return "", err
	}
	return name, nil
}

// writeReport writes the full report to a file, and in a workflow to the step summary.
// It returns the file's path, or "" when there is nothing to report.
func writeReport(env command.Env, changes []prbody.Content, name string) (string, error) {
	if len(changes) == 0 {
		return "", nil
	}
	render := func(limit int) string {
		const rule = "\n\n---\n\n"
		var parts []string
		for _, change := range changes {
			parts = append(parts, prbody.Render(change, max(0, limit/len(changes)-len(rule))))
		}
		return strings.Join(parts, rule)
	}
	env.AddSummary(render)
	return env.SaveReport(name, render(0))
}
