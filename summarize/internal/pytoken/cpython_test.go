package pytoken_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// awkward is valid Python that a reader of lines would get wrong.
var awkward = []string{
	"def a(x=')', y=\"(\", *z, w={1: 2, 3: 4}, **k): 'one line'\n",
	"class A:\n\t'''def no(): pass\\''''\n\tdef b(self,\n# def c():\n  d: 'int' = 1e-3, /):\n\t\tr'\\''\n",
	"x = 1 + \\\n  2\nif x:\n  def b(): ...\nelse:\n\n      # comment\n  class C: pass",
	"\ufeffdef é(ü):\r\n    \"\"\"a\r\n    b\\\r\n c \\x41\\u00e9\\101 \\d \\\" \"\"\"\r\n",
	"s = f'{x!r:>{w}} }} {{ {\"#\"}' f'''{\n1}''', rb'\\'', f\"{x:'>4}\"\ndef after(): pass\n",
	"\f\ndef a():\n  x = [\n1,\n    2]; y = 0x1e+1\n  async def b(c): pass\n",
	"def a(): return 1if x else'''\ndef b(): pass'''\n",
	"",
}

// outline does what testdata/outline.py does.
func outline(lines []string, statement pytoken.Tokens, scope string) []string {
	head, block := statement.Parts()
	if head.Is(0, "async") {
		head = head[1:]
	}
	if head.Is(0, "def") || head.Is(0, "class") {
		scope += "." + head[1].Text
		var names []string
		if head.Is(0, "def") {
			parameters, _, _ := head.Cut(":")
			open := 2
			if parameters.Is(open, "[") {
				open = parameters.After(open)
			}
			names = parameterNames(parameters.Inside(open))
		}
		_, first, _ := head.Cut(":")
		if block != nil {
			first, _ = block.Parts()
		}
		lines = append(lines, scope+"("+strings.Join(names, ",")+") "+docstring(first))
	}
	for inner := range block.Statements() {
		lines = outline(lines, inner, scope)
	}
	return lines
}

func parameterNames(parameters pytoken.Tokens) []string {
	var names []string
	for parameter := range parameters.Split(",") {
		if parameter.Is(0, "*") || parameter.Is(0, "**") {
			parameter = parameter[1:]
		}
		if parameter.IsKind(0, pytoken.Name) {
			names = append(names, parameter[0].Text)
		}
	}
	return names
}

func docstring(statement pytoken.Tokens) string {
	text := ""
	for _, token := range statement {
		if token.Kind != pytoken.String {
			return ""
		}
		text += token.Value()
	}
	return text
}

func TestAgreesWithCPython(t *testing.T) {
	sources := awkward
	sdks, err := filepath.Glob("../acceptance/testdata/*.txtar")
	if err != nil || len(sdks) == 0 {
		t.Fatalf("found no generated SDKs: %v", err)
	}
	for _, sdk := range sdks {
		archive, err := txtar.ParseFile(sdk)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasSuffix(file.Name, ".py") {
				sources = append(sources, string(file.Data))
			}
		}
	}
	dir, args := t.TempDir(), []string{"-W", "ignore", "testdata/outline.py"}
	for i, source := range sources {
		name := filepath.Join(dir, strconv.Itoa(i)+".py")
		if err := os.WriteFile(name, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, name)
	}
	command := exec.CommandContext(t.Context(), testenv.CPython(t), args...)
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var outlines map[string][]string
	if err := json.Unmarshal(output, &outlines); err != nil || len(outlines) <= len(sources) {
		t.Fatalf("got %d outlines, and the error %v", len(outlines), err)
	}

	var scanner pytoken.Scanner
	for name, want := range outlines {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		scanner.Reset(string(source))
		for statement := scanner.Next(); statement != nil; statement = scanner.Next() {
			got = outline(got, statement, "")
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || scanner.Err() != nil {
			t.Errorf("%s: error %v (-CPython +ours):\n%s", name, scanner.Err(), diff)
		}
	}
}
