package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/summarize"
)

type runFlags struct {
	scopeFlags
	repo, base, to  string
	planOut, report string
	dryRun, local   bool
}

// passOutcome is what a pass came to, for the Action's outputs.
type passOutcome struct {
	results []pullreq.Result
	// report is the full report's file, or "" when nothing was generated.
	report string
	// plan is the plan's file, once it is written.
	plan string
	// pending is whether a plan that was not published would write something.
	pending bool
}

func (a *app) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Open or update a pull request for each package that is behind",
		Long: `Look for new upstream releases, regenerate each SDK that is behind in a scratch clone of
origin's base branch, and open, update or close its pull request. Your checkout is not touched.`,
		Example: "  sdkregen run\n  sdkregen run --package tls --to 5.5.1 --dry-run\n  sdkregen run --local",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := a.run(cmd.Context(), flags)
			return err
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&flags.to, "to", "", "move to this `version`, whatever the config accepts")
	cmd.Flags().StringVar(&flags.repo, "repo", "", "the repository, as `OWNER/NAME` (default: GITHUB_REPOSITORY, else origin)")
	cmd.Flags().StringVar(&flags.base, "base", "", "the `branch` to upgrade (default: the config's, else the default branch)")
	cmd.Flags().StringVar(&flags.report, "report", "", "write the full report to this `file` (default: a temporary one)")
	cmd.Flags().StringVar(&flags.planOut, "plan-out", "", "write the plan to this `file` for the publish command, and publish nothing")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the plan, and publish nothing")
	cmd.Flags().BoolVar(&flags.local, "local", false, "update the working tree; needs no GitHub repository or token")
	cmd.MarkFlagsMutuallyExclusive("local", "dry-run")
	cmd.MarkFlagsMutuallyExclusive("local", "plan-out")
	return cmd
}

func (a *app) run(ctx context.Context, flags runFlags) (passOutcome, error) {
	tree, scope, err := a.scope(ctx, flags.scopeFlags)
	if err != nil {
		return passOutcome{}, err
	}
	scope.To = strings.TrimSpace(flags.to)
	if flags.local {
		return a.runLocal(ctx, tree, scope, flags.report)
	}
	request := bot.Request{Scope: scope, Base: flags.base}
	if own, err := scope.Config(tree); err == nil && request.Base == "" {
		request.Base = own.PullRequest.Base
	}
	wanted, err := a.readEvent(&request)
	if err != nil {
		return passOutcome{}, err
	}
	publishing := !flags.dryRun && flags.planOut == ""
	if publishing {
		if err := a.requireToken(); err != nil {
			return passOutcome{}, err
		}
	}
	repo, err := a.repository(ctx, flags.repo)
	if err != nil {
		return passOutcome{}, err
	}
	planned := bot.Planned{Plan: pullreq.NewPlan(repo.Repo.String())}
	var planErr error
	if wanted {
		planned, planErr = a.bot(repo.Client).Pass(ctx, repo, request)
	}
	if ctx.Err() != nil {
		return passOutcome{}, ctx.Err()
	}
	var outcome passOutcome
	if outcome.report, err = a.writeReport(planned.Changes, flags.report); err != nil {
		return outcome, errors.Join(planErr, err)
	}
	if publishing {
		outcome.results, err = a.publish(ctx, repo, planned.Plan, planned.Config)
	} else {
		err = a.showPlan(&outcome, planned.Plan, flags)
	}
	return outcome, errors.Join(planErr, err)
}

// showPlan prints a plan in place of publishing it, and saves it where the flags ask for that.
func (a *app) showPlan(outcome *passOutcome, plan *pullreq.Plan, flags runFlags) error {
	outcome.pending = plan.Writes()
	for _, step := range plan.Steps {
		outcome.results = append(outcome.results, step.Result(plan.DefaultBranch))
	}
	var description strings.Builder
	plan.Describe(&description, flags.dryRun)
	a.print(description.String())
	if flags.planOut == "" {
		return nil
	}
	data, err := json.MarshalIndent(plan, "", "  ")
	if err != nil {
		return err
	}
	if err := a.writeFile(flags.planOut, append(data, '\n')); err != nil {
		return err
	}
	outcome.plan = flags.planOut
	return nil
}

func (a *app) runLocal(ctx context.Context, tree workingTree, scope bot.Scope, reportPath string) (passOutcome, error) {
	client, err := a.reader(ctx)
	if err != nil {
		return passOutcome{}, err
	}
	done, runErr := a.bot(client).Local(ctx, tree.top, tree, scope)
	var outcome passOutcome
	var changes []prbody.Content
	for _, local := range done {
		result := pullreq.Result{Package: local.Package, Operation: pullreq.None, OldVersion: local.Pinned}
		if change := local.Change; change == nil {
			a.print(fmt.Sprintf("%s: Up to date at %s.\n", local.Package, local.Pinned))
		} else {
			result.NewVersion, result.Bump = change.NewVersion, string(change.Report.Bump)
			result.Breaking = change.Report.Count(summarize.LevelBreaking)
			changes = append(changes, *change)
			a.print(fmt.Sprintf("%s: Updated %s to %s.\n\n", local.Package, change.SDK, change.NewVersion))
			runErr = errors.Join(runErr, change.Report.WriteText(a.Stdout, a.useColor()))
		}
		outcome.results = append(outcome.results, result)
	}
	outcome.report, err = a.writeReport(changes, reportPath)
	return outcome, errors.Join(runErr, err)
}
