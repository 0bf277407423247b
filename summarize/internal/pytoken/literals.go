package pytoken

import (
	"strconv"
	"strings"
)

// isNameByte marks the bytes of names. Every byte outside ASCII counts as a letter.
var isNameByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0x80 || c == '_' || isDigit(byte(c)) || c|0x20 >= 'a' && c|0x20 <= 'z'
	}
	return table
}()

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (s *Scanner) numberEnd() int {
	hex := s.at(s.pos+1)|0x20 == 'x'
	for end := s.pos + 1; ; end++ {
		c := s.at(end)
		exponentSign := (c == '+' || c == '-') && !hex && s.src[end-1]|0x20 == 'e'
		if !isNameByte[c] && c != '.' && !exponentSign {
			return end
		}
	}
}

// nameOrStringEnd finds where the token at start ends. depth counts the f-string fields around it.
func (s *Scanner) nameOrStringEnd(start, depth int) (Kind, int) {
	src, end := s.src, start
	for end < len(src) && isNameByte[src[end]] {
		end++
	}
	if c := s.at(end); c != '"' && c != '\'' {
		return Name, end
	}
	switch strings.ToLower(src[start:end]) {
	case "", "r", "b", "u", "rb", "br":
		return String, s.stringEnd(end)
	case "f", "t", "rf", "fr", "rt", "tr":
		quote := s.quoteAt(end)
		return String, s.templateEnd(end+len(quote), quote, depth)
	}
	return Name, end
}

func (s *Scanner) quoteAt(pos int) string {
	if c := s.src[pos]; s.at(pos+1) == c && s.at(pos+2) == c {
		return s.src[pos : pos+3]
	}
	return s.src[pos : pos+1]
}

// stringEnd is written around strings.Index, because docstrings are most of an SDK's bytes.
func (s *Scanner) stringEnd(open int) int {
	quote := s.quoteAt(open)
	start := open + len(quote)
	for from := start; ; {
		length := strings.Index(s.src[from:], quote)
		if length < 0 {
			return s.unterminated(open)
		}
		end := from + length
		if isEscaped(s.src[start:end]) {
			from = end + 1
			continue
		}
		if len(quote) == 1 && hasBareNewline(s.src[start:end]) {
			return s.unterminated(open)
		}
		return end + len(quote)
	}
}

// isEscaped reports whether what follows text is behind an odd number of backslashes.
func isEscaped(text string) bool {
	escaped := false
	for i := len(text) - 1; i >= 0 && text[i] == '\\'; i-- {
		escaped = !escaped
	}
	return escaped
}

func hasBareNewline(text string) bool {
	for {
		line, rest, found := strings.Cut(text, "\n")
		if !found || !isEscaped(line) {
			return found
		}
		text = rest
	}
}

// templateEnd scans the text of an f-string up to closer: its quote, or "}" in a format spec.
func (s *Scanner) templateEnd(start int, closer string, depth int) int {
	for pos := start; pos < len(s.src); {
		switch c := s.src[pos]; {
		case strings.HasPrefix(s.src[pos:], closer):
			return pos + len(closer)
		case c == '\n' && len(closer) == 1 && closer != "}":
			return s.unterminated(start)
		case c == '\\' && s.at(pos+1) != '{' && s.at(pos+1) != '}', c == '{' && s.at(pos+1) == '{' && closer != "}":
			pos += 2
		case c == '{':
			pos = s.fieldEnd(pos+1, depth+1)
		default:
			pos++
		}
	}
	return s.unterminated(start)
}

// fieldEnd scans an f-string's expression, which since Python 3.12 may hold any string.
func (s *Scanner) fieldEnd(start, depth int) int {
	if depth > MaxBrackets {
		s.fail(start, "f-strings are nested too deeply")
		return len(s.src)
	}
	for pos, brackets := start, 0; pos < len(s.src); {
		switch c := s.src[pos]; {
		case isNameByte[c] || c == '"' || c == '\'':
			_, pos = s.nameOrStringEnd(pos, depth)
			continue
		case c == '}' && brackets == 0:
			return pos + 1
		case c == ':' && brackets == 0:
			return s.templateEnd(pos+1, "}", depth)
		case c == '(' || c == '[' || c == '{':
			brackets++
		case c == ')' || c == ']' || c == '}':
			brackets--
		}
		pos++
	}
	return s.unterminated(start)
}

func (s *Scanner) unterminated(start int) int {
	s.fail(start, "a string is never closed")
	return len(s.src)
}

// Inner returns what stands between a string's quotes, with its escapes as written.
func (t Token) Inner() string {
	if t.Kind != String {
		return ""
	}
	text := t.Text
	for text[0] != '"' && text[0] != '\'' {
		text = text[1:]
	}
	if len(text) >= 6 && text[1] == text[0] && text[2] == text[0] {
		return text[3 : len(text)-3]
	}
	return text[1 : len(text)-1]
}

// IsPlainString reports whether the token is a string with no prefix, and so holds no code.
func (t Token) IsPlainString() bool {
	return t.Kind == String && (t.Text[0] == '"' || t.Text[0] == '\'')
}

// Value returns a string's text. Escapes that Go lacks, such as \N{...}, stay as written.
func (t Token) Value() string {
	text := t.Inner()
	if !strings.Contains(text, `\`) || strings.ContainsAny(t.Text[:strings.IndexAny(t.Text, `"'`)], "rR") {
		return text
	}
	var value strings.Builder
	for {
		plain, rest, found := strings.Cut(text, `\`)
		value.WriteString(plain)
		switch {
		case !found:
			return value.String()
		case strings.HasPrefix(rest, "\n"):
			text = rest[1:]
		case strings.HasPrefix(rest, "'"), strings.HasPrefix(rest, `"`):
			text = rest
		default:
			char, _, tail, err := strconv.UnquoteChar(text[len(plain):], 0)
			if err != nil {
				char, tail = '\\', rest
			}
			value.WriteRune(char)
			text = tail
		}
	}
}
