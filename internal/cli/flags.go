package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/matrix"
)

func scopeFlags(cmd *cobra.Command, scope *command.Scope) {
	cmd.Flags().StringVar(&scope.Config, "config", "", "the config `file` (default: .sdkregen.yml)")
	cmd.Flags().StringSliceVar(&scope.Packages, "package", nil, "only this package, as `NAME` or PATH:NAME, with @bridge for its bridge alone; repeat for more")
	cmd.Flags().StringArrayVar(&scope.Settings, "set", nil, "override a setting of the config, as `NAME=VALUE`; repeat for more")
}

func repoFlag(cmd *cobra.Command, repo *string) {
	cmd.Flags().StringVar(repo, "repo", "", "the repository, as `OWNER/NAME` (default: GITHUB_REPOSITORY, else origin)")
}

func referenceFlag(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVar(files, "ref", nil, "the schema `file` of a package that $refs point into; repeat for more")
}

func programGateFlag(cmd *cobra.Command, failOn *string) {
	choiceFlag(cmd, failOn, "fail-on", "exit with 3 on a change of this `level` or a more severe one, or with \"used\" on a breaking change that the program uses", command.ProgramGates()...)
}

// formatFlags adds the flags of the commands that can feed a matrix job.
func formatFlags(cmd *cobra.Command, format *string, maxJobs *int) {
	*format, *maxJobs = "text", matrix.MaxJobs
	choiceFlag(cmd, format, "format", "the result's `form`", "text", "json", "matrix")
	countFlag(cmd, maxJobs, "max-jobs", "with --format matrix, share the work among at most this `number` of jobs", matrix.MaxJobs)
}

// countFlag adds a flag that takes a number from 1 to most. Its default is what value holds.
func countFlag(cmd *cobra.Command, value *int, name, usage string, most int) {
	cmd.Flags().Func(name, fmt.Sprintf("%s (default: %d)", usage, *value), func(text string) (err error) {
		*value, err = strconv.Atoi(strings.TrimSpace(text))
		if err != nil || *value < 1 || *value > most {
			return fmt.Errorf("use a number from 1 to %d", most)
		}
		return nil
	})
}

// choiceFlag adds a flag that takes one of a few words. Its default is what value holds.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	wordFlag(cmd, name, usage, allowed, func(word string) error {
		*value = word
		return checkWords(allowed, word)
	})
	if *value != "" {
		cmd.Flags().Lookup(name).Usage += " (default: " + *value + ")"
	}
}

// choicesFlag adds a flag that takes any of a few words, one at a time or with commas between them.
func choicesFlag(cmd *cobra.Command, values *[]string, name, usage string, allowed ...string) {
	wordFlag(cmd, name, usage, allowed, func(words string) error {
		*values = append(*values, strings.Split(words, ",")...)
		return checkWords(allowed, *values...)
	})
}

// wordFlag adds a flag whose help and completion list the allowed words.
func wordFlag(cmd *cobra.Command, name, usage string, allowed []string, set func(string) error) {
	cmd.Flags().Func(name, usage+": "+strings.Join(allowed, ", "), set)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}

func checkWords(allowed []string, words ...string) error {
	if slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(allowed, word) }) {
		return fmt.Errorf("use one of %s", strings.Join(allowed, ", "))
	}
	return nil
}

// takes refuses any other number of arguments than one of counts. what describes them, for the error.
func takes(what string, counts ...int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if !slices.Contains(counts, len(args)) {
			return fmt.Errorf("%s takes %s, but got %d", cmd.Name(), what, len(args))
		}
		return nil
	}
}

var noArguments = takes("no arguments", 0)

// exclusive refuses two flags together, in plainer words than cobra's.
func exclusive(cmd *cobra.Command, one, other string) {
	cmd.MarkFlagsMutuallyExclusive(one, other) // for completion
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if cmd.Flags().Changed(one) && cmd.Flags().Changed(other) {
			return fmt.Errorf("--%s and --%s cannot be used together", one, other)
		}
		return nil
	})
}
