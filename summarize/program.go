package summarize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

const (
	programTitle = "Your program"
	gapsTitle    = "Could not be followed"
	gapsAdvice   = "A use may lie behind these places, so check them by hand."
	// sourceWindow is how many characters of a long line are shown, around the use.
	sourceWindow = 160
)

// hit is one use with the finding that it meets.
type hit struct {
	use    Use
	change *Change
}

// hits returns the uses of the findings at a level, by place. The certain uses of breaking changes
// come first, and so do risky warnings.
func (r *Report) hits(level Level) []hit {
	var hits []hit
	for i := range r.Changes {
		if change := &r.Changes[i]; change.Level == level {
			for _, use := range change.Uses {
				hits = append(hits, hit{use, change})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(a.use.File, b.use.File), cmp.Compare(a.use.Line, b.use.Line), cmp.Compare(a.use.Column, b.use.Column))
	})
	first := func(h hit) bool { return h.breaks() || level == LevelWarning && h.change.isRisky() }
	return append(filter(hits, first), filter(hits, func(h hit) bool { return !first(h) })...)
}

func (h hit) breaks() bool { return h.change.Level == LevelBreaking && h.use.Certain }

// outcome says what happens to the line.
func (h hit) outcome() string {
	switch {
	case h.breaks():
		return "breaks"
	case h.change.Level == LevelBreaking:
		return "may break"
	case h.use.Certain:
		return "warning"
	}
	return "possible warning"
}

// place returns "file:line:column", or the file alone for a place with no line.
func place(file string, line, column int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d:%d", file, line, max(column, 1))
}

// excerpt returns the use's line and its suggested form without their indentation, and the text before the use.
func (u Use) excerpt() (source, suggestion, beforeUse string) {
	runes := []rune(u.Source)
	at := min(max(u.Column-1, 0), len(runes))
	indent := len(runes) - len([]rune(strings.TrimLeft(u.Source, " \t")))
	from, dots := min(indent, at), ""
	if len(runes)-from > sourceWindow && at-from > sourceWindow/2 {
		from, dots = at-sourceWindow/2, "…"
	}
	window := func(line string) string {
		shown := []rune(strings.TrimPrefix(line, string(runes[:from])))
		if len(shown) > sourceWindow {
			shown = append(shown[:sourceWindow], '…')
		}
		if len(shown) == 0 {
			return ""
		}
		return dots + string(shown)
	}
	return window(u.Source), window(u.Suggestion), dots + string(runes[from:at])
}

// advice says what to do about the use.
func (h hit) advice(s style) string {
	return strings.TrimSpace(s.sentence(h.change.adviceFor(1)) + " " + s.text(truncate(h.use.Caution)))
}

// packagingChanges are the breaking changes and warnings that affect a program through none of its
// lines, such as a newer Python that the SDK requires.
func (r *Report) packagingChanges() []Change {
	return filter(r.Changes, func(c Change) bool {
		return c.needsAction() && len(c.Uses) == 0 && ruleOf(c.Rule).Aspect == rules.Packaging
	})
}
