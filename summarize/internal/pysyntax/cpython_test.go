package pysyntax_test

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

var (
	mutants = flag.Int("mutants", 20_000, "how many mutants to try")
	seed    = flag.Uint64("seed", 1, "the seed of the mutants")
	corpus  = flag.String("corpus", "", "a `folder` of Python to try instead of the standard library")
)

// sample is a source, and what to call it in a failure.
type sample struct{ name, source string }

// agreement counts how we and CPython judged some samples.
type agreement struct{ valid, invalid, sameLine int }

// holdToCPython fails unless we refuse the samples that CPython's compile refuses, and read the others as its ast does.
func holdToCPython(t *testing.T, samples []sample) agreement {
	t.Helper()
	var input bytes.Buffer
	for _, s := range samples {
		input.WriteString(base64.StdEncoding.EncodeToString([]byte(s.source)) + "\n")
	}
	oracle := exec.CommandContext(t.Context(), testenv.CPython(t), "-I", "testdata/oracle.py")
	oracle.Stdin, oracle.Stderr = &input, t.Output()
	output, err := oracle.StdoutPipe()
	if err := errors.Join(err, oracle.Start()); err != nil {
		t.Fatal(err)
	}
	var counts agreement
	answers := bufio.NewReader(output)
	for _, s := range samples {
		answer, err := answers.ReadString('\n')
		if err != nil {
			t.Fatalf("%s: CPython gave no answer: %v", s.name, err)
		}
		if problem := counts.compare(s.source, strings.TrimSpace(answer)); problem != "" {
			t.Errorf("%s: %s", s.name, problem)
		}
	}
	if err := oracle.Wait(); err != nil {
		t.Fatal(err)
	}
	t.Logf("%d valid and %d invalid; %d errors are on CPython's line", counts.valid, counts.invalid, counts.sameLine)
	return counts
}

func (a *agreement) compare(source, answer string) (problem string) {
	module, err := pysyntax.Parse(source)
	if checkErr := check(source); (checkErr == nil) != (err == nil) {
		return fmt.Sprintf("Parse says %v, but Check says %v", err, checkErr)
	}
	refusal, refused := errors.AsType[*pysyntax.Error](err)
	switch invalid := strings.HasPrefix(answer, "error "); {
	case invalid && refused:
		a.invalid++
		if strings.HasPrefix(answer, fmt.Sprintf("error %d ", refusal.Line)) {
			a.sameLine++
		}
		return ""
	case invalid && strings.Contains(answer, "unknown Unicode character name"):
		return "" // we have no list of these names, and accept any
	case invalid:
		return "we accept it, but CPython says: " + answer
	case refused:
		return "it is valid, but we say: " + err.Error()
	}
	a.valid++
	return firstDifference(answer, dump(module))
}

func check(saved string) error {
	source, err := pysyntax.Decode(saved)
	if err != nil {
		return err
	}
	return pysyntax.Check(source, func(pysyntax.Stmt) {})
}

func firstDifference(want, got string) string {
	if want == got {
		return ""
	}
	at := 0
	for at < min(len(want), len(got)) && want[at] == got[at] {
		at++
	}
	at = max(0, at-60)
	return fmt.Sprintf("the trees differ:\nCPython: %.160s\nours:    %.160s", want[at:], got[at:])
}

func pythonFiles(t testing.TB, dir string) []sample {
	t.Helper()
	var files []sample
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() == "site-packages":
			return fs.SkipDir
		case err != nil || !entry.Type().IsRegular() || !strings.HasSuffix(name, ".py") && !strings.HasSuffix(name, ".pyi"):
			return err
		}
		source, err := os.ReadFile(name)
		files = append(files, sample{name, string(source)})
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("%s has %d Python files: %v", dir, len(files), err)
	}
	return files
}

func library(t *testing.T) []sample {
	t.Helper()
	if *corpus != "" {
		return pythonFiles(t, *corpus)
	}
	return pythonFiles(t, testenv.Tool(t, "conda/cpython/lib/python3.14"))
}

func TestTheStandardLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("takes several seconds")
	}
	holdToCPython(t, library(t))
}

func TestRealSDKs(t *testing.T) {
	if testing.Short() {
		t.Skip("takes several seconds")
	}
	sdkregen, seen := testenv.BuildSdkregen(t), map[string]bool{}
	var samples []sample
	for _, schema := range testenv.SelfContainedSchemas(t) {
		dir := filepath.Join(t.TempDir(), filepath.Base(schema))
		if output, err := exec.CommandContext(t.Context(), sdkregen, "generate", schema, "--out", dir).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", schema, err, output)
		}
		for _, file := range pythonFiles(t, dir) {
			if !seen[file.source] { // releases of one provider share most files
				seen[file.source], samples = true, append(samples, file)
			}
		}
	}
	holdToCPython(t, samples)
}

func TestEveryFormOfTheGrammar(t *testing.T) {
	for _, kind := range []string{"valid", "invalid"} {
		var samples []sample
		for _, form := range forms(t, kind) {
			for _, saved := range []string{form, "\ufeff" + strings.ReplaceAll(form, "\n", "\r\n"), strings.ReplaceAll(form, "\n", "\r")} {
				samples = append(samples, sample{fmt.Sprintf("%q", saved), saved})
			}
		}
		if counts := holdToCPython(t, samples); kind == "valid" && counts.invalid > 0 || kind == "invalid" && counts.valid > 0 {
			t.Errorf("%s.txt has forms that are not %[1]s: %+v", kind, counts)
		}
	}
}

