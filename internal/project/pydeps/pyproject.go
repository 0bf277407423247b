package pydeps

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

const pyprojectName = "pyproject.toml"

// pyproject is the part of pyproject.toml that names dependencies.
type pyproject struct {
	dir     string
	Project struct {
		Name                 string
		Dependencies         []string
		OptionalDependencies map[string][]string `toml:"optional-dependencies"`
	}
	// An entry of a group is a requirement, or a table that includes another group.
	DependencyGroups map[string][]any `toml:"dependency-groups"`
	Tool             struct {
		UV         *uvTable
		Poetry     *poetryTable
		Setuptools struct {
			Dynamic struct{ Dependencies struct{ File any } }
		}
	}
}

type uvTable struct {
	// UVIndexes is embedded because its keys stand in the same table.
	pypi.UVIndexes
	DevDependencies        []string `toml:"dev-dependencies"`
	ConstraintDependencies []string `toml:"constraint-dependencies"`
	OverrideDependencies   []string `toml:"override-dependencies"`
	// A source is a table, or a list of tables with markers.
	Sources   map[string]any
	Workspace struct{ Members, Exclude []string }
}

func (p *pyproject) file() string { return path.Join(p.dir, pyprojectName) }

// uv is never nil.
func (p *pyproject) uv() *uvTable {
	if p.Tool.UV == nil {
		return &uvTable{}
	}
	return p.Tool.UV
}

func (p *pyproject) name() string {
	if p.Project.Name == "" && p.Tool.Poetry != nil {
		return pypi.Normalize(p.Tool.Poetry.Name)
	}
	return pypi.Normalize(p.Project.Name)
}

// requirements returns those that the package always needs, and with all those of its extras and groups too.
func (p *pyproject) requirements(all bool) []string {
	texts := slices.Clone(p.Project.Dependencies)
	if !all {
		return texts
	}
	for _, extra := range slices.Sorted(maps.Keys(p.Project.OptionalDependencies)) {
		texts = append(texts, p.Project.OptionalDependencies[extra]...)
	}
	for _, group := range slices.Sorted(maps.Keys(p.DependencyGroups)) {
		texts = append(texts, only[string](p.DependencyGroups[group])...)
	}
	return append(texts, p.uv().DevDependencies...)
}

// declaresPackages tells a project from a file that only configures tools.
func (p *pyproject) declaresPackages() bool {
	return len(p.requirements(true))+len(p.uv().Workspace.Members) > 0 || p.Tool.Poetry != nil || p.Tool.Setuptools.Dynamic.Dependencies.File != nil
}

// hasMember reports whether a folder belongs to the uv workspace whose root this is.
func (p *pyproject) hasMember(folder string) bool {
	matches := func(pattern string) bool { return matchFolder(path.Join(p.dir, pattern), folder) }
	return slices.ContainsFunc(p.uv().Workspace.Members, matches) && !slices.ContainsFunc(p.uv().Workspace.Exclude, matches)
}

// matchFolder is path.Match with ** for any number of folders.
func matchFolder(pattern, folder string) bool {
	before, after, recursive := strings.Cut(pattern, "**")
	if !recursive {
		matched, _ := path.Match(pattern, folder)
		return matched
	}
	matchedEnd, _ := path.Match(path.Base("*"+after), path.Base(folder))
	return matchedEnd && strings.HasPrefix(folder, before)
}
