package summarize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

const (
	programTitle = "Your program"
	gapsTitle    = "Could not be followed"
	gapsAdvice   = "A use may lie behind these places, so check them by hand."
	// sourceWindow is how many characters of a long line are shown, around the use.
	sourceWindow = 160
)

// hit is one use with the finding that it meets.
type hit struct {
	use    Use
	change *Change
}

// hits returns the uses of the findings at a level, by place. The certain uses of breaking changes
// come first, and so do risky warnings.
func (r *Report) hits(level Level) []hit {
	var hits []hit
	for i := range r.Changes {
		if change := &r.Changes[i]; change.Level == level {
			for _, use := range change.Uses {
				hits = append(hits, hit{use, change})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(a.use.File, b.use.File), cmp.Compare(a.use.Line, b.use.Line), cmp.Compare(a.use.Column, b.use.Column))
	})
	first := func(h hit) bool { return h.breaks() || level == LevelWarning && h.change.isRisky() }
	return append(filter(hits, first), filter(hits, func(h hit) bool { return !first(h) })...)
}

func (h hit) breaks() bool { return h.change.Level == LevelBreaking && h.use.Certain }

// outcome says what happens to the line.
func (h hit) outcome() string {
	switch {
	case h.breaks():
		return "breaks"
	case h.change.Level == LevelBreaking:
		return "may break"
	case h.use.Certain:
		return "warning"
	}
	return "possible warning"
}

// place returns "file:line:column", or the file alone for a place with no line.
func place(file string, line, column int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d:%d", file, line, max(column, 1))
}

// excerpt returns the use's line and its suggested form without their indentation, and the text before the use.
func (u Use) excerpt() (source, suggestion, beforeUse string) {
	runes := []rune(u.Source)
	at := min(max(u.Column-1, 0), len(runes))
	indent := len(runes) - len([]rune(strings.TrimLeft(u.Source, " \t")))
	from, dots := min(indent, at), ""
	if len(runes)-from > sourceWindow && at-from > sourceWindow/2 {
		from, dots = at-sourceWindow/2, "…"
	}
	window := func(line string) string {
		shown := []rune(strings.TrimPrefix(line, string(runes[:from])))
		if len(shown) > sourceWindow {
			shown = append(shown[:sourceWindow], '…')
		}
		if len(shown) == 0 {
			return ""
		}
		return dots + string(shown)
	}
	return window(u.Source), window(u.Suggestion), dots + string(runes[from:at])
}

// programLines are the lines that meet a finding. A line is in the first of the lists that applies.
type programLines struct {
	broken, uncertain, warned [][]hit
}

func (r *Report) programLines() programLines {
	var lines programLines
	lineOf := func(h hit) string { return place(h.use.File, h.use.Line, 0) }
	for _, line := range groupBy(append(r.hits(LevelBreaking), r.hits(LevelWarning)...), lineOf) {
		switch {
		case line[0].breaks():
			lines.broken = append(lines.broken, line)
		case line[0].change.Level == LevelBreaking:
			lines.uncertain = append(lines.uncertain, line)
		default:
			lines.warned = append(lines.warned, line)
		}
	}
	return lines
}

// linesInFiles returns "3 lines in 2 files".
func linesInFiles(lines [][]hit) string {
	files := groupBy(lines, func(line []hit) string { return line[0].use.File })
	return english.Count(len(lines), "line") + " in " + english.Count(len(files), "file")
}

func (r *Report) programVerdict() string {
	lines, unseen := r.programLines(), r.unseen()
	breaks, mayBreak := "breaks", " may break"
	if r.Impact.Current {
		breaks, mayBreak = "is broken", " may be broken"
	}
	sawAll := len(unseen) == 0 && r.importNotice() == ""

	var verdict string
	switch {
	case r.Impact.Files == 0 && len(r.Impact.Gaps) == 0:
		return r.importNotice() + "No program was found to check."
	case len(lines.broken) > 0:
		verdict = linesInFiles(lines.broken) + " " + english.Agree(len(lines.broken), breaks)
		if len(lines.uncertain) > 0 {
			verdict += ", and " + english.Number(len(lines.uncertain)) + " more" + mayBreak
		}
	case len(lines.uncertain) > 0:
		verdict = linesInFiles(lines.uncertain) + mayBreak
	case sawAll:
		verdict = "No line of the program " + breaks
	default:
		verdict = "No broken line was found"
	}
	affected := len(lines.broken) + len(lines.uncertain)
	if affected == 0 && len(unseen) > 0 {
		verdict, unseen = verdict+", but "+english.List(unseen), nil
	}
	if clause := r.unusedBreaks(affected, sawAll); clause != "" {
		verdict += "; " + clause
	}
	if len(unseen) > 0 {
		verdict += ". " + english.List(unseen)
	}
	if len(lines.warned) > 0 {
		verdict += ". " + english.Count(len(lines.warned), "line") + " " + english.Agree(len(lines.warned), "has a warning")
	}
	return r.importNotice() + verdict + "."
}

