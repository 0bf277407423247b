package cli

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/command/review"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

type reviewFlags struct {
	scopeFlags
	pullRequest               int
	repo, sdk, failOn, report string
	dryRun                    bool
}

func (a *app) reviewCommand() *cobra.Command {
	var flags reviewFlags
	cmd := &cobra.Command{
		Use:   "review --pull-request NUMBER",
		Short: "Comment on someone's pull request with what it changes for the SDK's users",
		Long: `Compare each Python SDK between a pull request's merge base and its head, print the report, and
keep it up to date in one comment. The config is the base branch's, and nothing in the pull request is run.`,
		Example: "  sdkregen review --pull-request 12\n  sdkregen review --pull-request 12 --sdk sdk/python --fail-on breaking --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := a.review(cmd.Context(), flags)
			return err
		},
	}
	flags.addTo(cmd)
	cmd.Flags().IntVar(&flags.pullRequest, "pull-request", 0, "the pull request's `number` (default: the workflow event's)")
	cmd.Flags().StringVar(&flags.repo, "repo", "", "the repository, as `OWNER/NAME` (default: GITHUB_REPOSITORY, else origin)")
	cmd.Flags().StringVar(&flags.sdk, "sdk", "", "review this `folder` instead of the packages' SDKs")
	cmd.Flags().StringVar(&flags.report, "report", "", "also write the full report to this `file`")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the report, and leave the comment alone")
	choiceFlag(cmd, &flags.failOn, "fail-on", "exit with 3 on a change of this `level` or a weightier one", gateLevels...)
	cmd.MarkFlagsMutuallyExclusive("sdk", "package")
	return cmd
}

// review also returns the result when --fail-on trips, so that the Action can set its outputs.
func (a *app) review(ctx context.Context, flags reviewFlags) (*review.Result, error) {
	request, err := a.reviewRequest(ctx, flags)
	if err != nil {
		return nil, err
	}
	result, err := review.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	whole := result.Markdown(0, "")
	a.print(whole)
	if flags.report != "" {
		if err := a.writeFile(flags.report, []byte(whole)); err != nil {
			return nil, err
		}
	}
	if err := action.AddSummary(a.getenv, func(limit int) string { return result.Markdown(limit, "The log has all of it.") }); err != nil {
		a.log.Warnf("%v", err)
	}
	return result, checkGate(result.Total(), flags.failOn)
}

func (a *app) reviewRequest(ctx context.Context, flags reviewFlags) (review.Request, error) {
	request := review.Request{Number: flags.pullRequest, DryRun: flags.dryRun, Environ: a.Environ, Log: a.log}
	if request.Number == 0 {
		event, err := action.ReadEvent(a.getenv)
		if err != nil {
			return request, err
		}
		request.Number = event.PullRequest
	}
	if request.Number <= 0 {
		return request, fault.Input("there is no pull request to review").Hint("pass --pull-request NUMBER, or run on a pull_request event")
	}

	_, scope, err := a.scope(ctx, flags.scopeFlags)
	if err != nil {
		return request, err
	}
	request.Dir, request.ConfigPath, request.Settings, request.Packages = scope.Dir, scope.ConfigPath, scope.Settings, scope.Packages
	if flags.sdk != "" {
		if request.SDK = path.Join(scope.Dir, filepath.ToSlash(flags.sdk)); filepath.IsAbs(flags.sdk) || !fs.ValidPath(request.SDK) {
			return request, fault.Input("--sdk %s is not a relative path inside the repository", flags.sdk).Hint("write it like sdk/python")
		}
	}

	repo, err := a.repository(ctx, flags.repo)
	if err != nil {
		return request, err
	}
	request.GitHub, request.Repo, request.Remote = repo.Client, repo.Repo, repo.Remote
	if repo.RunURL != "" {
		request.FullReport = fmt.Sprintf("The %s has more.", summarize.MarkdownLink("workflow run's summary", repo.RunURL))
	}
	return request, nil
}
