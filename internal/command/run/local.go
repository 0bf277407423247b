package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/summarize"
)

func runLocal(ctx context.Context, env command.Env, tree command.WorkingTree, scope bot.Scope, reportPath string) (command.Outcome, error) {
	worker, err := command.NewLocalBot(ctx, env)
	if err != nil {
		return command.Outcome{}, err
	}
	done, runErr := worker.Local(ctx, tree.Top, tree, scope)
	var outcome command.Outcome
	var changes []prbody.Content
	for _, local := range done {
		result := pullreq.Result{Package: local.Package, Operation: pullreq.None, OldVersion: local.Pinned}
		if change := local.Change; change == nil {
			env.Print(fmt.Sprintf("%s: Up to date at %s.\n", local.Package, local.Pinned))
		} else {
			result.NewVersion = change.NewVersion
			changes = append(changes, *change)
			env.Print(fmt.Sprintf("%s: Updated %s to %s.\n\n", local.Package, change.SDK, change.NewVersion))
			// There is no report where the old SDK could not be had.
			if report := change.Report; report != nil {
				result.Bump, result.Breaking = string(report.Bump), report.Count(summarize.LevelBreaking)
				runErr = errors.Join(runErr, report.WriteText(env.Stdout, env.Color))
			}
		}
		outcome.Results = append(outcome.Results, result)
	}
	outcome.Report, err = writeReport(env, changes, reportPath)
	return outcome, errors.Join(runErr, err)
}
