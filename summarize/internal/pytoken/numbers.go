package pytoken

import (
	"regexp"
	"strings"
)

// maxDigits is CPython's limit for a decimal integer.
const maxDigits = 4300

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// number matches the longest number at the start of a text. It also takes integers with a leading zero.
var number = func() *regexp.Regexp {
	const digits = `\d(?:_?\d)*`
	return regexp.MustCompile(`^(?i:0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|` +
		`(?:` + digits + `(?:\.(?:` + digits + `)?)?|\.` + digits + `)(?:e[-+]?` + digits + `)?j?)`)
}()

func (s *Scanner) scanNumber() {
	end := s.pos
	for isDigit(s.at(end)) {
		end++
	}
	if next := s.at(end); next == '.' || isNameByte[next] {
		end = s.pos + len(number.FindString(s.src[s.pos:]))
	}
	text := s.src[s.pos:end]
	isInteger := strings.Trim(text, "0123456789_") == ""
	switch suffixEnd, _ := s.nameEnd(end); {
	case !mayFollowNumber(text, s.src[end:suffixEnd]):
		s.fail(s.pos, "a number runs into a name")
	case !isInteger || strings.Trim(text, "0_") == "":
	case text[0] == '0':
		s.fail(s.pos, "an integer starts with a zero")
	case len(text)-strings.Count(text, "_") > maxDigits:
		s.fail(s.pos, "an integer has too many digits")
	}
	s.emit(Number, end)
}

// mayFollowNumber reports whether a word may follow a number with no space, as in "1if a else 2".
func mayFollowNumber(number, word string) bool {
	switch word {
	case "", "and", "else", "for", "if", "in", "is", "not":
		return true
	case "or":
		return number != "0" // "0o" starts an octal number
	}
	return false
}
