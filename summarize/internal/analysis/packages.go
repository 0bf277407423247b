package analysis

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
)

// configFile defines the provider's config.
const configFile = "config/vars.py"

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

// pairPackages matches packages by folder, and a lone one that left with a lone one that came.
// It includes the generated packages in which no file differs.
func pairPackages(before, after *tree) []*comparison {
	olds, news := before.changedByPackage(), after.changedByPackage()
	onlyIn := func(packages, others map[string]map[string]*source, other *tree) []string {
		return slices.DeleteFunc(slices.Collect(maps.Keys(packages)), func(root string) bool { return others[root] != nil || other.hasInit(root) })
	}
	gone, come := onlyIn(olds, news, after), onlyIn(news, olds, before)
	renamed := len(gone) == 1 && len(come) == 1

	roots := slices.Concat(slices.Collect(maps.Keys(olds)), slices.Collect(maps.Keys(news)), packageRoots(after.fsys))
	slices.Sort(roots)
	var pairs []*comparison
	for _, root := range slices.Compact(roots) {
		oldRoot := root
		if renamed && root == gone[0] {
			continue
		} else if renamed && root == come[0] {
			oldRoot = gone[0]
		}
		equal := &equalFiles{tree: after, root: root}
		pairs = append(pairs, &comparison{old: newSide(before, oldRoot, olds[oldRoot], equal), new: newSide(after, root, news[root], equal), routes: map[*api.Def][]apidiff.Route{}})
	}
	return pairs
}

func newSide(t *tree, root string, changed map[string]*source, equal *equalFiles) *side {
	return &side{
		tree: t, root: root, changed: changed, equal: equal, unexported: map[string]bool{}, changedDefs: newDefTable(nil),
		fileDefs: map[*source][]*api.Def{}, moduleDefs: map[tableKey]*defTable{}, moduleUsers: map[string]map[string][]*api.Def{},
	}
}

// importName is the package's name, or "" if the tree is the package's own folder.
func (s *side) importName() string { return strings.TrimSuffix(path.Base(s.root), ".") }

// standsBeside reports whether the other side lacks this package and has another.
func (s *side) standsBeside(other *side) bool {
	return s.root == other.root && !other.tree.hasInit(s.root) && len(packageRoots(other.tree.fsys)) > 0
}

// Open returns the generated packages of one tree. Each has the same index on both sides.
func Open(fsys fs.FS) []Package {
	var packages []Package
	for _, c := range pairPackages(newTree(fsys), newTree(fsys)) {
		name := c.new.importName()
		packages = append(packages, Package{OldName: name, NewName: name, Before: c.new, After: c.new, equal: c.new.equal})
	}
	return packages
}
