package analysis

import (
	"cmp"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
	"github.com/sdkregen/sdkregen/summarize/internal/pyfile"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// equalFiles are the Python files of a package that are the same on both sides. They are listed
// and read when an index first needs them.
type equalFiles struct {
	tree *tree
	root string
	// mutex guards the files and both sides' indexes.
	mutex sync.Mutex
	// byFolder is nil until the files are listed. Folders are paths below root.
	byFolder map[string][]*source
	// byImport maps each of [pyapi.ModuleImports] to the files that have it. It is nil until needed.
	byImport map[string][]*source
	// err is the first failure to read, or a limit that was passed.
	err error
}

// folders lists the files on its first call. Those of each folder are ordered by name.
func (e *equalFiles) folders() map[string][]*source {
	if e.byFolder != nil {
		return e.byFolder
	}
	e.byFolder = map[string][]*source{}
	if !e.tree.hasInit(e.root) {
		return e.byFolder
	}
	err := fs.WalkDir(e.tree.fsys, e.root, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && path.Ext(file) == ".py" && e.tree.sources[file] == nil {
			name := strings.TrimPrefix(file, e.root+"/")
			e.byFolder[path.Dir(name)] = append(e.byFolder[path.Dir(name)], &source{fsys: e.tree.fsys, path: file, root: e.root, name: name, inPackage: true})
		}
		return err
	})
	e.err = cmp.Or(e.err, err)
	return e.byFolder
}

// named returns the file with that name below root as a list of one, or none.
func (e *equalFiles) named(name string) []*source {
	files := e.folders()[path.Dir(name)]
	i, found := slices.BinarySearchFunc(files, name, func(file *source, name string) int { return strings.Compare(file.name, name) })
	if !found {
		return nil
	}
	return files[i : i+1 : i+1]
}

// where returns the files whose names are wanted.
func (e *equalFiles) where(wanted func(name string) bool) []*source {
	var files []*source
	for _, folder := range slices.Sorted(maps.Keys(e.folders())) {
		for _, file := range e.byFolder[folder] {
			if wanted(file.name) {
				files = append(files, file)
			}
		}
	}
	return files
}

// importing returns the files that import a module's types from another folder.
func (e *equalFiles) importing(module string) []*source {
	if e.byImport == nil {
		files := e.where(func(string) bool { return true })
		imports, err := treediff.Map(files, (*source).moduleImports)
		e.err = cmp.Or(e.err, err)
		e.byImport = map[string][]*source{}
		for i, file := range files {
			for _, name := range imports[i] {
				e.byImport[name] = append(e.byImport[name], file)
			}
		}
	}
	var files []*source
	for _, name := range pyapi.ImportNames(module) {
		files = append(files, e.byImport[name]...)
	}
	return files
}

// moduleImports reads only the first piece, since the imports stand above all classes.
func (s *source) moduleImports() (names []string, err error) {
	entry, err := treediff.Lookup(s.fsys, s.path)
	if err != nil {
		return nil, err
	}
	err = pyfile.Read(entry, func(pieces iter.Seq[string]) bool {
		for first := range pieces {
			names = pyapi.ModuleImports(first)
			break
		}
		return true
	})
	return names, err
}

// read parses those of the files that are not parsed yet, and returns all that are readable, each once.
func (e *equalFiles) read(files []*source) []*source {
	files = slices.Compact(slices.SortedFunc(slices.Values(files), func(a, b *source) int { return strings.Compare(a.name, b.name) }))
	unread := slices.DeleteFunc(slices.Clone(files), func(file *source) bool { return file.parsed != nil || file.unreadable != nil })
	if e.err == nil {
		e.err = readAll(unread, func() {})
	}
	return slices.DeleteFunc(files, func(file *source) bool { return file.parsed == nil })
}
