package upgrade

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/summarize"
)

// Program is the part of a repository that may use a package's SDK.
type Program struct {
	// Files have their paths from the repository's top. They are nil where there is no program.
	Files fs.FS
	// own are the folders of the Pulumi projects that may use the SDK. Those in others install another copy of it.
	own, others []string
}

// ProgramOf returns the Python that a package's upgrade can break. Shared code often lies outside a
// project's folder, so that is the whole repository, less the projects that install another copy of
// the SDK. For a provider that is built here, it is the examples. tree should lack ignored files.
func ProgramOf(tree fs.FS, pkg project.Package) Program {
	if len(ProgramFiles(tree, pkg)) == 0 {
		return Program{}
	}
	var program Program
	top, reader := programTop(pkg), pydeps.NewReader(tree)
	for _, found := range pydeps.Projects(tree, top) {
		if hasAnotherCopy(tree, reader, found, pkg) {
			program.others = append(program.others, found.Dir)
		} else if project.Within(found.Dir, top) {
			program.own = append(program.own, found.Dir)
		}
	}
	if len(program.own) == 0 {
		return Program{}
	}
	// A project above one of ours stays in sight, because it may hold the code that ours imports.
	hidden := slices.DeleteFunc(slices.Clone(program.others), func(other string) bool {
		return slices.ContainsFunc(program.own, func(own string) bool { return project.Within(own, other) })
	})
	program.Files = pydeps.Subset(tree, func(name string, isDir bool) bool {
		return (project.Within(name, top) || isDir && project.Within(top, name)) && !slices.Contains(hidden, name)
	})
	return program
}

// MayMend reports whether a file can follow the upgrade. One that a project on another copy of the
// SDK may import cannot, as the mend would break that project.
func (p Program) MayMend(name string) bool {
	if textfile.CheckPath(name) != nil {
		return false
	}
	for folder := path.Dir(name); len(p.others) > 0; folder = path.Dir(folder) {
		// Another project that lies below one of ours can import its files.
		importsIt := slices.ContainsFunc(p.others, func(other string) bool { return project.Within(other, folder) })
		if importsIt || slices.Contains(p.own, folder) {
			return !importsIt
		}
	}
	return true
}

func programTop(pkg project.Package) string {
	if len(pkg.Programs) > 0 {
		return path.Join(pkg.Dir, "examples")
	}
	return "."
}

// hasAnotherCopy reports whether a project gets a package of the same name from somewhere else.
func hasAnotherCopy(tree fs.FS, reader *pydeps.Reader, other pydeps.Project, pkg project.Package) bool {
	// A provider's examples name its published package, and are tested with the SDK beside them.
	isExample := (len(pkg.Programs) > 0 || pkg.PinnedInConfig) && project.Within(other.Dir, path.Join(pkg.Dir, "examples"))
	if other.Dir == pkg.Dir || isExample {
		return false
	}
	// A project whose dependencies cannot be read is taken to use the SDK, so that no use goes unseen.
	if env, _ := reader.Declared(other.Dir); env != nil {
		if slices.Contains(env.LocalPaths(), pkg.SDK) {
			return false
		}
		for _, name := range append(pydeps.SDKPackages(tree, pkg.SDK), "pulumi_"+pkg.Name) {
			if slices.ContainsFunc(env.Dependencies, func(d pydeps.Dependency) bool { return d.Name == pypi.Normalize(name) }) {
				return true
			}
		}
	}
	for _, name := range []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"} {
		if document, err := textfile.ReadYAML(tree, path.Join(other.Dir, name)); err == nil {
			return document.Get("packages").Get(pkg.Name) != nil
		}
	}
	return false
}

// ProgramFiles returns the Python files and Pulumi's own that [ProgramOf] can depend on, and none
// where there is no Pulumi project with Python. It reads only listings.
func ProgramFiles(tree fs.FS, pkg project.Package) (names []string) {
	hasProject, hasPython := false, false
	// A folder that cannot be listed is named as a gap when the program is read.
	_ = fs.WalkDir(tree, programTop(pkg), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && name != "." && (name == pkg.SDK || summarize.IsToolCache(tree, name) || pydeps.IsSDKFolder(tree, name)) {
			return fs.SkipDir
		}
		isPython := path.Ext(name) == ".py"
		if !entry.IsDir() && (isPython || strings.HasPrefix(entry.Name(), "Pulumi.")) {
			names = append(names, name)
			hasProject, hasPython = hasProject || pydeps.IsProjectFile(name), hasPython || isPython
		}
		return nil
	})
	if !hasProject || !hasPython {
		return nil
	}
	return names
}
