package command

import (
	"slices"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// GateLevels returns the levels that --fail-on takes, most severe first.
func GateLevels() []string {
	var names []string
	for _, level := range summarize.Levels() {
		names = append(names, string(level))
	}
	return names
}

// CheckGate trips if the report has a change of the given level or a more severe one.
func CheckGate(report *summarize.Report, failOn string) error {
	levels := summarize.Levels()
	for _, level := range levels[:slices.Index(levels, summarize.Level(failOn))+1] {
		if count := report.Count(level); count > 0 {
			return fault.Gate("--fail-on %s: found %d at the level %s", failOn, count, level).
				Hint("to accept a change, name it under accept: in .sdkregen.yml, or lower its rule's level under rules:")
		}
	}
	return nil
}
