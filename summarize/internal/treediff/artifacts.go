package treediff

import (
	"io/fs"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/toolcache"
)

// outputFolders hold build output when they are at a project's top. Elsewhere they may be modules.
var outputFolders = []string{"bin", "build", "dist", "venv"}

// folder is what a folder's own content and its parents say about it.
type folder struct {
	isProject  bool
	inPackage  bool
	isArtifact bool
}

// enter describes the folder dir, which is a child of f.
func (f folder) enter(dir string, children []fs.DirEntry) folder {
	has := func(name string) bool {
		return slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == name })
	}
	child := folder{
		isProject: dir == "." || has("pyproject.toml") || has("setup.py"),
		inPackage: f.inPackage || has("__init__.py"),
	}
	if dir != "." && !has("__init__.py") {
		child.isArtifact = has(toolcache.VenvMarker) || f.isProject && !f.inPackage && slices.Contains(outputFolders, path.Base(dir))
	}
	return child
}

// isCommitted reports whether a tree is a git commit's, or is empty and so might be.
func isCommitted(fsys fs.FS) bool {
	// An error here comes again, and is reported, when the tree is listed.
	children, _ := fs.ReadDir(fsys, ".")
	if len(children) == 0 {
		return true
	}
	info, err := children[0].Info()
	return err == nil && contentID(info) != ""
}
