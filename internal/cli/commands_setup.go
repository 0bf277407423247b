package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/demo"
	"github.com/sdkregen/sdkregen/internal/command/scaffold"
)

// initSettings are the flags that become a config. Each has its setting's name.
var initSettings = []struct{ name, usage string }{
	{"upstream", "the upstream repository, as `OWNER/NAME`"},
	{"registry", "the upstream Terraform provider, as `[HOST/]NAMESPACE/TYPE`"},
	{"schema-path", "the schema's `path` in the upstream repository"},
	{"schema-asset", "the `name` of the release asset that is the schema"},
	{"schema-url", "the schema's web `address`, with {version} or {tag}"},
	{"tag-prefix", "the `text` before the version in the upstream's tags"},
	{"name", "the package's `name` (default: from the upstream's)"},
	{"sdk", "the SDK's `folder` (default: sdk/python)"},
}

func initCommand(env *command.Env) *cobra.Command {
	opts := scaffold.Options{Settings: map[string]string{}}
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write this repository's workflow, and its config if it needs one",
		Long: `Detect the repository and write its workflow. A bridged provider and a Pulumi project need no
flags. For any other SDK, name the upstream and its schema, and a config is written too.
A Python project with SDKs from PyPI gets a workflow that reviews the pull requests which move them,
and so does a native provider.
No file is overwritten, and no network is used.`,
		Example: `  sdkregen init
  sdkregen init --upstream pulumi/pulumi-tls --schema-path provider/cmd/pulumi-resource-tls/schema.json
  sdkregen init --registry hashicorp/random`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, setting := range initSettings {
				value, _ := cmd.Flags().GetString(setting.name)
				if strings.TrimSpace(value) != "" {
					opts.Settings[setting.name] = value
				}
			}
			return scaffold.Run(cmd.Context(), *env, opts)
		},
	}
	for _, setting := range initSettings {
		cmd.Flags().String(setting.name, "", setting.usage)
	}
	cmd.Flags().StringVar(&opts.Version, "version", "", "the upstream `version` that the SDK has now (default: what the SDK says)")
	cmd.Flags().BoolVar(&opts.App, "app", false, "publish as a GitHub App, whose pull requests start your checks")
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "print the files and the steps, and write nothing")
	return cmd
}

func demoCommand(env *command.Env) *cobra.Command {
	var opts demo.Options
	cmd := &cobra.Command{
		Use:   "demo [OLD_SCHEMA NEW_SCHEMA]",
		Short: "Show a whole upgrade on a local GitHub, with no network or account",
		Long: `Start a local GitHub, publish a release of a sample provider, do what run does and show the
pull request. Then publish another, which breaks a line of the sample program, and show the update
with its mend. Given two schemas, use those.`,
		Example: "  sdkregen demo\n  sdkregen demo old/schema.json new/schema.json --keep try-it",
		Args:    takes("two schemas or none", 0, 2),
		RunE:    func(cmd *cobra.Command, args []string) error { return demo.Run(cmd.Context(), *env, args, opts) },
	}
	cmd.Flags().StringVar(&opts.Keep, "keep", "", "leave the repository, with the pull request's branch, in this new `folder`")
	referenceFlag(cmd, &opts.References)
	return cmd
}
