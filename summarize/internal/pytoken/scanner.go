// Package pytoken splits Python source into statements of tokens, without running it. It knows
// Python's strings, brackets and indentation, and nothing of its grammar.
package pytoken

import (
	"fmt"
	"strings"
)

// Limits on what is read as Python. The first two are CPython's own.
const (
	MaxBrackets = 200
	MaxIndents  = 100
	// MaxTokens bounds one top-level statement, and with it the scanner's memory.
	MaxTokens = 2_000_000
	// MaxName is in bytes.
	MaxName = 1000
)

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
)

// Token is a piece of the source.
type Token struct {
	// Text shares the source's memory: clone what should outlive it.
	Text string
	// Span is the distance from an opening bracket or an Indent to its partner, else 0.
	Span int32
	Kind Kind
}

// SyntaxError says why the source is not Python.
type SyntaxError struct {
	Line   int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Scanner yields the top-level statements of a source, one at a time.
type Scanner struct {
	// OnComment, if set, is called with each comment, from its "#" to the end of its line.
	OnComment func(text string)

	src      string
	pos      int
	tokens   Tokens
	brackets []int
	blocks   []block
	err      error
}

type block struct{ column, indentToken int }

// Reset starts on a new source, and keeps the scanner's buffers.
func (s *Scanner) Reset(src string) {
	src = strings.TrimPrefix(src, "\ufeff")
	if strings.Contains(src, "\r") {
		src = strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
	}
	s.src, s.pos, s.err = src, 0, nil
	s.brackets, s.blocks = s.brackets[:0], s.blocks[:0]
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
		column, more := s.skipToCode()
		if !more || column == 0 && len(s.tokens) > 0 {
			s.dedent(0)
			break
		}
		s.indent(column)
		s.scanLogicalLine()
	}
	if s.err != nil || len(s.tokens) == 0 {
		return nil
	}
	return s.tokens
}

// skipToCode passes blank lines and comments, and returns the column of the next token.
func (s *Scanner) skipToCode() (column int, more bool) {
	for s.pos < len(s.src) {
		switch s.src[s.pos] {
		case ' ':
			column++
		case '\t':
			column += 8 - column%8
		case '\n', '\f':
			column = 0
		case '#':
			s.skipComment()
			continue
		default:
			return column, true
		}
		s.pos++
	}
	return 0, false
}

func (s *Scanner) skipComment() {
	text, _, _ := strings.Cut(s.src[s.pos:], "\n")
	s.pos += len(text)
	if s.OnComment != nil {
		s.OnComment(text)
	}
}

func (s *Scanner) blockColumn() int {
	if len(s.blocks) == 0 {
		return 0
	}
	return s.blocks[len(s.blocks)-1].column
}

func (s *Scanner) indent(column int) {
	switch last := len(s.tokens) - 1; {
	case column <= s.blockColumn():
		s.dedent(column)
		if column != s.blockColumn() {
			s.fail(s.pos, "the indentation matches no outer block")
		}
	case last < 1 || s.tokens[last-1].Text != ":":
		s.fail(s.pos, "unexpected indentation")
	case len(s.blocks) == MaxIndents:
		s.fail(s.pos, "blocks are nested too deeply")
	default:
		s.blocks = append(s.blocks, block{column, len(s.tokens)})
		s.tokens = append(s.tokens, Token{Kind: Indent})
	}
}

func (s *Scanner) dedent(column int) {
	for s.blockColumn() > column {
		open := s.blocks[len(s.blocks)-1].indentToken
		s.blocks = s.blocks[:len(s.blocks)-1]
		s.tokens[open].Span = int32(len(s.tokens) - open)
		s.tokens = append(s.tokens, Token{Kind: Dedent})
	}
}

func (s *Scanner) scanLogicalLine() {
	for s.err == nil && s.pos < len(s.src) {
		switch c := s.src[s.pos]; {
		case c == ' ' || c == '\t' || c == '\f':
			s.pos++
			for s.at(s.pos) == ' ' {
				s.pos++
			}
		case isDigit(c) || c == '.' && isDigit(s.at(s.pos+1)):
			s.emit(Number, s.numberEnd())
		case isNameByte[c] || c == '"' || c == '\'':
			s.emit(s.nameOrStringEnd(s.pos, 0))
		case c == '\n':
			s.pos++
			if len(s.brackets) == 0 {
				s.endLine()
				return
			}
		case c == '#':
			s.skipComment()
		case c == '\\' && s.at(s.pos+1) == '\n':
			s.pos += 2
		default:
			s.scanOperator(c)
		}
	}
	if len(s.brackets) > 0 {
		s.fail(s.pos, "a bracket is never closed")
	}
	s.endLine()
}

func (s *Scanner) endLine() {
	if len(s.tokens) == 0 || s.tokens[len(s.tokens)-1].Kind != Newline {
		s.tokens = append(s.tokens, Token{Kind: Newline})
	}
}

func (s *Scanner) scanOperator(c byte) {
	end := s.pos + 1
	switch c {
	case ',', '~':
	case '(', '[', '{':
		if len(s.brackets) == MaxBrackets {
			s.fail(s.pos, "brackets are nested too deeply")
		}
		s.brackets = append(s.brackets, len(s.tokens))
	case ')', ']', '}':
		s.closeBracket(c)
	case ';':
		if len(s.brackets) > 0 {
			s.fail(s.pos, "a semicolon stands inside brackets")
		}
		s.emit(Newline, end)
		return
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

func (s *Scanner) emit(kind Kind, end int) {
	if len(s.tokens) >= MaxTokens {
		s.fail(s.pos, fmt.Sprintf("a statement has more than %d tokens", MaxTokens))
	}
	if end-s.pos > MaxName && kind == Name {
		s.fail(s.pos, fmt.Sprintf("a name has more than %d bytes", MaxName))
	}
	s.tokens = append(s.tokens, Token{Text: s.src[s.pos:end], Kind: kind})
	s.pos = end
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
		s.err = &SyntaxError{Line: 1 + strings.Count(s.src[:pos], "\n"), Reason: reason}
	}
}
