// Package spelling diffs generated Python without the lines that a generator only respelled.
//
// It works on lines, for display, and knows only the common spellings: any other stays in the diff.
// A file's cause does not depend on it.
package spelling

import (
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/linediff"
)

// headerLines is how far down boilerplate is looked for.
const headerLines = 30

var (
	synonyms = strings.NewReplacer("_builtins.", "", "builtins.", "", "Optional[pulumi.Input[", "pulumi.Input[Optional[")
	// inputType matches the ways to name a nested input type.
	inputType = regexp.MustCompile(`pulumi\.InputType\[('[\w.]+')\]|Union\[('[\w.]+'), '[\w.]+Dict'(?:, '[\w.]+')?\]`)
	// boilerplate lines come and go with the generator's version.
	boilerplate = regexp.MustCompile(`^(import (builtins( as _builtins)?|copy|sys)\s*$|from typing import [\w, ]+$|# \*\*\* )`)
)

// Respell returns before with every line that differs from after only in spelling taken from after.
// Its diff against after therefore has the real changes alone, at after's line numbers.
func Respell(before, after []byte) []byte {
	old, current := split(before), split(after)
	var out []byte
	oldAt, newAt := 0, 0
	for _, op := range linediff.Marks(old.plain, current.plain) {
		switch op {
		case linediff.Kept:
			out = append(append(out, current.boilerplate[newAt]...), current.lines[newAt]...)
			oldAt, newAt = oldAt+1, newAt+1
		case linediff.Removed:
			out = append(out, old.lines[oldAt]...)
			oldAt++
		case linediff.Added:
			out = append(out, current.boilerplate[newAt]...)
			newAt++
		}
	}
	return append(out, current.boilerplate[newAt]...)
}

// side is a file's lines without the boilerplate.
type side struct {
	lines []string
	// plain is those lines in one spelling.
	plain []byte
	// boilerplate is what stood before the line with that index.
	boilerplate map[int]string
}

func split(content []byte) side {
	s := side{boilerplate: map[int]string{}}
	number := 0
	for line := range strings.Lines(string(content)) {
		number++
		if number <= headerLines && boilerplate.MatchString(strings.TrimRight(line, "\r\n")) {
			s.boilerplate[len(s.lines)] += line
			continue
		}
		s.lines = append(s.lines, line)
		if strings.Contains(line, "['") {
			line = inputType.ReplaceAllString(line, "$1$2")
		}
		if plain := synonyms.Replace(line); plain != "" {
			line = plain
		}
		s.plain = append(s.plain, line...)
	}
	return s
}
