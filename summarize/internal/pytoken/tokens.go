package pytoken

import (
	"iter"
	"strings"
)

// Tokens is a run of tokens in which every bracket and block that opens also closes.
type Tokens []Token

// Is reports whether there is a token at i with the given text.
func (ts Tokens) Is(i int, text string) bool { return i >= 0 && i < len(ts) && ts[i].Text == text }

// IsKind reports whether there is a token at i of the given kind.
func (ts Tokens) IsKind(i int, kind Kind) bool { return i >= 0 && i < len(ts) && ts[i].Kind == kind }

// After returns the index after the token at i, or after the bracket or block that it opens.
func (ts Tokens) After(i int) int { return i + int(ts[i].Span) + 1 }

// Inside returns the contents of the bracket or block that opens at i.
func (ts Tokens) Inside(i int) Tokens { return ts[i+1 : i+int(ts[i].Span)] }

// Cut splits around the first token outside brackets that has the given text.
func (ts Tokens) Cut(text string) (before, after Tokens, found bool) {
	for i := 0; i < len(ts); i = ts.After(i) {
		if ts[i].Text == text {
			return ts[:i], ts[i+1:], true
		}
	}
	return ts, nil, false
}

// Split yields the parts between separators outside brackets. A trailing separator adds no part.
func (ts Tokens) Split(separator string) iter.Seq[Tokens] {
	return func(yield func(Tokens) bool) {
		for rest := ts; len(rest) > 0; {
			var part Tokens
			part, rest, _ = rest.Cut(separator)
			if !yield(part) {
				return
			}
		}
	}
}

// Statements yields the statements of a block, each with its Newline and its own block.
func (ts Tokens) Statements() iter.Seq[Tokens] {
	return func(yield func(Tokens) bool) {
		for rest := ts; len(rest) > 0; {
			end := min(rest.lineEnd()+1, len(rest))
			if rest.IsKind(end, Indent) {
				end = rest.After(end)
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// Parts returns a statement's first line, without its Newline, and the block under it.
func (ts Tokens) Parts() (head, block Tokens) {
	end := ts.lineEnd()
	if ts.IsKind(end+1, Indent) {
		return ts[:end], ts.Inside(end + 1)
	}
	return ts[:end], nil
}

func (ts Tokens) lineEnd() int {
	i := 0
	for i < len(ts) && ts[i].Kind != Newline {
		i = ts.After(i)
	}
	return i
}

// String spells an expression on one line, the same however the source spaced it.
func (ts Tokens) String() string {
	var text strings.Builder
	for i, token := range ts {
		if i > 0 && needsSpace(ts[i-1], token) {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	return text.String()
}

func needsSpace(left, right Token) bool {
	if left.Text == "," || left.Text == ":" || isInfix(left) || isInfix(right) {
		return true
	}
	return left.Kind != Operator && right.Kind != Operator
}

func isInfix(token Token) bool {
	return token.Text == "or" || token.Text == "and" || token.Text == "|" || token.Text == "if" || token.Text == "else"
}
