package acceptance

import (
	"io/fs"
	"os"
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// reformatted returns an SDK as ruff format leaves it: with double quotes, and long lines broken.
func reformatted(t *testing.T, original sdk) sdk {
	t.Helper()
	ruff, dir := testenv.Program(t, "ruff"), t.TempDir()
	if err := os.CopyFS(dir, original.files.FS()); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.CommandContext(t.Context(), ruff, "format", "--isolated", "--no-cache", "--no-respect-gitignore", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	files := regen.Files{}
	for name := range original.files {
		content, err := fs.ReadFile(os.DirFS(dir), name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = content
	}
	return sdk{original.schema, files}
}

// wantSameVerdictReformatted compares a pair again with the new side reformatted, and then with both.
func wantSameVerdictReformatted(t *testing.T, want *summarize.Report, before, after sdk) {
	t.Helper()
	after = reformatted(t, after)
	for _, before := range []sdk{before, reformatted(t, before)} {
		got := compare(t, before, after)
		if diff := cmp.Diff(want.Changes, got.Changes, cmpopts.IgnoreFields(summarize.Location{}, "FirstLine", "LastLine")); diff != "" {
			t.Errorf("findings (-as generated +reformatted):\n%s", diff)
		}
		if got.FullyExplained() != want.FullyExplained() {
			t.Errorf("fully explained: got %t, in %+v", got.FullyExplained(), got.Files)
		}
	}
}

func TestAFormatterChangesNoMeaning(t *testing.T) {
	for version, original := range shopSDKs(t) {
		report := compare(t, original, reformatted(t, original))
		wantOnlyNewSpelling(t, report)
		for _, file := range report.Files {
			if file.Cause == summarize.CauseDocs {
				t.Errorf("%s: the docs of %s differ", version, file.Path)
			}
		}
	}
}

func TestAnAliasCountsInAnyQuotes(t *testing.T) {
	before, after, _ := loadCase(t, "moved-old-alias")
	// The successor keeps its alias and its file, so only a search of the equal files finds it.
	const successor = "pulumi_bakery/kitchen/oven.py"
	requoted := edited(t, before, "kitchen/oven.py", `type_="bakery:index:KitchenOven"`, "\ntype_ = 'bakery:index:KitchenOven',\n")
	after.files[successor] = requoted.files[successor]
	wantFindings(t, compare(t, requoted, after), "breaking resource-moved KitchenOven -> kitchen.Oven, by alias: An alias spares it from being replaced.")
}
