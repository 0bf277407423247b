// Package treediff finds the files that differ between two trees, as git diff does.
package treediff

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/toolcache"
)

// These are wrapped by the errors that are a file's own fault.
var (
	ErrTooLarge = errors.New("too large to compare")
	ErrBadName  = errors.New("has a name that is not UTF-8 text")
)

// Mode is what git records of a file's kind and permissions.
type Mode uint32

// The modes, with git's numbers.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

// IsFile reports whether the mode is that of an ordinary file, executable or not.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

// Entry is a file in a tree. The zero Entry stands for a file that is absent.
type Entry struct {
	Path string
	Mode Mode
	// ID stands for the content, if the tree is a git commit's.
	ID   string
	fsys fs.FS
}

// Exists reports whether the entry is not the zero Entry.
func (e Entry) Exists() bool { return e.Mode != 0 }

// contentID returns the id that a git commit's tree gives a file, or "".
func contentID(info fs.FileInfo) string {
	if file, ok := info.Sys().(interface{ ContentID() string }); ok {
		return file.ContentID()
	}
	return ""
}

// newEntry returns the zero Entry for what git does not track, such as a folder or a socket.
func newEntry(fsys fs.FS, name string, info fs.FileInfo) Entry {
	entry := Entry{Path: name, ID: contentID(info), fsys: fsys}
	switch mode := info.Mode(); {
	case mode.IsRegular() && mode&0o100 != 0:
		entry.Mode = Executable
	case mode.IsRegular():
		entry.Mode = Regular
	case mode&fs.ModeSymlink != 0:
		entry.Mode = Symlink
	case mode.IsDir() && isSubmodule(entry):
		entry.Mode = Submodule
	default:
		return Entry{}
	}
	return entry
}

// isSubmodule takes an empty folder in a commit for a submodule, since git stores no empty folders.
func isSubmodule(dir Entry) bool {
	if dir.ID == "" {
		return false
	}
	children, err := fs.ReadDir(dir.fsys, dir.Path)
	return err == nil && len(children) == 0
}

// Lookup returns the entry with the given path. It does not follow a link. What git would not track,
// such as a pipe, does not exist for it either.
func Lookup(fsys fs.FS, name string) (Entry, error) {
	info, err := fs.Lstat(fsys, name)
	if err != nil {
		return Entry{}, err
	}
	entry := newEntry(fsys, name, info)
	if !entry.Exists() {
		return Entry{}, fmt.Errorf("%q is not a file: %w", name, fs.ErrNotExist)
	}
	return entry, nil
}

// list returns a tree's files, ordered by path.
func list(fsys fs.FS, skipArtifacts bool) ([]Entry, error) {
	var entries []Entry
	var walk func(dir string, parent folder) error
	walk = func(dir string, parent folder) error {
		children, err := fs.ReadDir(fsys, dir)
		if err != nil {
			return err
		}
		here := parent.enter(dir, children)
		if skipArtifacts && here.isArtifact {
			return nil
		}
		for _, child := range children {
			if skipArtifacts && toolcache.Is(child.Name()) {
				continue
			}
			name := path.Join(dir, child.Name())
			if !fs.ValidPath(name) {
				return fmt.Errorf("%q %w", name, ErrBadName)
			}
			info, err := child.Info()
			if err != nil {
				return err
			}
			if entry := newEntry(fsys, name, info); entry.Exists() {
				entries = append(entries, entry)
			} else if child.IsDir() {
				if err := walk(name, here); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err := walk(".", folder{})
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, err
}
