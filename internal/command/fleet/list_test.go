package fleet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

var savedLists = map[string]string{
	"lines":            "acme/a\nacme/b.js\n",
	"Windows":          "acme/a \r\n\r\nacme/b.js",
	"old Mac":          "# ours\racme/a\racme/b.js\r",
	"comments":         "# ours\nacme/a # the first\n\t acme/b.js\u00a0\n#acme/c\n",
	"two files joined": "acme/a\n\ufeffacme/b.js\n",
	"addresses":        "https://github.com/Acme/a/tree/main\ngit@github.com:acme/b.js.git\n",
	"the run's server": "https://git.example.test/acme/a.git\ngit.example.test/acme/b.js/\n",
	"JSON":             `["acme/a", "acme/b.js"]`,
	"YAML":             "---\n- acme/a\n- 'acme/b.js'\n",
	"CSV":              "\"acme/a\",\nacme/b.js;\n",
	"Markdown":         "# SDKs\n\n* `acme/a`\n* `acme/b.js`\n",
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	for name, text := range savedLists {
		if got, err := parseList("list", text, "git.example.test"); err != nil || fmt.Sprint(got) != "[acme/a acme/b.js]" {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestListErrors(t *testing.T) {
	_, err := parseList("list", "acme/a\r\nhttps://me:hunter2@github.com/acme\r\n"+strings.Repeat("no\n", 1000), "github.com")
	if err == nil || !strings.HasPrefix(err.Error(), "list:2: ") || strings.Contains(err.Error(), "hunter2") || strings.Count(err.Error(), "list:") != 10 {
		t.Errorf("got %v; want ten problems from line 2 on, without the password", err)
	}
}

func FuzzParseList(f *testing.F) {
	for _, text := range savedLists {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		repos, err := parseList("list", text, "github.com")
		if kind, _ := fault.KindOf(err); err != nil && kind != fault.BadInput {
			t.Fatalf("%v is no input error", err)
		}
		for _, repo := range repos {
			if again, err := parseNames(repo.String(), "github.com"); err != nil || len(again) != 1 || again[0] != repo {
				t.Fatalf("%s reads back as %v, %v", repo, again, err)
			}
		}
	})
}
