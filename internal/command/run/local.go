package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command"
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
		result := command.ResultOf(local.Package, nil)
		if change := local.Change; change == nil {
			env.Print(local.Package + ": " + bot.NothingDue(local.Pinned) + "\n")
		} else {
			result, changes = command.ResultOf(local.Package, change.Report), append(changes, *change)
			result.NewVersion = change.NewVersion
			env.Print(fmt.Sprintf("%s: Updated %s to %s.\n\n", local.Package, change.SDK, change.NewVersion))
			runErr = errors.Join(runErr, printReport(env, change.Report))
		}
		result.OldVersion = local.Pinned
		outcome.Results = append(outcome.Results, result)
	}
	outcome.Report, err = writeReport(env, changes, reportPath)
	return outcome, errors.Join(runErr, err)
}

// printReport prints the part on the SDK, and then that on the program. There is no report where the
// old SDK could not be had.
func printReport(env command.Env, report *summarize.Report) error {
	if report == nil {
		return nil
	}
	onSDK := *report
	onSDK.Impact = nil
	if err := onSDK.WriteText(env.Stdout, env.Color); err != nil || report.Impact == nil {
		return err
	}
	env.Print("\n")
	return report.WriteText(env.Stdout, env.Color)
}
