package pytoken_test

import (
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// spell joins all tokens with spaces, and shows those that have no text.
func spell(source string) (string, error) {
	marks := map[pytoken.Kind]string{pytoken.Newline: "$", pytoken.Indent: ">>>", pytoken.Dedent: "<<<"}
	var scanner pytoken.Scanner
	var words []string
	scanner.Reset(source)
	for statement := scanner.Next(); statement != nil; statement = scanner.Next() {
		for _, token := range statement {
			words = append(words, token.Text+marks[token.Kind])
		}
	}
	return strings.Join(words, " "), scanner.Err()
}

func TestTokens(t *testing.T) {
	for source, want := range map[string]string{
		"a**=b//-1.5e-3->c...d:=e!=f":     "a **= b // - 1.5e-3 -> c ... d := e != f $",
		"if a:\n  if b:\n    c\nd":        "if a : $ >>> if b : $ >>> c $ <<< <<< d $",
		"a; b;\n":                         "a ;$ b ;$",
		`f"{a["b"]:{f"{c}"}}" t'{'}'}' d`: `f"{a["b"]:{f"{c}"}}" t'{'}'}' d $`, // Python 3.12 and 3.14
	} {
		if got, err := spell(source); got != want || err != nil {
			t.Errorf("%q: got %q and the error %v, want %q", source, got, err, want)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	deepBlocks := ""
	for depth := range pytoken.MaxIndents + 2 {
		deepBlocks += strings.Repeat(" ", depth) + "if a:\n"
	}
	for _, test := range []struct{ source, want string }{
		{"a\nb = 'c\nd'", "line 2: a string is never closed"},
		{"a\r\n\"\"\"b", "line 2: a string is never closed"},
		{"f'{a'", "line 1: a string is never closed"},
		{"a = (1,\n2", "line 1: a bracket is never closed"},
		{"a = (1]", "line 1: ']' closes no bracket"},
		{"a\n  b", "line 2: unexpected indentation"},
		{"if a:\n    b\n  c", "line 3: the indentation matches no outer block"},
		{"a $ b", "line 1: unexpected character '$'"},
		{"a\n\x00", "line 2: it holds a NUL byte"},
		{strings.Repeat("(", 1e6), "line 1: brackets are nested too deeply"},
		{strings.Repeat("f'{", 1e6), "line 1: f-strings are nested too deeply"},
		{strings.Repeat("a", pytoken.MaxName+1), "line 1: a name has more than 1000 bytes"},
		{deepBlocks, "line 101: blocks are nested too deeply"},
		{strings.Repeat(",", pytoken.MaxTokens+1), "line 1: a statement has more than 2000000 tokens"},
	} {
		if _, err := spell(test.source); err == nil || err.Error() != test.want {
			t.Errorf("%.40q: got %v, want %s", test.source, err, test.want)
		}
	}
}

// Whatever the scanner accepts is balanced, and each part of it can be walked without a panic.
func FuzzScanner(f *testing.F) {
	for _, source := range awkward {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var scanner pytoken.Scanner
		scanner.Reset(source)
		for statement := scanner.Next(); statement != nil; statement = scanner.Next() {
			checkBalanced(t, statement)
			for inner := range statement.Statements() {
				inner.Parts()
			}
		}
	})
}

func checkBalanced(t *testing.T, tokens pytoken.Tokens) {
	closers := map[string]string{"(": ")", "[": "]", "{": "}", "": ""}
	for i := 0; i < len(tokens); i = tokens.After(i) {
		token := tokens[i]
		token.Value()
		switch closer, isBracket := closers[token.Text]; {
		case token.Kind == pytoken.Dedent, token.Kind == pytoken.Operator && strings.ContainsAny(token.Text, ")]}"):
			t.Fatalf("token %d closes nothing", i)
		case isBracket && token.Kind != pytoken.Newline:
			if token.Span < 1 || !tokens.Is(tokens.After(i)-1, closer) {
				t.Fatalf("token %d is not closed", i)
			}
			checkBalanced(t, tokens.Inside(i))
		}
	}
}
