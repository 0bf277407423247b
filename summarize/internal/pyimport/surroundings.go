package pyimport

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// syntaxFault adds to an error the class, the function and the member that it is in. A file with an
// error has no tree, so this reads its tokens up to there.
func syntaxFault(source string, err *pysyntax.Error) Fault {
	fault := Fault{Kind: Syntax, Line: err.Line, Reason: err.Reason}
	if err.Unsupported {
		fault.Kind = Unchecked
		return fault
	}
	if source == "" { // it could not be decoded
		return fault
	}
	around := surroundingsOf(source, err.Offset)
	for _, line := range append(around.headers, around.line) {
		fault.enter(line)
	}
	if around.line.Is(0, "@") || len(around.headers) == 0 && around.line.Is(0, "warnings") {
		// The generator puts a deprecation before the definition that it is about.
		if next := nextDefinition.FindStringSubmatch(source[err.Offset:]); next != nil {
			fault.enter(pytoken.Tokens{{Text: next[1]}, {Text: next[2]}})
		}
	}
	fault.Member = cmp.Or(err.Name, around.member(source, err.Offset), fault.Member)
	fault.Class, fault.Function, fault.Member = strings.Clone(fault.Class), strings.Clone(fault.Function), strings.Clone(fault.Member)
	return fault
}

var (
	nextDefinition      = regexp.MustCompile(`(?m)^[ \t]*(def|class) (\w+)`)
	documentedParameter = regexp.MustCompile(`(?m)^\s*:param .*?(\w+):`)
)

// enter notes what the first line of a block says about the code in it.
func (f *Fault) enter(line pytoken.Tokens) {
	switch {
	case len(line) < 2:
	case line.Is(0, "class") && f.Class == "":
		f.Class = line[1].Text
	case line.Is(0, "def") && f.Function == "":
		f.Function = line[1].Text
		if f.Class != "" && !strings.HasPrefix(f.Function, "_") && f.Function != "get" {
			f.Member = f.Function // a property's getter
		}
	case line.Is(0, "if") && line.Is(2, "is"):
		f.Member = line[1].Text
	}
}

// surroundings are the logical lines around an offset.
type surroundings struct {
	headers  []pytoken.Tokens // the first lines of the blocks that it is in
	previous pytoken.Tokens
	line     pytoken.Tokens // up to the offset
}

func surroundingsOf(source string, offset int) surroundings {
	scanner := pytoken.Scanner{Verbatim: true}
	scanner.Reset(source)
	tokens := scanner.Next()
	for tokens != nil && int(tokens[len(tokens)-1].Offset) < offset {
		tokens = scanner.Next()
	}
	if tokens == nil {
		tokens = scanner.Unfinished()
	}
	var s surroundings
	start, end := 0, 0
	for ; end < len(tokens) && int(tokens[end].Offset) <= offset; end++ {
		switch kind := tokens[end].Kind; {
		case kind == pytoken.Newline && int(tokens[end].Offset) < offset:
			s.previous, start = tokens[start:end], end+1
		case kind == pytoken.Indent:
			s.headers, s.previous, start = append(s.headers, s.previous), nil, end+1
		case kind == pytoken.Dedent:
			s.headers, s.previous, start = s.headers[:len(s.headers)-1], nil, end+1
		}
	}
	s.line = tokens[start:end]
	return s
}

// member returns the name that the line itself is about, by the places where the generator writes one.
func (s surroundings) member(source string, offset int) string {
	inClassBody := len(s.headers) > 0 && s.headers[len(s.headers)-1].Is(0, "class")
	isField := func(line pytoken.Tokens) bool { return inClassBody && (line.Is(1, ":") || line.Is(1, "=")) }
	switch line := s.line; {
	case isField(line):
		return line[0].Text
	case line.IsKind(0, pytoken.String) && isField(s.previous):
		return s.previous[0].Text
	case line.IsKind(0, pytoken.String):
		if before := documentedParameter.FindAllStringSubmatch(source[line[0].Offset:offset], -1); before != nil {
			return before[len(before)-1][1]
		}
	case line.Is(0, "def"):
		for i := range slices.Backward(line) {
			if line.Is(i-1, ",") && line.IsKind(i, pytoken.Name) && (line.Is(i+1, ":") || i == len(line)-1) {
				return line[i].Text
			}
		}
	case line.Is(0, "__props__") && line.IsKind(4, pytoken.String): // __props__.__dict__["name"]
		return strings.Trim(line[4].Text, `"'`)
	}
	return ""
}
