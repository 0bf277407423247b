package pydeps

import (
	"io/fs"
	"slices"

	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// Environment is the packages that get installed together for one or more programs.
type Environment struct {
	// Dir has the lock file, the requirements or the pyproject.toml. It is a workspace's root.
	Dir string
	// Files are all that decide what gets installed, and Locks are the lock files among them.
	Files, Locks []string
	// Dependencies are ordered by name. A package appears once for each version that can get installed.
	Dependencies []Dependency
	// Sources are the indexes of packages that name none of their own.
	Sources pypi.Sources
}

// Serving returns the environment of the program in a folder: the nearest one at or above it, or nil.
func Serving(tree fs.FS, folder string) (*Environment, error) { return NewReader(tree).Serving(folder) }

// Declared is Serving without reading the lock files, so it has only what people wrote.
func Declared(tree fs.FS, folder string) (*Environment, error) {
	return NewReader(tree).Declared(folder)
}

// Serving returns the environment of the program in a folder, or nil. Beside an error it returns
// the environment with its Files so far, and no dependencies.
func (r *Reader) Serving(folder string) (*Environment, error) { return r.environment(folder, true) }

// Declared is Serving without reading the lock files.
func (r *Reader) Declared(folder string) (*Environment, error) { return r.environment(folder, false) }

// LocalPath returns where in the repository a package is installed from, or "".
func (e *Environment) LocalPath(name string) string {
	for _, dependency := range e.Dependencies {
		if dependency.Path != "" && dependency.Name == pypi.Normalize(name) {
			return dependency.Path
		}
	}
	return ""
}

// LocalPaths returns all that is installed from the repository, a workspace's members included.
func (e *Environment) LocalPaths() []string {
	var paths []string
	for _, dependency := range e.Dependencies {
		if dependency.Path != "" && !slices.Contains(paths, dependency.Path) {
			paths = append(paths, dependency.Path)
		}
	}
	return paths
}

// Pinned returns the dependency that fixes a package's version.
func (e *Environment) Pinned(name string) (Dependency, bool) {
	for _, dependency := range e.Dependencies {
		if dependency.Version != "" && dependency.Name == pypi.Normalize(name) {
			return dependency, true
		}
	}
	return Dependency{}, false
}
