package pyimpact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// The reasons to leave an edit to a person.
const (
	cautionGuess       = "The new name is a guess."
	cautionReplacement = "This may replace the resource."
	cautionUnseen      = "Only a preview can tell whether this edit replaces the resource."
	cautionGuarded     = "The program handles a missing name here itself."
	cautionAmbiguous   = "This can also be something else, for which the old name is right."
	cautionFixed       = "The name is computed, or the program also depends on it elsewhere."
	cautionShape       = "The value has to change its shape too."
	cautionTwice       = "The new name is passed as well."
	cautionOption      = "A resource option still has the old name, and has to change with it."
	cautionImport      = "It needs another import."
)

// edit replaces a span of a file's source.
type edit struct {
	file *pyflow.File
	span pysyntax.Span
	text string
}

func replacement(site pyflow.Site, text string) edit { return edit{site.File, site.Span, text} }

func insertion(site pyflow.Site, text string) edit {
	return edit{site.File, pysyntax.Span{Start: site.Span.Start, End: site.Span.Start}, text}
}

// warn leaves the hit's edits to a person if the caution applies. The first one that does is kept.
func (h *hit) warn(applies bool, caution string) {
	if applies && h.caution == "" {
		h.caution = caution
	}
}

// noteReader records that the name at a site is read as a member with that rename, or with nil as one that keeps its name.
func (f *finder) noteReader(site pyflow.Site, name string, rename *apidiff.Difference) {
	if f.sdk.watched[name] && !slices.Contains(f.readers[spotOf(site)], rename) {
		f.readers[spotOf(site)] = append(f.readers[spotOf(site)], rename)
	}
}

// withholdUnsafeEdits leaves to a person the edits that are right only if others are made too.
func (f *finder) withholdUnsafeEdits() {
	for _, h := range f.hits {
		if h.name != nil || len(h.edits) == 0 {
			continue
		}
		for _, rename := range f.readers[spotOf(h.site)] {
			other := f.hitAt[hitKey{spotOf(h.site), rename}]
			h.warn(other == nil || !slices.Equal(other.edits, h.edits), cautionAmbiguous)
			if other != nil {
				h.warn(true, other.caution)
			}
		}
	}
	// An input that ignore_changes no longer names would start to update its resource.
	heldByOption := map[*apidiff.Difference]bool{}
	for _, h := range f.hits {
		if h.isOption && (h.caution != "" || len(h.edits) == 0) {
			heldByOption[h.difference] = true
		}
	}
	for _, h := range f.hits {
		h.warn(heldByOption[h.difference] && len(h.edits) > 0, cautionOption)
	}
}

func (h *hit) use() Use {
	use := Use{Place: placeOf(h.site), Difference: h.difference, Certain: h.certain}
	source := cmp.Or(h.follows, h)
	if len(source.edits) == 0 {
		return use
	}
	use.Caution, use.Suggestion = source.caution, editedLine(h.site, source.edits)
	if use.Caution != "" {
		return use
	}
	for _, e := range source.edits {
		tree := e.file.Tree
		text, err := tree.Encode(e.text)
		if err != nil {
			use.Fix, use.Caution = nil, "The file's encoding lacks a letter of the new name."
			break
		}
		use.Fix = append(use.Fix, Edit{File: e.file.Path, Start: tree.SavedOffset(e.span.Start), End: tree.SavedOffset(e.span.End), Text: text})
	}
	return use
}

// editedLine returns the line of a site as it reads after the edits that start in it, or "" if none does.
func editedLine(site pyflow.Site, edits []edit) string {
	source := site.File.Tree.Source
	start, end := lineStart(source, site.Span.Start), lineEnd(source, site.Span.Start)
	var line strings.Builder
	done := start
	for _, e := range slices.SortedFunc(slices.Values(edits), func(a, b edit) int { return a.span.Start - b.span.Start }) {
		if e.file == site.File && e.span.Start >= done && e.span.Start <= end {
			line.WriteString(source[done:e.span.Start] + e.text)
			done = e.span.End
		}
	}
	if line.Len() == 0 {
		return ""
	}
	line.WriteString(source[done:lineEnd(source, done)])
	return strings.TrimPrefix(strings.ReplaceAll(line.String(), "\r", ""), "\uFEFF")
}

func lineStart(source string, at int) int { return strings.LastIndexAny(source[:at], "\r\n") + 1 }

func lineEnd(source string, at int) int {
	if length := strings.IndexAny(source[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(source)
}
