package prbody

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize"
)

var (
	// active is what GitHub acts on in a commit message, or what could pass for a marker.
	active      = regexp.MustCompile(`(?i)(^|[^a-z0-9])@[a-z0-9]|#[0-9]|\bgh-[0-9]|<!--|-->|\x1b|\r`)
	backlinking = regexp.MustCompile(`(?i)//(www\.)?github\.com/[^/\s]+/[^/\s]+/(issues|pull|discussions)/[0-9]`)
)

// node is a parsed document in the terms of cmark's XML.
type node struct {
	XMLName     xml.Name
	Destination string `xml:"destination,attr"`
	Text        string `xml:",chardata"`
	Children    []node `xml:",any"`
}

func (n node) walk(visit func(node)) {
	visit(n)
	for _, child := range n.Children {
		child.walk(visit)
	}
}

// parseAsGitHub parses with GitHub's own parser and extensions.
func parseAsGitHub(t testing.TB, source string) node {
	t.Helper()
	command := exec.Command(testenv.Program(t, "cmark-gfm"), "--to", "xml",
		"-e", "table", "-e", "strikethrough", "-e", "autolink", "-e", "tasklist")
	command.Stdin = strings.NewReader(source)
	out, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var document node
	if err := xml.Unmarshal(out, &document); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	return document
}

var gfm = goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()

// parseInProcess is quick enough for fuzzing.
func parseInProcess(_ testing.TB, source string) node {
	names := map[ast.NodeKind]string{
		ast.KindRawHTML: "html_inline", ast.KindHTMLBlock: "html_block", ast.KindImage: "image",
		ast.KindLink: "link", ast.KindBlockquote: "block_quote", ast.KindParagraph: "paragraph",
	}
	var convert func(ast.Node) node
	convert = func(from ast.Node) node {
		to := node{XMLName: xml.Name{Local: names[from.Kind()]}}
		if link, ok := from.(*ast.Link); ok {
			to.Destination = string(link.Destination)
		}
		for child := from.FirstChild(); child != nil; child = child.NextSibling() {
			to.Children = append(to.Children, convert(child))
		}
		return to
	}
	return convert(gfm.Parse(text.NewReader([]byte(source))))
}

// checkInert fails unless markup is one block of the given kind that acts on nothing and lets the next block be.
func checkInert(t testing.TB, parse func(testing.TB, string) node, input, markup, kind string) {
	t.Helper()
	fail := func(format string, args ...any) {
		t.Helper()
		t.Fatalf("%s\ninput:  %q\noutput: %q", fmt.Sprintf(format, args...), input, markup)
	}
	if found := active.FindString(markup) + backlinking.FindString(markup); found != "" || !utf8.ValidString(markup) {
		fail("the source has %q or is not UTF-8", found)
	}
	document := parse(t, markup+"\n\nthe end\n")
	if blocks := document.Children; len(blocks) != 2 || blocks[0].XMLName.Local != kind || blocks[1].XMLName.Local != "paragraph" {
		fail("not one %s and the paragraph after it", kind)
	}
	document.walk(func(n node) {
		switch n.XMLName.Local {
		case "html_inline", "html_block", "image":
			fail("it has %s", n.XMLName.Local)
		case "link":
			if !strings.HasPrefix(n.Destination, "http") || backlinking.MatchString(n.Destination) {
				fail("it links to %s", n.Destination)
			}
		}
	})
}

func checkNotes(t testing.TB, parse func(testing.TB, string) node, notes string, cut int) {
	t.Helper()
	lines := quoteNotes(notes, newLinker("https://github.com/acme/cloud", "v1.0.0"))
	if len(lines) == 0 {
		return
	}
	checkInert(t, parse, notes, strings.Join(lines, "\n"), "block_quote")
	if cut < len(lines)-1 {
		checkInert(t, parse, notes, strings.Join(lines[:cut+1], "\n"), "block_quote")
	}
}

var pieces = []string{
	"\n", "\n", "\n\n", "\r", " ", "  ", "    ", "\t", "\n> ", "\n- ", "\n  - ", "\n7. ", "\n# ", "\n---\n", "\n===\n", "- ", "1. ",
	"`", "``", "\n```", "\n```\n", "\n~~~\n", "`<b>`", "*", "**", "_", "~~", "\\", "!", "[", "]", "](", ")", "|", "\n|a|b|\n|-|-|\n", "$",
	"@", "octocat", "@octocat", "&#64;", "&commat;", "#", "12", "#12", "&num;", "GH-", "Fixes ", "acme/other", "a@b.example",
	"https://github.com/acme/cloud/pull/3", "www.github.com/acme/cloud/issues/3", "https:", "//", "/issues/", "www", ".",
	"[x]", "\n[x]: https://github.com/a/b/issues/4\n", "[y](javascript:alert(1))", "![i](https://example.com/i.png)", "[^1]",
	"<", ">", "<b>", "</b>", "</details>", "\n<details>\n", "<script>", "<!", "--", "<!-- sdkregen -->", "&lt;", "\x1b[2J", "\u202e", "\xff",
	strings.Repeat("`", 90),
}

func randomText(random *rand.Rand) string {
	var out strings.Builder
	for range 1 + random.IntN(25) {
		out.WriteString(pieces[random.IntN(len(pieces))])
	}
	return out.String()
}

func TestAnyNotesAreInert(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		checkNotes(t, parseInProcess, randomText(random), random.IntN(4))
	}
	for range 300 {
		checkNotes(t, parseAsGitHub, randomText(random), random.IntN(4))
	}
}

func TestAnyTextStaysText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 150 {
		input := randomText(random) + "x"
		checkInert(t, parseAsGitHub, input, summarize.MarkdownCodeBlock(input), "code_block")
		markup := summarize.MarkdownText(input) + " " + summarize.MarkdownCode(input)
		checkInert(t, parseAsGitHub, input, markup, "paragraph")

		var kinds []string
		for _, child := range parseAsGitHub(t, markup).Children[0].Children {
			kinds = append(kinds, child.XMLName.Local)
		}
		if got := strings.Join(kinds, " "); got != "text code" {
			t.Fatalf("%q parses as %s", markup, got)
		}
	}
}

func FuzzNotes(f *testing.F) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		f.Add(randomText(random), uint8(random.IntN(4)))
	}
	f.Fuzz(func(t *testing.T, notes string, cut uint8) {
		checkNotes(t, parseInProcess, notes, int(cut))
	})
}
