// Package bridged upgrades providers that wrap a Terraform provider with Pulumi's bridge.
// Their pin is a Go module or a git submodule, and their own Makefile writes the SDKs.
package bridged

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// Find returns the bridged providers in and below the search's folder. One whose files cannot be
// understood does not hide the others: they come back beside the error.
func Find(search project.Search) ([]project.Package, error) {
	var packages []project.Package
	var problems []error
	err := search.WalkFolders(func(dir string) error {
		if !isFile(search.Tree, path.Join(dir, "provider", "go.mod")) {
			return nil
		}
		goMod, err := textfile.Read(search.Tree, path.Join(dir, "provider", "go.mod"))
		if err != nil || !strings.Contains(goMod.Text, bridgeModule) {
			problems = append(problems, err)
			return nil
		}
		if name := packageName(search.Tree, dir, goMod); isWanted(search, dir, name) {
			pkg, err := newPackage(search, dir, name, goMod)
			if err == nil {
				packages = append(packages, pkg)
			}
			problems = append(problems, err)
		}
		return fs.SkipDir
	})
	return packages, errors.Join(append(problems, err)...)
}

// isWanted reports whether a provider counts as a bridged package. It logs why one does not, unless the
// config has made it a schema package.
func isWanted(search project.Search, dir, name string) bool {
	sdk := path.Join(dir, config.DefaultSDK)
	if slices.ContainsFunc(search.Config.Packages, func(entry config.Package) bool {
		return entry.IsSchemaRepository() && (path.Join(search.Dir, entry.SDK) == sdk || dir == search.Dir && strings.EqualFold(entry.Name, name))
	}) {
		return false
	}
	if name == "" {
		search.Log.Warnf("skipping %s: no folder cmd/pulumi-tfgen-NAME in it names the package", path.Join(dir, "provider"))
		return false
	}
	_, configured := search.Entry(name)
	if _, err := fs.Stat(search.Tree, sdk); errors.Is(err, fs.ErrNotExist) && !configured {
		search.Log.Warnf("skipping the provider %s: it has no Python SDK in %s", name, sdk)
		return false
	}
	return true
}

func newPackage(search project.Search, dir, name string, goMod *textfile.File) (project.Package, error) {
	settings, err := readSettings(search.Tree, dir, search.Log)
	if err != nil {
		return project.Package{}, err
	}
	pkg := search.Configure(project.Package{
		Name: name, Kind: project.KindBridged, Dir: dir, SDK: path.Join(dir, config.DefaultSDK),
		Inputs:    []string{path.Join(dir, "provider"), path.Join(dir, "Makefile")},
		Upstream:  config.Upstream{GitHub: settings.repository(), AllowMajor: &settings.allowMajor},
		Reviewers: settings.reviewers, Assignees: settings.assignees,
		RunsCode: true, RunsCommands: true, Programs: []string{"make", "go", "pulumi"},
		SchemaFile: path.Join(dir, config.UsualSchemaPath(name)),
	})

	_, repositoryName, _ := strings.Cut(pkg.Upstream.GitHub, "/")
	names := []string{repositoryName, settings.name, "terraform-provider-" + strings.ToLower(name)}
	provider, err := parseGoMod(goMod)
	if err != nil {
		return project.Package{}, err
	}
	pin, err := findPin(search.Tree, provider, slices.DeleteFunc(names, func(name string) bool { return name == "" }))
	if err != nil {
		return project.Package{}, err
	}
	if pkg.Upstream.GitHub == "" {
		if pkg.Upstream.GitHub, pkg.Upstream.GitHubHost, err = pin.repository(search.Tree, settings); err != nil {
			return project.Package{}, err
		}
	}
	if pin.submodule != "" {
		pkg.Inputs = append(pkg.Inputs, pin.submodule, path.Join(dir, "patches"))
	}
	entry, _ := search.Entry(name)
	if entry.Bridge != nil {
		pkg.OtherPins = []project.Pin{bridgePin(*entry.Bridge)}
	}
	d := &driver{pkg: pkg, pin: pin, goMod: provider, statedVersion: entry.Version}
	if pin.isFork(pkg.Upstream.GitHub) {
		search.Log.Warnf("%s: %s", pkg.ID(), d.forkNeedsAPerson())
		// The fork's version is a guess. If its major number is too low, holding majors back would hide every release.
		pkg.Upstream.AllowMajor = cmp.Or(entry.Upstream.AllowMajor, new(true))
	}
	pkg.Driver = d
	return pkg, nil
}

// packageName takes the name from the provider's commands, else from its module path.
func packageName(tree fs.FS, dir string, goMod *textfile.File) string {
	commands, _ := fs.ReadDir(tree, path.Join(dir, "provider", "cmd"))
	for _, prefix := range []string{"pulumi-tfgen-", "pulumi-resource-"} {
		for _, command := range commands {
			if name, ok := strings.CutPrefix(command.Name(), prefix); ok && command.IsDir() {
				return name
			}
		}
	}
	for part := range strings.SplitSeq(modfile.ModulePath([]byte(goMod.Text)), "/") {
		if name, ok := strings.CutPrefix(part, "pulumi-"); ok {
			return name
		}
	}
	return ""
}

func isFile(tree fs.FS, name string) bool {
	info, err := fs.Stat(tree, name)
	return err == nil && info.Mode().IsRegular()
}
