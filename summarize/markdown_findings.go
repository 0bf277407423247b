package summarize

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/markdown"
)

// unfoldedWarningBlocks is the most blocks of warnings that show without a click.
const unfoldedWarningBlocks = 10

// findingsMarkdown is a report's layout, and how much of each part is shown.
type findingsMarkdown struct {
	large           bool
	overview, risks lineList
	sections        map[Level]*sectionMarkdown
}

type sectionMarkdown struct {
	count                     int
	summary, complete, blocks lineList
	// blockNames has the owners of each block. They are shown for the blocks that do not fit, so that
	// readers can tell whether their resources are among them.
	blockNames lineList
}

func newFindingsMarkdown(r *Report, brief bool) *findingsMarkdown {
	l := r.layout(markdownStyle, true)
	f := &findingsMarkdown{large: l.large, risks: lineList{lines: l.risks}, sections: map[Level]*sectionMarkdown{}}
	for _, row := range l.overview {
		f.overview.lines = append(f.overview.lines, "| "+levelWords[row.level].label+" | "+row.count+" | "+row.advice+" |")
	}
	for level, laidOut := range l.sections {
		sec := &sectionMarkdown{count: len(r.changesAt(level)), summary: lineList{lines: laidOut.summary}}
		if !brief {
			sec.complete.lines = laidOut.complete
		}
		for _, block := range laidOut.blocks {
			sec.blocks.lines = append(sec.blocks.lines, block.text(markdownStyle))
			sec.blockNames.lines = append(sec.blockNames.lines, strings.Join(markdownStyle.codes(block.owners), ", "))
		}
		f.sections[level] = sec
	}
	return f
}

func (f *findingsMarkdown) renderOverview(out *markdown.Blocks) {
	if f.overview.shown > 0 {
		out.Section("Overview", "| Level | Findings | What to do |\n| --- | --- | --- |\n"+f.overview.text())
	}
	out.Section(risksTitle, f.risks.text())
}

func (f *findingsMarkdown) renderSections(out *markdown.Blocks) {
	for _, level := range summarizedLevels {
		sec := f.sections[level]
		lines := sec.summary.visible()
		if level == LevelWarning && !f.large {
			lines = slices.Concat(f.risks.visible(), lines)
		}
		var content markdown.Blocks
		if level == LevelWarning && len(sec.blocks.lines) > unfoldedWarningBlocks {
			content.Add(strings.Join(lines, "\n"))
			content.Fold("Resources and functions that have only warnings", false, sec.blocks.text())
		} else {
			content.Add(strings.Join(slices.Concat(lines, sec.blocks.visible()), "\n"))
		}
		if sec.blockNames.shown > sec.blocks.shown {
			names := slices.Clone(sec.blockNames.lines[sec.blocks.shown:sec.blockNames.shown])
			if sec.blockNames.missing() > 0 {
				names = append(names, "and more")
			}
			content.Fold("Also affected, with no room for the details", false, strings.Join(names, ", "))
		}
		out.Section(levelWords[level].title, content.String())
		if level == LevelBreaking {
			out.Fold("Breaking changes, name by name", false, sec.complete.text())
		}
	}
}

func (f *findingsMarkdown) renderFolds(out *markdown.Blocks) {
	for _, level := range shownLevels {
		sec := f.sections[level]
		switch {
		case level == LevelBreaking: // its fold follows its section
		case slices.Contains(summarizedLevels, level):
			out.Fold(levelWords[level].title+", name by name", false, sec.complete.text())
		default:
			out.Fold(english.Count(sec.count, levelWords[level].noun), false, sec.complete.text())
		}
	}
}

func (f *findingsMarkdown) leftOut() []string {
	missing := slices.Concat(countIfAny(f.overview.missing(), "line", " of the overview"), countIfAny(f.risks.missing(), "line", " on replacement and secrecy"))
	for _, level := range shownLevels {
		sec, of := f.sections[level], " of "+strings.ToLower(levelWords[level].title)
		missing = slices.Concat(missing, countIfAny(sec.summary.missing()+sec.complete.missing(), "line", of), countIfAny(sec.blocks.missing(), "block", of))
	}
	return missing
}
