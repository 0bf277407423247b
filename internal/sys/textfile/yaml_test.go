package textfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func parse(text string) *Node { return must(ParseYAML("f.yml", []byte(text))) }

func TestScalarsStayAsWritten(t *testing.T) {
	root := parse("a: 1.10\nb: 010\nc: ' x '\nd: ~\ne: 2024-01-01\nf: 'null'\n")
	for key, want := range map[string]string{"a": "1.10", "b": "010", "c": "x", "d": "", "e": "2024-01-01", "f": "null", "absent": ""} {
		if got := must(root.Get(key).Text()); got != want {
			t.Errorf("%s = %q, want %q", key, got, want)
		}
	}
}

func TestBool(t *testing.T) {
	for text, want := range map[string]bool{"True": true, "yes": true, "'ON'": true, "No": false, "off": false, "": false} {
		if got := must(parse("a: " + text).Get("a").Bool()); got != want {
			t.Errorf("%q = %v", text, got)
		}
	}
	_, err := parse("\na: maybe").Get("a").Bool()
	wantBadInput(t, err, `f.yml:2: expected true or false, found "maybe"`)
}

func TestStrings(t *testing.T) {
	for _, text := range []string{"[x, y z]", "x, y z,", "|\n  x\n\n  y z\n", "\n  - x\n  -\n  - ' y z'"} {
		if got := must(parse("a: " + text).Get("a").Strings()); !slices.Equal(got, []string{"x", "y z"}) {
			t.Errorf("%q = %q", text, got)
		}
	}
}

func TestMergesYieldToOwnKeysAndEarlierMaps(t *testing.T) {
	root := parse("one: &one {a: 1, b: 1}\ntwo: &two {b: 2, c: 2}\nboth:\n  <<: [*one, *two]\n  a: 3\n")
	got := ""
	for _, entry := range root.Get("both").Entries {
		got += entry.Key.Value + entry.Value.Value
	}
	if got != "a3b1c2" {
		t.Errorf("got %s", got)
	}
}

func TestEmptyDocumentsAreSkipped(t *testing.T) {
	if !parse("# nothing\n").IsNull() || parse("---\n---\na: 1\n---\n").Get("a").Value != "1" {
		t.Error("an empty document counted")
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for text, want := range map[string]string{
		"a: 1\nb: c: d\n":              "f.yml:2: not valid YAML: mapping values",
		"a: b: c\n":                    "f.yml:1: not valid YAML",
		"a:\n  b: 1\n c: 2\n":          "f.yml:3: not valid YAML",
		"a: 1\nb: [x\nc: 2\n":          "f.yml:2: not valid YAML",
		"a: 1\nb: >=1.2\n":             "f.yml:2: not valid YAML",
		"a:\u00a01\nb: 2\n":            "no-break spaces",
		"```yaml\na: 1\n```\n":         "remove the lines of",
		"a:\n\tb: 1\n":                 "indent with spaces",
		"a: 1\n\nb: *gone\n":           "f.yml:3: not valid YAML: unknown anchor",
		"a: 1\nb: 2\na: 3\n":           `f.yml:3: "a" is already set on line 1`,
		"a: 1\n---\nb: 2\n":            "f.yml:3: a second YAML document",
		"a: &x 1\nb:\n  <<: *x\n":      "f.yml:3: << merges maps",
		"a: &self [*self]\n":           "refers to itself",
		"a: 1\n<<<<<<< HEAD\nb: 2\n":   "f.yml:2: not valid YAML",
		laughs:                         "more than 500000 values",
		strings.Repeat("- ", 300) + "": "200 levels",
	} {
		_, err := ParseYAML("f.yml", []byte(text))
		wantBadInput(t, err, want)
	}
}
