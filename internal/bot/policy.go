package bot

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/summarize"
)

// whyNotSafe says why a person must read the change before it merges, as a clause of Markdown.
// It is "" for a change that meets the config's policy, or the policy safe where there is none.
func (c change) whyNotSafe() string {
	report, policy := c.report, c.config.PullRequest.AutoMerge
	switch {
	case c.failure != nil:
		return "its build fails"
	case c.addsAPI():
		return "it has public names that sdkregen chose"
	case c.result.Outcome.OwnMajor != 0:
		return "it moves the provider's own major version"
	case c.start.Conflict != "", len(c.overwritten) > 0:
		return "it may lack changes that people made on its branch"
	case report == nil:
		return "the old SDK could not be compared"
	case len(report.ImportErrors()) > 0:
		return "Python cannot import its SDK"
	case c.result.Outcome.Unfinished, len(c.result.OldPackaging) > 0:
		return "it leaves something to do by hand"
	case len(c.result.Dropped) > 0:
		return "it drops lines that the generator does not write"
	case len(report.NotJudged()) > 0:
		return "not every SDK could be judged (" + strings.Join(report.NotJudged(), ", ") + ")"
	}
	if why := whyNotHarmless(report, policy); why != "" {
		return why
	}
	switch {
	case !report.SchemasCompared && c.result.Move.From == nil:
		return "there is no old version to compare it with"
	case !report.SchemasCompared:
		return "the two schemas could not be compared, so an input may now force a replacement"
	case !report.FullyExplained():
		return "it has files to check by hand"
	}
	return ""
}

// whyNotHarmless judges the findings. Without a program to read, unaffected is as strict as safe.
func whyNotHarmless(report *summarize.Report, policy config.AutoMerge) string {
	if impact := report.Impact; policy == config.AutoMergeUnaffected && impact != nil && impact.Files > 0 {
		switch {
		case len(impact.Gaps) > 0:
			return "not all of the program could be followed"
		case !impact.Unaffected(), slices.ContainsFunc(report.Changes, hasMend):
			return "it affects the program"
		}
		// The program says nothing about those who use the other languages' SDKs.
		others := &summarize.Report{}
		for _, language := range report.Languages {
			others.Changes = append(others.Changes, language.Changes...)
		}
		report = others
	}
	switch {
	case report.Count(summarize.LevelBreaking) > 0:
		return "it has breaking changes"
	case report.Count(summarize.LevelWarning) > 0 && policy != config.AutoMergeNonBreaking:
		return "it has warnings"
	}
	return ""
}

func hasMend(finding summarize.Change) bool {
	return slices.ContainsFunc(finding.Uses, func(use summarize.Use) bool { return len(use.Fix) > 0 })
}
