package summarize

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// writeProgram shows each use as a compiler shows an error, and then what could not be seen.
func (t *terminal) writeProgram(r *Report) {
	t.section("", t.packagingLines(r))
	for _, level := range actionLevels {
		for _, h := range r.hits(level) {
			t.section("", t.hitLines(h))
		}
	}
	if len(r.Impact.Gaps) > 0 {
		lines := []string{gapsAdvice}
		for _, gap := range r.Impact.Gaps {
			lines = append(lines, t.place(gap.File, gap.Line, gap.Column)+" "+terminalText(truncate(gap.Reason)))
		}
		t.section(t.paint(yellow, gapsTitle), lines)
	}
	t.writeUnexplained(r)

	closing := []string{t.style.sentence(r.mendsSentence(fixCommand)), r.projectsSentence(t.style, math.MaxInt)}
	if !r.Impact.Current {
		closing = append(closing, t.paint(faint, "The SDK: "+r.SDKVerdict()))
	}
	if notice := r.replacementNotice(); notice != "" {
		closing = append(closing, t.paint(faint, notice))
	}
	t.section("", filter(closing, func(line string) bool { return line != "" }))
}

// packagingLines returns the lines on what concerns every program, such as an SDK that cannot be imported.
func (t *terminal) packagingLines(r *Report) []string {
	var lines []string
	for _, group := range groupByRule(r.packagingChanges(), false) {
		summary, _ := group.summary(t.style)
		lines = append(lines, summary...)
	}
	return lines
}

func (t *terminal) hitLines(h hit) []string {
	u := h.use
	lines := []string{t.place(u.File, u.Line, u.Column) + " " + t.paint(levelColors[h.change.Level], h.outcome()+":") + " " + h.change.whatChanged(t.style)}
	// The margin also keeps a program's text from the start of a line, where a CI runner reads commands.
	margin := func(label string) string { return t.paint(faint, fmt.Sprintf("%7s | ", label)) }
	source, suggestion, beforeUse := u.excerpt()
	if source != "" {
		caret := strings.Repeat(" ", utf8.RuneCountInString(terminalText(beforeUse))) + t.paint(levelColors[h.change.Level], "^")
		lines = append(lines, margin(fmt.Sprint(u.Line))+terminalText(source), margin("")+caret)
	}
	switch {
	case suggestion != "" && len(u.Fix) > 0:
		lines = append(lines, margin("fix")+t.paint(green, terminalText(suggestion)))
	case suggestion != "":
		lines = append(lines, margin("perhaps")+terminalText(suggestion))
	}
	if advice := h.advice(t.style); advice != "" {
		lines = append(lines, t.paint(faint, fmt.Sprintf("%7s = ", ""))+advice)
	}
	return lines
}

// place returns "file:line:column:", for the start of a line.
func (t *terminal) place(file string, line, column int) string {
	text := terminalText(place(file, line, column))
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = "./" + text // or a CI runner would take it for a command
	}
	return t.paint(bold, text+":")
}
