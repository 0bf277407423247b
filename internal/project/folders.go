package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize"
)

// MiseConfigs are the files that make a folder one that uses mise.
var MiseConfigs = []string{"mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", "mise/config.toml", ".mise/config.toml"}

// HoldsNoProjects reports whether a search for the repository's own projects skips a folder.
func HoldsNoProjects(tree fs.FS, folder string) bool {
	name := path.Base(folder)
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"vendor", "venv", "testdata"}, name) || summarize.IsToolCache(tree, folder)
}

// Within reports whether a slash path is parent or lies below it.
func Within(name, parent string) bool {
	return parent == "." || name == parent || strings.HasPrefix(name, parent+"/")
}
