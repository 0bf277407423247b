// Package test holds the suites that look at the repository as a whole.
package test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	link        = regexp.MustCompile(`\]\(([^):]+)\)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// hasAnchor is whether GitHub gives one of the page's headings that anchor.
func hasAnchor(page []byte, anchor string) bool {
	for _, match := range heading.FindAllSubmatch(codeBlock.ReplaceAll(page, nil), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(string(match[1])), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	root := os.DirFS(testenv.Root())
	pages, _ := fs.Glob(root, "docs/*.md")
	if len(pages) == 0 {
		t.Fatal("the manual has no pages")
	}
	for _, name := range append(pages, "README.md", "CHANGELOG.md") {
		page, err := fs.ReadFile(root, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllSubmatch(codeBlock.ReplaceAll(page, nil), -1) {
			file, anchor, _ := strings.Cut(string(match[1]), "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			content, err := fs.ReadFile(root, target)
			if err != nil || (anchor != "" && !hasAnchor(content, anchor)) {
				t.Errorf("%s: the link to %s leads nowhere", name, match[1])
			}
		}
	}
}
