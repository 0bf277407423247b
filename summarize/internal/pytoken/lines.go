package pytoken

import (
	"cmp"
	"strings"
)

// LineAt returns the line, from 1, of an offset. As in Python, "\n", "\r\n" and "\r" each end a line.
func LineAt(src string, offset int) int {
	before := src[:offset]
	line := 1 + strings.Count(before, "\n")
	if returns := strings.Count(before, "\r"); returns > 0 {
		line += returns - strings.Count(before, "\r\n")
	}
	return line
}

// Lines finds the lines of many offsets, by counting from the one before.
type Lines struct {
	Source         string
	offset, passed int // passed counts the line ends before offset
}

// At returns the line, from 1, of an offset that is not inside a "\r\n".
func (l *Lines) At(offset int) int {
	if offset >= l.offset {
		l.passed += LineAt(l.Source[l.offset:], offset-l.offset) - 1
	} else {
		l.passed -= LineAt(l.Source[offset:], l.offset-offset) - 1
	}
	l.offset = offset
	return l.passed + 1
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func withUnixLineEnds(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// afterCharacter returns the position after the byte at pos, or after the "\r\n" there.
func (s *Scanner) afterCharacter(pos int) int {
	if s.at(pos) == '\r' && s.at(pos+1) == '\n' {
		return pos + 2
	}
	return pos + 1
}

func (s *Scanner) spacesEnd(pos int) int {
	src := s.src
	for pos < len(src) && src[pos] == ' ' {
		pos++
	}
	return pos
}

func (s *Scanner) skipComment() {
	text, _, _ := strings.Cut(s.src[s.pos:], "\n")
	text, _, _ = strings.Cut(text, "\r")
	s.pos += len(text)
	if s.OnComment != nil {
		s.OnComment(text)
	}
}

// skipContinuation passes a backslash and the line end that it hides.
func (s *Scanner) skipContinuation() {
	next := s.afterCharacter(s.pos + 1)
	switch {
	case next >= len(s.src):
		s.fail(s.pos, "the file ends after a backslash")
	case !isLineEnd(s.src[s.pos+1]):
		s.fail(s.pos, "a backslash outside a string must end its line")
	default:
		s.pos = next
	}
}

// indentation measures a line twice: with tab stops every 8 columns, and with a tab as one
// character. Python refuses blocks whose order differs between the two.
type indentation struct{ column, characters int }

type block struct {
	depth       indentation
	indentToken int
}

// skipToCode passes blank lines and comments, and returns the indentation of the next token.
func (s *Scanner) skipToCode() (depth indentation, more bool) {
	continuedAt := 0 // the column of a backslash in the indentation, which counts instead of the token's
	for s.err == nil && s.pos < len(s.src) {
		switch s.src[s.pos] {
		case ' ':
			spaces := s.spacesEnd(s.pos) - s.pos
			depth = indentation{depth.column + spaces, depth.characters + spaces}
			s.pos += spaces
		case '\t':
			depth = indentation{depth.column + 8 - depth.column%8, depth.characters + 1}
			s.pos++
		case '\f':
			depth = indentation{}
			s.pos++
		case '\n', '\r':
			depth, continuedAt = indentation{}, 0
			s.pos++
		case '#':
			s.skipComment()
		case '\\':
			continuedAt = cmp.Or(continuedAt, depth.column)
			s.skipContinuation()
		default:
			return cmp.Or(indentation{continuedAt, continuedAt}, depth), true
		}
	}
	return indentation{}, false
}

func (s *Scanner) blockDepth() indentation {
	if len(s.blocks) == 0 {
		return indentation{}
	}
	return s.blocks[len(s.blocks)-1].depth
}

// indent opens or closes blocks before a line.
func (s *Scanner) indent(depth indentation) {
	deeper := depth.column > s.blockDepth().column
	s.dedent(depth.column)
	outer, last := s.blockDepth(), len(s.tokens)-1
	switch {
	case depth == outer:
	case !deeper && depth.column != outer.column:
		s.fail(s.pos, "the indentation matches no outer block")
	case !deeper || depth.characters <= outer.characters:
		s.fail(s.pos, "the indentation mixes tabs and spaces")
	case last < 1 || s.tokens[last-1].Text != ":":
		s.fail(s.pos, "unexpected indentation")
	case len(s.blocks) == MaxIndents:
		s.fail(s.pos, "blocks are nested too deeply")
	default:
		s.blocks = append(s.blocks, block{depth, len(s.tokens)})
		s.emit(Indent, s.pos)
	}
}

func (s *Scanner) dedent(column int) {
	for s.blockDepth().column > column {
		open := s.blocks[len(s.blocks)-1].indentToken
		s.blocks = s.blocks[:len(s.blocks)-1]
		s.tokens[open].Span = int32(len(s.tokens) - open)
		s.emit(Dedent, s.pos)
	}
}
