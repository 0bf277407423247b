package summarize_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/summarize"
)

// checkAgainstGit holds the listing against git's, and has git apply the patch in both directions.
func checkAgainstGit(t *testing.T, oldSDK, newSDK fstest.MapFS) *summarize.Report {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links, modes and any character in a name")
	}
	repo := gittest.Init(t)
	newTree, oldTree := stageTree(t, repo, newSDK), stageTree(t, repo, oldSDK)
	report := compareFiles(t, oldSDK, newSDK)
	if diff := cmp.Diff(repo.Git("diff", "--numstat", "-z", oldTree, newTree), numstatOf(report)); diff != "" {
		t.Errorf("the counts differ (-git +ours):\n%s", diff)
	}

	patch := filepath.Join(t.TempDir(), "patch")
	if err := os.WriteFile(patch, patchOf(t, report, oldSDK, newSDK), 0o644); err != nil {
		t.Fatal(err)
	}
	repo.Git("apply", "--index", "--allow-empty", patch)
	if got := repo.Git("write-tree"); got != newTree {
		t.Errorf("the patch misses:\n%s", repo.Git("diff", got, newTree))
	}
	repo.Git("apply", "--reverse", "--check", "--allow-empty", patch)
	return report
}

// stageTree makes files the whole content of the working tree and the index.
func stageTree(t *testing.T, repo gittest.Repo, files fs.FS) string {
	t.Helper()
	repo.Git("rm", "-rfq", "--ignore-unmatch", ".")
	if err := os.CopyFS(repo.Dir, files); err != nil {
		t.Fatal(err)
	}
	repo.Git("add", "--all")
	return repo.Git("write-tree")
}

func numstatOf(report *summarize.Report) string {
	var text strings.Builder
	for _, file := range report.Files {
		if file.Binary {
			text.WriteString("-\t-\t")
		} else {
			fmt.Fprintf(&text, "%d\t%d\t", file.Added, file.Removed)
		}
		if file.Status == summarize.StatusRenamed {
			text.WriteString("\x00" + file.OldPath + "\x00")
		}
		text.WriteString(file.Path + "\x00")
	}
	return text.String()
}

func patchOf(t *testing.T, report *summarize.Report, oldSDK, newSDK fs.FS) []byte {
	t.Helper()
	var patch bytes.Buffer
	if err := report.WritePatch(&patch, oldSDK, newSDK); err != nil {
		t.Fatal(err)
	}
	return patch.Bytes()
}

func TestOddFilesAgreeWithGit(t *testing.T) {
	long, noise := numberedLines("line", 40), make([]byte, 3000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	oldSDK := filesOf(
		"binary", "\x00"+string(noise), "binary goes", "\x00\x01", "text to binary", "a\n",
		"late NUL", strings.Repeat("x\n", 4000)+"\x00",
		"emptied", "a\n", "filled", "", "empty goes", "",
		"gains newline", "a\nb", "loses newline", "a\nb\n", "never a newline", "a\nb",
		"crlf", "a\r\nb\r\n", "to crlf", "a\nb\n", "lone cr", "a\rb\r", "latin1", "caf\xe9\n",
		"looks like a patch", "-- a/x\n++ b/x\n@@ -1 +1 @@\n\\ No newline\n",
		"to executable", "x\n", "to link", "target\n", "to folder", "file\n", "to file/inner", "inner\n",
		"old name/mod ule.py", long, `moved "q".py`, numberedLines("q", 9),
	)
	newSDK := filesOf(
		"binary", "\x00"+string(noise[1:]), "binary comes", "\x00\x02\x03\x04\x05", "text to binary", "a\x00",
		"late NUL", strings.Repeat("x\n", 4001)+"\x00",
		"emptied", "", "filled", "a\n",
		"gains newline", "a\nb\n", "loses newline", "a\nb", "never a newline", "c\nb",
		"crlf", "a\r\nc\r\n", "to crlf", "a\r\nb\r\n", "lone cr", "a\rc\r", "latin1", "th\xe9\n",
		"looks like a patch", "++ b/x\n-- a/x\n",
		"to folder/inner", "new\n", "to file", "other\n",
		"new name/mod ule.py", long+"more\n", "moved é.py", numberedLines("q", 9),
	)
	for _, name := range []string{"tab\there", "new\nline", `back\slash`, "日本語.py", "ends in space ", "-dash", "a b/a b", "\x1b[31m", "##[error]"} {
		oldSDK[name], newSDK[name] = &fstest.MapFile{Data: []byte("1\n")}, &fstest.MapFile{Data: []byte("2\n")}
		newSDK["added/"+name] = &fstest.MapFile{Data: []byte(name)}
	}
	newSDK["to executable"] = &fstest.MapFile{Data: []byte("x\n"), Mode: 0o755}
	newSDK["to link"] = linkTo("target")
	oldSDK["link"], newSDK["link"] = linkTo("../../outside"), linkTo("binary")
	oldSDK["link moves"], newSDK["link moved"] = linkTo("to folder"), linkTo("to folder")
	checkAgainstGit(t, oldSDK, newSDK)
	checkAgainstGit(t, newSDK, oldSDK)
}

func TestRenamesAgreeWithGit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	// Files descend from a few ancestors and share a few names, so that most have rivals.
	randomTree := func(side string) fstest.MapFS {
		tree := fstest.MapFS{}
		for range 60 {
			ancestor, drift := random.IntN(12), []float64{0, 0.05, 0.2, 0.3}[random.IntN(4)]
			var content []byte
			for line := range 10 + ancestor {
				if random.Float64() < drift {
					line = random.Int()
				}
				content = fmt.Appendf(content, "%s %d\n", strings.Repeat(fmt.Sprint(ancestor), 1+line%80), line)
			}
			name := fmt.Sprintf("%s%d/f%d.py", []string{side, side, "both"}[random.IntN(3)], random.IntN(2), ancestor*4+random.IntN(4))
			tree[name] = &fstest.MapFile{Data: content}
		}
		return tree
	}
	for round := range 12 {
		report := checkAgainstGit(t, randomTree("old"), randomTree("new"))
		if !slices.ContainsFunc(report.Files, func(f summarize.File) bool { return f.OldPath != "" && f.Added > 0 }) {
			t.Errorf("round %d has no rename with an edit", round)
		}
	}
}

func TestCommitsAreComparedByID(t *testing.T) {
	repo := gittest.Init(t)
	commit := func(submodule string, files map[string]string) fs.FS {
		repo.Write(files)
		repo.Git("add", "--all")
		repo.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat(submodule, 40)+",upstream")
		repo.Git("commit", "--quiet", "--message", submodule)
		checkout, err := git.Open(t.Context(), repo.Dir, gittest.Environ())
		if err != nil {
			t.Fatal(err)
		}
		tree, err := checkout.Tree(t.Context(), "HEAD")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = tree.Close() })
		return tree
	}
	old := commit("a", map[string]string{"same": "same\n", "bin/tool": "1\n"})
	current := commit("b", map[string]string{"bin/tool": "2\n"})
	// Reading the unchanged file now fails.
	id := repo.Git("rev-parse", "HEAD:same")
	if err := os.Remove(filepath.Join(repo.Dir, ".git", "objects", id[:2], id[2:])); err != nil {
		t.Fatal(err)
	}

	report := compareFiles(t, old, current)
	checkListing(t, report, "- bin/tool +1 -1", "- upstream +1 -1")
	if got, want := string(patchOf(t, report, old, current)), repo.Git("diff", "--full-index", "HEAD^", "HEAD")+"\n"; got != want {
		t.Errorf("got the patch\n%s\nwant\n%s", got, want)
	}
}
