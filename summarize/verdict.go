package summarize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// Verdict says in one line of plain text what the report means: for the program if one was read,
// and else as [Report.SDKVerdict] does.
func (r *Report) Verdict() string {
	if r.Impact != nil {
		return r.programVerdict()
	}
	return r.SDKVerdict()
}

// SDKVerdict says in one line of plain text what the report means for any program that uses the SDK.
func (r *Report) SDKVerdict() string {
	verdict, others := r.pythonVerdict()+".", r.languagesVerdict()
	if others != "" {
		verdict = "Python: " + strings.ToLower(verdict[:1]) + verdict[1:] + " " + others
	} else if len(r.Files) == 0 && len(r.Changes) == 0 {
		return "No changes to the Python SDK."
	}
	if r.Bump == "" || r.Bump == BumpNone {
		return r.importNotice() + verdict
	}
	return fmt.Sprintf("%s%s Suggested bump: %s.", r.importNotice(), verdict, r.Bump)
}

func (r *Report) pythonVerdict() string {
	var parts []string
	for _, level := range shownLevels {
		count := len(r.changesAt(level))
		if count > 0 && (level != LevelInfo || len(parts) == 0) {
			parts = append(parts, english.Count(count, levelWords[level].noun))
		}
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
	case len(r.changesAt(LevelBreaking)) == 0 && !slices.ContainsFunc(r.Changes, Change.isAcceptedBreak):
		verdict = "No breaking changes, " + verdict
	}
	return verdict
}

func (c Change) isAcceptedBreak() bool { return c.Accepted && ruleOf(c.Rule).Level == rules.Breaking }

// importNotice opens a verdict on an SDK that Python refuses. It is "" for any other.
func (r *Report) importNotice() string {
	failures := r.ImportErrors()
	switch {
	case len(failures) == 0:
		return ""
	case slices.ContainsFunc(failures, func(c Change) bool { return c.Rule == string(rules.ImportFails) }):
		return "Python cannot import the new SDK. "
	}
	return "Python cannot import either SDK. "
}

// levelAccepted is where reports show the findings that the config accepts, since they are not harmless.
const levelAccepted Level = "accepted"

func (c Change) shownLevel() Level {
	if c.Accepted {
		return levelAccepted
	}
	return c.Level
}

var (
	actionLevels = filter(Levels(), Level.needsAction)
	// summarizedLevels are shown without a click.
	summarizedLevels = filter(Levels(), func(level Level) bool { return level != LevelInfo })
	shownLevels      = slices.Concat(summarizedLevels, []Level{levelAccepted, LevelInfo})
)

var levelWords = map[Level]struct{ noun, title, label string }{
	LevelBreaking: {"breaking change", "Breaking changes", "Breaking"},
	LevelWarning:  {"warning", "Warnings", "Warning"},
	LevelAddition: {"addition", "Additions", "Addition"},
	levelAccepted: {"accepted change", "Accepted changes", "Accepted"},
	LevelInfo:     {"harmless change", "Harmless changes", "Harmless"},
}

const (
	risksTitle        = "Replacement and secrecy"
	unexplainedTitle  = "Files to check by hand"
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

// replacementNotice says why the report could be missing an input that now forces a replacement, or returns "".
func (r *Report) replacementNotice() string {
	switch {
	case len(r.Files) == 0:
		return ""
	case !r.SchemasCompared:
		return "The schemas were not compared, so inputs that now force a replacement cannot be seen."
	case r.ReplacementsUnmarked:
		return "The terraform-provider plugin's schemas do not say which inputs force a replacement, so only a preview can tell."
	}
	return ""
}
