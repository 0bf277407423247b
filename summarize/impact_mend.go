package summarize

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// Mend makes the edits of every [Use.Fix] in memory, and returns the new content of each file that
// has one. It fails if a file is no longer as it was compared, or if the result would not parse.
func (r *Report) Mend(program fs.FS) (map[string][]byte, error) {
	edits, usesByFile := map[string][]Edit{}, map[string][]Use{}
	for _, change := range r.Changes {
		for _, use := range change.Uses {
			for _, edit := range use.Fix {
				edits[edit.File] = append(edits[edit.File], edit)
			}
			usesByFile[use.File] = append(usesByFile[use.File], use)
		}
	}
	mended := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		saved, err := fs.ReadFile(program, name)
		if err != nil {
			return nil, err
		}
		if !isAsCompared(saved, usesByFile[name], edits[name]) {
			return nil, fmt.Errorf("%s has changed since it was compared: run the comparison again", name)
		}
		if mended[name], err = applyEdits(saved, edits[name]); err != nil {
			return nil, fmt.Errorf("%s cannot be mended: %w; make the suggested edits by hand", name, err)
		}
	}
	return mended, nil
}

func isAsCompared(saved []byte, uses []Use, edits []Edit) bool {
	tree, err := pysyntax.Parse(string(saved))
	if err != nil {
		return false
	}
	lastLine, _ := tree.Position(len(tree.Source))
	return !slices.ContainsFunc(uses, func(use Use) bool {
		return use.Line < 1 || use.Line > lastLine || shorten(tree.Line(use.Line)) != use.Source
	}) && !slices.ContainsFunc(edits, func(edit Edit) bool { return edit.End > len(saved) })
}

func applyEdits(saved []byte, edits []Edit) ([]byte, error) {
	slices.SortFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End, cmp.Compare(a.Text, b.Text)) })
	var mended []byte
	done := 0
	for _, edit := range slices.Compact(edits) {
		if edit.Start < done || edit.End < edit.Start {
			return nil, fmt.Errorf("two edits overlap at byte %d", edit.Start)
		}
		mended = append(append(mended, saved[done:edit.Start]...), edit.Text...)
		done = edit.End
	}
	mended = append(mended, saved[done:]...)
	if _, err := pysyntax.Parse(string(mended)); err != nil {
		return nil, fmt.Errorf("the result would not parse (%w)", err)
	}
	return mended, nil
}
