package pytoken

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// isNameByte marks the bytes that a name may have. Those outside ASCII are checked afterwards.
var isNameByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || c == '_' || isDigit(byte(c)) || c|0x20 >= 'a' && c|0x20 <= 'z'
	}
	return table
}()

// nameEnd returns where the name at start ends, and whether all of it is ASCII.
func (s *Scanner) nameEnd(start int) (end int, ascii bool) {
	src, bits := s.src, byte(0)
	for end = start; end < len(src) && isNameByte[src[end]]; end++ {
		bits |= src[end]
	}
	return end, bits < utf8.RuneSelf
}

func (s *Scanner) scanNameOrString() {
	end, ascii := s.nameEnd(s.pos)
	name := s.src[s.pos:end]
	if isQuote(s.at(end)) {
		switch strings.ToLower(name) {
		case "", "r", "b", "u", "rb", "br":
			s.emit(String, s.stringEnd(end))
			return
		case "f", "t", "rf", "fr", "rt", "tr":
			s.scanTemplate(end)
			return
		}
	}
	if len(name) > MaxName {
		s.giveUp(fmt.Sprintf("a name has more than %d bytes", MaxName))
	}
	if ascii {
		s.emit(Name, end)
		return
	}
	s.checkName(name)
	s.emit(Name, end)
	s.tokens[len(s.tokens)-1].NonASCII = true
}

func (s *Scanner) checkName(name string) {
	if at := firstInvalidInName(name); at >= 0 {
		char, _ := utf8.DecodeRuneInString(name[at:])
		s.fail(s.pos+at, fmt.Sprintf("unexpected character %q (%U)", char, char))
	}
}

// IsName reports whether text is one name or keyword.
func IsName(text string) bool { return text != "" && firstInvalidInName(text) < 0 }

// firstInvalidInName returns the offset of the first character that Python does not allow, or -1.
// A character must be allowed both as it is written and in its normal form.
func firstInvalidInName(name string) int {
	for at, char := range name {
		if !allowedInName(char, at == 0) {
			return at
		}
		for i, part := range norm.NFKC.String(string(char)) {
			if !allowedInName(part, at+i == 0) {
				return at
			}
		}
	}
	return -1
}

func allowedInName(char rune, first bool) bool {
	switch {
	case unicode.In(char, unicode.Pattern_Syntax, unicode.Noncharacter_Code_Point):
		return false
	case char == '_', unicode.In(char, unicode.L, unicode.Nl, unicode.Other_ID_Start):
		return true
	case unicode.Is(unicode.Cn, char):
		return true // Python may know a newer Unicode than Go does
	}
	return !first && (unicode.In(char, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue) ||
		strings.ContainsRune("\u200c\u200d\u30fb\uff65", char))
}
