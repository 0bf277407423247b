package summarize

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/htmlpage"
	"github.com/sdkregen/sdkregen/summarize/internal/linediff"
	"github.com/sdkregen/sdkregen/summarize/internal/spelling"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

const (
	// maxExcerpts is how many findings, the most severe first, get their own lines. The rest open their file's diff.
	maxExcerpts = 50_000
	// excerptLines is how much of a long definition is shown, and excerptContext how much around it.
	excerptLines   = 30
	excerptContext = 2
	// excerptsPerPack, with these limits, keeps a pack below htmlpage.MaxDiffBytes.
	excerptsPerPack  = 200
	excerptLineBytes = 1000
)

// excerpts are the lines that define each finding's subject. A file's diff cannot stand in for them:
// it lacks the lines that did not change, and the other file of what has moved.
type excerpts struct {
	packs [][]byte
	// indexes has each finding's pack, and its place in the pack.
	indexes map[*Change][]int
}

func (r *Report) pageExcerpts(oldSDK, newSDK fs.FS) (excerpts, error) {
	var located []*Change
	for i := range r.Changes[:min(len(r.Changes), maxExcerpts)] {
		if c := &r.Changes[i]; c.OldLocation.FirstLine > 0 || c.NewLocation.FirstLine > 0 {
			located = append(located, c)
		}
	}
	byFiles := groupBy(located, func(c *Change) [2]string {
		return [2]string{c.OldLocation.forPage().File, c.NewLocation.forPage().File}
	})
	packs, err := treediff.Map(byFiles, func(changes []*Change) ([][]byte, error) { return packExcerpts(changes, oldSDK, newSDK) })
	if err != nil {
		return excerpts{}, classify(err)
	}
	all := excerpts{indexes: map[*Change][]int{}}
	for i, changes := range byFiles {
		for j, change := range changes {
			all.indexes[change] = []int{len(all.packs) + j/excerptsPerPack, j % excerptsPerPack}
		}
		all.packs = append(all.packs, packs[i]...)
	}
	return all, nil
}

// packExcerpts reads the two files that all the changes are in.
func packExcerpts(changes []*Change, oldSDK, newSDK fs.FS) ([][]byte, error) {
	old, oldErr := linesAround(oldSDK, changes, func(c *Change) Location { return c.OldLocation })
	current, newErr := linesAround(newSDK, changes, func(c *Change) Location { return c.NewLocation })
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	var packs [][]byte
	for chunk := range slices.Chunk(changes, excerptsPerPack) {
		var diff htmlpage.Diff
		for _, change := range chunk {
			writeExcerpt(&diff, *change, definitionAt(old, change.OldLocation), definitionAt(current, change.NewLocation))
			diff.EndExcerpt()
		}
		pack, _ := diff.Pack()
		packs = append(packs, pack)
	}
	return packs, nil
}

// linesAround reads the lines near the locations of some changes, which are all in one file. The
// keys count from 0.
func linesAround(sdk fs.FS, changes []*Change, locate func(*Change) Location) (map[int][]byte, error) {
	const margin = 10 // for the decorators above a definition, and the context
	if locate(changes[0]).FirstLine == 0 || sdk == nil {
		return nil, nil
	}
	wanted, last := map[int]bool{}, 0
	for _, change := range changes {
		at := locate(change).forPage()
		for i := at.First - margin; i < at.Last+margin; i++ {
			wanted[i], last = true, max(last, i)
		}
	}
	entry, err := treediff.Lookup(sdk, locate(changes[0]).File)
	if err != nil {
		return nil, err
	}
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	lines := map[int][]byte{}
	for i := 0; i <= last && err == nil; i++ {
		var line []byte
		line, err = content.ReadBytes('\n')
		if wanted[i] && len(line) > 0 {
			lines[i] = line
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}

// definition is the lines [from, to) of a file, counted from 0.
type definition struct {
	file     map[int][]byte
	from, to int
}

func definitionAt(file map[int][]byte, at Location) definition {
	lines := at.forPage()
	d := definition{file: file, from: max(lines.First-1, 0)}
	d.to = d.from
	for d.to < lines.Last && file[d.to] != nil {
		d.to++
	}
	// A decorator holds the deprecation and the name in the provider.
	for bytes.HasPrefix(bytes.TrimSpace(file[d.from-1]), []byte("@")) {
		d.from--
	}
	return d
}

func (d definition) text() (text []byte) {
	for i := d.from; i < d.to; i++ {
		text = append(text, d.file[i]...)
	}
	return text
}

// excerptLine is a line with its numbers, of which 0 is none.
type excerptLine struct {
	op       linediff.Op
	old, new int
	text     []byte
}

func writeExcerpt(diff *htmlpage.Diff, change Change, old, current definition) {
	// shown is the side that the surrounding lines come from.
	shown, showsOld := current, current.from == current.to
	if showsOld {
		shown = old
	}
	oneSide := func(op linediff.Op, from, to int) (lines []excerptLine) {
		for i := max(from, 0); i < to && shown.file[i] != nil; i++ {
			line := excerptLine{op: op, new: i + 1, text: shown.file[i]}
			if showsOld {
				line.old, line.new = i+1, 0
			}
			lines = append(lines, line)
		}
		return lines
	}

	var lines []excerptLine
	switch predicate := phraseOf(change.Rule).predicate; {
	case old.from < old.to && current.from < current.to:
		lines = compareDefinitions(old, current)
	case predicate == wasRemoved && old.from < old.to:
		lines = oneSide(linediff.Removed, old.from, old.to)
	case predicate == isNew || change.addsMember():
		lines = oneSide(linediff.Added, shown.from, shown.to)
	default:
		lines = oneSide(linediff.Kept, shown.from, shown.to)
	}
	left := len(lines) - excerptLines
	if left > 0 {
		lines = lines[:excerptLines]
	} else {
		lines = append(lines, oneSide(linediff.Kept, shown.to, shown.to+excerptContext)...)
	}
	for _, line := range append(oneSide(linediff.Kept, shown.from-excerptContext, shown.from), lines...) {
		text := string(line.text)
		if len(text) > excerptLineBytes {
			text = strings.ToValidUTF8(text[:excerptLineBytes], "") + "…"
		}
		diff.Line(line.op, line.old, line.new, text)
	}
	if left > 0 {
		diff.Note(english.Count(left, "more line"))
	}
}

// compareDefinitions returns all lines of both sides. Those that the generator only respelled count as kept.
func compareDefinitions(old, current definition) []excerptLine {
	before, after := old.text(), current.text()
	if respelled := spelling.Respell(before, after); linediff.CountLines(respelled) == old.to-old.from {
		before = respelled
	}
	var lines []excerptLine
	i, j := old.from, current.from
	for _, op := range linediff.Marks(before, after) {
		line := excerptLine{op: op}
		if op != linediff.Added {
			line.old, line.text = i+1, old.file[i]
			i++
		}
		if op != linediff.Removed {
			line.new, line.text = j+1, current.file[j]
			j++
		}
		lines = append(lines, line)
	}
	return lines
}
