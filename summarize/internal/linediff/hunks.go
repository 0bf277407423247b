package linediff

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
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

// Hunks returns the unified diff of two texts, which must have at most MaxLines.
func Hunks(before, after []byte) []Hunk {
	diff, _ := Compare(bytes.NewReader(before), bytes.NewReader(after)) // memory can always be read
	var hunks []Hunk
	for hunk, lines := range diff.hunks(newCursor(bytes.NewReader(before)), newCursor(bytes.NewReader(after))) {
		for op, from := range lines {
			var text strings.Builder
			from.copyLine(&text)
			hunk.Lines = append(hunk.Lines, Line{op, text.String()})
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}

// Marks returns the mark of every line of two texts, in the order of their unified diff. A line that both have comes once.
func Marks(before, after []byte) []Op {
	d, _ := Compare(bytes.NewReader(before), bytes.NewReader(after)) // memory can always be read
	var marks []Op
	add := func(op Op, count int) { marks = append(marks, slices.Repeat([]Op{op}, count)...) }
	done := 0
	for _, e := range slide(d.edits(), d.old, d.current) {
		add(Kept, e.oldFrom-done)
		add(Removed, e.oldTo-e.oldFrom)
		add(Added, e.newTo-e.newFrom)
		done = e.oldTo
	}
	add(Kept, len(d.old.ids)-done)
	return marks
}

// Write writes the hunks as a unified diff does. It reads the two texts a second time.
// An error of out is left for its Flush to report.
func (d Diff) Write(out *bufio.Writer, before, after io.Reader) error {
	old, current := newCursor(before), newCursor(after)
	for h, lines := range d.hunks(old, current) {
		header := fmt.Sprintf("@@ -%s +%s @@ %s", formatRange(h.OldStart, h.OldLines), formatRange(h.NewStart, h.NewLines), h.Section)
		fmt.Fprintln(out, strings.TrimSuffix(header, " "))
		for op, from := range lines {
			_ = out.WriteByte(byte(op))
			if hasLineEnd := from.copyLine(out); !hasLineEnd {
				fmt.Fprint(out, "\n\\ No newline at end of file\n")
			}
		}
	}
	return cmp.Or(old.err, current.err)
}

func formatRange(start, lines int) string {
	if lines == 1 {
		return strconv.Itoa(start)
	}
	return fmt.Sprintf("%d,%d", start, lines)
}

// hunks yields each hunk without its Lines. For those it yields a mark and the cursor that is at
// the line, which the caller must pass with copyLine.
func (d Diff) hunks(old, current *cursor) iter.Seq2[Hunk, iter.Seq2[Op, *cursor]] {
	return func(yield func(Hunk, iter.Seq2[Op, *cursor]) bool) {
		for rest := slide(d.edits(), d.old, d.current); len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].oldFrom-rest[n-1].oldTo <= 2*contextLines {
				n++
			}
			first, last := rest[0], rest[n-1]
			lead, trail := min(contextLines, first.oldFrom), min(contextLines, len(d.old.ids)-last.oldTo)
			old.skipTo(first.oldFrom - lead)
			hunk := Hunk{OldLines: lead + last.oldTo - first.oldFrom + trail, NewLines: lead + last.newTo - first.newFrom + trail, Section: sectionText(old.section)}
			hunk.OldStart, hunk.NewStart = first.oldFrom-lead+min(hunk.OldLines, 1), first.newFrom-lead+min(hunk.NewLines, 1)
			if !yield(hunk, hunkLines(rest[:n], trail, old, current)) {
				return
			}
			rest = rest[n:]
		}
	}
}

func hunkLines(edits []edit, trail int, old, current *cursor) iter.Seq2[Op, *cursor] {
	return func(yield func(Op, *cursor) bool) {
		wanted := true
		upTo := func(op Op, from *cursor, line int) {
			for wanted && from.line < line {
				wanted = yield(op, from)
			}
		}
		for _, e := range edits {
			upTo(Kept, old, e.oldFrom)
			upTo(Removed, old, e.oldTo)
			current.skipTo(e.newFrom)
			upTo(Added, current, e.newTo)
		}
		upTo(Kept, old, old.line+trail)
	}
}

// cursor goes through a text line by line. It keeps the first error.
type cursor struct {
	content *bufio.Reader
	line    int
	// section is the start of the last unindented line that was passed.
	section []byte
	err     error
}

func newCursor(content io.Reader) *cursor { return &cursor{content: bufio.NewReader(content)} }

func (c *cursor) skipTo(line int) {
	for c.line < line {
		c.copyLine(io.Discard)
	}
}

func (c *cursor) copyLine(to io.Writer) (hasLineEnd bool) {
	const maxSection = 80
	c.line++
	part, err := c.content.ReadSlice('\n')
	if len(part) > 0 && opensSection(part[0]) {
		c.section = append(c.section[:0], part[:min(len(part), maxSection)]...)
	}
	_, _ = to.Write(part)
	for errors.Is(err, bufio.ErrBufferFull) {
		part, err = c.content.ReadSlice('\n')
		_, _ = to.Write(part)
	}
	if !errors.Is(err, io.EOF) {
		c.err = cmp.Or(c.err, err)
	}
	return err == nil
}

func opensSection(first byte) bool {
	return 'a' <= first && first <= 'z' || 'A' <= first && first <= 'Z' || first == '_' || first == '$'
}

func sectionText(section []byte) string {
	return strings.TrimSpace(strings.ToValidUTF8(string(section), ""))
}
