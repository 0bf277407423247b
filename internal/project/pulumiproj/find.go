// Package pulumiproj is the kind of repository whose schemas come from provider plugins: Pulumi
// projects with packages in Pulumi.yaml, and SDKs of any provider in a Terraform registry.
package pulumiproj

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// projectFiles are in the order in which Pulumi prefers them.
var projectFiles = []string{"Pulumi.json", "Pulumi.yaml", "Pulumi.yml", "PulumiPlugin.yaml", "PulumiPlugin.yml"}

// Find returns the packages of the Pulumi projects in search.Dir and below, and those that the
// config takes from a provider registry. A broken one does not hide the others.
func Find(search project.Search) ([]project.Package, error) {
	var packages []project.Package
	var names []string
	files, unreadable := findProjectFiles(search.Tree, search.Dir)
	var problems []error
	dependencies := pydeps.NewReader(search.Tree)
	for _, file := range files {
		document, entries, err := readProject(search, file)
		unreadable = errors.Join(unreadable, err)
		for _, item := range entries {
			names = append(names, strings.ToLower(item.Key.Value))
			found, err := fromProject(search, dependencies, document, item)
			if reason, ok := errors.AsType[skipped](err); ok {
				search.Log.Infof("Skipping %s (%s): %s", item.Key.Value, item.Key.Place(), reason)
			} else if err != nil {
				problems = append(problems, err)
			} else {
				packages = addOrShare(packages, found)
			}
		}
	}
	for _, entry := range search.Config.Packages {
		// An entry that only adjusts a project's package must not become one of its own when that is broken.
		mayAdjust := unreadable != nil && entry.Version == "" && entry.Schema.File == ""
		if !entry.IsParameterized() || mayAdjust || slices.Contains(names, strings.ToLower(entry.Name)) {
			continue
		}
		if found, err := fromConfig(search, entry); err != nil {
			problems = append(problems, err)
		} else {
			packages = append(packages, found)
		}
	}
	return packages, errors.Join(append(problems, unreadable)...)
}

// addOrShare makes one package of the entries of several projects that share an SDK, as in a
// workspace. It has the first project's name, and an upgrade moves every project's pin.
func addOrShare(packages []project.Package, found project.Package) []project.Package {
	next := found.Driver.(*driver)
	for i, known := range packages {
		first := known.Driver.(*driver)
		if known.SDK != found.SDK || known.Source != found.Source || first.allowed.Range != next.allowed.Range || !slices.Equal(first.origin.flags, next.origin.flags) {
			continue
		}
		known.Inputs = slices.Concat(known.Inputs, slices.DeleteFunc(found.Inputs, func(name string) bool { return slices.Contains(known.Inputs, name) }))
		// The lowest pin counts, so that an upgrade brings them all together.
		if known.Declared == nil || found.Declared != nil && upstream.CompareVersions(found.Declared, known.Declared) < 0 {
			known.Declared = found.Declared
		}
		first.pins, first.locks = append(first.pins, next.pins...), append(first.locks, next.locks...)
		first.pkg, packages[i] = known, known
		return packages
	}
	return append(packages, found)
}

// findProjectFiles rules out what it can from listings, because each read may cost a request.
func findProjectFiles(tree fs.FS, top string) ([]string, error) {
	// A provider's repository has hundreds of example and test projects.
	inProvider := exists(tree, path.Join(top, "provider/go.mod"))
	var files []string
	var visit func(dir string) error
	visit = func(dir string) error {
		entries, err := fs.ReadDir(tree, dir)
		if dir != top && errors.Is(err, fs.ErrPermission) {
			return nil
		} else if err != nil {
			return fault.Input("cannot list %s: %w", dir, err)
		}
		first := slices.IndexFunc(projectFiles, func(name string) bool { return has(entries, name) })
		if first >= 0 && (dir == top || has(entries, sdksFolder) || !inProvider && !inOtherLanguage(entries)) {
			files = append(files, path.Join(dir, projectFiles[first]))
		}
		for _, entry := range entries {
			if folder := path.Join(dir, entry.Name()); entry.IsDir() && entry.Name() != sdksFolder && !project.HoldsNoProjects(tree, folder) {
				err = errors.Join(err, visit(folder))
			}
		}
		return err
	}
	err := visit(top)
	return files, err
}

func inOtherLanguage(entries []fs.DirEntry) bool {
	return has(entries, "package.json", "go.mod", "*.??proj", "pom.xml", "build.gradle*") &&
		!has(entries, "*.py", "pyproject.toml", "requirements.txt")
}

func has(entries []fs.DirEntry, patterns ...string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, entry.Name())
			return matched
		})
	})
}

// exists reads a listing, and not the file.
func exists(tree fs.FS, name string) bool {
	entries, _ := fs.ReadDir(tree, path.Dir(name))
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == path.Base(name) })
}
