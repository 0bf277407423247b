package textfile

import (
	"bytes"
	"strings"
	"testing"
)

// everyWayToSave checks an edit in each encoding and with each line end.
func everyWayToSave(t *testing.T, before, after string, edit func(root *Node) ([]byte, error)) {
	t.Helper()
	for name, saved := range encodings {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			save := func(text string) []byte {
				return must(saved.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", newline))))
			}
			got, err := edit(must(ParseYAML("f.yml", save(before))))
			if err != nil || !bytes.Equal(got, save(after)) {
				t.Fatalf("%s with %q: got %q, %v; want %q", name, newline, got, err, after)
			}
		}
	}
}

func TestReplace(t *testing.T) {
	for before, after := range map[string]string{
		"v: 1.10 # was 1.10\n":           "v: 2.0.0 # was 1.10\n",
		"# é\n\nv:   '1.0'":              "# é\n\nv:   '2.0.0'",
		"v: \"1\\x2e0\"\nw: 1.0\n":       "v: \"2.0.0\"\nw: 1.0\n",
		"{n: é🚀, v: 1.0, w: 1.0}\n":      "{n: é🚀, v: 2.0.0, w: 1.0}\n",
		"v:\n  # why\n  1.0\n":           "v:\n  # why\n  2.0.0\n",
		"v: &pin !!str 1.0\n":            "v: &pin !!str 2.0.0\n",
		"v: &pin # why\n  1.0\n":         "v: &pin # why\n  2.0.0\n",
		"w: &pin '1.0'\nv: *pin # too\n": "w: &pin '1.0'\nv: '2.0.0' # too\n",
		"w: \"a\u2028b\"\nv: 1.0\n":      "w: \"a\u2028b\"\nv: 2.0.0\n",
		"<<: {v: 1.0}\n":                 "<<: {v: 2.0.0}\n",
	} {
		everyWayToSave(t, before, after, func(root *Node) ([]byte, error) { return root.Replace(root.Get("v"), "2.0.0") })
	}
}

func TestReplaceQuotesWhatWouldBeMisread(t *testing.T) {
	for value, want := range map[string]string{"1.10": `"1.10"`, "true": `"true"`, "a: b": `"a: b"`, "aws@7.0.0": "aws@7.0.0"} {
		everyWayToSave(t, "v: x\n", "v: "+want+"\n", func(root *Node) ([]byte, error) { return root.Replace(root.Get("v"), value) })
	}
}

func TestReplaceRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"v: &pin 1.0\nw: *pin\n":         "f.yml:1: cannot change \"1.0\" alone",
		"w: &base {v: 1.0}\n<<: *base\n": "f.yml:1: cannot change \"1.0\" alone",
		"v: >\n  1.0\n":                  "f.yml:1: cannot rewrite",
		"v: [1.0]\n":                     "cannot rewrite a list",
	} {
		root := parse(text)
		_, err := root.Replace(root.Get("v"), "2.0.0")
		wantBadInput(t, err, want)
	}
}

func TestInsertAfter(t *testing.T) {
	for before, after := range map[string]string{
		"p: [a/b]\n":                   "p: [a/b, 2.0.0]\n",
		"p: [\"a/b\", --x]\n":          "p: [\"a/b\", \"2.0.0\", --x]\n",
		"p:\n  -  a/b # it\n  - --x\n": "p:\n  -  a/b # it\n  -  2.0.0\n  - --x\n",
		"p:\n- 'a/b'":                  "p:\n- 'a/b'\n- '2.0.0'",
	} {
		everyWayToSave(t, before, after, func(root *Node) ([]byte, error) { return root.InsertAfter(root.Get("p"), 0, "2.0.0") })
	}
	root := parse("q: &list [a/b]\np: *list\n")
	_, err := root.InsertAfter(root.Get("p"), 0, "2.0.0")
	wantBadInput(t, err, "an anchor shares it")
}

// FuzzEdit checks that any file survives decoding, and that an edit is refused or sets the value.
func FuzzEdit(f *testing.F) {
	for _, seed := range []string{"v: 1.0\n", "\xff\xfev\x00:\x00 \x00a\x00", "w: &a [x]\nv: *a", "v:\r\n- 'é'\r\n", "<<: {v: !!str \"a\"}"} {
		f.Add([]byte(seed), "2.0.0")
	}
	f.Fuzz(func(t *testing.T, data []byte, value string) {
		root, err := ParseYAML("f.yml", data)
		if err != nil {
			return
		}
		if again := root.File().Encode(root.File().Text); !bytes.Equal(again, data) {
			t.Fatalf("decoded and encoded as %q", again)
		}
		target := root.Get("v")
		if target == nil {
			return
		}
		if edited, err := root.Replace(target, value); err == nil && must(ParseYAML("f.yml", edited)).Get("v").Value != value {
			t.Fatalf("replaced as %q", edited)
		}
		if len(target.Items) == 0 {
			return
		}
		if edited, err := root.InsertAfter(target, 0, value); err == nil && must(ParseYAML("f.yml", edited)).Get("v").Items[1].Value != value {
			t.Fatalf("inserted as %q", edited)
		}
	})
}
