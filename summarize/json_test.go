package summarize_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/summarize"
)

func jsonOf(t *testing.T, report *summarize.Report) string {
	t.Helper()
	var text strings.Builder
	if err := report.WriteJSON(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// Users keep reports like these, so a stored file must never be edited to make this pass.
// report-0ca7254.json is what that commit's `diff --format json` wrote.
func TestStoredReportOpensWhole(t *testing.T) {
	for _, name := range []string{"report-v1.json", "report-0ca7254.json"} {
		stored, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		var report summarize.Report
		if err := json.Unmarshal(stored, &report); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(stored), jsonOf(t, &report)); diff != "" {
			t.Errorf("%s (-stored +written again):\n%s", name, diff)
		}
	}
}

func TestJSONListsAreNeverNull(t *testing.T) {
	if text := jsonOf(t, &summarize.Report{}); !strings.Contains(text, `"files": [],`) || !strings.Contains(text, `"changes": [],`) {
		t.Errorf("got %s", text)
	}
}

func TestJSONHoldsNoRunnerCommand(t *testing.T) {
	const name = `a\##[error]`
	text := jsonOf(t, &summarize.Report{Files: []summarize.File{{Path: name}}})
	var report summarize.Report
	if err := json.Unmarshal([]byte(text), &report); err != nil || report.Files[0].Path != name || strings.Contains(text, "##[") {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestEveryJSONFieldIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/report.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range []any{summarize.Report{}, summarize.File{}, summarize.Change{}} {
		for field := range reflect.TypeOf(value).Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() && !strings.Contains(string(page), "\n| `"+name+"` |") {
				t.Errorf("docs/report.md has no row for %q", name)
			}
		}
	}
}
