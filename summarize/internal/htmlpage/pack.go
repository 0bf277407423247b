package htmlpage

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/linediff"
)

// MaxDiffBytes is how much of one file's diff a page holds.
const MaxDiffBytes = 16 << 20

var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// Diff writes numbered lines in the form that diff.js reads. Each starts with a mark:
//
//	" ", "-", "+"  a line of code, which takes the next numbers
//	"=12 15"       the next old and new number; 0 is for lines that have none on that side
//	"@", "\"       a heading or a note
//	"#"            the end of an excerpt
type Diff struct {
	text             bytes.Buffer
	nextOld, nextNew int
}

// Line adds a line of code. The number of a side that lacks the line is ignored.
func (d *Diff) Line(op linediff.Op, oldNumber, newNumber int, text string) {
	if d.text.Len() > MaxDiffBytes {
		return
	}
	if op == linediff.Added {
		oldNumber = d.nextOld
	}
	if op == linediff.Removed {
		newNumber = d.nextNew
	}
	if oldNumber != d.nextOld || newNumber != d.nextNew {
		fmt.Fprintf(&d.text, "=%d %d\n", oldNumber, newNumber)
	}
	d.nextOld, d.nextNew = oldNumber, newNumber
	if op != linediff.Added && oldNumber > 0 {
		d.nextOld++
	}
	if op != linediff.Removed && newNumber > 0 {
		d.nextNew++
	}
	d.text.WriteByte(byte(op))
	d.text.WriteString(strings.TrimSuffix(text, "\n"))
	d.text.WriteByte('\n')
}

// Note adds one line of our own words.
func (d *Diff) Note(text string) { d.text.WriteString(`\` + text + "\n") }

// EndExcerpt separates one finding's lines from the next one's.
func (d *Diff) EndExcerpt() { d.text.WriteString("#\n") }

// Hunks adds a file's diff. oldNumber, if set, corrects the numbers of the old side.
func (d *Diff) Hunks(hunks []linediff.Hunk, oldNumber func(int) int) {
	if oldNumber == nil {
		oldNumber = func(number int) int { return number }
	}
	for _, hunk := range hunks {
		d.text.WriteString("@" + hunk.Section + "\n")
		old, current := hunk.OldStart, hunk.NewStart
		for _, line := range hunk.Lines {
			d.Line(line.Op, oldNumber(old), current, line.Text)
			if !strings.HasSuffix(line.Text, "\n") {
				d.Note("No newline at end of file")
			}
			if line.Op != linediff.Added {
				old++
			}
			if line.Op != linediff.Removed {
				current++
			}
		}
	}
}

// Pack returns the lines compressed, for the page's script to unpack on demand.
// whole is false if they were cut at MaxDiffBytes.
func (d *Diff) Pack() (packed []byte, whole bool) {
	if d.text.Len() == 0 {
		return nil, true
	}
	var out bytes.Buffer
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&out)
	// A bytes.Buffer cannot fail.
	_, _ = compressor.Write(d.text.Bytes()[:min(d.text.Len(), MaxDiffBytes)])
	_ = compressor.Close()
	return out.Bytes(), d.text.Len() <= MaxDiffBytes
}
