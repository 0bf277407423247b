package summarize

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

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
	switch {
	case len(projects) == 0:
		return ""
	case slices.Equal(projects, []string{"."}):
		return s.sentence("Run `pulumi preview` in the program's project.")
	}
	return s.sentence("Run `pulumi preview` in ") + english.Count(len(projects), "project") + ": " + firstOf(s.codes(projects), limit) + "."
}
