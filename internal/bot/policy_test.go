package bot

import (
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/summarize"
)

func TestWhichChangesEachPolicyMerges(t *testing.T) {
	finding := func(rule string, level summarize.Level, impact *summarize.Impact, uses ...summarize.Use) func(*change) {
		return func(c *change) {
			c.report.Changes, c.report.Impact = []summarize.Change{{Rule: rule, Level: level, Uses: uses}}, impact
		}
	}
	// The Python program is unaffected, which says nothing about Go.
	inGo := func(language summarize.LanguageReport) func(*change) {
		language.Language = "go"
		return func(c *change) {
			c.report.Languages, c.report.Impact = []summarize.LanguageReport{language}, &summarize.Impact{Files: 1}
		}
	}
	const all = "safe non-breaking unaffected"
	for name, test := range map[string]struct {
		edit   func(*change)
		merges string
	}{
		"an addition":                   {finding("resource-added", summarize.LevelAddition, nil), all},
		"a warning":                     {finding("now-deprecated", summarize.LevelWarning, nil), "non-breaking"},
		"a break":                       {finding("resource-removed", summarize.LevelBreaking, nil), ""},
		"a break that is not used":      {finding("resource-removed", summarize.LevelBreaking, &summarize.Impact{Files: 1}), "unaffected"},
		"a break and no program file":   {finding("resource-removed", summarize.LevelBreaking, &summarize.Impact{}), ""},
		"a break that may be used":      {finding("resource-removed", summarize.LevelBreaking, &summarize.Impact{Files: 1, UncertainLines: 1}), ""},
		"a warning that is used":        {finding("now-deprecated", summarize.LevelWarning, &summarize.Impact{Files: 1, WarnedLines: 1}), "non-breaking"},
		"a break and a gap":             {finding("resource-removed", summarize.LevelBreaking, &summarize.Impact{Files: 1, Gaps: []summarize.Gap{{}}}), ""},
		"an accepted break with a mend": {finding("resource-moved", summarize.LevelInfo, &summarize.Impact{Files: 1}, summarize.Use{Fix: []summarize.Edit{{}}}), "safe non-breaking"},
		"an SDK that never imported":    {finding("import-still-fails", summarize.LevelWarning, &summarize.Impact{Files: 1}), ""},
		"a break only in Go":            {inGo(summarize.LanguageReport{Changes: []summarize.Change{{Level: summarize.LevelBreaking, OnlyHere: true}}}), ""},
		"a warning only in Go":          {inGo(summarize.LanguageReport{Changes: []summarize.Change{{Level: summarize.LevelWarning, OnlyHere: true}}}), "non-breaking"},
		"Go was not judged":             {inGo(summarize.LanguageReport{NotJudged: "a setting changed"}), ""},
		"no old SDK":                    {func(c *change) { c.report = nil }, ""},
		"no old schema":                 {func(c *change) { c.report.SchemasCompared = false }, ""},
		"a file to check by hand":       {func(c *change) { c.report.Files = []summarize.File{{Cause: summarize.CauseOther}} }, ""},
		"a stale lock file":             {func(c *change) { c.result.Outcome.Unfinished = true }, ""},
		"a new name":                    {func(c *change) { c.result.Outcome.Mends = []project.Mend{{}, {AddsAPI: true}} }, ""},
		"an earlier update's new name":  {func(c *change) { c.start.AddsAPI = true }, ""},
		"a mend with no new name":       {func(c *change) { c.result.Outcome.Mends = []project.Mend{{}} }, all},
		"the provider's own major":      {func(c *change) { c.result.Outcome.OwnMajor = 2 }, ""},
		"a source commit left out":      {func(c *change) { c.start.Conflict = "0123abc" }, ""},
		"a dropped patch":               {func(c *change) { c.result.Dropped = []upgrade.Dropped{{File: "a.py"}} }, ""},
	} {
		var merges []string
		verdicts := map[config.AutoMerge]string{}
		for _, policy := range []config.AutoMerge{config.AutoMergeNever, config.AutoMergeSafe, config.AutoMergeNonBreaking, config.AutoMergeUnaffected} {
			c := change{report: &summarize.Report{SchemasCompared: true}}
			c.result.Move.From, c.config.PullRequest.AutoMerge = semver.MustParse("1.0.0"), policy
			test.edit(&c)
			verdicts[policy] = c.whyNotSafe()
			if verdicts[policy] == "" && policy != config.AutoMergeNever {
				merges = append(merges, string(policy))
			}
		}
		if got := strings.Join(merges, " "); got != test.merges || verdicts[config.AutoMergeNever] != verdicts[config.AutoMergeSafe] {
			t.Errorf("%s: merged by %q, want %q: %q", name, got, test.merges, verdicts)
		}
	}
}
