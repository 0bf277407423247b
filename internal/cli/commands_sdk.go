package cli

import (
	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/internal/command/diff"
	"github.com/sdkregen/sdkregen/internal/command/generate"
	"github.com/sdkregen/sdkregen/internal/command/impact"
	"github.com/sdkregen/sdkregen/summarize"
)

func generateCommand(env *command.Env) *cobra.Command {
	var opts generate.Options
	cmd := &cobra.Command{
		Use:   "generate SCHEMA --out FOLDER",
		Short: "Generate the Python SDK of a schema",
		Long: `Generate the Python SDK of a Pulumi schema (JSON or YAML, gzipped or not).

Over an older SDK, generated files that no longer exist are removed, everything else is kept,
and so is a version placeholder. It refuses to overwrite a hand-written file or an uncommitted
edit, and to write an SDK that Python cannot import. A failure leaves the folder as it was.`,
		Example: "  sdkregen generate schema.json --out sdk/python --version 5.5.1",
		Args:    takes("one schema", 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return generate.Run(cmd.Context(), *env, args[0], opts)
		},
	}
	cmd.Flags().StringVarP(&opts.Out, "out", "o", "", "the SDK's `folder`")
	cmd.Flags().StringVar(&opts.Version, "version", "", "the `version` that the SDK carries")
	referenceFlag(cmd, &opts.References)
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func diffCommand(env *command.Env) *cobra.Command {
	var opts compare.Options
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what changed between two SDKs, for the people who use them",
		Long: `Say what changed between two Pulumi Python SDKs: what breaks, what is new, and which files differ.

Each side, OLD or NEW, is a folder, a wheel, a source distribution, a schema, REF:PATH for a folder
or schema in git, or NAME==VERSION for a release on a package index. Nothing in them is run.`,
		Example: `  sdkregen diff v5.4.0:sdk/python sdk/python
  sdkregen diff pulumi-tls==4.11.4 pulumi-tls==5.0.0
  sdkregen diff old.whl new.whl --format html -o report.html
  sdkregen diff main:schema.json schema.json --fail-on breaking
  sdkregen diff main:schema.json schema.json --language go --language java`,
		Args: takes("two sides, OLD and NEW", 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return diff.Run(cmd.Context(), *env, args[0], args[1], opts)
		},
	}
	compareFlags(cmd, &opts)
	choicesFlag(cmd, &opts.Languages, "language", "also judge the SDK of this `language`, from two schemas; repeat for more", summarize.Languages()...)
	choiceFlag(cmd, &opts.FailOn, "fail-on", "exit with 3 on a change of this `level` or a more severe one", command.GateLevels()...)
	return cmd
}

func impactCommand(env *command.Env) *cobra.Command {
	var opts impact.Options
	cmd := &cobra.Command{
		Use:   "impact [OLD NEW] [DIR]",
		Short: "Say which lines of your program an upgrade breaks, and mend them",
		Long: `Say which lines of the Python program in DIR (default: here) break when an SDK goes from OLD
to NEW. Those two sides are as for diff. The program is not run, and neither Python nor a cloud
account is needed.

Without sides, do that for each SDK that the project uses, from its version to the latest, and
name the highest release that breaks nothing.`,
		Example: `  sdkregen impact
  sdkregen impact --package pulumi-tls --to 5.0.0 --fix
  sdkregen impact --current
  sdkregen impact pulumi-tls==4.11.4 pulumi-tls==5.0.0 infra --fail-on used
  sdkregen impact HEAD:sdks/random sdks/random --fix --dry-run`,
		Args: takes("at most OLD, NEW and DIR", 0, 1, 2, 3),
		RunE: func(cmd *cobra.Command, args []string) error { return impact.Run(cmd.Context(), *env, args, opts) },
	}
	compareFlags(cmd, &opts.Compare)
	programGateFlag(cmd, &opts.Compare.FailOn)
	cmd.Flags().BoolVar(&opts.Fix, "fix", false, "edit the lines that can be mended safely, and report on the rest")
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "with --fix, print a patch and edit nothing")
	cmd.Flags().StringSliceVar(&opts.Packages, "package", nil, "without sides, only this SDK, as `NAME` or PATH:NAME; repeat for more")
	cmd.Flags().StringVar(&opts.To, "to", "", "without sides, compare with this `version` instead of the latest")
	cmd.Flags().BoolVar(&opts.Current, "current", false, "without sides, check the program against the SDKs that it has now")
	exclusive(cmd, "current", "to")
	exclusive(cmd, "current", "fix")
	return cmd
}

func compareFlags(cmd *cobra.Command, opts *compare.Options) {
	opts.Format = "text"
	choiceFlag(cmd, &opts.Format, "format", "the report's `form`", "text", "listing", "patch", "markdown", "json", "html")
	cmd.Flags().StringVarP(&opts.Output, "output", "o", "", "write the report to this `file`")
	cmd.Flags().StringVar(&opts.Config, "config", "", "the config `file` with rule levels (default: the nearest .sdkregen.yml)")
	cmd.Flags().StringVar(&opts.OldVersion, "old-version", "", "the `version` of OLD, where it does not state one")
	cmd.Flags().StringVar(&opts.NewVersion, "new-version", "", "the `version` of NEW, where it does not state one")
	referenceFlag(cmd, &opts.References)
	cmd.Flags().BoolVar(&opts.AllFiles, "all-files", false, "between sides of different kinds, also list the packaging files that only one has")
	cmd.Flags().BoolVar(&opts.IgnoreCR, "ignore-cr-at-eol", false, "read CRLF line ends as LF")
}
