package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

type publishFlags struct {
	scopeFlags
	repo   string
	dryRun bool
}

func (a *app) publishCommand() *cobra.Command {
	var flags publishFlags
	cmd := &cobra.Command{
		Use:   "publish FILE",
		Short: "Carry out a plan from run --plan-out",
		Long: `Carry out a plan. This runs nothing but git, and trusts nothing in the plan: it pushes only
sdkregen's own branches, changes nothing under .github, and switches on auto-merge only
where the config in the current folder asks for it.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := a.publishFile(cmd.Context(), args[0], flags)
			return err
		},
	}
	flags.addTo(cmd)
	_ = cmd.Flags().MarkHidden("package")
	cmd.Flags().StringVar(&flags.repo, "repo", "", "the repository, as `OWNER/NAME` (default: GITHUB_REPOSITORY, else origin)")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the plan, and publish nothing")
	return cmd
}

func (a *app) publishFile(ctx context.Context, name string, flags publishFlags) (passOutcome, error) {
	file, err := os.Open(a.path(name))
	if err != nil {
		return passOutcome{}, fault.Input("cannot read %s: %w", name, errors.Unwrap(err)).Hint("pass the file that `sdkregen run --plan-out` wrote")
	}
	defer file.Close()
	plan, err := pullreq.ReadPlan(file, name)
	if err != nil {
		return passOutcome{}, err
	}
	if flags.dryRun {
		var outcome passOutcome
		err := a.showPlan(&outcome, plan, runFlags{dryRun: true})
		return outcome, err
	}
	tree, scope, err := a.scope(ctx, flags.scopeFlags)
	if err != nil {
		return passOutcome{}, err
	}
	settings, err := scope.Config(tree)
	if err != nil {
		return passOutcome{}, err
	}
	if err := a.requireToken(); err != nil {
		return passOutcome{}, err
	}
	repo, err := a.repository(ctx, flags.repo)
	if err != nil {
		return passOutcome{}, err
	}
	results, err := a.publish(ctx, repo, plan, settings)
	return passOutcome{results: results}, err
}

func (a *app) publisher(repo bot.Repository, settings config.Config) *pullreq.Publisher {
	return &pullreq.Publisher{
		Forge: repo.Forge, Remote: repo.Remote, Environ: a.Environ, Log: a.log,
		MayAutoMerge: settings.PullRequest.AutoMerge != config.AutoMergeNever,
	}
}

func (a *app) publish(ctx context.Context, repo bot.Repository, plan *pullreq.Plan, settings config.Config) ([]pullreq.Result, error) {
	results, err := a.publisher(repo, settings).Publish(ctx, plan)
	for _, result := range results {
		line := fmt.Sprintf("%s: %s", result.Package, result.Message)
		if result.URL != "" {
			line += " " + result.URL
		}
		a.print(line + "\n")
	}
	return results, err
}