// unseen returns a clause for each reason why a use could have been missed.
func (r *Report) unseen() []string {
	var clauses []string
	if gaps := len(r.Impact.Gaps); gaps > 0 {
		clauses = append(clauses, english.Count(gaps, "place")+" could not be followed")
	}
	unread := map[string]bool{}
	for _, file := range r.filesToRead() {
		unread[file.Path] = true
	}
	for _, change := range r.Changes {
		if change.Rule == string(rules.FileUnreadable) {
			unread[change.File] = true
		}
	}
	if len(unread) > 0 {
		clauses = append(clauses, english.Count(len(unread), "file")+" of the SDK "+english.Agree(len(unread), "is to check by hand"))
	}
	return clauses
}

// unusedBreaks counts the breaking changes with no use, in a clause. Unless all was seen, it does
// not claim that they have none.
func (r *Report) unusedBreaks(affectedLines int, sawAll bool) string {
	count := len(filter(r.Changes, func(c Change) bool {
		return c.Level == LevelBreaking && len(c.Uses) == 0 && c.Rule != string(rules.ImportFails)
	}))
	changes := english.Count(count, "breaking change")
	if affectedLines > 0 {
		changes = english.Count(count, "other breaking change")
	}
	switch {
	case count == 0:
		return ""
	case !sawAll:
		return changes + " " + english.Agree(count, "has no known use")
	case affectedLines > 1:
		return changes + " " + english.Agree(count, "does not touch them")
	}
	return changes + " " + english.Agree(count, "does not touch it")
}

// mendsSentence says how many lines have a fix, or returns "". mender is what applies it.
func (r *Report) mendsSentence(mender string) string {
	lines := r.programLines()
	isLeft := func(h hit) bool { return h.change.Level == LevelBreaking && len(h.use.Fix) == 0 }
	hasFix := func(h hit) bool { return len(h.use.Fix) > 0 }
	affected := slices.Concat(lines.broken, lines.uncertain)
	mended := filter(slices.Concat(affected, lines.warned), func(line []hit) bool {
		return slices.ContainsFunc(line, hasFix) && !slices.ContainsFunc(line, isLeft)
	})
	if len(mended) == 0 {
		return ""
	}
	sentence := mender + " mends " + english.Count(len(mended), "line")
	if left := len(filter(affected, func(line []hit) bool { return slices.ContainsFunc(line, isLeft) })); left > 0 {
		sentence += ", and leaves " + english.Number(left) + " to you"
	}
	return sentence + "."
}

const fixCommand = "`sdkregen impact --fix`"

// projectsSentence names at most limit of the projects that need a preview, or returns "".
func (r *Report) projectsSentence(s style, limit int) string {
	projects := r.Impact.Projects
	if len(projects) == 0 {
		return ""
	}
	return s.sentence("Run `pulumi preview` in ") + english.Count(len(projects), "project") + ": " + firstOf(s.codes(projects), limit) + "."
}

// advice says what to do about the use.
func (h hit) advice(s style) string {
	return strings.TrimSpace(s.sentence(h.change.adviceFor(1)) + " " + s.text(truncate(h.use.Caution)))
}

// packagingChanges are the breaking changes and warnings that concern a program with no line of it
// being the cause, such as a newer Python that the SDK requires.
func (r *Report) packagingChanges() []Change {
	return filter(r.Changes, func(c Change) bool {
		return c.needsAction() && len(c.Uses) == 0 && ruleOf(c.Rule).Aspect == rules.Packaging
	})
}
