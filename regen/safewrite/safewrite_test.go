package safewrite_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/regen/safewrite"
)

type files = map[string]string

var (
	oldFiles = files{"pin": "1.0", "sdk/kept.py": "kept", "sdk/changed.py": "old", "sdk/gone/stale.py": "stale"}
	newFiles = files{"pin": "2.0", "sdk/kept.py": "kept", "sdk/changed.py": "new", "sdk/fresh/deep/added.py": "added", "sdk/py.typed": ""}
)

// upgrade turns oldFiles into newFiles.
func upgrade(dir string) safewrite.Batch {
	batch := safewrite.Batch{Dir: dir}
	for _, name := range []string{"sdk/changed.py", "sdk/fresh/deep/added.py", "sdk/gone/stale.py", "sdk/py.typed", "pin"} {
		batch.Changes = append(batch.Changes, change(name, oldFiles, newFiles, safewrite.LooksGenerated))
	}
	return batch
}

func change(name string, before, after files, origin safewrite.Origin) safewrite.Change {
	change := safewrite.Change{Path: name, Origin: origin, Generated: true}
	if text, ok := before[name]; ok {
		change.Before = safewrite.SumOf([]byte(text))
	}
	if text, ok := after[name]; ok {
		change.After = &safewrite.File{Data: []byte(text)}
	}
	return change
}

// killAt makes the test program upgrade its folder, and kill itself before the write of this number.
const killAt = "KILL_AT_WRITE"

func TestMain(m *testing.M) {
	fatal, err := strconv.Atoi(os.Getenv(killAt))
	if err != nil {
		m.Run()
		return
	}
	batch := upgrade(".")
	batch.Progress = func(done, _ int) {
		if done == fatal {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}
	}
	if err := batch.Apply(context.Background()); err != nil {
		panic(err)
	}
}

// killed reports whether the upgrade of dir got as far as the fatal write.
func killed(t *testing.T, dir string, fatal int) bool {
	t.Helper()
	program, _ := os.Executable()
	cmd := exec.Command(program)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), killAt+"="+strconv.Itoa(fatal))
	out, err := cmd.CombinedOutput()
	if len(out) > 0 {
		t.Fatalf("%v\n%s", err, out)
	}
	return err != nil
}

