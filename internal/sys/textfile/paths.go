package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Resolve follows the symlinks in name, a slash path below the folder root, and returns the slash
// path that it really is. That need not exist, but must lie inside root and pass CheckPath.
func Resolve(root, name string) (string, error) {
	if err := CheckPath(name); err != nil {
		return "", fault.Input("%s %w", name, err)
	}
	top, err := filepath.Abs(root)
	if err == nil {
		top, err = filepath.EvalSymlinks(top)
	}
	if err != nil {
		return "", fault.Failed("cannot open the repository: %w", err)
	}
	existing, missing := path.Clean(name), ""
	for existing != "." {
		if _, err := os.Lstat(filepath.Join(top, existing)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		existing, missing = path.Dir(existing), path.Join(path.Base(existing), missing)
	}
	target, err := filepath.EvalSymlinks(filepath.Join(top, existing))
	if err == nil {
		target, err = filepath.Rel(top, target)
	}
	if err != nil {
		return "", fault.Input("cannot follow %s: %w", name, err).Hint("check that %s is a folder or a working symlink", existing)
	}
	resolved := path.Join(filepath.ToSlash(target), missing)
	if err := CheckPath(resolved); err != nil {
		return "", fault.Input("%s, through a symlink, %w", name, err).Hint("replace the symlink, or use another path")
	}
	return resolved, nil
}

// Folder returns the files below the folder root. A symlink is followed only as far as Resolve allows.
func Folder(root string) fs.FS { return folder(root) }

type folder string

func (f folder) Open(name string) (fs.File, error) {
	resolved, err := Resolve(string(f), name)
	if err != nil {
		return nil, err
	}
	return os.DirFS(string(f)).Open(resolved)
}

// CheckPath refuses a slash path from the repository's top that leaves the repository or enters
// .git or .github. Print the path before the error, whose text is like "is outside the repository".
func CheckPath(name string) error {
	name = path.Clean(name)
	hasDrive := len(name) > 1 && name[1] == ':'
	if hasDrive || !fs.ValidPath(name) || !filepath.IsLocal(name) {
		return errors.New("is outside the repository")
	}
	if folder := GuardedFolder(name); folder != "" {
		return errors.New("is inside " + folder)
	}
	return nil
}

// GuardedFolder returns ".git" or ".github" for a path from the repository's top that enters
// that folder, else "". A write there could change what git or a workflow runs.
func GuardedFolder(name string) string {
	for depth, part := range strings.Split(strings.ReplaceAll(name, `\`, "/"), "/") {
		// Windows and macOS take these spellings for the same folder.
		part = strings.ToLower(strings.TrimRight(part, ". "))
		switch {
		case part == ".git" || part == "git~1":
			return ".git"
		case part == ".github" && depth == 0:
			return ".github"
		}
	}
	return ""
}
