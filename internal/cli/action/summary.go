package action

import (
	"errors"
	"fmt"
	"os"

	"github.com/sethvargo/go-githubactions"
)

// summaryLimit is the runner's. It drops a larger summary whole.
const summaryLimit = 1 << 20

// AddSummary appends to the step summary, where there is one. render is told how many bytes it may use.
func AddSummary(getenv func(string) string, render func(limit int) string) error {
	path := getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	const margin = 1 << 10
	room := summaryLimit - margin
	if info, err := os.Stat(path); err == nil {
		room -= int(info.Size())
	}
	if room < margin {
		return errors.New("the step summary is full, so the report is left out of it")
	}
	summary, runner := render(room), githubactions.New(githubactions.WithGetenv(getenv))
	if err := recoverAsError(func() { runner.AddStepSummary(summary) }); err != nil {
		return fmt.Errorf("cannot write the step summary: %w", err)
	}
	return nil
}
