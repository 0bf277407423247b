package cli

import (
	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/check"
	"github.com/sdkregen/sdkregen/internal/command/fleet"
	"github.com/sdkregen/sdkregen/internal/command/publish"
	"github.com/sdkregen/sdkregen/internal/command/review"
	"github.com/sdkregen/sdkregen/internal/command/run"
	"github.com/sdkregen/sdkregen/internal/command/verify"
)

func runCommand(env *command.Env) *cobra.Command {
	var opts run.Options
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Open or update a pull request for each package that is behind",
		Long: `Look for new upstream releases, regenerate each SDK that is behind in a scratch clone of
origin's base branch, and open, update or close its pull request. Your checkout is not touched.`,
		Example: "  sdkregen run\n  sdkregen run --package tls --to 5.5.1 --dry-run\n  sdkregen run --package tls@bridge --to 3.111.0\n  sdkregen run --local",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := runForEvent(cmd.Context(), *env, opts)
			return err
		},
	}
	scopeFlags(cmd, &opts.Scope)
	cmd.Flags().StringVar(&opts.To, "to", "", "move to this `version`, even if the config would not accept it")
	repoFlag(cmd, &opts.Repo)
	cmd.Flags().StringVar(&opts.Base, "base", "", "the `branch` to upgrade (default: the config's, else the default branch)")
	cmd.Flags().StringVar(&opts.Report, "report", "", "write the full report to this `file` (default: a temporary one)")
	cmd.Flags().StringVar(&opts.PlanOut, "plan-out", "", "write the plan to this `file` for the publish command, and publish nothing")
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "print the plan, and publish nothing")
	cmd.Flags().BoolVar(&opts.Local, "local", false, "update the working tree; needs no GitHub repository or token")
	exclusive(cmd, "local", "dry-run")
	exclusive(cmd, "local", "plan-out")
	return cmd
}

func publishCommand(env *command.Env) *cobra.Command {
	var opts publish.Options
	cmd := &cobra.Command{
		Use:   "publish FILE",
		Short: "Carry out a plan from run --plan-out",
		Long: `Carry out a plan. This runs nothing but git, and trusts nothing in the plan: it pushes only
sdkregen's own branches, changes nothing under .github, and switches on auto-merge only
where the config in the current folder asks for it.`,
		Example: "  sdkregen run --plan-out plan.json\n  sdkregen publish plan.json",
		Args:    takes("one plan file", 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := publish.Run(cmd.Context(), *env, args[0], opts)
			return err
		},
	}
	scopeFlags(cmd, &opts.Scope)
	_ = cmd.Flags().MarkHidden("package")
	repoFlag(cmd, &opts.Repo)
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "print the plan, and publish nothing")
	return cmd
}

func checkCommand(env *command.Env) *cobra.Command {
	var opts check.Options
	cmd := &cobra.Command{
		Use:     "check",
		Short:   "Say which SDKs are behind their upstream or their package index",
		Long:    "Say which SDKs of the working tree are behind: generated ones, and those from a package index.\nIt runs nothing, and changes nothing in the working tree.",
		Example: "  sdkregen check\n  sdkregen check --package tls --format json",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := check.Run(cmd.Context(), *env, opts)
			return err
		},
	}
	scopeFlags(cmd, &opts.Scope)
	formatFlags(cmd, &opts.Format, &opts.MaxJobs)
	return cmd
}

func verifyCommand(env *command.Env) *cobra.Command {
	var opts verify.Options
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that each SDK matches its pinned schema",
		Long: `Generate each package's SDK from its pinned schema, in memory, and compare it with the SDK in
the working tree. Exit with 3 when their APIs differ, or when Python cannot import the SDK.
What only comes from another version of the generator, such as its requirements, does not count.`,
		Example: "  sdkregen verify\n  sdkregen verify --package tls",
		Args:    noArguments,
		RunE:    func(cmd *cobra.Command, _ []string) error { return verify.Run(cmd.Context(), *env, opts) },
	}
	scopeFlags(cmd, &opts.Scope)
	return cmd
}

func reviewCommand(env *command.Env) *cobra.Command {
	var opts review.Options
	cmd := &cobra.Command{
		Use:   "review --pull-request NUMBER",
		Short: "Comment on someone's pull request with what it changes for the SDK's users",
		Long: `Compare each Python SDK between a pull request's merge base and its head, print the report,
and keep it up to date in one comment. That covers SDK folders, pins in Pulumi.yaml and releases
from a package index, and the report names the lines of the program that break.

The config is the base branch's, and nothing in the pull request is run. --fail-on also exits
with 3 when an SDK moves but could not be compared.`,
		Example: "  sdkregen review --pull-request 12\n  sdkregen review --pull-request 12 --sdk sdk/python --fail-on breaking --dry-run",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := reviewForEvent(cmd.Context(), *env, opts)
			return err
		},
	}
	scopeFlags(cmd, &opts.Scope)
	cmd.Flags().IntVar(&opts.PullRequest, "pull-request", 0, "the pull request's `number` (default: the workflow event's)")
	repoFlag(cmd, &opts.Repo)
	cmd.Flags().StringVar(&opts.SDK, "sdk", "", "review only the SDK in this `folder`")
	cmd.Flags().StringVar(&opts.Report, "report", "", "also write the full report to this `file`")
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "print the report, and leave the comment alone")
	programGateFlag(cmd, &opts.FailOn)
	exclusive(cmd, "sdk", "package")
	return cmd
}

func fleetCommand(env *command.Env) *cobra.Command {
	opts := fleet.Options{Parallel: 4}
	cmd := &cobra.Command{
		Use:   "fleet [OWNER/NAME...]",
		Short: "Do what run does in many repositories",
		Long: `Do what run does in many repositories, and end with a table. A repository with nothing to do is
not cloned, and one that fails does not stop the others. Commands and provider plugins run
only with --allow-code.`,
		Example: `  sdkregen fleet acme/tls-sdk acme/dns-sdk --dry-run
  sdkregen fleet --from repositories.txt
  sdkregen fleet --org acme --topic pulumi-sdk
  sdkregen fleet --installations --format matrix`,
		RunE: func(cmd *cobra.Command, args []string) error { return fleet.Run(cmd.Context(), *env, args, opts) },
	}
	cmd.Flags().StringArrayVar(&opts.Files, "from", nil, "take the repositories that this `file` lists; repeat for more")
	cmd.Flags().StringSliceVar(&opts.Selection.Orgs, "org", nil, "take the repositories of this `organization`; repeat for more")
	cmd.Flags().BoolVar(&opts.Selection.Installations, "installations", false, "take every repository that the App is installed on")
	cmd.Flags().StringSliceVar(&opts.Selection.Topics, "topic", nil, "of --org and --installations, take only those with this `topic`; repeat for more")
	cmd.Flags().BoolVar(&opts.Policy.AllowCode, "allow-code", false, "run the repositories' commands and provider plugins on this machine")
	cmd.Flags().StringSliceVar(&opts.Policy.Hosts, "allow-host", nil, "let a repository name this `host` as a registry or in schema.url; repeat for more")
	cmd.Flags().StringSliceVar(&opts.Policy.PrivateUpstreams, "allow-private-upstream", nil, "let public repositories publish the notes and API of this private upstream, as `OWNER/NAME`; repeat for more")
	countFlag(cmd, &opts.Parallel, "parallel", "work on this `number` of repositories at a time", fleet.MaxParallel)
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "generate and compare, and publish nothing")
	formatFlags(cmd, &opts.Format, &opts.MaxJobs)
	return cmd
}
