package pytoken

import "strings"

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func (s *Scanner) quoteAt(pos int) string {
	if c := s.src[pos]; s.at(pos+1) == c && s.at(pos+2) == c {
		return s.src[pos : pos+3]
	}
	return s.src[pos : pos+1]
}

var mayEndString = [256]bool{'"': true, '\'': true, '\\': true, '\n': true, '\r': true}

// stringEnd returns the position after the string whose quote is at open.
func (s *Scanner) stringEnd(open int) int {
	quote := s.quoteAt(open)
	if len(quote) == 3 {
		return s.longStringEnd(open+len(quote), quote)
	}
	for src, pos := s.src, open+1; pos < len(src); pos++ {
		c := src[pos]
		if !mayEndString[c] {
			continue
		}
		if c == quote[0] {
			return pos + 1
		}
		if isLineEnd(c) {
			break
		}
		if c == '\\' {
			pos = s.afterCharacter(pos+1) - 1
		}
	}
	s.fail(open, neverClosed)
	return len(s.src)
}

const neverClosed = "a string is never closed"

// longStringEnd searches for the quote and then looks back for backslashes. That is much faster
// than a loop over the bytes, and docstrings are most of an SDK.
func (s *Scanner) longStringEnd(start int, quote string) int {
	for from := start; ; {
		length := strings.Index(s.src[from:], quote)
		if length < 0 {
			s.fail(start, neverClosed)
			return len(s.src)
		}
		end := from + length
		if !isEscaped(s.src[start:end]) {
			return end + len(quote)
		}
		from = end + 1
	}
}

// isEscaped reports whether what follows text is behind an odd number of backslashes.
func isEscaped(text string) bool { return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 }

// template is an f-string or a t-string that is being scanned.
type template struct {
	start int
	quote string
	raw   bool
}

// maxFieldDepth is how deep CPython lets fields stand in the format specs of other fields.
const maxFieldDepth = 3

// scanTemplate scans the f-string or t-string whose quote is at open.
func (s *Scanner) scanTemplate(open int) {
	t := template{start: s.pos, quote: s.quoteAt(open), raw: strings.ContainsAny(s.src[s.pos:open], "rR")}
	if s.templates == maxTemplates {
		s.fail(s.pos, "f-strings are nested too deeply")
	}
	first := len(s.tokens)
	s.emit(String, open+len(t.quote))
	s.templates++
	s.scanTemplateText(t, 0)
	s.templates--
	if s.err != nil {
		return
	}
	s.emit(TemplateEnd, s.pos+len(t.quote))
	if !s.Verbatim {
		s.tokens = s.tokens[:first+1]
	}
	s.tokens[first].Text, s.tokens[first].Span = s.src[t.start:s.pos], int32(len(s.tokens)-1-first)
}

// scanTemplateText stops at the closing quote or, in a format spec, at the "}" of the field.
// depth counts the fields around the text.
func (s *Scanner) scanTemplateText(t template, depth int) {
	bracesEscape := depth == 0 // CPython also reads "{{" as text in a format spec, once that has had a field
	for end := s.pos; s.err == nil; {
		c := s.at(end)
		atQuote := c == t.quote[0] && strings.HasPrefix(s.src[end:], t.quote)
		switch {
		case end >= len(s.src), isLineEnd(c) && len(t.quote) == 1:
			s.fail(t.start, neverClosed)
		case atQuote && depth > 0:
			s.fail(end, "a field of an f-string is never closed")
		case atQuote, c == '}' && depth > 0:
			s.emit(TemplateText, end)
			return
		case c == '\\':
			end = s.templateEscapeEnd(t, end)
		case (c == '{' || c == '}') && s.at(end+1) == c && bracesEscape:
			end += 2
		case c == '{':
			s.emit(TemplateText, end)
			s.scanField(t, depth+1)
			end, bracesEscape = s.pos, true
		case c == '}':
			s.fail(end, "an f-string has a single '}'")
		default:
			end++
		}
	}
}

func (s *Scanner) templateEscapeEnd(t template, backslash int) int {
	switch next := s.at(backslash + 1); {
	case next == '{' || next == '}':
		return backslash + 1 // a backslash does not escape a brace
	case next == 'N' && !t.raw:
		return backslash + max(len(`\N`), len(namedEscape.FindString(s.src[backslash:])))
	}
	return s.afterCharacter(backslash + 1)
}

// scanField scans from a field's "{" to its "}". Since Python 3.12 it may hold any tokens.
func (s *Scanner) scanField(t template, depth int) {
	if depth > maxFieldDepth {
		s.fail(s.pos, "the fields of an f-string are nested too deeply")
	}
	outside := len(s.brackets)
	s.scanOperator('{')
	for s.err == nil && len(s.brackets) > outside {
		switch {
		case s.pos >= len(s.src):
			s.fail(t.start, neverClosed)
		case s.src[s.pos] == ':' && len(s.brackets) == outside+1:
			s.emit(Operator, s.pos+1)
			s.scanTemplateText(t, depth)
		default:
			s.scanToken()
		}
	}
}
