// Package pytoken splits Python source into statements of tokens, without running it. It knows
// Python's strings, numbers, brackets and indentation, and nothing of its grammar.
package pytoken

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Limits on what is read as Python. The first three are CPython's own.
const (
	maxBrackets  = 200
	MaxIndents   = 99
	maxTemplates = 149
	// MaxTokens bounds one top-level statement, and with it the scanner's memory.
	MaxTokens = 2_000_000
	// MaxName is in bytes.
	MaxName = 1000
)

// BOM is the byte order mark, which may stand before the source.
const BOM = "\ufeff"

// Kind classifies a token.
type Kind uint8

// The kinds. Keywords are names.
const (
	Name Kind = iota + 1
	Number
	String
	Operator
	Newline // the end of a logical line, or a semicolon
	Indent
	Dedent
	TemplateText // the text around the fields of an f-string or a t-string
	TemplateEnd  // the quote that closes one
)

// Token is a piece of the source.
type Token struct {
	// Text shares the source's memory: clone what should outlive it.
	Text string
	// Offset is where the token starts. It counts the source's own bytes if the scanner is Verbatim.
	Offset int32
	// Span is the distance from an opening bracket or an Indent to its partner, or from an f-string
	// to its TemplateEnd. Other tokens have 0.
	Span int32
	Kind Kind
	// NonASCII marks a name that has other characters than ASCII's.
	NonASCII bool
}

