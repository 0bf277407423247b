package gitpatch

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns a path as git writes it with core.quotePath off: in C-style quotes if it holds a
// quote, a backslash or anything that does not print, and else as it is. It also escapes "##[",
// which GitHub's runner takes for a command anywhere in a line.
func Quote(path string) string {
	if !strings.ContainsFunc(path, needsEscape) && !strings.Contains(path, "##[") {
		return path
	}
	const special, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	quoted := []byte{'"'}
	for len(path) > 0 {
		r, size := utf8.DecodeRuneInString(path)
		if i := strings.IndexRune(special, r); i >= 0 {
			quoted = append(quoted, '\\', letters[i])
		} else if needsEscape(r) || strings.HasPrefix(path, "#[") {
			for _, b := range []byte(path[:size]) {
				quoted = fmt.Appendf(quoted, `\%03o`, b)
			}
		} else {
			quoted = append(quoted, path[:size]...)
		}
		path = path[size:]
	}
	return string(quoted) + `"`
}

func needsEscape(r rune) bool {
	return r == '"' || r == '\\' || r == utf8.RuneError || !unicode.IsPrint(r)
}
