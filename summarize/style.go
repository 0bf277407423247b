package summarize

import "strings"

const (
	// These, in characters, keep a huge default or deprecation text from crowding out other findings.
	maxValueLength  = 300
	maxDetailLength = 1000
	// A line of names ends at whichever of these it reaches first.
	namesPerLine     = 8
	nameBytesPerLine = 140
)

// style escapes text for one format. strong escapes nothing, so that it can wrap the others.
type style struct {
	text, code, strong func(string) string
}

var plainStyle = style{text: terminalText, code: terminalText, strong: func(text string) string { return text }}

// sentence formats one of our own sentences, which marks code with backticks.
func (s style) sentence(text string) string {
	parts := strings.Split(text, "`")
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = s.code(part)
		} else {
			parts[i] = s.text(part)
		}
	}
	return strings.Join(parts, "")
}

func (s style) codes(names []string) []string {
	return mapped(names, func(name string) string { return s.code(truncate(name)) })
}

// nameLines wraps names into lines that each start with the prefix.
func (s style) nameLines(prefix string, names []string) []string {
	return mapped(wrapNames(names), func(line []string) string { return prefix + strings.Join(s.codes(line), ", ") })
}

func wrapNames(names []string) [][]string {
	var lines [][]string
	size := 0
	for _, name := range names {
		last := len(lines) - 1
		if last < 0 || len(lines[last]) == namesPerLine || size+len(name) > nameBytesPerLine {
			lines, last, size = append(lines, nil), last+1, 0
		}
		lines[last], size = append(lines[last], name), size+len(name)
	}
	return lines
}

func truncate(value string) string { return truncateTo(maxValueLength, value) }

func truncateTo(length int, value string) string {
	if runes := []rune(value); len(runes) > length {
		return string(runes[:length]) + "…"
	}
	return value
}
