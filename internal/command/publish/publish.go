// Package publish is the command that carries out a plan, and the last step of run and fleet.
package publish

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Options are the command's flags.
type Options struct {
	Scope  command.Scope
	Repo   string
	DryRun bool
}

// Run carries out the plan in the file name.
func Run(ctx context.Context, env command.Env, name string, opts Options) (command.Outcome, error) {
	file, err := os.Open(env.Path(name))
	if err != nil {
		return command.Outcome{}, fault.Input("cannot read %s: %w", name, errors.Unwrap(err)).Hint("pass the file that `sdkregen run --plan-out` wrote")
	}
	defer file.Close()
	plan, err := pullreq.ReadPlan(file, name)
	if err != nil {
		return command.Outcome{}, err
	}
	if opts.DryRun {
		return Show(env, plan, true), nil
	}
	tree, scope, err := opts.Scope.Open(ctx, env)
	if err != nil {
		return command.Outcome{}, err
	}
	settings, err := scope.Config(tree)
	if err != nil {
		return command.Outcome{}, err
	}
	if err := env.GitHub.RequireToken(); err != nil {
		return command.Outcome{}, err
	}
	repo, err := command.OpenRepository(ctx, env, opts.Repo)
	if err != nil {
		return command.Outcome{}, err
	}
	return Plan(ctx, env, repo, plan, settings)
}

// NewPublisher returns a publisher that does no more than the config allows.
func NewPublisher(env command.Env, repo bot.Repository, settings config.Config) *pullreq.Publisher {
	return &pullreq.Publisher{
		Forge: repo.Forge, Remote: repo.Remote, Environ: env.Environ, Log: env.Log,
		MayAutoMerge: settings.PullRequest.AutoMerge != config.AutoMergeNever,
	}
}

// Plan publishes a plan, and prints a line for each step.
func Plan(ctx context.Context, env command.Env, repo bot.Repository, plan *pullreq.Plan, settings config.Config) (command.Outcome, error) {
	results, err := NewPublisher(env, repo, settings).Publish(ctx, plan)
	for _, result := range results {
		env.Print(strings.TrimSuffix(result.Package+": "+result.Message+" "+result.URL, " ") + "\n")
	}
	return command.Outcome{Results: results}, err
}

// Show prints a plan in place of publishing it. With inFull it includes the pull requests' bodies.
func Show(env command.Env, plan *pullreq.Plan, inFull bool) command.Outcome {
	outcome := command.Outcome{Pending: plan.Writes()}
	for _, step := range plan.Steps {
		outcome.Results = append(outcome.Results, step.Result(plan.DefaultBranch))
	}
	env.Print(plan.Describe(inFull))
	return outcome
}
