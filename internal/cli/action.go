package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/command/fleet"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/summarize"
)

func (a *app) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "action",
		Short:  "Run as the GitHub Action, with its inputs in INPUT_ variables",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return a.action(cmd.Context()) },
	}
}

func (a *app) action(ctx context.Context) error {
	if a.getenv("GITHUB_ACTIONS") == "true" {
		log := action.NewLog(a.Stdout)
		results := progress.Lines(func(line string) { log.Infof("%s", line) })
		defer results.Close()
		a.log, a.showError, a.Stdout = log, log.Error, results
	}
	in, err := action.ReadInputs(a.getenv)
	a.maskCredentials()
	a.log.Mask(in.Token)
	a.log.Mask(in.AppKey)
	a.Environ = slices.Concat(a.Environ, in.Credentials())
	var outputs action.Outputs
	if err == nil {
		a.log.Infof("sdkregen %s, mode %s", versionLine(), in.Mode)
		outputs, err = a.runMode(ctx, in)
	}
	return errors.Join(err, outputs.Set(a.getenv))
}

// runMode returns what there is to output also with an error.
func (a *app) runMode(ctx context.Context, in action.Inputs) (action.Outputs, error) {
	// The plan's path starts from the workspace, as it does for the steps that upload and download it.
	plan, err := filepath.Abs(a.path(cmp.Or(in.Plan, filepath.Join(a.tempDir(), "sdkregen-plan.json"))))
	if err != nil {
		return action.Outputs{}, err
	}
	if in.Directory != "" {
		a.directory = a.path(in.Directory)
	}
	if in.FailOn != "" && in.Mode != action.Review {
		a.log.Warnf("the input fail-on has no effect in mode %s; a later step can test the output breaking", in.Mode)
	}
	scope := scopeFlags{config: in.Config, packages: in.Packages}
	for name, value := range in.Settings {
		if name != "sdk" || in.Mode != action.Review {
			scope.settings = append(scope.settings, name+"="+value)
		}
	}

	var outcome passOutcome
	switch in.Mode {
	case action.Setup:
		err = a.setupMode()
	case action.Verify:
		err = a.verify(ctx, scope)
	case action.Check:
		return a.checkMode(ctx, scope)
	case action.Review:
		return a.reviewMode(ctx, reviewFlags{scopeFlags: scope, sdk: in.Settings["sdk"], failOn: string(in.FailOn), dryRun: in.DryRun})
	case action.Publish:
		outcome, err = a.publishFile(ctx, plan, publishFlags{scopeFlags: scope, dryRun: in.DryRun})
	default:
		flags := runFlags{scopeFlags: scope, base: in.Base, to: in.Version, dryRun: in.DryRun, local: in.Mode == action.Local}
		if in.Mode == action.Plan {
			flags.planOut = plan
			// Writing the plan reports a folder that could not be made.
			_ = os.MkdirAll(filepath.Dir(plan), 0o755)
		}
		outcome, err = a.run(ctx, flags)
	}
	return action.Outputs{Results: outcome.results, Report: outcome.report, Plan: outcome.plan, Pending: outcome.pending}, err
}

func (a *app) reviewMode(ctx context.Context, flags reviewFlags) (outputs action.Outputs, err error) {
	found, err := a.review(ctx, flags)
	if found == nil {
		return outputs, err
	}
	for _, sdk := range found.SDKs {
		outputs.Results = append(outputs.Results, pullreq.Result{
			Package: sdk.Folder, Operation: pullreq.None, Message: sdk.Report.Verdict(),
			Breaking: sdk.Report.Count(summarize.LevelBreaking), Bump: string(sdk.Report.Bump),
		})
	}
	report, writeErr := a.saveReport("", found.Markdown(0, ""))
	outputs.Report = report
	return outputs, errors.Join(err, writeErr)
}

func (a *app) checkMode(ctx context.Context, flags scopeFlags) (outputs action.Outputs, err error) {
	tree, scope, err := a.scope(ctx, flags)
	if err != nil {
		return outputs, err
	}
	client, err := a.reader(ctx)
	if err != nil {
		return outputs, err
	}
	statuses, err := a.bot(client).Check(ctx, tree, scope)
	a.print(statusTable(statuses))
	for _, status := range statuses {
		result := pullreq.Result{Package: status.Package, Operation: pullreq.None, OldVersion: status.Current}
		if status.Behind {
			outputs.Pending, result.NewVersion = true, status.Latest
		}
		outputs.Results = append(outputs.Results, result)
	}
	matrix, jsonErr := json.Marshal(packageMatrix(statuses, fleet.MaxJobs))
	outputs.Matrix = string(matrix)
	return outputs, errors.Join(err, jsonErr)
}

func (a *app) setupMode() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return action.AddPath(a.getenv, filepath.Dir(program))
}
