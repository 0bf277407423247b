package pysyntax

import (
	"errors"
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// parser descends through the grammar, with a method for each rule. It never goes back: where one
// token does not decide, it looks ahead in the line.
type parser struct {
	source  string
	scanner *pytoken.Scanner
	nodes   *nodeStore
	tokens  pytoken.Tokens // from the current one to the end of its top-level statement
	end     int            // where the last token with text ended
	depth   int
	// needsNames says that the source has global, nonlocal or __debug__. Only these make the checker
	// keep a table of each scope's names.
	needsNames bool
}

// endOfFile is the kind of the token after the last.
const endOfFile pytoken.Kind = 0

func (p *parser) text() string       { return p.tokens[0].Text }
func (p *parser) kind() pytoken.Kind { return p.tokens[0].Kind }
func (p *parser) offset() int        { return int(p.tokens[0].Offset) }
func (p *parser) atEnd() bool        { return p.kind() == endOfFile }

func (p *parser) at(text string) bool { return p.text() == text }

// spanFrom returns the span from start to the end of the last token that was passed.
func (p *parser) spanFrom(start int) Span { return Span{start, p.end} }

func (p *parser) advance() {
	if token := &p.tokens[0]; token.Text != "" {
		p.end = int(token.Offset) + len(token.Text)
	}
	if len(p.tokens) == 1 {
		p.nextStatementTokens()
		return
	}
	p.tokens = p.tokens[1:]
}

func (p *parser) nextStatementTokens() {
	p.tokens = p.scanner.Next()
	if err, failed := errors.AsType[*pytoken.SyntaxError](p.scanner.Err()); failed {
		panic(&Error{Offset: err.Offset, Reason: err.Reason, Unsupported: err.Unsupported})
	}
	if p.tokens == nil {
		p.tokens = pytoken.Tokens{{Kind: endOfFile, Offset: int32(len(p.source))}}
	}
}

// accept passes the current token if it has the given text.
func (p *parser) accept(text string) bool {
	if p.tokens[0].Text != text {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("'" + text + "'")
	}
}

func (p *parser) expectKind(kind pytoken.Kind, description string) {
	if p.kind() != kind {
		p.expected(description)
	}
	p.advance()
}

func (p *parser) expected(what string) {
	switch p.kind() {
	case pytoken.Newline:
		fail(p.offset(), "expected %s before the end of the line", what)
	case endOfFile:
		fail(p.end, "expected %s before the end of the file", what)
	case pytoken.Indent, pytoken.Dedent:
		fail(p.offset(), "expected %s, and not another indentation", what)
	case pytoken.String:
		fail(p.offset(), "expected %s, and not a string", what)
	default:
		fail(p.offset(), "expected %s, and not '%.40s'", what, p.text())
	}
}

// descend counts a step of recursion that no bracket or block bounds. The caller undoes it.
func (p *parser) descend() {
	p.depth++
	checkDepth(p.depth, p.offset())
}

func checkDepth(depth, offset int) {
	if depth > MaxDepth {
		panic(&Error{Offset: offset, Reason: fmt.Sprintf("the code is nested more than %d deep", MaxDepth), Unsupported: true})
	}
}

func (p *parser) atIdent() bool { return p.kind() == pytoken.Name && !isKeyword(p.text()) }

func (p *parser) ident() Ident {
	if !p.atIdent() {
		p.expected("a name")
	}
	return p.takeIdent()
}

// takeIdent passes a token that is known to be an identifier.
func (p *parser) takeIdent() Ident {
	start, name := p.offset(), p.text()
	if p.tokens[0].NonASCII {
		name = norm.NFKC.String(name) // as Python compares names
	}
	if name == debugName {
		p.needsNames = true
	}
	p.advance()
	return Ident{Span: p.spanFrom(start), Name: name}
}

func isKeyword(name string) bool {
	switch name {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif",
		"else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or",
		"pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

// atExpression reports whether the current token can start an expression, or a starred one.
func (p *parser) atExpression() bool {
	switch p.text() {
	case "(", "[", "{", "-", "+", "~", "*", "...", "None", "True", "False", "not", "lambda", "await":
		return true
	}
	return p.kind() == pytoken.String || p.kind() == pytoken.Number || p.atIdent()
}
