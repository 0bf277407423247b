package analysis

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
)

// tree is the files of one SDK.
type tree struct {
	fsys fs.FS
	// sources are the Python files that differ, by path.
	sources map[string]*source
	// listings caches entries.
	listings sync.Map
}

func newTree(fsys fs.FS) *tree { return &tree{fsys: fsys, sources: map[string]*source{}} }

// entries returns the names in a folder, and none for what is no folder.
func (t *tree) entries(dir string) map[string]bool {
	if names, known := t.listings.Load(dir); known {
		return names.(map[string]bool)
	}
	names := map[string]bool{}
	if info, err := fs.Lstat(t.fsys, dir); err == nil && info.IsDir() {
		entries, _ := fs.ReadDir(t.fsys, dir) // the comparison of files has listed it already
		for _, entry := range entries {
			names[entry.Name()] = true
		}
	}
	t.listings.Store(dir, names)
	return names
}

func (t *tree) hasInit(dir string) bool { return t.entries(dir)["__init__.py"] }

// locate finds a file's package: the outermost folder with an __init__.py, else the first folder.
func (t *tree) locate(file string) *source {
	s := &source{fsys: t.fsys, path: file, root: ".", name: file}
	for !t.hasInit(s.root) {
		dir, rest, found := strings.Cut(s.name, "/")
		if !found {
			if dir, rest, found := strings.Cut(file, "/"); found {
				s.root, s.name = dir, rest
			}
			return s
		}
		s.root, s.name = path.Join(s.root, dir), rest
	}
	s.inPackage = true
	return s
}

// packageRoots returns the folders of the generated packages in a tree.
func packageRoots(fsys fs.FS) []string {
	var roots []string
	for _, pattern := range []string{".", "*", "src/*"} {
		found, _ := fs.Glob(fsys, path.Join(pattern, pyapi.UtilitiesFile)) // fails only on a bad pattern
		for _, file := range found {
			roots = append(roots, path.Dir(file))
		}
		if len(roots) > 0 {
			break
		}
	}
	return roots
}

// changedByPackage returns the files that differ, by their package's folder and their name below it.
func (t *tree) changedByPackage() map[string]map[string]*source {
	packages := map[string]map[string]*source{}
	for _, file := range t.sources {
		if !file.isAPI() {
			continue
		}
		if packages[file.root] == nil {
			packages[file.root] = map[string]*source{}
		}
		packages[file.root][file.name] = file
	}
	return packages
}
