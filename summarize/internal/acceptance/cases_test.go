package acceptance

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// showsValues are the rules whose Before and After are what a reader must learn.
var showsValues = []string{"documented-default-changed", "wire-name-changed", "input-added-with-default", "package-renamed", "plugin-server-changed"}

// inWords spells all that a finding tells its reader.
func inWords(change summarize.Change) string {
	text := string(change.Level) + " " + change.Rule + " " + change.Name()
	if successor := cmp.Or(change.NewMember, change.Successor); successor != "" {
		text += " -> " + successor
	}
	if slices.Contains(showsValues, change.Rule) {
		text += " (" + change.Before + ", " + change.After + ")"
	}
	if change.Guess {
		text += ", probably"
	}
	if change.Evidence != "" {
		text += ", by " + change.Evidence
	}
	if change.MayReplace {
		text += ", may replace"
	}
	if change.Detail != "" {
		text += ": " + change.Detail
	}
	return text
}

func wantFindings(t *testing.T, report *summarize.Report, want ...string) {
	t.Helper()
	var got []string
	for _, change := range report.Changes {
		got = append(got, inWords(change))
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}

// loadCase reads a file of testdata/cases.
func loadCase(t *testing.T, name string) (before, after sdk, want []string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/cases/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	sides := map[string]sdk{"old": {files: regen.Files{}}, "new": {files: regen.Files{}}}
	for _, file := range archive.Files {
		switch side, below, inTree := strings.Cut(file.Name, "/"); {
		case file.Name == "want":
			want = strings.Split(strings.TrimSpace(string(file.Data)), "\n")
		case inTree:
			sides[side].files[below] = file.Data
		default:
			sides[strings.TrimSuffix(side, ".json")] = generate(t, file.Data)
		}
	}
	return sides["old"], sides["new"], want
}

func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/cases/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		t.Run(name, func(t *testing.T) {
			before, after, want := loadCase(t, name)
			report := compare(t, before, after)
			wantFindings(t, report, want...)
			if len(report.ImportErrors()) == 0 && !report.FullyExplained() {
				t.Errorf("something is unexplained in %+v", report.Files)
			}
			if errors := compare(t, after, before).ImportErrors(); len(errors) > 0 {
				t.Errorf("backwards: got %+v", errors)
			}
		})
	}
}

func TestAFaultThatBothSidesHaveIsSaidOnceAndIsNoBreak(t *testing.T) {
	const want = "warning import-still-fails pulumi_bakery/oven.py: Line 84: a string is never closed."
	_, broken, _ := loadCase(t, "unclosed-string")
	same := compare(t, broken, broken)
	wantFindings(t, same, want)
	if same.Bump != summarize.BumpNone || len(same.ImportErrors()) != 1 {
		t.Errorf("got the bump %s and %v", same.Bump, same.ImportErrors())
	}

	moved := generate(t, []byte(strings.Replace(string(broken.schema), `"deprecationMessage"`, `"description": "Bakes.", "deprecationMessage"`, 1)))
	if got := findings(compare(t, broken, moved)); !slices.Equal(got, []string{"import-still-fails pulumi_bakery/oven.py"}) {
		t.Errorf("in a file that differs: got %q", got)
	}
}

func TestANewImportThatIsNotRequiredIsAWarning(t *testing.T) {
	before := shopSDKs(t)["embedded"]
	after := edited(t, before, "shelf.py", "import warnings\n", "import warnings\nimport pkg_resources\n")
	wantFindings(t, compare(t, before, after), "warning import-undeclared pkg_resources: Line 7 of pulumi_shop/shelf.py imports it.")
	wantFindings(t, compare(t, after, edited(t, after, "shelf.py", "A shelf.", "A long shelf.")))
}

func TestAFindingLeadsToItsLinesAndItsResource(t *testing.T) {
	before := shopSDKs(t)["embedded"]
	after := edited(t, before, "_inputs.py", "text: pulumi.Input[_builtins.str]", "text: pulumi.Input[_builtins.int]")
	after = edited(t, after, "_inputs.py", "text: pulumi.Input[_builtins.str]", "text: pulumi.Input[_builtins.int]")
	after = edited(t, after, "_inputs.py", "import warnings\n", "import warnings\n\n\n")
	report := compare(t, before, after)
	if len(report.Changes) != 1 || report.Package != "pulumi_shop" {
		t.Fatalf("got %q in %q", findings(report), report.Package)
	}
	change := report.Changes[0]
	if want := []summarize.PropertyPath{{Owner: "Shelf", Path: "labels"}}; !slices.Equal(change.ReachedFrom, want) {
		t.Errorf("got the paths %v, want %v", change.ReachedFrom, want)
	}
	for side, at := range map[*sdk]summarize.Location{&before: change.OldLocation, &after: change.NewLocation} {
		lines := strings.Split(string(side.files[at.File]), "\n")
		if first, last := lines[at.FirstLine-1], lines[at.LastLine-1]; !strings.Contains(first, "def text(") || !strings.Contains(last, `pulumi.get(self, "text")`) {
			t.Errorf("%+v runs from %q to %q", at, first, last)
		}
	}
	for _, name := range []string{"ShelfLabelArgs.text", "Shelf.labels.text"} {
		accepted, err := summarize.Compare(before.files.FS(), after.files.FS(), summarize.Options{Accept: map[string][]string{change.Rule: {name}}})
		if err != nil || !accepted.Changes[0].Accepted {
			t.Errorf("accepting %s: got %+v, %v", name, accepted, err)
		}
	}
}
