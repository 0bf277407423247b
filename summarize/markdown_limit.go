package summarize

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/fit"
)

// Each long part first gets this much, so that it cannot take all the room from the parts after it.
const (
	firstReleases  = 20
	firstNoteBytes = 1000
	firstNameLines = 40
	firstFiles     = 100
)

// renderWithinLimit returns as much of the body as the limit allows.
func (b *markdownBody) renderWithinLimit() string {
	if body, ok := fit.Render(b.options.Limit, b.priorities(), b.render); ok {
		return body
	}
	if b.program != nil {
		return lineWithin(b.program.verdict, b.options.Limit)
	}
	return lineWithin(b.verdict, b.options.Limit)
}

// lineWithin returns text as a line, or "" if that is over the limit.
func lineWithin(text string, limit int) string {
	if len(text) < limit {
		return text + "\n"
	}
	return ""
}

// priorities lists the parts in the order in which they get room.
func (b *markdownBody) priorities() []fit.Step {
	longestNotes := 0
	for _, notes := range b.options.Notes {
		longestNotes = max(longestNotes, len(strings.Join(notes.Lines, "\n"))+1)
	}
	var programFirst, programLater []fit.Step
	if b.program != nil {
		programFirst, programLater = b.program.firstSteps(), b.program.laterSteps()
	}
	f := b.findings
	breaking, warnings, additions := f.sections[LevelBreaking], f.sections[LevelWarning], f.sections[LevelAddition]
	accepted, harmless := f.sections[levelAccepted], f.sections[LevelInfo]
	steps := slices.Concat(
		[]fit.Step{b.footer.all(), b.intro.all()},
		programFirst,
		[]fit.Step{f.risks.essential(), f.overview.all()},
		programLater,
	)
	if f.large {
		// The blocks may well take all the rest, so what is short and has no other place goes before them.
		steps = append(steps, b.unexplained.all(), b.languages.all(), breaking.summary.essential(), breaking.blockNames.all())
	}
	return append(steps,
		breaking.summary.essential(),
		b.languages.all(),
		breaking.complete.essential(),
		breaking.blocks.essential(),
		warnings.summary.all(),
		warnings.blockNames.all(),
		b.unexplained.all(),
		additions.summary.all(),

		fit.Step{Amount: &b.releasesShown, Most: min(len(b.options.Notes), firstReleases)},
		b.listing.first(firstFiles),
		warnings.complete.first(firstNameLines),
		warnings.blocks.all(),
		fit.Step{Amount: &b.noteBytes, Most: firstNoteBytes},

		b.languageNames.first(firstNameLines),
		accepted.complete.all(),
		b.listing.all(),
		additions.complete.first(firstNameLines),
		fit.Step{Amount: &b.releasesShown, Most: len(b.options.Notes)},
		b.generatorListing.all(),
		harmless.complete.first(firstNameLines),
		b.languageNames.all(),
		warnings.complete.all(),
		fit.Step{Amount: &b.noteBytes, Most: longestNotes},
		additions.complete.all(),
		harmless.complete.all(),
	)
}

// linesShown returns how many lines of a release's notes fit. Every release gets the same number of bytes.
func (b *markdownBody) linesShown(notes ReleaseNotes) int {
	left := b.noteBytes
	for i, line := range notes.Lines {
		left -= len(line) + 1
		if left < 0 {
			return i
		}
	}
	return len(notes.Lines)
}

// leftOut returns a phrase for each thing that is not shown.
func (b *markdownBody) leftOut() []string {
	missing := countIfAny(b.intro.missing()+b.footer.missing(), "notice", "")
	if b.program != nil {
		missing = append(missing, b.program.leftOut()...)
	}
	missing = append(missing, b.findings.leftOut()...)
	missing = append(missing, countIfAny(b.languages.missing()+b.languageNames.missing(), "line", " on other languages")...)
	if b.unexplained.missing() > 0 {
		missing = append(missing, "names of files to check by hand")
	}
	shortened := filter(b.options.Notes[:b.releasesShown], func(notes ReleaseNotes) bool { return b.linesShown(notes) < len(notes.Lines) })
	if len(shortened) > 0 {
		missing = append(missing, "part of the notes of "+english.Count(len(shortened), "release"))
	}
	if hidden := len(b.options.Notes) - b.releasesShown; hidden > 0 {
		missing = append(missing, "the notes of "+english.Count(hidden, "release"))
	}
	return append(missing, countIfAny(b.listing.missing()+b.generatorListing.missing(), "file", " of the listing")...)
}

// countIfAny returns one phrase that counts a noun, or none for a count of 0.
func countIfAny(count int, noun, after string) []string {
	if count == 0 {
		return nil
	}
	return []string{english.Count(count, noun) + after}
}

func leftOutNote(missing []string, options MarkdownOptions) string {
	if len(missing) == 0 {
		return ""
	}
	return strings.TrimSpace("> [!NOTE]\n> Left out to fit the size limit: " + english.List(missing) + ". " + options.FullReport)
}
