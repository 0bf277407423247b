package pysyntax

import (
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

func (p *parser) match() Stmt {
	start := p.offset()
	p.advance()
	node := &Match{Subject: p.itemOrTuple((*parser).starNamedExpression)}
	p.expect(":")
	p.expectKind(pytoken.Newline, "the end of the line")
	p.expectKind(pytoken.Indent, "an indented 'case'")
	for p.kind() != pytoken.Dedent {
		node.Cases = append(node.Cases, p.matchCase())
	}
	p.advance()
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) matchCase() *MatchCase {
	start := p.offset()
	p.expect("case")
	patternStart := p.offset()
	patterns, isSequence := p.sequenceItems()
	if patterns == nil {
		p.expected("a pattern")
	}
	node := &MatchCase{Pattern: patterns[0]}
	if isSequence {
		node.Pattern = &MatchSequence{Span: p.spanFrom(patternStart), Patterns: patterns}
	}
	if p.accept("if") {
		node.Guard = p.namedExpression()
	}
	node.Body = p.block()
	node.Span = p.spanFrom(start)
	return node
}

// sequenceItems reads patterns with commas between them. One pattern without a comma is no sequence.
func (p *parser) sequenceItems() (patterns []Pattern, isSequence bool) {
	for p.atExpression() {
		start := p.offset()
		if p.accept("*") {
			name := captured(p.ident())
			patterns = append(patterns, &MatchStar{Span: p.spanFrom(start), Name: name})
		} else {
			patterns = append(patterns, p.pattern())
		}
		if !p.accept(",") {
			return patterns, len(patterns) > 1
		}
	}
	return patterns, true
}

// captured returns no name for "_", which binds nothing.
func captured(name Ident) Ident {
	if name.Name == "_" {
		return Ident{}
	}
	return name
}

func (p *parser) captureTarget() Ident {
	if p.at("_") {
		p.expected("a name")
	}
	return p.ident()
}

func (p *parser) pattern() Pattern {
	start := p.offset()
	pattern := p.closedPattern()
	if p.at("|") {
		alternatives := []Pattern{pattern}
		for p.accept("|") {
			alternatives = append(alternatives, p.closedPattern())
		}
		pattern = &MatchOr{Span: p.spanFrom(start), Patterns: alternatives}
	}
	if !p.accept("as") {
		return pattern
	}
	name := p.captureTarget()
	return &MatchAs{Span: p.spanFrom(start), Pattern: pattern, Name: name}
}

func (p *parser) closedPattern() Pattern {
	start := p.offset()
	switch {
	case p.accept("("):
		patterns, isSequence := p.sequenceItems()
		p.closeList(")")
		if isSequence {
			return &MatchSequence{Span: p.spanFrom(start), Patterns: patterns}
		}
		if _, starred := patterns[0].(*MatchStar); starred {
			fail(start, misplacedStar)
		}
		return patterns[0]
	case p.accept("["):
		patterns, _ := p.sequenceItems()
		p.closeList("]")
		return &MatchSequence{Span: p.spanFrom(start), Patterns: patterns}
	case p.accept("{"):
		return p.mappingPattern(start)
	case p.at("_") || p.atIdent() && !p.tokens.Is(1, ".") && !p.tokens.Is(1, "("):
		name := captured(p.ident())
		return &MatchAs{Span: p.spanFrom(start), Name: name}
	}
	isName := p.atIdent()
	value := p.patternValue()
	if isName && p.accept("(") {
		return p.classPattern(start, value)
	}
	return &MatchValue{Span: p.spanFrom(start), Value: value}
}

// patternValue reads a literal, or a name with or without dots.
func (p *parser) patternValue() Expr {
	start := p.offset()
	switch {
	case p.atIdent():
		value := p.atom()
		for p.accept(".") {
			attr := p.ident()
			value = &Attribute{Span: p.spanFrom(start), Value: value, Attr: attr}
		}
		return value
	case p.at("-") || p.kind() == pytoken.Number:
		return p.patternNumber(start)
	case !p.at("None") && !p.at("True") && !p.at("False") && p.kind() != pytoken.String:
		p.expected("a pattern")
	}
	value := p.atom()
	if _, formatted := value.(*FString); formatted {
		fail(start, "a pattern cannot be an f-string")
	}
	return value
}

// patternNumber reads 1, -1 or 1+2j.
func (p *parser) patternNumber(start int) Expr {
	negative := p.accept("-")
	firstIsImaginary, value := p.atImaginary(), p.number()
	if negative {
		value = &UnaryOp{Span: p.spanFrom(start), Op: "-", Operand: value}
	}
	op := p.text()
	if !p.accept("+") && !p.accept("-") {
		return value
	}
	if firstIsImaginary || !p.atImaginary() {
		fail(start, "a complex number in a pattern needs a real part and then an imaginary one")
	}
	imaginary := p.number()
	return &BinOp{Span: p.spanFrom(start), Left: value, Op: op, Right: imaginary}
}

func (p *parser) atImaginary() bool { return strings.ContainsAny(p.text(), "jJ") }

func (p *parser) number() Expr {
	if p.kind() != pytoken.Number {
		p.expected("a number")
	}
	return p.atom()
}

func (p *parser) mappingPattern(start int) Pattern {
	node := &MatchMapping{}
	for more := true; more && !p.at("}") && node.Rest.Name == ""; more = p.accept(",") {
		if p.accept("**") {
			node.Rest = p.captureTarget()
			continue
		}
		if p.atIdent() && !p.tokens.Is(1, ".") {
			p.expected("a literal or a dotted name")
		}
		node.Keys = append(node.Keys, p.patternValue())
		p.expect(":")
		node.Patterns = append(node.Patterns, p.pattern())
	}
	p.closeList("}")
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) classPattern(start int, class Expr) Pattern {
	node := &MatchClass{Class: class}
	for more := true; more && !p.at(")"); more = p.accept(",") {
		if node.Attrs != nil || p.tokens.Is(1, "=") {
			node.Attrs = append(node.Attrs, p.ident())
			p.expect("=")
		}
		node.Patterns = append(node.Patterns, p.pattern())
	}
	p.closeList(")")
	node.Span = p.spanFrom(start)
	return node
}
