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
	cmd.Flags().StringArrayVar(&scope.Settings, "set", nil, "lay a setting over the config, as `NAME=VALUE`; repeat for more")
}

func repoFlag(cmd *cobra.Command, repo *string) {
	cmd.Flags().StringVar(repo, "repo", "", "the repository, as `OWNER/NAME` (default: GITHUB_REPOSITORY, else origin)")
}

func referenceFlag(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVar(files, "ref", nil, "the schema `file` of a package that $refs point into; repeat for more")
}

func programGateFlag(cmd *cobra.Command, failOn *string) {
	choiceFlag(cmd, failOn, "fail-on", "exit with 3 if the program uses a breaking change, or on any change of this `level` or a more severe one", command.ProgramGates()...)
}

// formatFlags adds the flags of the commands that can feed a matrix job.
func formatFlags(cmd *cobra.Command, format *string, maxJobs *int) {
	*format, *maxJobs = "text", matrix.MaxJobs
	choiceFlag(cmd, format, "format", "the result's `form`", "text", "json", "matrix")
	cmd.Flags().Var(count{value: maxJobs, most: matrix.MaxJobs}, "max-jobs", "with --format matrix, share the work among at most this `number` of jobs")
}

// count is a flag that takes a number from 1 to most.
type count struct {
	value *int
	most  int
}

func (c count) String() string { return strconv.Itoa(*c.value) }
func (c count) Type() string   { return "int" }

func (c count) Set(text string) error {
	value, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || value < 1 || value > c.most {
		return fmt.Errorf("use a number from 1 to %d", c.most)
	}
	*c.value = value
	return nil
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
	cmd.Flags().Var(choice{value: value, allowed: allowed}, name, usage+": "+strings.Join(allowed, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}

// choices is a flag that takes any of a few words, one at a time or with commas between them.
type choices struct {
	values  *[]string
	allowed []string
}

func (c choices) String() string { return strings.Join(*c.values, ",") }
func (c choices) Type() string   { return "strings" }

func (c choices) Set(text string) error {
	for word := range strings.SplitSeq(text, ",") {
		var value string
		if err := (choice{value: &value, allowed: c.allowed}).Set(word); err != nil {
			return err
		}
		*c.values = append(*c.values, value)
	}
	return nil
}

func choicesFlag(cmd *cobra.Command, values *[]string, name, usage string, allowed ...string) {
	cmd.Flags().Var(choices{values: values, allowed: allowed}, name, usage+": "+strings.Join(allowed, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}
