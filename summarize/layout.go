package summarize

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A report is large when its breaking changes and warnings do not fit on a screen of this size.
const (
	screenRows    = 24
	screenColumns = 100
)

// layout is a report's findings as lines of nested lists, which a terminal and Markdown both show.
//
// A small report has a few lines for each rule. A large one starts with an overview and the risky
// findings, and then has a block for each resource or function.
type layout struct {
	large    bool
	overview []overviewRow
	// risks are the lines on replacement and secrecy. In a small report they open the warnings.
	risks    []string
	sections map[Level]section
}

// section is the findings at one level.
type section struct {
	summary []string
	// complete has every name of the rules that the summary abridges.
	complete []string
	blocks   []block
}

// overviewRow counts the findings of one rule, or of every rule at a level that needs no action.
type overviewRow struct {
	level         Level
	count, advice string
}

func (r *Report) isLarge() bool {
	rows := 0
	for _, level := range actionLevels {
		for _, group := range groupByRule(r.changesAt(level), false) {
			lines, _ := group.summary(plainStyle)
			if level == LevelBreaking && len(group.entries) > group.limits.names {
				return true // they would fit only because the summary leaves some out
			}
			for _, line := range lines {
				rows += 1 + utf8.RuneCountInString(line)/screenColumns
			}
		}
	}
	return rows > screenRows
}

// layout arranges the findings. canFold is whether the format can hide the complete lists behind a
// click. If not, the summary names every breaking change.
func (r *Report) layout(s style, canFold bool) layout {
	l := layout{large: r.isLarge(), sections: map[Level]section{}}
	for _, level := range shownLevels {
		groups := groupByRule(r.changesAt(level), l.large)
		if l.large {
			l.overview = append(l.overview, overviewOf(level, groups, s)...)
		}
		if l.large && level.needsAction() {
			continue
		}
		var sec section
		for _, group := range groups {
			if l.large {
				group.limits.names = ownersPerLine // the overview has counted them already
			}
			lines, abridged := group.summary(s)
			switch {
			case level == LevelWarning && group.isRisky():
				l.risks = append(l.risks, lines...)
			case abridged && level == LevelBreaking && !canFold:
				sec.summary = append(sec.summary, group.complete(s, group.adviceSuffix(s))...)
			case canFold && !slices.Contains(summarizedLevels, level):
				sec.complete = append(sec.complete, group.complete(s, "")...)
			case abridged:
				sec.summary, sec.complete = append(sec.summary, lines...), append(sec.complete, group.complete(s, "")...)
			default:
				sec.summary = append(sec.summary, lines...)
			}
		}
		l.sections[level] = sec
	}
	if l.large {
		l.addBlocks(r, s)
	}
	return l
}

func overviewOf(level Level, groups []ruleGroup, s style) []overviewRow {
	var rows []overviewRow
	var counts []string
	for _, group := range groups {
		if level.needsAction() {
			rows = append(rows, overviewRow{level, s.text(group.title()), s.sentence(group.advice)})
		} else {
			counts = append(counts, s.text(group.title()))
		}
	}
	if len(counts) > 0 {
		rows = append(rows, overviewRow{level: level, count: strings.Join(counts, ", ")})
	}
	return rows
}

// addBlocks fills in the risks, the breaking changes and the warnings of a large report.
func (l *layout) addBlocks(r *Report, s style) {
	for _, group := range groupByRule(filter(r.Changes, Change.isRisky), true) {
		l.risks = append(l.risks, group.complete(s, group.adviceSuffix(s))...)
	}
	blocks, outside := r.blocks(s)
	for _, level := range actionLevels {
		sec := section{blocks: filter(blocks, func(b block) bool { return b.level == level })}
		for _, group := range groupByRule(filter(outside, func(c Change) bool { return c.Level == level && !c.isRisky() }), true) {
			sec.summary = append(sec.summary, group.complete(s, "")...)
		}
		l.sections[level] = sec
	}
}
