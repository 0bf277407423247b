package linediff

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// contextLines is the number of unchanged lines around a change.
const contextLines = 3

// Op is a line's mark in a unified diff.
type Op byte

// The marks.
const (
	Kept    Op = ' '
	Removed Op = '-'
	Added   Op = '+'
)

// Line is one line of a hunk.
type Line struct {
	Op Op
	// Text includes the line end, which only a file's last line can lack.
	Text string
}

// Hunk is a run of changes with the unchanged lines around them.
type Hunk struct {
	// OldStart and NewStart count from 1. For an empty range they name the line before it.
	OldStart, OldLines int
	NewStart, NewLines int
	// Section is the nearest unindented line above the hunk, such as a class statement.
	Section string
	Lines   []Line
}

// Write writes hunks as a unified diff does.
func Write(out *bytes.Buffer, hunks []Hunk) {
	for _, h := range hunks {
		size := 0
		for _, line := range h.Lines {
			size += 1 + len(line.Text)
		}
		out.Grow(size + bytes.MinRead) // in one step, which halves the memory for a huge hunk
		fmt.Fprintf(out, "@@ -%s +%s @@", formatRange(h.OldStart, h.OldLines), formatRange(h.NewStart, h.NewLines))
		if h.Section != "" {
			out.WriteString(" " + h.Section)
		}
		out.WriteByte('\n')
		for _, line := range h.Lines {
			out.WriteByte(byte(line.Op))
			out.WriteString(line.Text)
			if !strings.HasSuffix(line.Text, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
}

func formatRange(start, lines int) string {
	if lines == 1 {
		return strconv.Itoa(start)
	}
	return fmt.Sprintf("%d,%d", start, lines)
}

// edit replaces the old lines [oldFrom, oldTo) with the new lines [newFrom, newTo).
type edit struct{ oldFrom, oldTo, newFrom, newTo int }

// Hunks returns the unified diff of two texts.
func Hunks(before, after []byte) []Hunk {
	oldText, newText := compare(before, after)
	old, current := splitLines(before), splitLines(after)
	edits := slide(collectEdits(oldText.changed, newText.changed), old, current)

	var hunks []Hunk
	section, searched := "", 0
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && edits[n].oldFrom-edits[n-1].oldTo <= 2*contextLines {
			n++
		}
		for ; searched < edits[0].oldFrom-contextLines; searched++ {
			if opensSection(old[searched]) {
				section = old[searched]
			}
		}
		hunk := buildHunk(edits[:n], old, current)
		hunk.Section = shorten(section)
		hunks, edits = append(hunks, hunk), edits[n:]
	}
	return hunks
}

func splitLines(content []byte) []string {
	return slices.AppendSeq(make([]string, 0, CountLines(content)), strings.Lines(string(content)))
}

func collectEdits(old, current []bool) []edit {
	var edits []edit
	for i, j := 0, 0; i < len(old) || j < len(current); i, j = i+1, j+1 {
		e := edit{oldFrom: i, newFrom: j}
		for i < len(old) && old[i] {
			i++
		}
		for j < len(current) && current[j] {
			j++
		}
		e.oldTo, e.newTo = i, j
		if i > e.oldFrom || j > e.newFrom {
			edits = append(edits, e)
		}
	}
	return edits
}

func buildHunk(edits []edit, old, current []string) Hunk {
	first, last := edits[0], edits[len(edits)-1]
	h := Hunk{Lines: make([]Line, 0, last.oldTo-first.oldFrom+last.newTo-first.newFrom+2*contextLines)}
	add := func(op Op, lines []string) {
		for _, line := range lines {
			h.Lines = append(h.Lines, Line{op, line})
		}
		if op != Added {
			h.OldLines += len(lines)
		}
		if op != Removed {
			h.NewLines += len(lines)
		}
	}

	lead := min(contextLines, first.oldFrom)
	h.OldStart, h.NewStart = first.oldFrom-lead, first.newFrom-lead
	at := h.OldStart
	for _, e := range edits {
		add(Kept, old[at:e.oldFrom])
		add(Removed, old[e.oldFrom:e.oldTo])
		add(Added, current[e.newFrom:e.newTo])
		at = e.oldTo
	}
	add(Kept, old[at:min(at+contextLines, len(old))])

	if h.OldLines > 0 {
		h.OldStart++
	}
	if h.NewLines > 0 {
		h.NewStart++
	}
	return h
}

func opensSection(line string) bool {
	first := line[0]
	return 'a' <= first && first <= 'z' || 'A' <= first && first <= 'Z' || first == '_' || first == '$'
}

func shorten(section string) string {
	const maxLength = 80
	return strings.TrimSpace(strings.ToValidUTF8(section[:min(len(section), maxLength)], ""))
}