func write(t *testing.T, dir string, content files) string {
	t.Helper()
	for name, text := range content {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// read returns the files that git could add. An empty folder counts as a file with a final slash.
func read(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		if !entry.IsDir() {
			text, err := os.ReadFile(filepath.Join(dir, name))
			found[name] = string(text)
			return err
		}
		children, err := os.ReadDir(filepath.Join(dir, name))
		if len(children) == 0 {
			found[name+"/"] = ""
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func wantFiles(t *testing.T, dir string, want files) {
	t.Helper()
	if diff := cmp.Diff(want, read(t, dir)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func repository(t *testing.T, content files) gittest.Repo {
	repo := gittest.Init(t)
	repo.Commit("Start", content)
	return repo
}

func TestAKillAtEachWriteLeavesTheOldFilesOrTheNew(t *testing.T) {
	for name, start := range map[string]func(*testing.T) string{
		"in a checkout": func(t *testing.T) string { return repository(t, oldFiles).Dir },
		"outside git":   func(t *testing.T) string { return write(t, t.TempDir(), oldFiles) },
	} {
		t.Run(name, func(t *testing.T) {
			halfDone := 0
			for fatal := 0; ; fatal++ {
				dir := start(t)
				if !killed(t, dir, fatal) {
					wantFiles(t, dir, newFiles)
					break
				}
				left := read(t, dir)
				for name, text := range left {
					old, wasThere := oldFiles[name]
					next, isToCome := newFiles[name]
					if (!wasThere || text != old) && (!isToCome || text != next) {
						t.Errorf("a kill at write %d left %s with %q", fatal, name, text)
					}
				}
				if _, err := safewrite.Finish(t.Context(), dir); err != nil {
					t.Fatal(err)
				}
				if maps.Equal(left, oldFiles) {
					wantFiles(t, dir, oldFiles)
				} else {
					wantFiles(t, dir, newFiles)
					halfDone++
				}
				if _, err := os.Stat(filepath.Join(dir, ".sdkregen-journal")); err == nil {
					t.Errorf("the journal's folder outlives a kill at write %d", fatal)
				}
			}
			if halfDone < len(upgrade("").Changes) {
				t.Errorf("only %d kills came after the first change", halfDone)
			}
		})
	}
}

// halfUpgraded is a checkout in which sdk/changed.py is new and the pin is not.
func halfUpgraded(t *testing.T) gittest.Repo {
	for fatal := 0; ; fatal++ {
		repo := repository(t, oldFiles)
		if !killed(t, repo.Dir, fatal) || read(t, repo.Dir)["sdk/changed.py"] == "new" {
			return repo
		}
	}
}

func TestFinishingKeepsWhatWasSavedSinceTheKill(t *testing.T) {
	repo := halfUpgraded(t)
	write(t, repo.Dir, files{"pin": "1.0 # mine"})
	before := read(t, repo.Dir)
	for range 2 {
		if _, err := safewrite.Finish(t.Context(), repo.Dir); err == nil || !strings.Contains(err.Error(), "changed since:\n    pin\n") {
			t.Errorf("got %v", err)
		}
		wantFiles(t, repo.Dir, before)
	}
	repo.Git("checkout", "pin")
	if left, err := safewrite.Finish(t.Context(), filepath.Join(repo.Dir, "sdk")); left != 3 || err != nil {
		t.Errorf("finished %d files: %v", left, err)
	}
	wantFiles(t, repo.Dir, newFiles)
}

func TestAHalfUpgradeThatWasUndoneStaysUndone(t *testing.T) {
	repo := halfUpgraded(t)
	repo.Git("checkout", ".")
	if left, err := safewrite.Finish(t.Context(), repo.Dir); left != 0 || err != nil {
		t.Errorf("finished %d files: %v", left, err)
	}
	wantFiles(t, repo.Dir, oldFiles)
}

func TestWhatMayBeReplaced(t *testing.T) {
	const name = "sdk/file.py"
	generate := func(t *testing.T, repo gittest.Repo, before files) {
		batch := safewrite.Batch{Dir: repo.Dir, Changes: []safewrite.Change{change(name, before, files{name: "ours\n"}, safewrite.Handwritten)}}
		if err := batch.Apply(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	tracked, ignored, plain := files{name: "committed\n"}, files{".gitignore": "sdk\n"}, files{"README": ""}
	for _, test := range []struct {
		name      string
		committed files
		generated bool
		git       []string
		onDisk    string
		// safeFrom is the first origin under which the file is replaced.
		safeFrom safewrite.Origin
	}{
		{name: "committed", committed: tracked, onDisk: "committed\n", safeFrom: safewrite.Handwritten},
		{name: "checked out with CRLF", committed: tracked, onDisk: "committed\r\n", safeFrom: safewrite.Handwritten},
		{name: "edited", committed: tracked, onDisk: "mine\n", safeFrom: safewrite.Replaceable},
		{name: "edited and staged", committed: tracked, onDisk: "mine\n", git: []string{"add", name}, safeFrom: safewrite.Replaceable},
		{name: "edited, and hidden from git status", committed: tracked, onDisk: "mine\n", git: []string{"update-index", "--assume-unchanged", name}, safeFrom: safewrite.Replaceable},
		{name: "untracked", committed: plain, onDisk: "mine\n", safeFrom: safewrite.LooksGenerated},
		{name: "ignored", committed: ignored, onDisk: "mine\n", safeFrom: safewrite.LooksGenerated},
		{name: "generated by an earlier batch", committed: tracked, generated: true, onDisk: "ours\n", safeFrom: safewrite.Handwritten},
		{name: "untracked, and edited since an earlier batch", committed: plain, generated: true, onDisk: "mine\n", safeFrom: safewrite.Replaceable},
		{name: "ignored, and written again by another tool", committed: ignored, generated: true, onDisk: "theirs\n", safeFrom: safewrite.LooksGenerated},
	} {
		t.Run(test.name, func(t *testing.T) {
			repo := repository(t, test.committed)
			if test.generated {
				generate(t, repo, test.committed)
			}
			write(t, repo.Dir, files{name: test.onDisk})
			if test.git != nil {
				repo.Git(test.git...)
			}
			before := read(t, repo.Dir)
			for origin := safewrite.Handwritten; origin <= test.safeFrom; origin++ {
				err := safewrite.Batch{Dir: repo.Dir, Changes: []safewrite.Change{
					change("other", nil, files{"other": ""}, origin), change(name, before, files{name: "new\n"}, origin),
				}}.Apply(t.Context())
				if origin == test.safeFrom {
					if err != nil || read(t, repo.Dir)[name] != "new\n" {
						t.Errorf("origin %d: %v", origin, err)
					}
					return
				}
				wantFiles(t, repo.Dir, before)
				if !errors.Is(err, regen.ErrInvalidSchema) || !strings.Contains(err.Error(), "\n    "+name+"\n") {
					t.Errorf("origin %d: got %v, want a refusal that names the file", origin, err)
				}
			}
		})
	}
}

func TestAnEditAmongIgnoredFilesThatWeGenerated(t *testing.T) {
	repo := repository(t, files{".gitignore": "sdk\n"})
	ours := files{"sdk/a.py": "ours", "sdk/b.py": "ours", "sdk/c.py": "ours"}
	first := safewrite.Batch{Dir: repo.Dir}
	for name := range ours {
		first.Changes = append(first.Changes, change(name, nil, ours, safewrite.Handwritten))
	}
	if err := first.Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	edited := files{"sdk/a.py": "mine"}
	second := safewrite.Batch{Dir: write(t, repo.Dir, edited), Changes: []safewrite.Change{change("sdk/a.py", edited, ours, safewrite.LooksGenerated)}}
	if err := second.Apply(t.Context()); !errors.Is(err, regen.ErrInvalidSchema) || read(t, repo.Dir)["sdk/a.py"] != "mine" {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatChangedInTheMeantimeStopsAll(t *testing.T) {
	for _, saved := range []files{{"pin": "1.0 # mine"}, {"sdk/gone/stale.py": "mine"}, {"sdk/py.typed": "mine"}} {
		dir := write(t, write(t, t.TempDir(), oldFiles), saved)
		before := read(t, dir)
		if err := upgrade(dir).Apply(t.Context()); err == nil || !strings.Contains(err.Error(), "changed in the meantime") {
			t.Errorf("%v: got %v", saved, err)
		}
		wantFiles(t, dir, before)
	}
}

func TestASaveDuringTheWritingIsKept(t *testing.T) {
	dir := write(t, t.TempDir(), oldFiles)
	batch := upgrade(dir)
	batch.Progress = func(int, int) { write(t, dir, files{"pin": "1.0 # mine"}) }
	if err := batch.Apply(t.Context()); err == nil || read(t, dir)["pin"] != "1.0 # mine" {
		t.Errorf("got %v and %v", err, read(t, dir))
	}
	if _, err := safewrite.Finish(t.Context(), dir); err == nil {
		t.Error("the next run hides the half-written batch")
	}
}

func TestOfBatchesAtOnceExactlyOneWins(t *testing.T) {
	dir := write(t, t.TempDir(), files{"a": "old", "b": "old"})
	var group sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		group.Go(func() {
			before, after := files{"a": "old", "b": "old"}, files{"a": fmt.Sprint(i), "b": fmt.Sprint(i)}
			errs[i] = safewrite.Batch{Dir: dir, Changes: []safewrite.Change{
				change("a", before, after, safewrite.Replaceable), change("b", before, after, safewrite.Replaceable),
			}}.Apply(t.Context())
		})
	}
	group.Wait()
	for i, err := range errs {
		if err == nil {
			wantFiles(t, dir, files{"a": fmt.Sprint(i), "b": fmt.Sprint(i)})
		} else if read(t, dir)["a"] == fmt.Sprint(i) || !strings.Contains(err.Error(), "changed in the meantime") {
			t.Errorf("batch %d: %v", i, err)
		}
	}
	if read(t, dir)["a"] == "old" {
		t.Error("no batch was applied")
	}
}

func TestAGitDirectoryOnAnotherFileSystem(t *testing.T) {
	elsewhere, err := os.MkdirTemp("/dev/shm", "safewrite")
	if err != nil {
		elsewhere = t.TempDir() // the batch must still work, though it then needs no copy
	}
	t.Cleanup(func() { _ = os.RemoveAll(elsewhere) })
	dir := write(t, t.TempDir(), oldFiles)
	gittest.At(t, dir).Git("init", "--quiet", "--separate-git-dir", filepath.Join(elsewhere, "git"))
	if err := errors.Join(upgrade(dir).Apply(t.Context()), os.Remove(filepath.Join(dir, ".git"))); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, dir, newFiles)
}

func TestNoPathLeadsOutside(t *testing.T) {
	outside, dir := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"link/file", "../file", ".git/config"} {
		batch := safewrite.Batch{Dir: dir, Changes: []safewrite.Change{change(name, nil, files{name: "x"}, safewrite.Replaceable)}}
		if err := batch.Apply(t.Context()); err == nil {
			t.Errorf("%s was written", name)
		}
	}
	wantFiles(t, outside, files{"./": ""})
}

func TestRemovingAFileKeepsALinkToItsFolder(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(
		os.Mkdir(filepath.Join(dir, "real"), 0o755),
		os.WriteFile(filepath.Join(dir, "real", "stale.py"), []byte("stale"), 0o644),
		os.WriteFile(filepath.Join(dir, "real", "kept.py"), []byte("kept"), 0o644),
		os.Symlink("real", filepath.Join(dir, "link")),
	)
	if err != nil {
		t.Fatal(err)
	}
	removal := change("link/stale.py", files{"link/stale.py": "stale"}, nil, safewrite.Replaceable)
	if err := (safewrite.Batch{Dir: dir, Changes: []safewrite.Change{removal}}).Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "link", "*")); len(left) != 1 || filepath.Base(left[0]) != "kept.py" {
		t.Errorf("the link leads to %q, want kept.py alone", left)
	}
}
