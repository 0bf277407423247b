// Package toolcache recognizes what tools leave among a project's own files.
package toolcache

import "strings"

// VenvMarker is the file at the top of every virtual environment, whatever the folder is called.
const VenvMarker = "pyvenv.cfg"

// Is reports whether a file or folder of this name is a tool's. No SDK has a module of such a name.
func Is(name string) bool {
	switch name {
	case "__pycache__", ".git", ".venv", ".tox", ".nox", ".eggs", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".DS_Store",
		"node_modules", "site-packages":
		return true
	}
	return strings.HasSuffix(name, ".pyc") || strings.HasSuffix(name, ".pyo") || strings.HasSuffix(name, ".egg-info")
}
