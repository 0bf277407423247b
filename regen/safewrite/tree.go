package safewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// hiddenFolder holds our files where there is no git directory to put them in. Git never adds
// what lies below a folder called .git, not even in a repository that is made later.
const hiddenFolder = ".sdkregen-journal/.git"

// The files in the state folder.
const (
	lockFile    = "lock"
	journalFile = "journal"
	stageFolder = "staged"
	// generatedFile maps each file that a batch generated to its Sum.
	generatedFile = "generated.json"
)

// tree is the folder that one lock covers: a checkout, or a batch's folder outside any.
type tree struct {
	// top is absolute, and dir is the slash path from there to the batch's folder.
	top, dir string
	// state is the absolute path of the folder for the lock and the journal.
	state string
	inGit bool
	// root is open while the lock is held.
	root *os.Root
}

func locate(dir string) (*tree, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	dir = withoutLinks(dir)
	top, gitDir := checkoutOf(dir)
	if top == "" {
		return &tree{top: dir, dir: ".", state: filepath.Join(dir, hiddenFolder)}, nil
	}
	relative, err := filepath.Rel(top, dir)
	return &tree{top: top, dir: filepath.ToSlash(relative), state: filepath.Join(gitDir, "sdkregen"), inGit: true}, err
}

// withoutLinks resolves the part of an absolute path that exists.
func withoutLinks(name string) string {
	resolved, err := filepath.EvalSymlinks(name)
	switch {
	case err == nil:
		return resolved
	case name == filepath.Dir(name):
		return name
	}
	return filepath.Join(withoutLinks(filepath.Dir(name)), filepath.Base(name))
}

// checkoutOf returns the nearest checkout that holds a folder, and its git directory, or two empty strings.
func checkoutOf(dir string) (top, gitDir string) {
	for top = dir; ; top = filepath.Dir(top) {
		gitDir = filepath.Join(top, ".git")
		// In a submodule or a linked work tree, .git is a file that names the directory.
		if text, err := os.ReadFile(gitDir); err == nil {
			gitDir = strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
			if !filepath.IsAbs(gitDir) {
				gitDir = filepath.Join(top, gitDir)
			}
		}
		if exists(filepath.Join(gitDir, "HEAD")) {
			return top, gitDir
		}
		if top == filepath.Dir(top) {
			return "", ""
		}
	}
}

func (t *tree) stateFile(name string) string { return filepath.Join(t.state, name) }

func (t *tree) hasLeftovers() bool {
	if !t.inGit {
		return exists(filepath.Dir(t.state))
	}
	return exists(t.stateFile(journalFile)) || exists(t.stateFile(stageFolder))
}

// locked waits for the lock, does the work, and clears away all but an unfinished journal.
func (t *tree) locked(work func() error) error {
	lock, err := t.lock()
	if err != nil {
		return fmt.Errorf("cannot lock %s for writing: %w", t.top, err)
	}
	defer t.unlock(lock)
	if t.root, err = os.OpenRoot(t.top); err != nil {
		return err
	}
	defer t.root.Close()
	return work()
}

func (t *tree) lock() (*lockedfile.File, error) {
	for {
		err := os.MkdirAll(t.state, 0o777)
		var lock *lockedfile.File
		if err == nil {
			lock, err = lockedfile.Edit(t.stateFile(lockFile))
		}
		// Outside a checkout the last holder removes the lock's file and folder, so we may have to start again.
		if errors.Is(err, fs.ErrNotExist) && exists(t.top) {
			continue
		} else if err != nil {
			return nil, err
		}
		held, heldErr := lock.Stat()
		named, namedErr := os.Stat(t.stateFile(lockFile))
		if heldErr == nil && namedErr == nil && os.SameFile(held, named) {
			return lock, nil
		}
		if err := errors.Join(heldErr, lock.Close()); err != nil {
			return nil, err
		}
	}
}

func (t *tree) unlock(lock *lockedfile.File) {
	_ = os.RemoveAll(t.stateFile(stageFolder))
	if t.inGit || exists(t.stateFile(journalFile)) {
		_ = lock.Close()
		return
	}
	err := os.Remove(t.stateFile(lockFile))
	_ = lock.Close()
	if err != nil {
		_ = os.Remove(t.stateFile(lockFile)) // Windows removes no open file
	}
	_ = os.Remove(t.state)
	_ = os.Remove(filepath.Dir(t.state))
}

// Read returns a regular file or a symbolic link below root, and nil where there is nothing.
func Read(root *os.Root, name string) (*File, error) {
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := root.Readlink(name)
		return &File{Data: []byte(target), Mode: fs.ModeSymlink}, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", name)
	}
	data, err := root.ReadFile(name)
	return &File{Data: data, Mode: info.Mode().Perm()}, err
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
