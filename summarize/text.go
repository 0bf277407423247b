package summarize

import (
	"io"
	"slices"
	"strings"
	"unicode"
)

// ANSI codes.
const (
	bold   = "1"
	faint  = "2"
	cyan   = "36"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

var levelColors = map[Level]string{LevelBreaking: red, LevelWarning: yellow, LevelAddition: green, levelAccepted: bold, LevelInfo: bold}

// WriteText writes the report for a terminal. It names every breaking change and abridges the rest.
// A report with an Impact is about the program, and gives the SDK one line.
// Nothing from the SDKs or the program can act on a terminal or on a CI runner that reads the output.
func (r *Report) WriteText(w io.Writer, color bool) error {
	t := &terminal{color: color}
	t.style = style{
		text:   terminalText,
		code:   func(name string) string { return t.paint(cyan, terminalText(name)) },
		strong: func(text string) string { return t.paint(bold, text) },
	}
	verdict := t.paint(levelColors[r.verdictLevel()], r.Verdict())
	t.lines = []string{verdict}
	if r.Impact != nil {
		t.writeProgram(r)
		t.writeLanguages(r)
	} else {
		t.writeSDK(r)
	}
	// By now the first line has scrolled out of sight.
	if len(t.lines) > 3*screenRows {
		t.section("", []string{verdict})
	}
	_, err := io.WriteString(w, strings.Join(t.lines, "\n")+"\n")
	return err
}

// terminal collects the lines of a text report.
type terminal struct {
	color bool
	style style
	lines []string
}

func (t *terminal) paint(code, text string) string {
	if !t.color {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// section adds content after an empty line and its title, which may be "".
func (t *terminal) section(title string, content []string) {
	if len(content) == 0 {
		return
	}
	t.lines = append(t.lines, "")
	if title != "" {
		t.lines = append(t.lines, title)
	}
	t.lines = append(t.lines, content...)
}

func (t *terminal) writeSDK(r *Report) {
	if r.HiddenBreak {
		t.lines = append(t.lines, r.hiddenBreakNotice(t.style))
	}
	l := r.layout(t.style, false)
	if l.large {
		var overview []string
		for _, row := range l.overview {
			overview = append(overview, strings.TrimSpace("- "+t.paint(levelColors[row.level], levelWords[row.level].label+":")+" "+row.count+". "+row.advice))
		}
		t.section(t.paint(bold, "Overview"), overview)
		t.section(t.paint(yellow, risksTitle), l.risks)
	}
	abridged := len(r.Files) > shortListing
	for _, level := range shownLevels {
		content := l.sections[level].summary
		if level == LevelWarning && !l.large {
			content = slices.Concat(l.risks, content)
		}
		for _, block := range l.sections[level].blocks {
			content = append(content, strings.Split(block.text(t.style), "\n")...)
		}
		t.section(t.paint(levelColors[level], levelWords[level].title), content)
		abridged = abridged || len(l.sections[level].complete) > 0
	}
	abridged = t.writeLanguages(r) || abridged
	t.writeUnexplained(r)
	if len(r.Files) > 0 {
		t.section("", []string{t.paint(bold, fileTotals(r.Files)) + ": " + strings.Join(r.causeTotals(), ", ") + "."})
	}
	if len(r.Files) <= shortListing {
		t.lines = append(t.lines, terminalListing(r.Files)...)
	}
	if notice := r.replacementNotice(); notice != "" {
		t.lines = append(t.lines, t.paint(faint, notice))
	}
	if abridged {
		t.lines = append(t.lines, t.paint(faint, "The markdown, html and json formats have every name and file."))
	}
}

// writeLanguages reports whether it left out names.
func (t *terminal) writeLanguages(r *Report) (abridged bool) {
	summary, complete := r.languageLines(t.style)
	t.section(t.paint(bold, languagesTitle), summary)
	return len(complete) > 0
}

func (t *terminal) writeUnexplained(r *Report) {
	if files := r.filesToRead(); len(files) > 0 {
		t.section(t.paint(yellow, unexplainedTitle), append([]string{unexplainedAdvice}, terminalListing(files)...))
	}
}

// verdictLevel is the level whose colour the verdict takes.
func (r *Report) verdictLevel() Level {
	breaking, warnings := r.Count(LevelBreaking), r.Count(LevelWarning)+len(r.filesToRead())+len(r.NotJudged())
	if r.Impact != nil {
		lines := r.programLines()
		breaking, warnings = len(lines.broken)+len(r.ImportErrors()), len(lines.uncertain)+len(lines.warned)+len(r.unseen())
	}
	switch {
	case breaking > 0:
		return LevelBreaking
	case warnings > 0:
		return LevelWarning
	}
	return LevelAddition
}

func terminalListing(files []File) []string { return mapped(listingLines(files), terminalText) }

// runnerCommands act anywhere in a line. The "::" form acts only at its start, where our own words stand.
var runnerCommands = strings.NewReplacer("##[", "## [", "##vso[", "## vso[", "##teamcity[", "## teamcity[")

// terminalText returns text as one line without control characters.
func terminalText(text string) string {
	return runnerCommands.Replace(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return unicode.ReplacementChar
		}
		return r
	}, text))
}
