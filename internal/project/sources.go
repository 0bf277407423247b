package project

import (
	"io/fs"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/regen"
)

// PythonSources returns the packaging files and the sources of each Python package at the top of
// sdk. It leaves out the build output that a repository's commands put beside them.
func PythonSources(sdk fs.FS) ([]string, error) {
	var sources []string
	err := fs.WalkDir(sdk, ".", func(name string, entry fs.DirEntry, err error) error {
		atTop := path.Dir(name) == "."
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && atTop:
			if _, err := fs.Stat(sdk, path.Join(name, "__init__.py")); err != nil {
				return fs.SkipDir
			}
		case entry.IsDir():
		case atTop && slices.Contains([]string{"pyproject.toml", "setup.py"}, name),
			!atTop && slices.Contains([]string{".py", ".pyi"}, path.Ext(name)),
			!atTop && slices.Contains([]string{"py.typed", regen.PluginFileName}, entry.Name()):
			sources = append(sources, name)
		}
		return nil
	})
	return sources, err
}