// SyntaxError says why the source is not Python.
type SyntaxError struct {
	Offset, Line int
	Reason       string
	// Unsupported says that the source is past a limit that CPython does not have, so it may be valid.
	Unsupported bool
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Scanner yields the top-level statements of a source, one at a time.
type Scanner struct {
	// OnComment, if set, is called with each comment, from its "#" to the end of its line.
	OnComment func(text string)
	// Verbatim keeps all that a parser needs. Line ends stay as they are, a semicolon is an
	// Operator, and the token of an f-string is followed by the tokens of its text and its fields.
	Verbatim bool

	src       string
	lines     Lines
	pos       int
	tokens    Tokens
	brackets  []int // the indexes in tokens of those that are open
	blocks    []block
	templates int // how many f-strings are open
	err       error
}

// Reset starts on a new source, and keeps the scanner's buffers.
func (s *Scanner) Reset(src string) {
	if !s.Verbatim {
		src = withUnixLineEnds(src)
	}
	s.src, s.pos, s.err = src, len(src)-len(strings.TrimPrefix(src, BOM)), nil
	s.lines, s.brackets, s.blocks, s.templates = Lines{Source: src}, s.brackets[:0], s.blocks[:0], 0
	if len(src) > math.MaxInt32 {
		s.giveUp("it has more than 2 GiB")
	}
	if at := strings.IndexByte(src, 0); at >= 0 {
		s.fail(at, "it holds a NUL byte")
	}
}

// Err returns the error that stopped Next, if any.
func (s *Scanner) Err() error { return s.err }

// Next returns the next top-level statement with its indented block, or nil at the end or on an
// error. A decorator or an else clause is a statement of its own. The next call overwrites it.
func (s *Scanner) Next() Tokens {
	s.tokens = s.tokens[:0]
	for s.err == nil {
		depth, more := s.skipToCode()
		if !more || depth.column == 0 && len(s.tokens) > 0 {
			s.dedent(0)
			break
		}
		s.indent(depth)
		s.scanLogicalLine()
	}
	if s.err != nil || len(s.tokens) == 0 {
		return nil
	}
	return s.tokens
}

// Rest returns the source from where the next statement starts. Unless the scanner is Verbatim, its lines end in "\n".
func (s *Scanner) Rest() string { return s.src[s.pos:] }

// RestLine returns the line, from 1, on which Rest starts.
func (s *Scanner) RestLine() int { return s.lines.At(s.pos) }

// Skip passes the first bytes of Rest, which must be whole statements.
func (s *Scanner) Skip(size int) { s.pos += size }

// Unfinished returns the tokens of the statement at which Next failed. Not all its brackets and blocks close.
func (s *Scanner) Unfinished() Tokens { return s.tokens }

// Line returns the line, from 1, on which a token starts. It is quickest for tokens in their order.
func (s *Scanner) Line(token Token) int { return s.lines.At(int(token.Offset)) }

func (s *Scanner) scanLogicalLine() {
	for s.err == nil && s.pos < len(s.src) {
		c := s.src[s.pos]
		if isLineEnd(c) && len(s.brackets) == 0 {
			break
		}
		// Spaces and commas are so common that they skip the call.
		switch c {
		case ' ':
			s.pos = s.spacesEnd(s.pos + 1)
		case ',':
			s.emit(Operator, s.pos+1)
		default:
			s.scanToken()
		}
	}
	if open := len(s.brackets); open > 0 {
		s.fail(int(s.tokens[s.brackets[open-1]].Offset), "a bracket is never closed")
	}
	if len(s.tokens) == 0 || s.tokens[len(s.tokens)-1].Kind != Newline {
		s.emit(Newline, s.pos)
	}
}

// scanToken passes one token, one comment or some white space.
func (s *Scanner) scanToken() {
	switch c := s.src[s.pos]; {
	case isDigit(c) || c == '.' && isDigit(s.at(s.pos+1)):
		s.scanNumber()
	case isNameByte[c] || isQuote(c):
		s.scanNameOrString()
	case c == ' ' || c == '\t' || c == '\f' || isLineEnd(c):
		s.pos = s.spacesEnd(s.pos + 1)
	case c == '#':
		s.skipComment()
	case c == '\\':
		s.skipContinuation()
	default:
		s.scanOperator(c)
	}
}

func (s *Scanner) scanOperator(c byte) {
	end := s.pos + 1
	switch c {
	case ',', '~':
	case '(', '[', '{':
		if len(s.brackets) == maxBrackets {
			s.fail(s.pos, "brackets are nested too deeply")
		}
		s.brackets = append(s.brackets, len(s.tokens))
	case ')', ']', '}':
		s.closeBracket(c)
	case ';':
		if len(s.brackets) > 0 {
			s.fail(s.pos, "a semicolon stands inside brackets")
		}
		if !s.Verbatim {
			s.emit(Newline, end)
			return
		}
	case '.':
		if strings.HasPrefix(s.src[s.pos:], "...") {
			end += 2
		}
	case '*', '/', '<', '>', '-', '+', '%', '&', '|', '^', '@', '=', '!', ':':
		if next := s.at(end); c == '-' && next == '>' || next == c && strings.IndexByte("*/<>", c) >= 0 {
			end++
		}
		if s.at(end) == '=' {
			end++
		}
	default:
		s.fail(s.pos, fmt.Sprintf("unexpected character %q", c))
	}
	s.emit(Operator, end)
}

var openers = [256]string{')': "(", ']': "[", '}': "{"}

func (s *Scanner) closeBracket(c byte) {
	last := len(s.brackets) - 1
	if last < 0 || s.tokens[s.brackets[last]].Text != openers[c] {
		s.fail(s.pos, fmt.Sprintf("%q closes no bracket", c))
		return
	}
	open := s.brackets[last]
	s.brackets = s.brackets[:last]
	s.tokens[open].Span = int32(len(s.tokens) - open)
}

// emit makes a token of the source from the current position to end.
func (s *Scanner) emit(kind Kind, end int) {
	count := len(s.tokens)
	if count == cap(s.tokens) || count == MaxTokens {
		s.makeRoom()
	}
	// Setting each field in place is much faster than append, above all while the collector runs.
	s.tokens = s.tokens[:count+1]
	token := &s.tokens[count]
	token.Text, token.Offset, token.Span, token.Kind, token.NonASCII = s.src[s.pos:end], int32(s.pos), 0, kind, false
	s.pos = end
}

func (s *Scanner) makeRoom() {
	if len(s.tokens) == MaxTokens {
		s.giveUp(fmt.Sprintf("a statement has more than %d tokens", MaxTokens))
	}
	s.tokens = slices.Grow(s.tokens, 1)
}

// at returns a byte of the source, or 0 past its end.
func (s *Scanner) at(pos int) byte {
	if pos < len(s.src) {
		return s.src[pos]
	}
	return 0
}

func (s *Scanner) fail(pos int, reason string) {
	if s.err == nil {
		s.err = &SyntaxError{Offset: pos, Line: LineAt(s.src, pos), Reason: reason}
	}
}

// giveUp stops at a limit of this package.
func (s *Scanner) giveUp(reason string) {
	if s.err == nil {
		s.err = &SyntaxError{Offset: s.pos, Line: LineAt(s.src, s.pos), Reason: reason, Unsupported: true}
	}
}
