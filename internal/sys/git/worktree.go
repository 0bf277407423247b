package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// WorkTree is a checkout of a scratch clone for a provider's programs to run in. Its own .git is
// there for those programs alone, and holds no credentials: snapshots never read it.
type WorkTree struct {
	Dir     string
	scratch *Scratch
	index   string
}

// Checkout makes a new work tree at a fetched commit.
func (s *Scratch) Checkout(ctx context.Context, commit string) (*WorkTree, error) {
	folder, err := os.MkdirTemp(s.folder, "work-")
	if err != nil {
		return nil, err
	}
	// Programs such as mise compare paths, so links in the temporary folder's are resolved.
	if folder, err = filepath.EvalSymlinks(folder); err != nil {
		return nil, err
	}
	work := &WorkTree{Dir: filepath.Join(folder, "repo"), scratch: s, index: filepath.Join(folder, "index")}
	if err := os.Mkdir(work.Dir, 0o755); err != nil {
		return nil, err
	}
	if err := s.FetchContent(ctx, commit+"^{tree}"); err != nil {
		return nil, err
	}
	if _, err := s.run(ctx, work.call("-c", "checkout.workers=0", "read-tree", "--reset", "-u", commit)); err != nil {
		return nil, err
	}
	return work, work.addGitFolder(ctx, commit)
}

func (w *WorkTree) addGitFolder(ctx context.Context, commit string) error {
	own := &Repo{dir: w.Dir, environ: w.scratch.environ}
	if _, err := own.text(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	if _, err := own.text(ctx, "config", "--", "remote.origin.url", w.scratch.remote.PublicURL()); err != nil {
		return err
	}
	index, err := os.ReadFile(w.index)
	if err != nil {
		return err
	}
	for name, content := range map[string]string{
		"HEAD":                    commit + "\n",
		"shallow":                 commit + "\n",
		"index":                   string(index),
		"objects/info/alternates": filepath.ToSlash(filepath.Join(w.scratch.dir, "objects")) + "\n",
	} {
		if err := os.WriteFile(filepath.Join(w.Dir, ".git", name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Snapshot stores the files as `git add -A` sees them and returns their tree. The forced paths
// are taken even where .gitignore covers them.
func (w *WorkTree) Snapshot(ctx context.Context, forced []string) (string, error) {
	if _, err := w.scratch.run(ctx, w.call("add", "--all")); err != nil {
		return "", err
	}
	var paths strings.Builder
	for _, path := range forced {
		// A later step may have removed the file again.
		if _, err := os.Lstat(filepath.Join(w.Dir, path)); !errors.Is(err, fs.ErrNotExist) {
			paths.WriteString(path + "\x00")
		}
	}
	force := w.call("update-index", "--add", "--replace", "-z", "--stdin")
	force.stdin = strings.NewReader(paths.String())
	if _, err := w.scratch.run(ctx, force); err != nil {
		return "", err
	}
	return w.scratch.textOf(ctx, w.call("write-tree"))
}

func (w *WorkTree) call(args ...string) call {
	return call{
		args: args, dir: w.Dir, anonymous: true,
		env: []string{"GIT_DIR=" + w.scratch.dir, "GIT_WORK_TREE=" + w.Dir, "GIT_INDEX_FILE=" + w.index},
	}
}
