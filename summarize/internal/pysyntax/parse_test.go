package pysyntax_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

func TestErrorsSayWhereAndWhy(t *testing.T) {
	for source, want := range map[string]pysyntax.Error{
		"def a(b,\r\n  é, b): pass":       {Offset: 16, Line: 2, Column: 6, Reason: "the parameter b is repeated", Name: "b"},
		"\ufeffa = b if c":                {Offset: 7, Line: 1, Column: 5, Reason: "an 'if' expression has no 'else'"},
		"a = '''\r  C:\\Users'''":         {Offset: 12, Line: 2, Column: 5, Reason: `a string has a bad \U escape`},
		"a\nb(\"\"\"c\"\"\"\")":           {Offset: 11, Line: 2, Column: 10, Reason: "a string is never closed"},
		"import a-b":                      {Offset: 8, Line: 1, Column: 9, Reason: "expected the end of the statement, and not '-'"},
		"a = [1,\n 2 3]":                  {Offset: 11, Line: 2, Column: 4, Reason: "expected ',' or ']', and not '3'"},
		"if a:\n\n":                       {Offset: 5, Line: 1, Column: 6, Reason: "expected an indented block before the end of the file"},
		"a\n'\xe9'":                       {Offset: 3, Line: 2, Column: 2, Reason: "the file is not in UTF-8, and has no coding line that names another encoding"},
		"# coding: rot13\n":               {Line: 1, Column: 1, Reason: "the encoding rot13 is unknown", Unsupported: true},
		"a\n" + strings.Repeat("b", 1001): {Offset: 2, Line: 2, Column: 1, Reason: "a name has more than 1000 bytes", Unsupported: true},
	} {
		_, err := pysyntax.Parse(source)
		got, _ := errors.AsType[*pysyntax.Error](err)
		if diff := cmp.Diff(&want, got); diff != "" {
			t.Errorf("%.40q (-want +got):\n%s", source, diff)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	const times = 3 * pysyntax.MaxDepth
	for _, source := range []string{
		strings.Repeat("-", times) + "a", strings.Repeat("not ", times) + "a", strings.Repeat("a**", times) + "a",
		strings.Repeat("a+", times) + "a", strings.Repeat("a.", times) + "a", "a" + strings.Repeat("()", times),
		strings.Repeat("lambda:", times) + "a", strings.Repeat("lambda a=", times), strings.Repeat("a if a else ", times) + "a",
		"if a: a\n" + strings.Repeat("elif a: a\n", times),
		strings.Repeat("(", 100) + "a" + strings.Repeat(strings.Repeat("+a", times/100)+")", 100),
	} {
		_, err := pysyntax.Parse(source)
		if refusal, _ := errors.AsType[*pysyntax.Error](err); refusal == nil || !refusal.Unsupported || !strings.Contains(refusal.Reason, "nested") {
			t.Errorf("%.30q: got %v", source, err)
		}
	}
}

func TestEditsFindTheSavedBytes(t *testing.T) {
	for saved, wantEncoded := range map[string]string{
		"# coding: latin-1\r\n'\xe9\xe9'; f(old=1)\r\n": "\xfc",
		"\ufeff#\r'éé'; f(old=1)":                       "ü",
	} {
		module, err := pysyntax.Parse(saved)
		if err != nil {
			t.Fatal(err)
		}
		span := module.Body[1].(*pysyntax.ExprStmt).Value.(*pysyntax.Call).Keywords[0].Name.Span
		line, column := module.Position(span.Start)
		encoded, err := module.Encode("ü")
		got := []any{saved[module.SavedOffset(span.Start):module.SavedOffset(span.End)], line, column, module.Line(line), encoded, err}
		if diff := cmp.Diff([]any{"old", 2, 9, "'éé'; f(old=1)", wantEncoded, nil}, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", saved, diff)
		}
	}
}

func TestFieldsKeepEchoAndConversion(t *testing.T) {
	expr, err := pysyntax.ParseExpr(" f'{a=}{b!r}'")
	if err != nil {
		t.Fatal(err)
	}
	want := []*pysyntax.Field{
		{Span: pysyntax.Span{Start: 3, End: 7}, Value: &pysyntax.Name{Span: pysyntax.Span{Start: 4, End: 5}, ID: "a"}, Echo: true},
		{Span: pysyntax.Span{Start: 7, End: 12}, Value: &pysyntax.Name{Span: pysyntax.Span{Start: 8, End: 9}, ID: "b"}, Conversion: "r"},
	}
	if diff := cmp.Diff(want, expr.(*pysyntax.FString).Fields); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, text := range []string{"", "a = 1", "a\nb", "a; b"} {
		if _, err := pysyntax.ParseExpr(text); err == nil {
			t.Errorf("%q passes as an expression", text)
		}
	}
}

func TestCheckHoldsOneStatementAtATime(t *testing.T) {
	const statements = 20_000
	source := strings.Repeat("class A:\n  def b(c, d: e[f] = None): g.h(i='j')\n", statements)
	var before, atLast runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	visited := 0
	err := pysyntax.Check(source, func(pysyntax.Stmt) {
		visited++
		if visited == statements {
			runtime.GC()
			runtime.ReadMemStats(&atLast)
		}
	})
	if held := int(atLast.HeapAlloc) - int(before.HeapAlloc); err != nil || visited != statements || held > len(source)/4 {
		t.Errorf("visited %d statements, held %d bytes for %d of source, and got the error %v", visited, held, len(source), err)
	}
}

// Whatever the source, Parse and Check agree, nothing panics, and every node lies in the source.
func FuzzParse(f *testing.F) {
	for _, source := range append(forms(f, "valid"), forms(f, "invalid")...) {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		module, err := pysyntax.Parse(source)
		if checkErr := check(source); (checkErr == nil) != (err == nil) {
			t.Fatalf("Parse says %v, but Check says %v", err, checkErr)
		}
		if err != nil {
			return
		}
		for _, statement := range module.Body {
			pysyntax.Inspect(statement, func(node pysyntax.Node) bool {
				if span := pysyntax.SpanOf(node); span.Start < 0 || span.Start >= span.End || span.End > len(module.Source) {
					t.Fatalf("a %T has the span %v", node, span)
				}
				return true
			})
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	var sources []string
	size := 0
	for _, file := range generatedFiles(b) {
		sources, size = append(sources, file.source), size+len(file.source)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, source := range sources {
			_ = check(source) // some of these have a real fault
		}
	}
}

// generatedFiles returns what several versions of Pulumi's generator wrote, or the files of -corpus.
func generatedFiles(t testing.TB) []sample {
	t.Helper()
	if *corpus != "" {
		return pythonFiles(t, *corpus)
	}
	names, err := filepath.Glob("../acceptance/testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no generated SDKs: %v", err)
	}
	var files []sample
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range txtar.Parse(data).Files {
			if strings.HasSuffix(file.Name, ".py") {
				files = append(files, sample{name + ":" + file.Name, string(file.Data)})
			}
		}
	}
	return files
}

func TestWhatOlderGeneratorsWrote(t *testing.T) { holdToCPython(t, generatedFiles(t)) }
