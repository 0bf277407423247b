package pysyntax

import (
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// MaxDepth bounds the depth of a tree, so that any walk of it can recurse.
const MaxDepth = 10_000

// Parse reads a file, given as the bytes that are saved. Its error is an [*Error].
func Parse(saved string) (*Module, error) {
	source, codec, err := decode(saved)
	if err != nil {
		return nil, err
	}
	module := &Module{Source: source, encoding: codec}
	err = withParser(source, func(p *parser) {
		p.nodes = new(nodeStore) // the tree keeps these
		for !p.atEnd() {
			module.Body = append(module.Body, p.topLevel()...)
		}
		c := newChecker(p.needsNames)
		for _, statement := range module.Body {
			c.topLevel(statement)
		}
	})
	if err != nil {
		return nil, err
	}
	return module, nil
}

// Decode returns the text of a file as [Module.Source] has it. Its error is an [*Error].
func Decode(saved string) (string, error) {
	source, _, err := decode(saved)
	return source, err
}

// Check is [Parse] for a text from [Decode], with memory for only one top-level statement. It calls
// visit with each, up to the first error. The nodes are reused when visit returns, but not their strings.
func Check(source string, visit func(Stmt)) error {
	needsNames, err := checkStatements(source, newChecker(false), visit)
	if err == nil && needsNames {
		_, err = checkStatements(source, newChecker(true), func(Stmt) {})
	}
	return err
}

func checkStatements(source string, c *checker, visit func(Stmt)) (needsNames bool, err error) {
	err = withParser(source, func(p *parser) {
		for !p.atEnd() {
			p.nodes.reset()
			for _, statement := range p.topLevel() {
				c.topLevel(statement)
				visit(statement)
			}
		}
		needsNames = p.needsNames
	})
	return needsNames, err
}

// ParseExpr reads one expression, such as the text of a quoted annotation. The spans are in text.
func ParseExpr(text string) (Expr, error) {
	// Leading spaces would be an indentation. Line ends in their place keep the offsets.
	start := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	source := strings.Repeat("\n", start) + text[start:]
	var expr Expr
	err := withParser(source, func(p *parser) {
		p.nodes = new(nodeStore)
		expr = p.starExpressions()
		p.expectKind(pytoken.Newline, "the end")
		if !p.atEnd() {
			p.expected("the end")
		}
		newChecker(false).topLevel(expr)
	})
	if err != nil {
		return nil, err
	}
	return expr, nil
}

// IsIdentifier reports whether name can be that of a variable or a module.
func IsIdentifier(name string) bool { return pytoken.IsName(name) && !isKeyword(name) }

// buffers are kept from one file to the next, which takes most allocations out of Check.
type buffers struct {
	scanner pytoken.Scanner
	nodes   nodeStore
}

var bufferPool = sync.Pool{New: func() any { return &buffers{scanner: pytoken.Scanner{Verbatim: true}} }}

// maxPooledSource keeps the pool from holding on to a large source, which old tokens point into.
const maxPooledSource = 1 << 20

func withParser(source string, work func(*parser)) error {
	b := bufferPool.Get().(*buffers)
	if len(source) <= maxPooledSource {
		defer bufferPool.Put(b)
	}
	return catch(source, func() {
		b.scanner.Reset(source)
		p := &parser{source: source, scanner: &b.scanner, nodes: &b.nodes}
		p.nextStatementTokens()
		work(p)
	})
}
