package summarize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
)

// Verdict says in one line of plain text what the report means for programs that use the SDK.
func (r *Report) Verdict() string {
	if len(r.Files) == 0 && len(r.Changes) == 0 {
		return "No changes to the Python SDK."
	}
	var parts []string
	for _, level := range countedLevels {
		if count := r.Count(level); count > 0 {
			parts = append(parts, english.Count(count, levelNouns[level]))
		}
	}
	if len(parts) == 0 && len(r.Changes) > 0 {
		parts = append(parts, english.Count(len(r.Changes), levelNouns[LevelInfo]))
	}
	if unexplained := len(r.filesToRead()); unexplained > 0 {
		parts = append(parts, english.Count(unexplained, "file")+" to check by hand")
	}
	verdict := strings.Join(parts, ", ")
	switch {
	case len(parts) == 0 && len(r.filesWith(CauseAPI)) == 0:
		verdict = "No API changes"
	case len(parts) == 0:
		verdict = "No breaking changes" // the config silenced every finding
	case r.Count(LevelBreaking) == 0:
		verdict = "No breaking changes, " + verdict
	}
	if r.Bump == "" || r.Bump == BumpNone {
		return verdict + "."
	}
	return fmt.Sprintf("%s. Suggested bump: %s.", verdict, r.Bump)
}

// countedLevels are the levels that a verdict counts: all but the harmless one.
var countedLevels = slices.DeleteFunc(Levels(), func(level Level) bool { return level == LevelInfo })

var levelNouns = map[Level]string{
	LevelBreaking: "breaking change",
	LevelWarning:  "warning",
	LevelAddition: "addition",
	LevelInfo:     "harmless change",
}

var levelTitles = map[Level]string{
	LevelBreaking: "Breaking changes",
	LevelWarning:  "Warnings",
	LevelAddition: "Additions",
	LevelInfo:     "Harmless changes",
}

// causeWords complete "12 files ...", the most important cause first.
var causeWords = []struct {
	cause Cause
	words string
}{
	{CauseAPI, "with API changes"},
	{CauseOther, "with unexplained code changes"},
	{CauseDocs, "with changed docs"},
	{CauseMetadata, "with changed metadata"},
	{CauseGenerator, "only respelled by the generator"},
}

const (
	noSchemasNotice   = "The schemas were not compared, so inputs that now force a replacement cannot be seen."
	unexplainedAdvice = "They have changes that no finding explains, so read their diffs."
)

// hiddenBreakNotice words the warning that goes with Report.HiddenBreak.
func (r *Report) hiddenBreakNotice(s style) string {
	step := "The upstream's version number"
	if r.OldVersion != "" && r.NewVersion != "" {
		step += fmt.Sprintf(" (%s → %s)", s.text(r.OldVersion), s.text(r.NewVersion))
	}
	return step + " does not announce these breaking changes."
}

// lacksSchemas reports whether a missing schema could be hiding a finding.
func (r *Report) lacksSchemas() bool {
	return !r.SchemasCompared && len(r.Files) > 0
}

// needsReading reports whether some of the file's changed code has no finding.
func (f File) needsReading() bool { return f.Cause == CauseOther || f.AlsoOther }

func (r *Report) filesToRead() []File {
	return slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return !f.needsReading() })
}

func (r *Report) filesWith(cause Cause) []File {
	return slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return f.Cause != cause })
}

// fileTotals returns "3 files, +1,200 -40".
func fileTotals(files []File) string {
	totals := (&Report{Files: files}).Totals()
	return fmt.Sprintf("%s, +%s -%s", english.Count(totals.Files, "file"), english.Number(totals.Added), english.Number(totals.Removed))
}

// causeTotals returns a phrase for each cause that has files, such as "258 only respelled by the generator".
func (r *Report) causeTotals() []string {
	var totals []string
	for _, cause := range causeWords {
		if count := len(r.filesWith(cause.cause)); count > 0 {
			totals = append(totals, english.Number(count)+" "+cause.words)
		}
	}
	return totals
}
