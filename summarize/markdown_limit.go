package summarize

import (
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
	if len(b.verdict) < b.options.Limit {
		return b.verdict + "\n"
	}
	return ""
}

// priorities lists the parts in the order in which they get room.
func (b *markdownBody) priorities() []fit.Step {
	longestNotes := 0
	for _, notes := range b.options.Notes {
		longestNotes = max(longestNotes, len(strings.Join(notes.Lines, "\n"))+1)
	}
	return []fit.Step{
		b.footer.all(),
		b.intro.all(),
		b.summaries[LevelBreaking].essential(),
		b.names[LevelBreaking].essential(),
		b.summaries[LevelWarning].all(),
		b.unexplained.all(),
		b.summaries[LevelAddition].all(),

		{Amount: &b.releasesShown, Most: min(len(b.options.Notes), firstReleases)},
		b.listing.first(firstFiles),
		b.names[LevelWarning].first(firstNameLines),
		{Amount: &b.noteBytes, Most: firstNoteBytes},

		b.listing.all(),
		b.names[LevelAddition].first(firstNameLines),
		{Amount: &b.releasesShown, Most: len(b.options.Notes)},
		b.generatorListing.all(),
		b.names[LevelInfo].first(firstNameLines),
		b.names[LevelWarning].all(),
		{Amount: &b.noteBytes, Most: longestNotes},
		b.names[LevelAddition].all(),
		b.names[LevelInfo].all(),
	}
}

func (p *lineList) all() fit.Step { return p.first(len(p.lines)) }

func (p *lineList) first(lines int) fit.Step {
	return fit.Step{Amount: &p.shown, Most: min(lines, len(p.lines))}
}

func (p *lineList) essential() fit.Step {
	return fit.Step{Amount: &p.shown, Most: len(p.lines), Essential: true}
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

// leftOut says what is not shown, or returns "".
func (b *markdownBody) leftOut() string {
	var missing []string
	note := func(count int, before, noun, after string) {
		if count > 0 {
			missing = append(missing, before+english.Count(count, noun)+after)
		}
	}
	note(b.intro.missing()+b.footer.missing(), "", "notice", "")
	for _, level := range countedLevels {
		note(b.summaries[level].missing()+b.names[level].missing(), "", "line", " of "+strings.ToLower(levelTitles[level]))
	}
	note(b.names[LevelInfo].missing(), "", "line", " of harmless changes")
	if b.unexplained.missing() > 0 {
		missing = append(missing, "names of files to check by hand")
	}
	shortened := 0
	for _, notes := range b.options.Notes[:b.releasesShown] {
		if b.linesShown(notes) < len(notes.Lines) {
			shortened++
		}
	}
	note(shortened, "part of the notes of ", "release", "")
	note(len(b.options.Notes)-b.releasesShown, "the notes of ", "release", "")
	note(b.listing.missing()+b.generatorListing.missing(), "", "file", " of the listing")
	if len(missing) == 0 {
		return ""
	}
	return strings.TrimSpace("> [!NOTE]\n> Left out to fit the size limit: " + english.List(missing) + ". " + b.options.FullReport)
}
