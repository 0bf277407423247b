// Package linediff compares two texts line by line. It makes the same trades between speed and
// a shortest result as git's default algorithm, so that its counts equal git diff --numstat's.
package linediff

import (
	"bytes"
	"io"
)

// SniffLength is how far git looks for a NUL byte.
const SniffLength = 8000

// IsBinary reports whether git would call content binary.
func IsBinary(content []byte) bool {
	return bytes.IndexByte(content[:min(len(content), SniffLength)], 0) >= 0
}

// CountLines returns the number of lines, of which the last may lack its newline.
func CountLines(content []byte) int {
	count := bytes.Count(content, []byte{'\n'})
	if len(content) > 0 && content[len(content)-1] != '\n' {
		count++
	}
	return count
}

// Diff says which lines only one of two texts has.
type Diff struct{ old, current text }

// Compare reads two texts. If both are a [bufio.Reader], their buffers must be of one size.
func Compare(before, after io.Reader) (Diff, error) {
	var old, current text
	hashes, err := old.read(before, nil)
	if err == nil {
		hashes, err = current.read(after, hashes)
	}
	if err != nil {
		return Diff{}, err
	}
	ids := number(hashes)
	old.ids, current.ids = ids[:len(old.indents)], ids[len(old.indents):]
	old.changed, current.changed = make([]bool, len(old.ids)), make([]bool, len(current.ids))

	head := commonPrefix(old.ids, current.ids)
	tail := commonSuffix(old.ids[head:], current.ids[head:])
	align(
		old.candidates(head, tail, current.occurrences(len(ids))),
		current.candidates(head, tail, old.occurrences(len(ids))),
	)
	return Diff{old, current}, nil
}

// Count returns the number of lines that were added and removed.
func (d Diff) Count() (added, removed int) {
	for _, e := range d.edits() {
		added, removed = added+e.newTo-e.newFrom, removed+e.oldTo-e.oldFrom
	}
	return added, removed
}

// edit replaces the old lines [oldFrom, oldTo) with the new lines [newFrom, newTo).
type edit struct{ oldFrom, oldTo, newFrom, newTo int }

func (d Diff) edits() []edit {
	old, current := d.old.changed, d.current.changed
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

func commonPrefix(a, b []int32) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []int32) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
