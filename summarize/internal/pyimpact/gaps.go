package pyimpact

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
)

// hasAnythingToFind reports whether a part of the program that cannot be followed could hide a use.
func (s *sdk) hasAnythingToFind() bool { return len(s.relevant) > 0 || s.faults != nil }

// matchEscapes records where something that changed goes to code that is not followed. It may come
// back from there, so reads from unknown values that would break on it are uncertain uses.
func (f *finder) matchEscapes() {
	candidates, isCandidate := map[string][]*apidiff.Difference{}, map[*apidiff.Difference]bool{}
	for _, escape := range f.trace.Escapes {
		var what string
		note := func(name string, differences []*apidiff.Difference) {
			for _, d := range differences {
				what = cmp.Or(what, name)
				if !isCandidate[d] && d.IsBreaking() {
					isCandidate[d] = true
					for _, word := range wordsOf(d) {
						candidates[word] = append(candidates[word], d)
					}
				}
			}
		}
		for _, def := range slices.Concat(escape.Objects, escape.Callables) {
			if def.Kind != api.InputType {
				note(def.Path(), f.sdk.differencesBelow(def, apidiff.Output))
			}
		}
		for _, def := range escape.Callables {
			f.meetUnseenInputs(escape.Site, def, apidiff.Input)
		}
		for _, module := range escape.Modules {
			inside := slices.DeleteFunc(slices.Clone(f.sdk.relevant), func(d *apidiff.Difference) bool { return !isInModule(d.Old, module) })
			note(api.Join(f.sdk.OldName, module), inside)
		}
		if what != "" {
			f.addGap(escape.Site, what+" goes to code that is not followed.")
		}
	}
	for _, read := range f.trace.BlindReads {
		for _, d := range candidates[read.Name] {
			f.meet(read.Site, d, false)
		}
	}
}

// wordsOf returns the words that a program has to spell to meet a difference.
func wordsOf(d *apidiff.Difference) []string {
	if d.OldMember == nil || d.Part != apidiff.Output && concernsOmission(d) {
		return []string{d.Old.Name}
	}
	return slices.Compact([]string{d.OldMember.Name, cmp.Or(d.OldMember.WireName, d.OldMember.Name)})
}

// matchUnreadFiles records the files that were not followed.
func (f *finder) matchUnreadFiles() {
	if !f.sdk.hasAnythingToFind() {
		return
	}
	for _, name := range f.program.OutsideLinks {
		f.gaps = append(f.gaps, Gap{Place{File: name, Line: 1, Column: 1}, "The link leads out of the program's folder, and is not followed."})
	}
	for _, file := range f.program.Files {
		switch problem := file.Problem; {
		case problem != nil:
			f.gaps = append(f.gaps, Gap{Place{File: file.Path, Line: problem.Line, Column: problem.Column}, "The file does not parse: " + problem.Reason + "."})
			f.matchWords(file)
		case slices.Contains(f.trace.Unfinished, file):
			f.gaps = append(f.gaps, Gap{Place{File: file.Path, Line: 1, Column: 1}, "The file's values are too tangled to follow."})
			f.matchWords(file)
		}
	}
}

// words yields the runs of letters, digits and underscores in a text, each with its offset.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := 0
		for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsNumber(c) }) {
			offset += strings.Index(text[offset:], word)
			if !yield(offset, word) {
				return
			}
			offset += len(word)
		}
	}
}

// matchWords finds candidates in a file by their names alone. A member counts if the file, or the
// rest of the program, names its owner.
func (f *finder) matchWords(file *pyflow.File) {
	named := map[string]bool{}
	for _, use := range f.trace.Names {
		if use.Def != nil {
			named[use.Def.Name] = true
		}
	}
	for _, found := range words(file.Saved) {
		named[found], named[strings.TrimSuffix(found, "_output")] = true, true
	}
	candidates := map[string][]*apidiff.Difference{}
	for _, d := range f.sdk.relevant {
		if named[d.Old.Name] || d.Old.IsType() && strings.Contains(file.Saved, f.sdk.OldName) {
			for _, word := range wordsOf(d) {
				candidates[word] = append(candidates[word], d)
			}
		}
	}
	number := 0
	for line := range strings.Lines(file.Saved) {
		number++
		line = strings.ToValidUTF8(strings.TrimRight(line, "\r\n"), "?")
		column, counted := 1, 0
		for offset, word := range words(line) {
			column, counted = column+utf8.RuneCountInString(line[counted:offset]), offset
			for _, d := range candidates[strings.TrimSuffix(word, "_output")] {
				f.textUses = append(f.textUses, Use{Place: Place{File: file.Path, Line: number, Column: column, Source: line}, Difference: d})
			}
		}
	}
}
