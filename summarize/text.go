package summarize

import (
	"io"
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

var levelColors = map[Level]string{LevelBreaking: red, LevelWarning: yellow, LevelAddition: green, LevelInfo: bold}

// WriteText writes the report for a terminal. It names every breaking change and abridges the rest.
// Nothing from the SDKs can act on a terminal or on a CI runner that reads the output.
func (r *Report) WriteText(w io.Writer, color bool) error {
	paint := func(code, text string) string {
		if !color {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	s := style{
		text:   terminalText,
		code:   func(name string) string { return paint(cyan, terminalText(name)) },
		strong: func(text string) string { return paint(bold, text) },
	}

	lines := []string{paint(levelColors[r.verdictLevel()], r.Verdict())}
	if r.HiddenBreak {
		lines = append(lines, r.hiddenBreakNotice(s))
	}
	section := func(title string, content []string) {
		if len(content) > 0 {
			lines = append(append(lines, "", title), content...)
		}
	}
	abridged := false
	for _, level := range Levels() {
		var content []string
		for _, group := range r.ruleGroups(level) {
			summary, short := group.summary(s)
			if short && level == LevelBreaking {
				summary, short = append([]string{group.headline(s, "") + group.adviceSuffix(s)}, group.complete(s)[1:]...), false
			}
			content, abridged = append(content, summary...), abridged || short
		}
		section(paint(levelColors[level], levelTitles[level]), content)
	}
	if files := r.filesToRead(); len(files) > 0 {
		section(paint(yellow, "Files to check by hand"), append([]string{unexplainedAdvice}, terminalListing(files)...))
	}
	if len(r.Files) > 0 {
		content := terminalListing(r.Files)
		if len(r.Files) > shortListing {
			content, abridged = nil, true
		}
		lines = append(append(lines, "", paint(bold, fileTotals(r.Files))+": "+strings.Join(r.causeTotals(), ", ")+"."), content...)
	}
	if r.lacksSchemas() {
		lines = append(lines, paint(faint, noSchemasNotice))
	}
	if abridged {
		lines = append(lines, paint(faint, "The markdown, html and json formats have every name and file."))
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

// verdictLevel is the level whose colour the verdict takes.
func (r *Report) verdictLevel() Level {
	switch {
	case r.Count(LevelBreaking) > 0:
		return LevelBreaking
	case r.Count(LevelWarning) > 0, len(r.filesToRead()) > 0:
		return LevelWarning
	}
	return LevelAddition
}

func terminalListing(files []File) []string {
	lines := listingLines(files)
	for i, line := range lines {
		lines[i] = terminalText(line)
	}
	return lines
}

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
