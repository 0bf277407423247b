package mapping

import (
	"go/ast"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// tokenExpression is how an entry spells its token: as a helper's call, or as a string.
type tokenExpression struct {
	node ast.Expr
	// helper is the function that is called, or "" for a string.
	helper string
	// arguments are those before the name, such as the module. A string has one, PACKAGE:MODULE.
	arguments []string
	// name is the class's or the function's.
	name string
}

var (
	identifier   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)
	writtenToken = regexp.MustCompile(`^([\w-]+:[\w/-]+)/\w+:([A-Za-z][A-Za-z0-9]*)$`)
)

// readToken finds the token in an entry's value, which is a struct with a Tok or a helper's call.
func (f *File) readToken(value ast.Expr) *tokenExpression {
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = address.X
	}
	if fields, ok := value.(*ast.CompositeLit); ok {
		value = nil
		for _, field := range fields.Elts {
			pair, ok := field.(*ast.KeyValueExpr)
			if ok && f.text(pair.Key.Pos(), pair.Key.End()) == "Tok" {
				value = pair.Value
			}
		}
	}
	if parts := writtenToken.FindStringSubmatch(stringValue(value)); parts != nil {
		return &tokenExpression{node: value, arguments: parts[1:2], name: parts[2]}
	}
	call, ok := value.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	found := &tokenExpression{node: call, helper: f.text(call.Fun.Pos(), call.Fun.End()), name: stringValue(call.Args[len(call.Args)-1])}
	for _, argument := range call.Args[:len(call.Args)-1] {
		found.arguments = append(found.arguments, f.text(argument.Pos(), argument.End()))
	}
	// An argument that repeats the name, such as a file's, would need a change that we cannot know.
	if !identifier.MatchString(found.name) || slices.Contains(found.arguments, strconv.Quote(lowerFirst(found.name))) {
		return nil
	}
	return found
}

// String returns Go source.
func (t tokenExpression) String() string {
	if t.helper == "" {
		return strconv.Quote(t.arguments[0] + "/" + lowerFirst(t.name) + ":" + t.name)
	}
	return t.helper + "(" + strings.Join(append(slices.Clone(t.arguments), strconv.Quote(t.name)), ", ") + ")"
}

func lowerFirst(word string) string { return strings.ToLower(word[:1]) + word[1:] }

func upperFirst(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
