package pyimport

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
)

const initFile = "__init__.py"

// folders lists each folder of a tree once, and follows no links. It keeps the first error.
type folders struct {
	tree    fs.FS
	entries map[string][]fs.DirEntry
	err     error
}

func (f *folders) list(dir string) []fs.DirEntry {
	entries, known := f.entries[dir]
	if !known {
		var err error
		entries, err = fs.ReadDir(f.tree, dir)
		f.entries[dir], f.err = entries, cmp.Or(f.err, err)
	}
	return entries
}

// find returns an entry of a folder, or nil.
func (f *folders) find(dir, name string) fs.DirEntry {
	entries := f.list(dir)
	i, found := slices.BinarySearchFunc(entries, name, func(entry fs.DirEntry, name string) int { return cmp.Compare(entry.Name(), name) })
	if !found {
		return nil
	}
	return entries[i]
}

func (f *folders) subfolders(dirs ...string) []string {
	var found []string
	for _, dir := range dirs {
		for _, entry := range f.list(dir) {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && fs.ValidPath(entry.Name()) {
				found = append(found, path.Join(dir, entry.Name()))
			}
		}
	}
	return found
}

func (f *folders) having(name string, dirs []string) []string {
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return f.find(dir, name) == nil })
}

// maxPackageDepth reaches sdk/python/NAME and sdks/NAME/NAME in a repository, and no site-packages.
const maxPackageDepth = 3

// packages returns the folders of the generated packages nearest to the top. Deeper ones are copies,
// such as build output. If there is none, it returns the packages at the top, except tests.
func (f *folders) packages() []string {
	level := []string{"."}
	if f.find(".", initFile) != nil {
		return level
	}
	for range maxPackageDepth + 1 {
		if generated := f.having(pyapi.UtilitiesFile, level); len(generated) > 0 {
			return generated
		}
		level = f.subfolders(level...)
	}
	return slices.DeleteFunc(f.having(initFile, f.subfolders(".")), func(dir string) bool { return dir == "test" || dir == "tests" })
}

// initFiles returns the __init__.py of a package and of each package in it.
func (f *folders) initFiles(root string) []string {
	var files []string
	for level := []string{root}; len(level) > 0; level = f.having(initFile, f.subfolders(level...)) {
		for _, dir := range f.having(initFile, level) {
			files = append(files, path.Join(dir, initFile))
		}
	}
	return files
}

// location is where Python finds a module. The zero location says that it finds none.
type location struct {
	file string // "" for a folder without an __init__.py
	dir  string // "" for a module that is no package
	// isLink says that the module is behind a link, so that nothing is known of it.
	isLink bool
}

func (l location) exists() bool { return l != location{} }

func (f *folders) packageAt(dir string) location {
	if f.find(dir, initFile) == nil {
		return location{dir: dir}
	}
	return location{file: path.Join(dir, initFile), dir: dir}
}

// submodule looks in Python's order: for a package, then a file, then any folder.
func (f *folders) submodule(parent location, name string) location {
	if parent.dir == "" {
		return location{isLink: parent.isLink}
	}
	var folder location
	switch entry := f.find(parent.dir, name); {
	case entry != nil && entry.IsDir():
		folder = f.packageAt(path.Join(parent.dir, name))
	case entry != nil && entry.Type() == fs.ModeSymlink:
		folder.isLink = true
	}
	if folder.file == "" && f.find(parent.dir, name+".py") != nil {
		return location{file: path.Join(parent.dir, name+".py")}
	}
	return folder
}
