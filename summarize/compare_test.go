package summarize_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize"
)

// filesOf makes a tree from names, each followed by its content.
func filesOf(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

func linkTo(target string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
}

func numberedLines(prefix string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s %d\n", prefix, i)
	}
	return text.String()
}

func compareFiles(t testing.TB, oldSDK, newSDK fs.FS) *summarize.Report {
	t.Helper()
	report, err := summarize.Compare(oldSDK, newSDK, summarize.Options{FilesOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func checkListing(t *testing.T, report *summarize.Report, want ...string) {
	t.Helper()
	var listing strings.Builder
	if err := report.WriteListing(&listing); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(append(want, ""), strings.Split(listing.String(), "\n")); diff != "" {
		t.Errorf("listing (-want +got):\n%s", diff)
	}
}

func TestListingShowsRenamesAsGitDoes(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"a.py", "b.py", "a.py → b.py"},
		{"pkg/a.py", "pkg/b.py", "pkg/{a.py → b.py}"},
		{"old/a.py", "new/a.py", "{old → new}/a.py"},
		{"pkg/v1/x/a.py", "pkg/v2/x/a.py", "pkg/{v1 → v2}/x/a.py"},
		{"pkg/a.py", "pkg/sub/a.py", "pkg/{ → sub}/a.py"},
		{"pkg/sub/a.py", "pkg/a.py", "pkg/{sub → }/a.py"},
		{"a.py", "pkg/a.py", "a.py → pkg/a.py"},
		{"pkg/a.py", "pkg/b\n- c.py", `pkg/a.py → "pkg/b\n- c.py"`},
	} {
		checkListing(t, compareFiles(t, filesOf(c.from, "x\n"), filesOf(c.to, "x\n")), "- "+c.want+" +0 -0")
	}
}

func TestListingKeepsNamesInert(t *testing.T) {
	report := compareFiles(t, filesOf(), filesOf("\x1b[2J", "a", "##[error]", "b", "café.png", "\x00", "x\u202e.py", "c"))
	checkListing(t, report,
		`- "\033[2J" +1 -0`, `- "#\043[error]" +1 -0`, "- café.png +0 -0 (binary)", `- "x\342\200\256.py" +1 -0`)
}

func TestArtifactsAreLeftOutButModulesAreNot(t *testing.T) {
	ignored := []string{
		".git/HEAD", ".venv/lib/x.py", "venv/lib/x.py", "any-name/pyvenv.cfg", "any-name/lib/x.py",
		"bin/pkg/__init__.py", "bin/pyproject.toml", "build/lib/pkg/__init__.py", "dist/pkg.whl",
		"pkg.egg-info/PKG-INFO", "pkg/__pycache__/a.cpython-312.pyc", "pkg/a.pyc", "sub/build/x.py",
	}
	listed := []string{
		"docs/build/page.md", "pkg/__init__.py", "pkg/bin/tool", "pkg/build/__init__.py", "pkg/build/v1/image.py",
		"pkg/dist.py", "pkg/dist/__init__.py", "pkg/venv/__init__.py", "sub/setup.py",
	}
	sdk, want := fstest.MapFS{}, []string{}
	for _, name := range slices.Concat(ignored, listed) {
		sdk[name] = &fstest.MapFile{}
	}
	for _, name := range listed {
		want = append(want, "- "+name+" +0 -0")
	}
	checkListing(t, compareFiles(t, filesOf(), sdk), want...)

	// A side can be the package's own folder, and a package can have any name.
	checkListing(t, compareFiles(t, filesOf(), filesOf("__init__.py", "", "bin/tool", "")), "- __init__.py +0 -0", "- bin/tool +0 -0")
	checkListing(t, compareFiles(t, filesOf(), filesOf("build/__init__.py", "")), "- build/__init__.py +0 -0")
}

func TestLinksAreNeverFollowed(t *testing.T) {
	top := t.TempDir()
	tree := filesOf("outside/secret.py", "class Secret:\n    pass\n", "sdk/pkg/__init__.py", "")
	tree["sdk/pkg/file.py"], tree["sdk/pkg/folder"], tree["sdk/loop"] = linkTo("../../outside/secret.py"), linkTo("../../outside"), linkTo(".")
	if err := os.CopyFS(top, tree); err != nil {
		t.Skipf("cannot make links here: %v", err)
	}
	// Unlike an os.Root, this would follow them.
	oldSDK, newSDK := filesOf("pkg/__init__.py", ""), os.DirFS(filepath.Join(top, "sdk"))
	report, err := summarize.Compare(oldSDK, newSDK, summarize.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkListing(t, report, "- loop +1 -0", "- pkg/file.py +1 -0", "- pkg/folder +1 -0")
	if all := fmt.Sprintf("%v %s", report, patchOf(t, report, oldSDK, newSDK)); strings.Contains(all, "Secret") {
		t.Errorf("a link was followed:\n%s", all)
	}
}

func TestFilesThatCannotBeComparedAreRefused(t *testing.T) {
	folder := t.TempDir()
	huge := filepath.Join(folder, "huge")
	if err := errors.Join(os.WriteFile(huge, nil, 0o644), os.Truncate(huge, 1<<30+1)); err != nil {
		t.Fatal(err)
	}
	for want, sdk := range map[string]fs.FS{
		`"caf\xe9" has a name that is not UTF-8 text`:                    filesOf("caf\xe9", ""),
		`"huge" is too large to compare: it has more than 1024 MiB`:      os.DirFS(folder),
		`"long" is too large to compare: it has more than 8000000 lines`: filesOf("long", strings.Repeat("\n", 8_000_001)),
	} {
		_, err := summarize.Compare(filesOf("long", ""), sdk, summarize.Options{})
		if !errors.Is(err, summarize.ErrInvalidInput) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want invalid input: %s", err, want)
		}
	}
}

func TestAFileTooLargeForThePageIsInThePatch(t *testing.T) {
	oldSDK, newSDK := filesOf(), filesOf("long", strings.Repeat("\n", 2_000_001))
	report := explained(t, oldSDK, newSDK, summarize.Options{})
	var out strings.Builder
	if err := report.WritePatch(&out, oldSDK, newSDK); err != nil || strings.Count(out.String(), "+\n") != 2_000_001 || report.Files[0].Added != 2_000_001 {
		t.Errorf("got %+v, and for the patch %v", report.Files, err)
	}
	if err := report.WriteHTML(&out, oldSDK, newSDK); err != nil || !strings.Contains(out.String(), "too large to show") {
		t.Errorf("the page does not say that the file is too large: %v", err)
	}
}

func TestProgressCountsUp(t *testing.T) {
	var calls [][2]int
	opts := summarize.Options{FilesOnly: true, Progress: func(done, total int) { calls = append(calls, [2]int{done, total}) }}
	if _, err := summarize.Compare(filesOf("a", "1", "b", "1"), filesOf("b", "2", "c", "3"), opts); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([][2]int{{1, 3}, {2, 3}, {3, 3}}, calls); diff != "" {
		t.Error(diff)
	}
}

func TestPatchGivesAPublishedHunkBack(t *testing.T) {
	// The file was saved without the end of its last line.
	hunk := strings.TrimSuffix(string(testenv.ReadShared(t, "reference/azure-native-cg-profile.hunk")), "\n") + "\n"
	var content strings.Builder
	for line := range strings.Lines(hunk) {
		if text, added := strings.CutPrefix(line, "+"); added {
			content.WriteString(text)
		}
	}
	const name = "pulumi_azure_native/containerinstance/cg_profile.py"
	oldSDK, newSDK := filesOf(), filesOf(name, content.String())

	patch := patchOf(t, compareFiles(t, oldSDK, newSDK), oldSDK, newSDK)
	if _, got, _ := strings.Cut(string(patch), "--- /dev/null\n+++ b/"+name+"\n"); got != hunk {
		t.Errorf("got\n%.500s", patch)
	}
}
