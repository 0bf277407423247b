package git_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
)

var someone = git.Person{Name: "Someone", Email: "someone@example.com"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func clone(t *testing.T, origin gittest.Repo) *git.Scratch {
	t.Helper()
	origin.Git("config", "uploadpack.allowFilter", "true")
	scratch := must(git.NewScratch(t.Context(), git.Remote{URL: "file://" + origin.Dir}, gittest.Environ()))
	t.Cleanup(func() { _ = scratch.Close() })
	return scratch
}

func TestTreeIsAFileSystem(t *testing.T) {
	origin := gittest.Init(t)
	origin.Commit("first", map[string]string{"a b/é.txt": "one\n", "a b.txt": "", "deep/er/file": "two"})
	repo := must(git.Open(t.Context(), filepath.Join(origin.Dir, "deep"), gittest.Environ()))
	tree := must(repo.Tree(t.Context(), "HEAD"))
	defer tree.Close()

	if err := fstest.TestFS(tree, "a b/é.txt", "a b.txt", "deep/er/file"); err != nil {
		t.Error(err)
	}
	if got := must(fs.ReadDir(tree.Folder("absent"), ".")); len(got) != 0 {
		t.Errorf("a missing folder holds %v", got)
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	origin := gittest.Init(t)
	origin.Git("config", "core.compression", "1")
	origin.Commit("first", map[string]string{"huge": string(make([]byte, 128<<20+1)), "small": "text"})
	tree := must(must(git.Open(t.Context(), origin.Dir, gittest.Environ())).Tree(t.Context(), "HEAD"))
	defer tree.Close()

	if _, err := tree.ReadFile("huge"); err == nil || !strings.Contains(err.Error(), "limit of 128 MiB") {
		t.Errorf("got %v", err)
	}
	if got := string(must(tree.ReadFile("small"))); got != "text" {
		t.Errorf("the next file holds %q", got)
	}
}

func TestLinksStayInsideTheTree(t *testing.T) {
	origin := gittest.Init(t)
	for name, target := range map[string]string{"inside": "real", "outside": "../x", "absolute": "/x", "circle": "circle"} {
		if err := os.Symlink(target, filepath.Join(origin.Dir, name)); err != nil {
			t.Skip("no symlinks here")
		}
	}
	origin.Commit("links", map[string]string{"real/file": "text", "x": "not meant"})
	tree := must(must(git.Open(t.Context(), origin.Dir, gittest.Environ())).Tree(t.Context(), "HEAD"))
	defer tree.Close()

	if got := string(must(tree.ReadFile("inside/file"))); got != "text" {
		t.Errorf("through a link: %q", got)
	}
	for _, name := range []string{"outside", "absolute", "circle"} {
		if data, err := tree.ReadFile(name); err == nil {
			t.Errorf("%s was read as %q", name, data)
		}
	}
}

func TestSnapshotTravelsInAPackAndIsPushedWithALease(t *testing.T) {
	ctx := t.Context()
	origin := gittest.Init(t)
	base := origin.Commit("first", map[string]string{".gitignore": "sdk\n", "pin": "1\n", "other/kept": "kept\n"})
	maker := clone(t, origin)
	if err := maker.Fetch(ctx, base); err != nil {
		t.Fatal(err)
	}
	work := must(maker.Checkout(ctx, base))
	inside := gittest.At(t, work.Dir)
	if status := inside.Git("status", "--short"); status != "" {
		t.Errorf("a new work tree is dirty: %s", status)
	}
	inside.Write(map[string]string{"pin": "2\n", "sdk/new.py": "new\n", "sdk/build/out": "built\n"})
	tree := must(work.Snapshot(ctx, []string{"sdk/new.py", "sdk/gone.py"}))

	publisher := clone(t, origin)
	if err := errors.Join(publisher.Fetch(ctx, base), publisher.Unpack(ctx, must(maker.Pack(ctx, base, []string{tree})))); err != nil {
		t.Fatal(err)
	}
	if got := must(publisher.ChangedPaths(ctx, base, tree)); !slices.Equal(got, []string{"pin", "sdk/new.py"}) {
		t.Errorf("changed paths: %v", got)
	}
	commit := must(publisher.WriteCommit(ctx, git.Commit{Tree: tree, Parents: []string{base}, Author: someone, Committer: someone, Message: "up"}))
	origin.Git("branch", "bot")
	if err := publisher.Push(ctx, "refs/heads/bot", commit, ""); !errors.Is(err, git.ErrRefMoved) {
		t.Errorf("a push over a branch that appeared: %v", err)
	}
	if err := publisher.Push(ctx, "refs/heads/bot", commit, base); err != nil {
		t.Fatal(err)
	}
	if got := origin.Git("show", "bot:sdk/new.py"); got != "new" {
		t.Errorf("pushed content: %q", got)
	}
}

func TestApplyInAPartialClone(t *testing.T) {
	ctx := t.Context()
	origin := gittest.Init(t)
	first := origin.Commit("first", map[string]string{"d/file": "a\nb\nc\nd\ne\n"})
	origin.Commit("top", map[string]string{"d/file": "A\nb\nc\nd\ne\n"})
	origin.Commit("bottom", map[string]string{"d/file": "A\nb\nc\nd\nE\n"})
	last := origin.Commit("top again", map[string]string{"d/file": "Z\nb\nc\nd\nE\n"})
	scratch := clone(t, origin)
	if err := errors.Join(scratch.Fetch(ctx, last), scratch.FetchHistory(ctx, last)); err != nil {
		t.Fatal(err)
	}
	log := must(scratch.Log(ctx, last, first))
	start := must(scratch.TreeID(ctx, first))

	clean := must(scratch.Apply(ctx, log[0].Tree, log[1].Tree, start))
	files := must(scratch.Tree(ctx, clean.Tree))
	defer files.Close()
	if got := string(must(files.ReadFile("d/file"))); got != "a\nb\nc\nd\nE\n" || len(clean.Conflicts) > 0 {
		t.Errorf("applied: %q with conflicts %v", got, clean.Conflicts)
	}
	if got := must(scratch.Apply(ctx, log[1].Tree, log[2].Tree, start)).Conflicts; !slices.Equal(got, []string{"d/file"}) {
		t.Errorf("conflicts: %v", got)
	}
}

func TestSnapshotLeavesUntouchedFilesAsCommitted(t *testing.T) {
	for _, attributes := range []string{"* text eol=lf", "* text eol=crlf", "* text", "* ident"} {
		origin := gittest.Init(t)
		origin.Commit("first", map[string]string{"crlf": "a\r\n", "mixed": "a\r\nb\n$Id: old $\n", "pin": "1\n"})
		origin.Write(map[string]string{".gitattributes": attributes + "\n"})
		origin.Git("update-index", "--add", ".gitattributes")
		base := origin.Git("commit-tree", "-m", "attributes", origin.Git("write-tree"))
		origin.Git("branch", "base", base)
		scratch := clone(t, origin)
		if err := scratch.Fetch(t.Context(), base); err != nil {
			t.Fatal(err)
		}
		work := must(scratch.Checkout(t.Context(), base))
		// Writing the same bytes again makes git read the files, whatever their times say.
		files := map[string]string{"pin": "2\n"}
		for _, name := range []string{"crlf", "mixed"} {
			files[name] = string(must(os.ReadFile(filepath.Join(work.Dir, name))))
		}
		gittest.At(t, work.Dir).Write(files)
		for range 2 {
			tree := must(work.Snapshot(t.Context(), []string{"crlf", "mixed"}))
			if got := must(scratch.ChangedPaths(t.Context(), base, tree)); !slices.Equal(got, []string{"pin"}) {
				t.Errorf("%s: changed %v", attributes, got)
			}
		}
	}
}
