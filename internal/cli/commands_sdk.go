package cli

import (
	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/internal/command/diff"
	"github.com/sdkregen/sdkregen/internal/command/generate"
)

func generateCommand(env *command.Env) *cobra.Command {
	var opts generate.Options
	cmd := &cobra.Command{
		Use:   "generate SCHEMA --out DIR",
		Short: "Generate the Python SDK of a schema",
		Long: `Generate the Python SDK of a Pulumi schema (JSON or YAML, gzipped or not).

Over an older SDK, generated files that no longer exist are removed, everything else is kept,
and so is a version placeholder. It refuses to overwrite a hand-written file or an uncommitted
edit, and to write an SDK that Python cannot import. A failure leaves the folder as it was.`,
		Example: "  sdkregen generate schema.json --out sdk/python --version 5.5.1",
		Args:    cobra.ExactArgs(1),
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
	opts := compare.Options{Format: "text"}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what changed between two SDKs, for the people who use them",
		Long: `Say what changed between two Pulumi Python SDKs: what breaks, what is new, and which files differ.

Each side is a folder, a wheel, a source distribution, a schema, or REF:PATH for a folder or
schema in git. Nothing in them is run.`,
		Example: `  sdkregen diff v5.4.0:sdk/python sdk/python
  sdkregen diff old.whl new.whl --format html -o report.html
  sdkregen diff main:schema.json schema.json --fail-on breaking`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return diff.Run(cmd.Context(), *env, args[0], args[1], opts)
		},
	}
	choiceFlag(cmd, &opts.Format, "format", "the report's `form`", "text", "listing", "patch", "markdown", "json", "html")
	choiceFlag(cmd, &opts.FailOn, "fail-on", "exit with 3 on a change of this `level` or a more severe one", command.GateLevels()...)
	cmd.Flags().StringVarP(&opts.Output, "output", "o", "", "write the report to this `file`")
	cmd.Flags().StringVar(&opts.Config, "config", "", "the config `file` with rule levels (default: the nearest .sdkregen.yml)")
	cmd.Flags().StringVar(&opts.OldVersion, "old-version", "", "the `version` of OLD, where it does not say itself")
	cmd.Flags().StringVar(&opts.NewVersion, "new-version", "", "the `version` of NEW, where it does not say itself")
	referenceFlag(cmd, &opts.References)
	cmd.Flags().BoolVar(&opts.AllFiles, "all-files", false, "between sides of different kinds, also list the packaging files that only one has")
	cmd.Flags().BoolVar(&opts.IgnoreCR, "ignore-cr-at-eol", false, "read CRLF line ends as LF")
	return cmd
}
