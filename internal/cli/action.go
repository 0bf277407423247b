package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/check"
	"github.com/sdkregen/sdkregen/internal/command/matrix"
	"github.com/sdkregen/sdkregen/internal/command/publish"
	"github.com/sdkregen/sdkregen/internal/command/review"
	"github.com/sdkregen/sdkregen/internal/command/run"
	"github.com/sdkregen/sdkregen/internal/command/verify"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

func actionCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:    "action",
		Short:  "Run as the GitHub Action, with its inputs in INPUT_ variables",
		Hidden: true,
		Args:   noArguments,
		RunE:   func(cmd *cobra.Command, _ []string) error { return runAction(cmd.Context(), env) },
	}
}

func runAction(ctx context.Context, env *command.Env) error {
	if env.Getenv("GITHUB_ACTIONS") == "true" {
		log := action.NewLog(env.Stdout)
		results := progress.Lines(func(line string) { log.Infof("%s", line) })
		defer results.Close()
		env.Log, env.Stdout, env.Color = log, results, false
		env.Annotate = log.Annotate
	}
	in, err := action.ReadInputs(env.Getenv)
	maskCredentials(env)
	env.Log.Mask(in.Token)
	env.Log.Mask(in.AppKey)
	// An input wins over the job's variable.
	env.GitHub.Token = cmp.Or(in.Token, env.GitHub.Token)
	if in.AppID != "" {
		env.GitHub.AppID, env.GitHub.AppKey = in.AppID, in.AppKey
	}
	var outcome command.Outcome
	if err == nil {
		env.Log.Infof("sdkregen %s, mode %s", versionLine(), in.Mode)
		outcome, err = runMode(ctx, *env, in)
	}
	return errors.Join(err, action.Outputs(outcome).Set(env.Getenv))
}

// runMode returns what there is to output also with an error.
func runMode(ctx context.Context, env command.Env, in action.Inputs) (command.Outcome, error) {
	// The plan's path starts from the workspace, as it does for the steps that upload and download it.
	plan, err := filepath.Abs(env.Path(cmp.Or(in.Plan, filepath.Join(env.TempDir, "sdkregen-plan.json"))))
	if err != nil {
		return command.Outcome{}, err
	}
	env.Dir = env.Path(in.Directory)
	if in.FailOn != "" && in.Mode != action.Review {
		env.Log.Warnf("the input fail-on has no effect in mode %s; a later step can test the output breaking", in.Mode)
	}
	scope := command.Scope{Config: in.Config, Packages: in.Packages}
	for name, value := range in.Settings {
		if name != "sdk" || in.Mode != action.Review {
			scope.Settings = append(scope.Settings, name+"="+value)
		}
	}

	switch in.Mode {
	case action.Setup:
		return command.Outcome{}, action.AddProgramToPath(env.Getenv)
	case action.Verify:
		return command.Outcome{}, verify.Run(ctx, env, verify.Options{Scope: scope})
	case action.Check:
		return check.Run(ctx, env, check.Options{Scope: scope, MaxJobs: matrix.MaxJobs, ForJobs: true})
	case action.Review:
		return reviewMode(ctx, env, review.Options{Scope: scope, Repo: in.Repo, SDK: in.Settings["sdk"], FailOn: in.FailOn, DryRun: in.DryRun})
	case action.Publish:
		return publish.Run(ctx, env, plan, publish.Options{Scope: scope, Repo: in.Repo, DryRun: in.DryRun})
	}
	opts := run.Options{Scope: scope, Repo: in.Repo, Base: in.Base, To: in.Version, DryRun: in.DryRun, Local: in.Mode == action.Local}
	opts.RefuseCode = in.RefuseCode
	if in.Mode == action.Plan {
		opts.PlanOut = plan
		// Writing the plan reports a folder that could not be made.
		_ = os.MkdirAll(filepath.Dir(plan), 0o755)
	}
	return runForEvent(ctx, env, opts)
}

func reviewMode(ctx context.Context, env command.Env, opts review.Options) (outcome command.Outcome, err error) {
	found, err := reviewForEvent(ctx, env, opts)
	if found == nil {
		return outcome, err
	}
	for _, sdk := range found.SDKs {
		result := command.ResultOf(sdk.Name, sdk.Report)
		result.Message = sdk.Report.Verdict()
		outcome.Results = append(outcome.Results, result)
	}
	report, writeErr := env.SaveReport("", found.Markdown(0, ""))
	outcome.Report = report
	return outcome, errors.Join(err, writeErr)
}
