package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.runCommand(),
		a.publishCommand(),
		a.checkCommand(),
		a.initCommand(),
		a.fleetCommand(),
		a.verifyCommand(),
		a.generateCommand(),
		a.diffCommand(),
		a.reviewCommand(),
		a.demoCommand(),
		a.actionCommand(),
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sdkregen",
		Short: "Keep generated Pulumi Python SDKs current, through pull requests that say what changed",
		Long: `sdkregen notices that an upstream provider has a new release, regenerates the Pulumi
Python SDK, and opens or updates a pull request whose body is the changelog.

Exit codes: 0 done or nothing to do, 1 the run failed, 2 bad usage, config or input,
3 a gate tripped.`,
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVarP(&a.directory, "directory", "C", "", "run as if started in this `folder`")
	root.AddCommand(a.commands()...)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	return root
}

func (a *app) execute(ctx context.Context, args []string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.Failed("sdkregen has a bug: %v", cause).Hint("please report it with the command that you ran")
		}
	}()
	root := a.rootCommand()
	// Whatever cobra refuses before this point is bad usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmd.ValidateRequiredFlags(); err != nil {
			return err
		}
		if err := cmd.ValidateFlagGroups(); err != nil {
			return err
		}
		started = true
		return nil
	}
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		return fault.Input("%s", strings.TrimSpace(err.Error())).Hint("see `%s --help`", cmd.CommandPath())
	}
	return err
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "string" }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// choiceFlag adds a flag with completion. Its default is what value holds.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(choice{value, allowed}, name, usage+": "+strings.Join(allowed, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}