// forms reads a file of sources. Each is one line, in which ⏎ ends a line and → is a tab.
func forms(t testing.TB, kind string) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + kind + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var sources []string
	for line := range strings.Lines(string(text)) {
		sources = append(sources, strings.NewReplacer("⏎", "\n", "→", "\t").Replace(line))
	}
	return sources
}

func TestEncodingsAndOddBytes(t *testing.T) {
	var samples []sample
	for _, source := range []string{
		"", "\n", "#", "a", "a\\", "a\\\n", "a\\\n\n", "\\\n", "a\x00", "\fa\n \fb\nif c:\n\f  d\n  e\f= 1\n", "\ufeff", "\ufeff\ufeffa",
		"# coding: latin-1\né\xe9 = 1", "# coding: latin-1\ncaf\xe9 = '\xe9'; b\n", "#!/bin/python\n# -*- coding: cp1252 -*-\na = '\x80'; b",
		"# vim: set fileencoding=iso-8859-15 :\na = '\xa4'", "# coding=koi8_r\n\xc1 = 1", "# coding: shift_jis\na = '\x83\x5c'; b",
		"# coding: euc-jp\n'\xa4\xa2'", "# coding: gbk\n'\xc4\xe3'", "# coding: ascii\na", "# coding: ascii\n'é'", "# coding: UTF8\n'é'",
		"a\n# coding: latin-1\n'\xe9'", "\n\n# coding: latin-1\n'\xe9'", "a # coding: latin-1\n'\xe9'", "# coding: nonsense\n",
		"\ufeff# coding: latin-1\n", "\ufeff# coding: utf-8\n", "'\xff'", "\xff\xfea\x00", "a\u00a0= 1", "a\x1a", "a = 1\v",
		strings.Repeat("9", 4300), strings.Repeat("9", 4301), strings.Repeat("(", 200) + strings.Repeat(")", 200),
		strings.Repeat("(", 201) + strings.Repeat(")", 201), nestedBlocks(99), nestedBlocks(100), "1" + strings.Repeat("+1", 1000),
		strings.Repeat("f'{", 149) + "1" + strings.Repeat("}'", 149), strings.Repeat("f'{", 150) + "1" + strings.Repeat("}'", 150),
	} {
		samples = append(samples, sample{fmt.Sprintf("%.80q", source), source})
	}
	holdToCPython(t, samples)
}

func nestedBlocks(count int) string {
	var source strings.Builder
	for depth := range count {
		source.WriteString(strings.Repeat(" ", depth) + "if a:\n")
	}
	return source.String() + strings.Repeat(" ", count) + "b\n"
}

// piece splits a source roughly into tokens. It also splits strings, so that mutants reach their escapes and fields.
var piece = regexp.MustCompile(`\w+|\n *|[-+*/<>=!:]=|\*\*|->|"""|\S`)

var vocabulary = strings.Split(`( ) [ ] { } , : ; . ... = == := += -> * ** / - ~ @ | ! < \ ' " """ # _ a b 0 1 1. 1j 'a' b'a' f'{a}' t'{a}' `+
	"None True and as assert async await break case class continue def del elif else except finally for from global if import in is "+
	"lambda match nonlocal not or pass raise return try type while with yield __debug__ \n \t", " ")

func mutate(random *rand.Rand, source string) string {
	pieces := piece.FindAllStringIndex(source, -1)
	at, other := pieces[random.IntN(len(pieces))], pieces[random.IntN(len(pieces))]
	old, word := source[at[0]:at[1]], vocabulary[random.IntN(len(vocabulary))]
	changes := []string{"", word, word + " " + old, old + word, source[other[0]:other[1]]}
	return source[:at[0]] + changes[random.IntN(len(changes))] + source[at[1]:]
}

// shortStatements returns the top-level statements of some files that are quick to compile.
func shortStatements(files []sample) []string {
	var statements []string
	for _, file := range files {
		_ = pysyntax.Check(file.source, func(statement pysyntax.Stmt) { // a file that is not valid gives fewer
			if span := pysyntax.SpanOf(statement); span.End-span.Start < 500 {
				statements = append(statements, file.source[span.Start:span.End]+"\n")
			}
		})
	}
	return statements
}

func TestMutantsOfOneToken(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	origins := [][]string{forms(t, "valid"), forms(t, "invalid"), shortStatements(library(t))}
	samples := make([]sample, *mutants)
	for i := range samples {
		sources := origins[i%len(origins)]
		source := mutate(random, sources[random.IntN(len(sources))])
		samples[i] = sample{fmt.Sprintf("%q", source), source}
	}
	counts := holdToCPython(t, samples)
	if counts.valid < len(samples)/10 || counts.sameLine < counts.invalid*9/10 {
		t.Errorf("want a tenth of the mutants to be valid, and nine tenths of the errors on CPython's line: %+v", counts)
	}
}
