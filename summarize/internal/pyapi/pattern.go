package pyapi

import (
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// A pattern is a Python statement with holes:
//
//	NAME, OTHER   a name, the same one wherever the hole recurs
//	CLASS         a dotted name
//	EXPR          an expression, up to the pattern's next token
//	BLOCK         the statements of a block, each of which is matched in its turn
//	EACH(p)       any number of p, separated by commas, each with holes of its own
//
// Inside a string, NAME is that name, WIRE is that name in the provider's spelling, TEXT is
// captured, and ANY is not. Quotes of any kind match each other.
type pattern []element

type element struct {
	hole  hole
	token pytoken.Token
	// parts alternate between a string's fixed text and its holes.
	parts []string
	each  pattern
}

type hole uint8

const (
	fixed hole = iota
	nameHole
	otherHole
	classHole
	exprHole
	blockHole
	eachHole
	stringHole
)

var (
	holes       = map[string]hole{"NAME": nameHole, "OTHER": otherHole, "CLASS": classHole, "EXPR": exprHole, "BLOCK": blockHole, "EACH": eachHole}
	stringHoles = regexp.MustCompile(`NAME|WIRE|TEXT|ANY`)
)

// captures are what the holes matched.
type captures struct {
	name, other, text string
	expr, each, block pytoken.Tokens
	// statement is all that the pattern matched.
	statement pytoken.Tokens
	// count is how many items EACH matched.
	count int
}

func compile(source string) pattern {
	var scanner pytoken.Scanner
	scanner.Reset(source)
	tokens := scanner.Next()
	if tokens == nil {
		panic("bad pattern " + source)
	}
	return compileTokens(tokens)
}

func compileTokens(tokens pytoken.Tokens) pattern {
	var p pattern
	for i := 0; i < len(tokens); i++ {
		e := element{hole: holes[tokens[i].Text], token: tokens[i]}
		switch {
		case e.hole == eachHole:
			e.each = compileTokens(tokens.Inside(i + 1))
			i = tokens.After(i+1) - 1
		case e.hole == blockHole:
			i++ // its Newline
		case e.token.Kind == pytoken.String:
			e.hole = stringHole
			text, from := e.token.Inner(), 0
			for _, at := range stringHoles.FindAllStringIndex(text, -1) {
				e.parts = append(e.parts, text[from:at[0]], text[at[0]:at[1]])
				from = at[1]
			}
			e.parts = append(e.parts, text[from:])
		}
		p = append(p, e)
	}
	return p
}

// match reports whether the pattern covers all of tokens.
func (p pattern) match(tokens pytoken.Tokens, c *captures) bool {
	// Most patterns fail in their first words, which is quicker to find than to clear the captures.
	for i := 0; i < len(p) && p[i].hole == fixed; i++ {
		if !tokens.Is(i, p[i].token.Text) {
			return false
		}
	}
	*c = captures{statement: tokens}
	at := 0
	for i := range p {
		if at >= len(tokens) {
			return false
		}
		e, token, end := &p[i], &tokens[at], at+1
		var ok bool
		switch e.hole {
		case fixed:
			ok = token.Kind == e.token.Kind && token.Text == e.token.Text
		case nameHole:
			ok = token.Kind == pytoken.Name && bind(&c.name, token.Text)
		case otherHole:
			ok = token.Kind == pytoken.Name && bind(&c.other, token.Text)
		case stringHole:
			ok = e.matchString(*token, c)
		case classHole:
			end = dottedEnd(tokens, at)
			if p[i+1].token.Text == "." && end-at > 2 {
				end -= 2
			}
			ok = end > at
		case exprHole:
			end = runEnd(tokens, at, p[i+1].token)
			c.expr, ok = tokens[at:end], end > at
		case blockHole:
			end = at - 1 + int(tokens[at-1].Span)
			c.block, ok = tokens[at:end], true
		case eachHole:
			end = runEnd(tokens, at, p[i+1].token)
			c.each = tokens[at:end]
			c.count, ok = e.each.matchEach(c.each)
		}
		if !ok {
			return false
		}
		at = end
	}
	return at == len(tokens)
}

func (p pattern) matchEach(tokens pytoken.Tokens) (count int, ok bool) {
	var c captures
	for ; len(tokens) > 0; count++ {
		var part pytoken.Tokens
		part, tokens, _ = tokens.Cut(",")
		if !p.match(part, &c) {
			return 0, false
		}
	}
	return count, true
}

// runEnd finds stop, or else the end of the bracket or line that holds at.
func runEnd(tokens pytoken.Tokens, at int, stop pytoken.Token) int {
	for ; at < len(tokens); at = tokens.After(at) {
		if text := tokens[at].Text; text == stop.Text || text == ")" || text == "]" || text == "}" || tokens[at].Kind >= pytoken.Newline {
			break
		}
	}
	return at
}

func bind(slot *string, value string) bool {
	if *slot == "" {
		*slot = value
	}
	return *slot == value
}

func (e *element) matchString(token pytoken.Token, c *captures) bool {
	if token.Kind != pytoken.String || token.IsPlainString() != e.token.IsPlainString() {
		return false
	}
	rest, ok := strings.CutPrefix(token.Value(), e.parts[0])
	for i := 1; ok && i < len(e.parts); i += 2 {
		var value string
		if i+2 == len(e.parts) {
			value, ok = strings.CutSuffix(rest, e.parts[i+1])
			rest = ""
		} else {
			value, rest, ok = strings.Cut(rest, e.parts[i+1])
		}
		switch e.parts[i] {
		case "NAME":
			ok = ok && bind(&c.name, value)
		case "WIRE":
			ok = ok && (value == c.name || api.Normalize(value) == api.Normalize(c.name))
		case "TEXT":
			c.text = value
		}
		ok = ok && (token.IsPlainString() || !strings.Contains(value, "{"))
	}
	return ok && rest == ""
}
