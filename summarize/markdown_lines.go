package summarize

import (
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/fit"
	"github.com/sdkregen/sdkregen/summarize/internal/markdown"
)

// lineList is a list of lines that a size limit may cut short.
type lineList struct {
	lines []string
	shown int
}

func (l *lineList) visible() []string { return l.lines[:l.shown] }

func (l *lineList) text() string { return strings.Join(l.visible(), "\n") }

func (l *lineList) missing() int { return len(l.lines) - l.shown }

// fenced returns the lines as a listing of files, and counts those that are left out.
func (l *lineList) fenced() string {
	block := markdown.Listing(l.visible())
	if l.missing() > 0 {
		block += "\n\n_And " + english.Count(l.missing(), "more file") + "._"
	}
	return block
}

// all, first and essential return the steps that give the list room.
func (l *lineList) all() fit.Step { return l.first(len(l.lines)) }

func (l *lineList) first(lines int) fit.Step {
	return fit.Step{Amount: &l.shown, Most: min(lines, len(l.lines))}
}

func (l *lineList) essential() fit.Step {
	return fit.Step{Amount: &l.shown, Most: len(l.lines), Essential: true}
}

// addTo adds the first lines that are shown, and a fold with the rest, which noun counts.
func (l *lineList) addTo(out *markdown.Blocks, unfolded int, noun string) {
	unfolded = min(unfolded, l.shown)
	out.Add(strings.Join(l.lines[:unfolded], "\n"))
	out.Fold(english.Count(l.shown-unfolded, noun), false, strings.Join(l.lines[unfolded:l.shown], "\n"))
}
