package pydeps

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// members returns the folders of a workspace. One that is named outright counts although git ignores it.
func (r *Reader) members(root *pyproject) []string {
	var members []string
	for _, pattern := range root.uv().Workspace.Members {
		pattern = inRepository(root.dir, pattern)
		candidates := []string{pattern}
		if strings.Contains(pattern, "**") {
			candidates = r.folders(root.dir)
		} else if strings.ContainsAny(pattern, "*?[") {
			candidates, _ = fs.Glob(r.tree, pattern)
			candidates = slices.DeleteFunc(candidates, func(folder string) bool { return !r.exists(path.Join(folder, pyprojectName)) })
		}
		for _, folder := range candidates {
			if folder != "" && folder != root.dir && root.hasMember(folder) && !slices.Contains(members, folder) {
				members = append(members, folder)
			}
		}
	}
	return members
}

// withUVSource applies [tool.uv.sources]. A package with several sources becomes one dependency for each.
func (e *reading) withUVSource(dependency Dependency, declaredIn *pyproject) []Dependency {
	// The root's sources hold for all members that have none of their own.
	for _, project := range []*pyproject{declaredIn, cmp.Or(e.root, declaredIn)} {
		for name, value := range project.uv().Sources {
			if pypi.Normalize(name) != dependency.Name {
				continue
			}
			var variants []Dependency
			for _, source := range only[map[string]any](value) {
				variants = append(variants, e.fromUVSource(dependency, source, project))
			}
			return variants
		}
	}
	return []Dependency{dependency}
}

func (e *reading) fromUVSource(dependency Dependency, source map[string]any, project *pyproject) Dependency {
	dependency.Marker = cmp.Or(stringAt(source, "marker"), dependency.Marker)
	if name := stringAt(source, "index"); name != "" {
		dependency.Sources.Only = indexNamed(slices.Concat(project.uv().ProjectSources().Named, e.project.Named), name)
		return dependency
	}
	if source["workspace"] == true {
		dependency.Version, dependency.Path = "", e.memberNamed(dependency.Name)
		return dependency
	}
	return fromTable(dependency, source, project.dir)
}

// fromTable reads the keys with which both uv and Poetry name a path, a git repository or a link.
func fromTable(dependency Dependency, table map[string]any, dir string) Dependency {
	local := stringAt(table, "path")
	dependency.Path = inRepository(dir, local)
	if dependency.Path == "" {
		dependency.URL = cmp.Or(local, stringAt(table, "url"), stringAt(table, "git"))
	}
	if revision := cmp.Or(stringAt(table, "rev"), stringAt(table, "tag"), stringAt(table, "branch")); revision != "" {
		dependency.URL += "@" + revision
	}
	if !dependency.FromIndex() {
		dependency.Version = ""
	}
	return dependency
}

// memberNamed returns the folder of a workspace's package. Where git ignores that, it goes by
// the folder that Pulumi would write: sdks/aws for pulumi-aws.
func (e *reading) memberNamed(name string) string {
	for _, member := range append([]string{e.env.Dir}, e.members...) {
		if e.reader.nameOf(member) == name {
			return member
		}
	}
	folders := []string{strings.TrimPrefix(name, "pulumi-"), name}
	for _, member := range e.members {
		if slices.Contains(folders, pypi.Normalize(path.Base(member))) {
			return member
		}
	}
	if e.root != nil {
		for _, pattern := range e.root.uv().Workspace.Members {
			if path.Base(pattern) == "*" && path.Base(path.Dir(pattern)) == "sdks" && !strings.Contains(path.Dir(pattern), "*") {
				return cmp.Or(inRepository(e.env.Dir, path.Join(path.Dir(pattern), folders[0])), e.env.Dir)
			}
		}
	}
	return path.Join(e.env.Dir, "sdks", folders[0])
}

func indexNamed(indexes []pypi.Index, name string) *pypi.Index {
	for _, index := range indexes {
		if strings.EqualFold(index.Name, name) {
			return &index
		}
	}
	return nil
}
