package analysis

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
)

// configFile defines the provider's config.
const configFile = "config/vars.py"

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

// standsBeside reports whether the other side lacks this package, but has one under another name.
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
