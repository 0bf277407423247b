package command

import (
	"slices"
	"strings"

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

// gateUsed is the value of --fail-on that goes by the program, and not by the SDK alone.
const gateUsed = "used"

// ProgramGates returns the values that --fail-on takes in the commands that read a program.
func ProgramGates() []string { return append([]string{gateUsed}, GateLevels()...) }

// CheckGate trips if the report has a change of the given level or a more severe one. For gateUsed
// it trips if a line of the program meets a breaking change, or may.
func CheckGate(report *summarize.Report, failOn string) error {
	impact := report.Impact
	if failOn == gateUsed && impact != nil && impact.BrokenLines+impact.UncertainLines > 0 {
		return fault.Gate("--fail-on used: lines that break: %d, and that may break: %d", impact.BrokenLines, impact.UncertainLines).
			Hint("mend them (`sdkregen impact --fix` does what is safe), or name the change under accept: in .sdkregen.yml")
	}
	levels := summarize.Levels()
	for _, level := range levels[:slices.Index(levels, summarize.Level(failOn))+1] {
		if count := report.Count(level); count > 0 {
			return fault.Gate("--fail-on %s: found %d at the level %s", failOn, count, level).
				Hint("to accept a change, name it under accept: in .sdkregen.yml, or lower its rule's level under rules:")
		}
	}
	if unjudged := report.NotJudged(); len(unjudged) > 0 && failOn != "" && failOn != gateUsed {
		return fault.Gate("--fail-on %s: could not judge the SDKs for %s", failOn, strings.Join(unjudged, ", ")).
			Hint("the report says why; they are judged from the schema before and after the change")
	}
	return nil
}
