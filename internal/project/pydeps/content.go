package pydeps

import (
	"io/fs"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/regen"
)

// IsSDKPackage reports whether a listing is that of the Python package of a generated Pulumi SDK.
func IsSDKPackage(entries []fs.DirEntry) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	// Old generators wrote no plugin file, or gave it another name.
	return has("__init__.py") && (has(regen.PluginFileName) || has("pulumiplugin.json") || has("_utilities.py") && has("provider.py"))
}

// SDKPackages returns the import names of the generated SDKs that lie directly in a folder.
func SDKPackages(tree fs.FS, folder string) []string {
	var names []string
	entries, _ := fs.ReadDir(tree, folder)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if inner, _ := fs.ReadDir(tree, path.Join(folder, entry.Name())); IsSDKPackage(inner) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// IsSDKFolder reports whether a folder holds one generated SDK with its packaging, and no program beside it.
func IsSDKFolder(tree fs.FS, folder string) bool {
	entries, _ := fs.ReadDir(tree, folder)
	hasPackaging, folders := false, 0
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == "setup.py" || name == pyprojectName:
			hasPackaging = true
		case path.Ext(name) == ".py":
			return false
		case entry.IsDir():
			folders++
		}
	}
	return folder != "." && (hasPackaging || folders == 1) && len(SDKPackages(tree, folder)) == 1
}
