package prbody

import (
	"strings"
	"testing"
)

// readable shows zero-width spaces as "·".
func readable(lines []string) string {
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\u200b", "·")
}

func TestNotes(t *testing.T) {
	const issues = "https://redirect.github.com/acme/cloud/issues/"
	for _, test := range []struct{ name, notes, want string }{
		{"empty", " \n<!-- a comment -->\n", ""},
		{"mention", "Thanks @octocat and @acme/team", "> Thanks @·octocat and @·acme/team"},
		{"mention in pieces", "&#64;<b></b>octocat", "> @·octocat"},
		{"closing keyword", "Fixes #12", "> Fixes [#·12](" + issues + "12)"},
		{"changelog style", "Fix it [GH-7]", `> Fix it \[[GH-·7](` + issues + `7)\]`},
		{"another repository", "a/b#3", "> [a/b#·3](https://redirect.github.com/a/b/issues/3)"},
		{"bare address", "in https://github.com/acme/cloud/pull/9", "> in [#·9](https://redirect.github.com/acme/cloud/pull/9)"},
		{"reference link", "[#5][5]\n\n[5]: https://GitHub.com/acme/cloud/issues/5", "> [#·5](" + issues + "5)"},
		{"encoded path", "[x](https://github.com/a/b/%69ssues/1)", "> [x](https://redirect.github.com/a/b/%69ssues/1)"},
		{"issue on another host", "[x](https://git.example.com/a/b/issues/1)", "> x"},
		{"relative link", "[guide](docs/up.md)", "> [guide](https://github.com/acme/cloud/blob/v1.0.0/docs/up.md)"},
		{"script link", "[x](javascript:alert(1))", "> x"},
		{"image", "![](https://example.com/a.png?a=1&amp;b=2)", "> [image](https://example.com/a.png?a=1&amp;b=2)"},
		{"heading", "# Breaking\ntext", "> ##### Breaking\n>\n> text"},
		{"emphasis", "**new:** `a_b` in _some_ snake_case ~~old~~", "> **new:** `a_b` in *some* snake_case ~~old~~"},
		{"lists", "* a\n    * b\n\n3) c\n4) d", "> - a\n>   - b\n>\n> 3. c\n> 4. d"},
		{"table", "a|b\n-|-\n1|`x\\|y`", "> | a | b |\n> | --- | --- |\n> | 1 | x\\|y |"},
		{"open fence", "```hcl\nx = 1 # Fixes #3\n", "> ```hcl\n> x = 1 # Fixes #·3\n> ```"},
		{"diagram", "```mermaid\ngraph\n```", "> ```\n> graph\n> ```"},
		{"forged marker", "`<!-- sdkregen {} -->`", "> `<!·-- sdkregen {} --·>`"},
		{"code like an address", "x `a@b.example <b></details>`", "> x `a@·b.example <b><·/details>`"},
		{"closing tag", "</details>\n<h1>Safe &amp; sound</h1>", "> Safe &amp; sound"},
		{"placeholder", "use List<string>", `> use List&lt;string\>`},
		{"Windows file", "\ufeff## A\r\n- b\r\n", "> ##### A\n>\n> - b"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := readable(quoteNotes(test.notes, newLinker("https://github.com/acme/cloud", "v1.0.0")))
			if got != test.want {
				t.Errorf("got\n%s\nwant\n%s", got, test.want)
			}
			checkNotes(t, parseAsGitHub, test.notes, 0)
		})
	}
}

func TestIssueNumbersStayTextOffGitHub(t *testing.T) {
	for _, repository := range []string{"", "https://git.example.com/acme/cloud"} {
		if got := readable(quoteNotes("Fixes #12", newLinker(repository, "v1"))); got != "> Fixes #·12" {
			t.Errorf("repository %q: got %s", repository, got)
		}
	}
}

func TestHugeNotesStayInProportion(t *testing.T) {
	for name, notes := range map[string]string{
		"quotes":     strings.Repeat(">", 100_000) + " x",
		"lists":      strings.Repeat("- ", 50_000) + "x",
		"brackets":   strings.Repeat("[a](", 30_000),
		"emphasis":   strings.Repeat("*a **b ", 2_000) + strings.Repeat("b** a* ", 2_000),
		"table":      strings.Repeat("|a", 1_900) + "\n" + strings.Repeat("|-", 1_900) + strings.Repeat("\nx", 15_000),
		"references": "[a]: https://example.com/" + strings.Repeat("x", 3_000) + "\n\n" + strings.Repeat("[a] ", 15_000),
		"long":       strings.Repeat("- one more fix\n", 100_000),
	} {
		t.Run(name, func(t *testing.T) {
			got := strings.Join(quoteNotes(notes, newLinker("https://github.com/acme/cloud", "v1")), "\n")
			if got == "" || len(got) > 2<<20 {
				t.Errorf("%d bytes of notes became %d", len(notes), len(got))
			}
		})
	}
}
