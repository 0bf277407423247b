package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

func rootCommand(env *command.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "sdkregen",
		Short: "Keep generated Pulumi Python SDKs current, through pull requests that say what changed",
		Long: `sdkregen notices that an upstream provider has a new release, regenerates the Pulumi
Python SDK, and opens or updates a pull request whose body is the changelog. It also says
which lines of your program an upgrade breaks, for generated SDKs and those from PyPI.

Exit codes: 0 done or nothing to do; 1 the run failed; 2 bad usage, config or input;
3 --fail-on or verify found something.`,
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringP("directory", "C", "", "run as if started in this `folder`")
	root.AddCommand(
		runCommand(env), publishCommand(env), checkCommand(env), initCommand(env), fleetCommand(env), verifyCommand(env),
		generateCommand(env), diffCommand(env), impactCommand(env), reviewCommand(env), demoCommand(env), actionCommand(env),
	)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	return root
}

func execute(ctx context.Context, env *command.Env, args []string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.Failed("sdkregen has a bug: %v", cause).Hint("please report it with the command that you ran")
		}
	}()
	root := rootCommand(env)
	// An error before the command has started is bad usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmd.ValidateRequiredFlags(); err != nil {
			return err
		}
		directory, _ := cmd.Flags().GetString("directory")
		env.Dir, started = env.Path(directory), true
		return nil
	}
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		return fault.Input("%s", strings.TrimSpace(err.Error())).Hint("see `%s --help`", cmd.CommandPath())
	}
	return err
}
