package markdown

import (
	"regexp"
	"strings"
)

// plainPath matches a path that cannot hold "Fixes #1", a web address or markup, and so needs no
// zero-width spaces. The braces are those of a rename.
const plainPath = `(?:[\pL\pM\pN_.+{}/-]|[\pL\pN/]@)+`

var (
	isPlainPath = regexp.MustCompile(`^` + plainPath + `$`).MatchString
	isPlainLine = regexp.MustCompile(`^- ` + plainPath + `(?: → ` + plainPath + `)? \+\d+ -\d+(?: \(binary\))?$`).MatchString
)

// Path is [Code] that keeps an ordinary path exact.
func Path(path string) string {
	if isPlainPath(path) {
		return "`" + path + "`"
	}
	return Code(path)
}

// Listing is [CodeBlock] for lines of the form "- PATH +ADDED -REMOVED", and keeps ordinary paths exact.
func Listing(lines []string) string {
	safe := make([]string, len(lines))
	for i, line := range lines {
		safe[i] = line
		if !isPlainLine(line) {
			safe[i] = breakTriggersInCode(oneLine(line))
		}
	}
	return fenced(strings.Join(safe, "\n"))
}
