package git

import (
	"context"
	"os"
	"path/filepath"
)

// WorkTree is a checkout of a scratch clone for a provider's programs to run in. Its own .git is
// there for those programs alone, and holds no credentials: snapshots never read it.
type WorkTree struct {
	Dir     string
	scratch *Scratch
	// commit is what was checked out.
	commit string
	index  string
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
	work := &WorkTree{Dir: filepath.Join(folder, "repo"), scratch: s, commit: commit, index: filepath.Join(folder, "index")}
	if err := os.Mkdir(work.Dir, 0o755); err != nil {
		return nil, err
	}
	if err := s.FetchContent(ctx, commit+"^{tree}"); err != nil {
		return nil, err
	}
	if _, err := s.run(ctx, work.call("-c", "checkout.workers=0", "read-tree", "--reset", "-u", commit)); err != nil {
		return nil, err
	}
	return work, work.addGitFolder(ctx)
}

func (w *WorkTree) addGitFolder(ctx context.Context) error {
	index, err := os.ReadFile(w.index)
	if err != nil {
		return err
	}
	own := &Repo{dir: w.Dir, environ: w.scratch.environ}
	return own.initWith(ctx, "sha1", w.scratch.remote, map[string][]byte{
		"HEAD":                    []byte(w.commit + "\n"),
		"shallow":                 []byte(w.commit + "\n"),
		"index":                   index,
		"objects/info/alternates": []byte(filepath.ToSlash(filepath.Join(w.scratch.dir, "objects")) + "\n"),
	})
}

// git runs a command on the work tree. Each item of input reaches it with a NUL after it.
func (w *WorkTree) git(ctx context.Context, input []string, args ...string) ([]string, error) {
	c := w.call(args...)
	c.stdin = nulTerminated(input)
	out, err := w.scratch.run(ctx, c)
	return records(out), err
}

func (w *WorkTree) call(args ...string) call {
	return call{
		args: args, dir: w.Dir, anonymous: true,
		env: []string{"GIT_DIR=" + w.scratch.dir, "GIT_WORK_TREE=" + w.Dir, "GIT_INDEX_FILE=" + w.index},
	}
}
