package summarize

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/htmlpage"
)

// WriteHTML writes the report as one self-contained web page, with a chart, filters and every file's diff.
// The two trees are those that the report was made from, and must be safe for concurrent reads.
// For a report on one SDK, oldSDK may be nil.
func (r *Report) WriteHTML(w io.Writer, oldSDK, newSDK fs.FS) error {
	page := htmlpage.Page{
		Title: r.pageTitle(), Verdict: r.Verdict(), Tone: string(r.verdictLevel()), Remarks: r.pageRemarks(),
		Large: r.isLarge(), Levels: []string{},
	}
	for _, cause := range causeWords {
		page.Causes = append(page.Causes, string(cause.cause))
	}
	for _, group := range r.languageGroups(plainStyle) {
		page.Languages = append(page.Languages, htmlpage.LanguageGroup{Summary: group.summary, Names: group.names})
	}
	var err error
	if page.Files, err = r.pageFiles(oldSDK, newSDK); err != nil {
		return err
	}
	excerpts, err := r.pageExcerpts(oldSDK, newSDK)
	if err != nil {
		return err
	}
	findings := r.pageFindings(excerpts.indexes)
	page.Excerpts, page.Rules, page.Program = excerpts.packs, r.pageRules(findings), r.pageProgram(findings)
	for _, level := range shownLevels {
		if len(r.changesAt(level)) > 0 {
			page.Levels = append(page.Levels, string(level))
		}
	}
	return htmlpage.Write(w, page)
}

// pageTitle starts with what tells one browser tab from another: "pulumi_tls 4.0.0 → 5.0.0: Python SDK changes".
func (r *Report) pageTitle() string {
	versions, subject := r.NewVersion, "Python SDK changes"
	if r.OldVersion != "" && r.NewVersion != "" {
		versions = r.OldVersion + " → " + r.NewVersion
	}
	if r.Impact != nil && r.Impact.Current {
		subject = "Python SDK and your program"
	}
	return strings.TrimPrefix(terminalText(strings.TrimSpace(r.Package+" "+versions))+": "+subject, ": ")
}

func (r *Report) pageRemarks() []string {
	var remarks []string
	if r.Impact != nil && !r.Impact.Current {
		remarks = append(remarks, "The SDK: "+r.SDKVerdict())
	}
	if r.HiddenBreak {
		remarks = append(remarks, r.hiddenBreakNotice(plainStyle))
	}
	if len(r.Files) > 0 {
		remarks = append(remarks, fileTotals(r.Files)+": "+strings.Join(r.causeTotals(), ", ")+".")
	}
	if notice := r.replacementNotice(); notice != "" {
		remarks = append(remarks, notice)
	}
	return remarks
}

// pageFindings returns each of the report's changes as the page shows it.
func (r *Report) pageFindings(excerpts map[*Change][]int) map[*Change]htmlpage.Finding {
	findings := map[*Change]htmlpage.Finding{}
	seen := map[string]int{}
	for i := range r.Changes {
		c := &r.Changes[i]
		id := terminalText(c.Rule + ":" + c.Name())
		seen[id]++
		if seen[id] > 1 {
			id += fmt.Sprint(":", seen[id])
		}
		f := c.facts()
		finding := htmlpage.Finding{
			ID: id, Owner: terminalText(c.ownerName()), Member: terminalText(c.Member), Renamed: f.renamed(plainStyle),
			Before: terminalText(f.before), After: terminalText(f.after), Detail: terminalText(f.detail),
			MayReplace: c.MayReplace && c.needsAction(), Spellings: c.spellings(r.Package),
			File: c.File, Old: c.OldLocation.forPage(), New: c.NewLocation.forPage(), Excerpt: excerpts[c],
		}
		if c.Member != "" {
			for _, from := range c.ReachedFrom {
				path := c.seenFrom(from)
				finding.Paths = append(finding.Paths, htmlpage.Path{Owner: terminalText(path.ownerName()), Member: terminalText(path.Member)})
			}
		}
		findings[c] = finding
	}
	return findings
}

