package git

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	modeFolder     = "040000"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"

	maxLinks = 40
)

// Entry is one line of a recursive tree listing.
type Entry struct{ Path, Mode, ID string }

// Tree is a git tree as a file system. It is safe for concurrent reads. A submodule is an empty
// folder, links lead only to what is in the tree, and each file's Sys() has ContentID() string.
type Tree struct {
	nodes   map[string]*node
	release func()
}

// NewTree builds a Tree from a listing that has each folder before its content.
func NewTree(entries []Entry, readBlob func(id string) ([]byte, error)) *Tree {
	nodes := map[string]*node{".": {entry: Entry{Path: ".", Mode: modeFolder}}}
	for _, entry := range entries {
		parent := nodes[path.Dir(entry.Path)]
		if parent == nil || !fs.ValidPath(entry.Path) || nodes[entry.Path] != nil {
			continue
		}
		child := &node{entry: entry, readBlob: readBlob}
		nodes[entry.Path] = child
		parent.children = append(parent.children, child)
	}
	for _, folder := range nodes {
		slices.SortFunc(folder.children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return &Tree{nodes: nodes}
}

// Close ends the git process that reads the files.
func (t *Tree) Close() error {
	if t.release != nil {
		t.release()
	}
	return nil
}

// ID returns the object id of a file or folder, or "" when there is none. The top has none.
func (t *Tree) ID(name string) string {
	if found := t.nodes[name]; found != nil {
		return found.entry.ID
	}
	return ""
}

// Submodule returns the commit that the submodule at name is pinned to, or "" for none.
func (t *Tree) Submodule(name string) (string, error) {
	if found := t.nodes[name]; found != nil && found.entry.Mode == modeSubmodule {
		return found.entry.ID, nil
	}
	return "", nil
}

// Folder returns the files below a folder. A folder that does not exist is empty.
func (t *Tree) Folder(name string) fs.FS {
	if info, err := t.Stat(name); err == nil && info.IsDir() {
		if folder, err := fs.Sub(t, name); err == nil {
			return folder
		}
	}
	return NewTree(nil, nil)
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	found, err := t.find("open", name, true)
	if err != nil {
		return nil, err
	}
	if found.IsDir() {
		return &openFolder{node: found, unread: slices.Clone(found.children)}, nil
	}
	data, err := found.read()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &openFile{node: found, Reader: bytes.NewReader(data)}, nil
}

// ReadFile implements fs.ReadFileFS.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	found, err := t.find("read", name, true)
	if err != nil {
		return nil, err
	}
	if found.IsDir() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errIsFolder}
	}
	return found.read()
}

// Stat implements fs.StatFS without reading the file.
func (t *Tree) Stat(name string) (fs.FileInfo, error) { return t.stat(name, true) }

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) { return t.stat(name, false) }

func (t *Tree) stat(name string, follow bool) (fs.FileInfo, error) {
	found, err := t.find("stat", name, follow)
	if err != nil {
		return nil, err
	}
	return found, nil
}

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	found, err := t.find("readlink", name, false)
	if err != nil {
		return "", err
	}
	if found.entry.Mode != modeSymlink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := found.read()
	return string(target), err
}

var (
	errIsFolder = errors.New("is a folder")
	errBadLink  = errors.New("a link leads out of the repository or in a circle")
)

func (t *Tree) find(op, name string, follow bool) (*node, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	links := 0
	found, err := t.walk(name, follow, &links)
	if err != nil {
		return nil, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return found, nil
}

func (t *Tree) walk(name string, follow bool, links *int) (*node, error) {
	found := t.nodes[name]
	if found == nil {
		parent, err := t.walk(path.Dir(name), true, links)
		if err != nil {
			return nil, err
		}
		found = t.nodes[path.Join(parent.entry.Path, path.Base(name))]
		if found == nil {
			return nil, fs.ErrNotExist
		}
	}
	if !follow || found.entry.Mode != modeSymlink {
		return found, nil
	}
	target, err := found.read()
	if err != nil {
		return nil, err
	}
	next := path.Join(path.Dir(found.entry.Path), string(target))
	*links++
	if *links > maxLinks || path.IsAbs(string(target)) || !fs.ValidPath(next) {
		return nil, errBadLink
	}
	return t.walk(next, true, links)
}

// Without returns the tree with one folder left out. It is closed with t.
func (t *Tree) Without(folder string) *Tree {
	rest := &Tree{nodes: maps.Clone(t.nodes)}
	maps.DeleteFunc(rest.nodes, func(name string, _ *node) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
	if found := t.nodes[path.Dir(folder)]; found != nil {
		parent := *found
		parent.children = slices.DeleteFunc(slices.Clone(parent.children), func(child fs.DirEntry) bool { return child.Name() == path.Base(folder) })
		rest.nodes[parent.entry.Path] = &parent
		// An empty folder is left out too, because readers take it for a submodule.
		if len(parent.children) == 0 && parent.entry.Path != "." {
			return rest.Without(parent.entry.Path)
		}
	}
	return rest
}
