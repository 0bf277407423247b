package pyapi

import (
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// nextStatement is [pytoken.Scanner.Next] without the tokens that formatters add when they break
// a line: a comma before a closing bracket, and parentheses around a whole expression.
func nextStatement(scanner *pytoken.Scanner) pytoken.Tokens {
	tokens := scanner.Next()
	found := false
	for i := range tokens {
		if tokens[i].Kind != pytoken.Operator || tokens[i].Span == 0 {
			continue
		}
		end := tokens.After(i) - 1
		wraps := wrapsExpression(tokens, i)
		if tokens.Is(end-1, ",") && !isOneTuple(tokens, i) {
			tokens[end-1].Kind, found = 0, true
		}
		if wraps {
			tokens[i].Kind, tokens[end].Kind, found = 0, 0, true
		}
	}
	if !found {
		return tokens
	}
	return withoutDropped(tokens)
}

// withoutDropped removes the tokens whose Kind was set to 0, and corrects the spans of the others.
func withoutDropped(tokens pytoken.Tokens) pytoken.Tokens {
	type bracket struct{ newStart, oldEnd int }
	var open []bracket
	kept := tokens[:0]
	for i, token := range tokens {
		if last := len(open) - 1; last >= 0 && open[last].oldEnd == i {
			kept[open[last].newStart].Span = int32(len(kept) - open[last].newStart)
			open = open[:last]
		}
		if token.Kind == 0 {
			continue
		}
		if token.Span > 0 {
			open = append(open, bracket{len(kept), i + int(token.Span)})
		}
		kept = append(kept, token)
	}
	return kept
}

// wrapsExpression reports whether the bracket at open is a parenthesis that changes no meaning.
func wrapsExpression(tokens pytoken.Tokens, open int) bool {
	if open == 0 || tokens[open].Text != "(" || tokens[open].Span == 1 {
		return false
	}
	switch tokens[open-1].Text {
	case "import":
		return true
	case "=", ":", "->", "return", "if", "elif", "assert":
	default:
		return false
	}
	next := tokens.After(open)
	endsExpression := tokens.IsKind(next, pytoken.Newline) || tokens.Is(next, ":") || tokens.Is(next, "=") || tokens.Is(next, ",") || tokens.Is(next, ")")
	_, _, isTuple := tokens.Inside(open).Cut(",")
	_, _, isGenerator := tokens.Inside(open).Cut("for")
	return endsExpression && !isTuple && !isGenerator
}

// isOneTuple reports whether the bracket at open, which ends in a comma, is a tuple such as (1,).
func isOneTuple(tokens pytoken.Tokens, open int) bool {
	_, rest, _ := tokens.Inside(open).Cut(",")
	isCall := tokens.IsKind(open-1, pytoken.Name) && !tokens.Is(open-1, "in") && !tokens.Is(open-1, "return") || tokens.Is(open-1, ")") || tokens.Is(open-1, "]")
	return tokens[open].Text == "(" && len(rest) == 0 && !isCall
}

var unescapeQuotes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`)

// plainString quotes the inside of a string literal in one way, whichever quotes it had.
func plainString(inner string) string {
	inner = unescapeQuotes.Replace(inner)
	if !strings.Contains(inner, "'") {
		return "'" + inner + "'"
	}
	return `"` + strings.ReplaceAll(inner, `"`, `\"`) + `"`
}

// plainNumber spells a number in one way: formatters change its case, and drop an exponent's plus sign.
func plainNumber(text string) string { return strings.Replace(strings.ToLower(text), "e+", "e", 1) }
