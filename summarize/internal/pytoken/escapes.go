package pytoken

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Prefix returns the letters before a string's quote, in lower case.
func (t Token) Prefix() string {
	if t.Kind != String || isQuote(t.Text[0]) {
		return ""
	}
	return strings.ToLower(t.Text[:strings.IndexAny(t.Text, `"'`)])
}

// Inner returns what stands between a string's quotes, with its escapes as written.
func (t Token) Inner() string {
	if t.Kind != String {
		return ""
	}
	text := t.Text[len(t.Prefix()):]
	if len(text) >= 6 && text[1] == text[0] && text[2] == text[0] {
		return text[3 : len(text)-3]
	}
	return text[1 : len(text)-1]
}

// IsPlainString reports whether the token is a string with no prefix, and so holds no code.
func (t Token) IsPlainString() bool { return t.Kind == String && isQuote(t.Text[0]) }

// Value returns a string's text. A \N{...} stays as written, and so does a bad escape.
func (t Token) Value() string {
	text, prefix := withUnixLineEnds(t.Inner()), t.Prefix()
	if !strings.Contains(text, `\`) || strings.Contains(prefix, "r") {
		return text
	}
	var value strings.Builder
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 {
			return value.String() + text
		}
		meaning, length, _ := readEscape(text[at:], prefix == "b")
		value.WriteString(text[:at])
		value.WriteString(meaning)
		text = text[at+length:]
	}
}

// BadEscape returns the offset of the first escape in a string's text that Python refuses, or -1.
// prefix is that of the string.
func BadEscape(text, prefix string) int {
	return findEscape(text, prefix, func(_ string, valid bool) bool { return !valid })
}

// SurrogateEscape is like BadEscape, for an escape such as \ud800, which UTF-8 cannot encode.
func SurrogateEscape(text, prefix string) int {
	return findEscape(text, prefix, func(escape string, _ bool) bool { return len(escape) > len(`\x00`) && surrogate.MatchString(escape) })
}

func findEscape(text, prefix string, wanted func(escape string, valid bool) bool) int {
	if strings.Contains(prefix, "r") {
		return -1
	}
	for from := 0; ; {
		at := strings.IndexByte(text[from:], '\\')
		if at < 0 {
			return -1
		}
		_, length, valid := readEscape(text[from+at:], prefix == "b")
		if wanted(text[from+at:from+at+length], valid) {
			return from + at
		}
		from += at + length
	}
}

var (
	simpleEscapes = map[byte]string{
		'\n': "", '\\': `\`, '\'': "'", '"': `"`, 'a': "\a", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v",
	}
	hexDigitsAfter = map[byte]int{'x': 2, 'u': 4, 'U': 8}
	surrogate      = regexp.MustCompile(`^\\(u|U0000)[dD][89a-fA-F]`)
	namedEscape    = regexp.MustCompile(`^\\N\{[A-Za-z0-9 -]+\}`)
)

// readEscape reads the escape at the start of text. A backslash that starts none stands for itself.
func readEscape(text string, inBytes bool) (meaning string, length int, valid bool) {
	if len(text) < 2 {
		return text, len(text), true
	}
	letter := text[1]
	if meaning, found := simpleEscapes[letter]; found {
		return meaning, 2, true
	}
	switch {
	case letter >= '0' && letter <= '7':
		digits := text[1:min(4, len(text))]
		digits = digits[:len(digits)-len(strings.TrimLeft(digits, "01234567"))]
		code, _ := strconv.ParseUint(digits, 8, 32) // these are octal digits
		return character(code, inBytes), 1 + len(digits), true
	case letter == 'x', !inBytes && (letter == 'u' || letter == 'U'):
		length := 2 + hexDigitsAfter[letter]
		code, err := strconv.ParseUint(text[2:min(length, len(text))], 16, 32)
		if length > len(text) || err != nil || code > unicode.MaxRune {
			return `\`, 1, false
		}
		return character(code, inBytes), length, true
	}
	return `\`, 1, letter != 'N' || inBytes || namedEscape.MatchString(text)
}

func character(code uint64, inBytes bool) string {
	if inBytes {
		return string([]byte{byte(code)})
	}
	return string(rune(code))
}
