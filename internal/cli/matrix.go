package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command/fleet"
)

// formatFlags belong to the commands that can feed a matrix job.
type formatFlags struct {
	format  string
	maxJobs int
}

func (f *formatFlags) addFormatTo(cmd *cobra.Command) {
	f.format, f.maxJobs = "text", fleet.MaxJobs
	choiceFlag(cmd, &f.format, "format", "the result's `form`", "text", "json", "matrix")
	cmd.Flags().Var(count{&f.maxJobs, fleet.MaxJobs}, "max-jobs", "with --format matrix, share the work among at most this `number` of jobs")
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

// printMatrix writes one line, as GITHUB_OUTPUT takes it.
func (a *app) printMatrix(matrix any) error { return json.NewEncoder(a.Stdout).Encode(matrix) }

func packageMatrix(statuses []bot.Status, jobs int) fleet.Matrix[fleet.PackageJob] {
	var behind []string
	for _, status := range statuses {
		if status.Behind {
			behind = append(behind, status.Package)
		}
	}
	return fleet.PackageMatrix(behind, jobs)
}