func (l Location) forPage() htmlpage.Lines {
	if l.FirstLine == 0 {
		return htmlpage.Lines{}
	}
	return htmlpage.Lines{File: l.File, First: l.FirstLine, Last: max(l.LastLine, l.FirstLine)}
}

// spellings returns the other names that a program may have for a finding: with the package, and
// through the twins of its owner, such as get_x_output, GetXResult, XArgs and XArgsDict.
func (c Change) spellings(pkg string) string {
	named := []Change{c}
	if paths := c.byPath(); paths[0].Owner != c.Owner {
		named = append(named, paths...)
	}
	names := []string{c.Token, dotted(pkg, c.Successor)}
	for _, one := range named {
		twins := []string{"", "Args", "ArgsDict"}
		switch {
		case strings.HasSuffix(one.Owner, "Args"):
			twins = []string{"", "Dict"}
		case one.Owner == strings.ToLower(one.Owner):
			twins = []string{"", "_output", "Result"} // a search ignores case and underscores
		}
		for _, twin := range twins {
			names = append(names, dotted(pkg, one.Module, one.Owner+twin, one.Member))
		}
	}
	return strings.Join(names, " ")
}

// pageRules groups the findings by level and rule. Those on replacement and secrecy come first.
func (r *Report) pageRules(findings map[*Change]htmlpage.Finding) []htmlpage.Rule {
	type key struct {
		level Level
		rule  string
		risky bool
	}
	changes := make([]*Change, len(r.Changes))
	for i := range changes {
		changes[i] = &r.Changes[i]
	}
	all := []htmlpage.Rule{}
	for _, same := range groupBy(changes, func(c *Change) key { return key{c.shownLevel(), c.Rule, c.isRisky()} }) {
		first := same[0]
		all = append(all, htmlpage.Rule{
			ID: first.Rule, Level: string(first.shownLevel()), Risky: first.isRisky(),
			Summary: ruleOf(first.Rule).Summary, Headline: phraseOf(first.Rule).headline(len(same)),
			Advice: first.adviceFor(len(same)), AdviceForOne: first.adviceFor(1),
			Findings: mapped(same, func(c *Change) htmlpage.Finding { return findings[c] }),
		})
	}
	rank := func(rule htmlpage.Rule) int {
		if rule.Risky {
			return -1
		}
		return slices.Index(shownLevels, Level(rule.Level))
	}
	slices.SortStableFunc(all, func(a, b htmlpage.Rule) int { return rank(a) - rank(b) })
	return all
}

func (r *Report) pageProgram(findings map[*Change]htmlpage.Finding) *htmlpage.Program {
	if r.Impact == nil {
		return nil
	}
	backtickStyle := style{text: terminalText, code: func(name string) string { return "`" + strings.ReplaceAll(terminalText(name), "`", "'") + "`" }}
	program := &htmlpage.Program{Only: r.Impact.Current, Mends: r.mendsSentence(fixCommand), Projects: r.projectsSentence(backtickStyle, len(r.Impact.Projects))}
	for _, level := range actionLevels {
		for _, h := range r.hits(level) {
			source, suggestion, before := h.use.excerpt()
			program.Uses = append(program.Uses, htmlpage.Use{
				Place: terminalText(place(h.use.File, h.use.Line, h.use.Column)), Outcome: h.outcome(), Finding: findings[h.change].ID,
				Before: terminalText(before), From: terminalText(strings.TrimPrefix(source, before)),
				Suggestion: terminalText(suggestion), Fixable: len(h.use.Fix) > 0, Caution: terminalText(h.use.Caution),
			})
		}
	}
	for _, gap := range r.Impact.Gaps {
		program.Gaps = append(program.Gaps, htmlpage.Gap{Place: terminalText(place(gap.File, gap.Line, gap.Column)), Reason: terminalText(gap.Reason)})
	}
	return program
}
