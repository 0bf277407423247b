package command

import (
	"slices"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// GateLevels are the values of --fail-on, most severe first.
var GateLevels = []string{
	string(summarize.LevelBreaking), string(summarize.LevelWarning), string(summarize.LevelAddition), string(summarize.LevelInfo),
}

// CheckGate trips if the report has a change of the given level or a more severe one.
func CheckGate(report *summarize.Report, level string) error {
	for _, gated := range GateLevels[:slices.Index(GateLevels, level)+1] {
		if count := report.Count(summarize.Level(gated)); count > 0 {
			return fault.Gate("--fail-on %s: found %d at the level %s", level, count, gated).
				Hint("to accept a kind of change, lower its rule's level under rules: in .sdkregen.yml")
		}
	}
	return nil
}
