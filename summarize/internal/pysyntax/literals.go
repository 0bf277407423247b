package pysyntax

import (
	"strings"
	"unicode/utf8"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// strings reads literals that stand side by side, as a Str or an FString.
func (p *parser) strings() Expr {
	start, family := p.offset(), familyOf(p.tokens[0].Prefix())
	literals := p.nodes.literalLists.start()
	var formatted *FString
	for p.kind() == pytoken.String {
		token, prefix := p.tokens[0], p.tokens[0].Prefix()
		if other := familyOf(prefix); other != family {
			fail(p.offset(), "%s cannot be joined with %s", family, other)
		}
		p.advance()
		if !strings.ContainsAny(prefix, "ft") {
			checkLiteral(token, prefix)
			p.nodes.literalLists.push(token)
			continue
		}
		if formatted == nil {
			formatted = &FString{Template: family == templateFamily}
		}
		formatted.Fields = append(formatted.Fields, p.fields(prefix)...)
		p.advance()
	}
	taken := p.nodes.literalLists.take(literals)
	if formatted == nil {
		return p.nodes.strs.add(Str{Span: p.spanFrom(start), Bytes: family == bytesFamily, Literals: taken})
	}
	formatted.Span = p.spanFrom(start)
	return formatted
}

// The families of literals. Only those of one family can be joined.
const (
	textFamily     = "a string"
	bytesFamily    = "bytes"
	templateFamily = "a t-string"
)

func familyOf(prefix string) string {
	switch prefix {
	case "b", "br", "rb":
		return bytesFamily
	case "t", "tr", "rt":
		return templateFamily
	}
	return textFamily
}

func checkLiteral(token pytoken.Token, prefix string) {
	checkEscapes(token, prefix)
	if familyOf(prefix) == bytesFamily && strings.ContainsFunc(token.Text, func(char rune) bool { return char >= utf8.RuneSelf }) {
		fail(int(token.Offset), "bytes have a character outside ASCII")
	}
}

func checkEscapes(token pytoken.Token, prefix string) {
	if at := pytoken.BadEscape(token.Text, prefix); at >= 0 {
		fail(int(token.Offset)+at, "a string has a bad %s escape", token.Text[at:at+2])
	}
}

// fields reads the text of an f-string or of a format spec. It has a TemplateText, which may be
// empty, before and after each field.
func (p *parser) fields(prefix string) []*Field {
	var fields []*Field
	for {
		checkEscapes(p.tokens[0], prefix)
		p.advance()
		if !p.at("{") {
			return fields
		}
		fields = append(fields, p.field(prefix))
	}
}

func (p *parser) field(prefix string) *Field {
	start := p.offset()
	for i, end := 1, int(p.tokens[0].Span); i < end && !p.tokens.Is(i, ":"); i = p.tokens.After(i) {
		if p.tokens.Is(i, "lambda") { // its colon would start the format spec
			fail(start, "a lambda in an f-string needs parentheses")
		}
	}
	p.advance()
	field := &Field{Value: p.assignedValue()}
	field.Echo = p.accept("=")
	if p.accept("!") {
		field.Conversion = p.text()
		if p.offset() != p.end || !p.at("r") && !p.at("s") && !p.at("a") {
			fail(p.offset(), "the '!' in a field needs r, s or a right after it")
		}
		p.advance()
	}
	if p.accept(":") {
		field.Spec = p.fields(prefix)
	}
	p.expect("}")
	field.Span = p.spanFrom(start)
	return field
}
