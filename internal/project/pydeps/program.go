package pydeps

import (
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/sdkregen/sdkregen/internal/project"
)

// Users returns the folders whose code runs in the environment: its own, and its local libraries'.
func (e *Environment) Users() []string { return append([]string{e.Dir}, e.LocalPaths()...) }

// Program returns the code that may run with the package that the folders in users install.
// That is the whole tree, since shared code often lies outside a project's folder, but without
// generated SDKs and without the projects that install their packages elsewhere.
func (r *Reader) Program(users []string, name string) fs.FS {
	usersAreProjects := slices.ContainsFunc(users, r.IsProject)
	isForeign := func(folder string) bool {
		home := r.Home(folder)
		switch {
		case slices.Contains(users, home):
			return false
		case r.IsProject(folder):
			return home != "" || usersAreProjects
		case home != folder || slices.ContainsFunc(users, func(user string) bool { return project.Within(user, folder) }):
			return false
		}
		// A folder with requirements but no version of its own may be a library.
		declared, _ := r.Declared(folder)
		_, pinned := declared.Pinned(name)
		return pinned || len(declared.Locks) > 0
	}
	var verdicts sync.Map
	var belongs func(folder string) bool
	belongs = func(folder string) bool {
		verdict, known := verdicts.Load(folder)
		if !known {
			verdict = !IsSDKPackage(r.list(folder)) &&
				(slices.Contains(users, folder) || !isForeign(folder) && (folder == "." || belongs(path.Dir(folder))))
			verdicts.Store(folder, verdict)
		}
		return verdict.(bool)
	}
	return Subset(r.tree, func(name string, isDir bool) bool {
		if isDir {
			return belongs(name) || slices.ContainsFunc(users, func(user string) bool { return project.Within(user, name) })
		}
		return belongs(path.Dir(name)) || path.Base(name) == ".gitignore"
	})
}

// Subset returns a tree whose listings have only what keep accepts.
func Subset(tree fs.FS, keep func(name string, isDir bool) bool) fs.FS {
	return subset{tree: tree, keep: keep}
}

type subset struct {
	tree fs.FS
	keep func(name string, isDir bool) bool
}

func (s subset) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.tree, dir)
	return slices.DeleteFunc(slices.Clone(entries), func(entry fs.DirEntry) bool { return !s.keep(path.Join(dir, entry.Name()), entry.IsDir()) }), err
}

func (s subset) Lstat(name string) (fs.FileInfo, error) {
	info, err := fs.Lstat(s.tree, name)
	if err == nil && name != "." && !s.keep(name, info.IsDir()) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return info, err
}

func (s subset) Stat(name string) (fs.FileInfo, error) {
	if _, err := s.Lstat(name); err != nil {
		return nil, err
	}
	return fs.Stat(s.tree, name)
}

func (s subset) Open(name string) (fs.File, error) {
	if _, err := s.Lstat(name); err != nil {
		return nil, err
	}
	return s.tree.Open(name)
}

func (s subset) ReadLink(name string) (string, error) { return fs.ReadLink(s.tree, name) }
