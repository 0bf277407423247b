package pulumiproj

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
)

// skipped is an error that says why a valid entry is left alone.
type skipped string

func (s skipped) Error() string { return string(s) }

// readProject returns a project file with the entries that may have a Python SDK.
func readProject(search project.Search, name string) (*textfile.Node, []textfile.Entry, error) {
	file, err := textfile.Read(search.Tree, name)
	if err != nil {
		return nil, nil, err
	}
	document, err := file.YAML()
	if err != nil {
		if path.Dir(name) != search.Dir && !strings.Contains(file.Text, "packages") {
			err = nil // a template, which is no YAML until it is filled in
		}
		return nil, nil, err
	}
	entries, err := packagesOf(document)
	runtime := document.Get("runtime")
	if language, _ := cmp.Or(runtime.Get("name"), runtime).Text(); len(entries) > 0 && !strings.EqualFold(language, "python") {
		search.Log.Infof("Skipping %s: its runtime is %q, and only Python SDKs are generated", name, language)
		return nil, nil, nil
	}
	return document, entries, err
}

func packagesOf(document *textfile.Node) ([]textfile.Entry, error) {
	packages := document.Get("packages")
	switch {
	case packages == nil:
		return nil, checkSpelling(document, "packages")
	case !packages.IsNull() && packages.Kind != textfile.Map:
		return nil, packages.Errorf("packages must be a map from names to packages, but is %s", packages.Describe()).
			Hint("write each entry as NAME: SOURCE@VERSION, or let pulumi package add write it")
	}
	return packages.Entries, nil
}

// checkSpelling refuses only keys that look like a typing mistake, since Pulumi keeps adding new ones.
func checkSpelling(node *textfile.Node, known ...string) error {
	for _, entry := range node.Entries {
		key := entry.Key.Value
		for _, right := range known {
			if !slices.Contains(known, key) && levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(right)) <= 2 {
				return entry.Key.Errorf("unknown key %q", key).Hint("did you mean %s?", right)
			}
		}
	}
	return nil
}

// programFolder is where the Python program is, which main may put beside or below the project.
func programFolder(document *textfile.Node, dir string) string {
	main, _ := document.Get("main").Text()
	if path.Ext(main) == ".py" {
		main = path.Dir(main)
	}
	if folder := path.Join(dir, main); fs.ValidPath(folder) && !path.IsAbs(main) {
		return folder
	}
	return dir
}

func fromProject(search project.Search, dependencies *pydeps.Reader, document *textfile.Node, item textfile.Entry) (project.Package, error) {
	entry, err := readEntry(item.Value)
	if err != nil {
		return project.Package{}, err
	}
	file := item.Key.File().Name
	settings, _ := search.Entry(item.Key.Value)
	if settings.Version != "" || settings.Schema.File != "" {
		return project.Package{}, item.Key.Errorf("the pin of %s is here, but %s has one too", item.Key.Value, settings.Place).
			Hint("remove version and schema.file there; to hold a package back, set upstream.constraint")
	}
	program := programFolder(document, path.Dir(file))
	lockFiles := pydeps.Locks(search.Tree, program)
	inputs := append([]string{file}, lockFiles...)
	if requirements := path.Join(program, "requirements.txt"); exists(search.Tree, requirements) {
		inputs = append(inputs, requirements)
	}
	folder := declaredSDK(search.Tree, dependencies, program, entry.packageName())
	pkg := search.Configure(project.Package{
		Name:     item.Key.Value,
		Kind:     project.KindPulumi,
		Dir:      path.Dir(file),
		SDK:      cmp.Or(folder, usualSDK(search.Tree, path.Dir(file), entry.packageName(), item.Key.Value)),
		Inputs:   inputs,
		Upstream: config.Upstream{Constraint: entry.allowed.Range, AllowMajor: new(true)},
		RunsCode: true,
		Embedded: true,

		NeedsNoTag: true, Declared: entry.pin,
	})
	sdk, err := project.ReadPluginFile(search.Tree, pkg.SDK)
	if err != nil {
		return project.Package{}, err
	}
	if sdk == nil && entry.pinNode == nil && entry.parameters == nil && isIgnored(search.Tree, pkg.SDK) {
		return project.Package{}, skipped("it has no exact version to move, and git ignores its SDK; write an exact version, or commit the SDK")
	}
	from := entry.origin
	from.completeFrom(sdk)
	if from.isTerraform() {
		pkg.Upstream.Registry = cmp.Or(pkg.Upstream.Registry, from.provider.String())
	} else if pkg.Upstream.GitHub, err = pluginRepository(entry, from, pkg.Upstream.GitHub); err != nil {
		return project.Package{}, err
	}
	pkg.Source = from.source(pkg.Upstream)
	pkg.Driver = &driver{
		pkg: pkg, origin: from, sdk: sdk, allowed: entry.allowed, locks: locks{{folder: program, lockFiles: lockFiles}},
		pins: []pin{projectPin{file: file, key: item.Key.Value}},
	}
	return pkg, nil
}

// pluginRepository returns where an ordinary plugin's releases are listed.
func pluginRepository(entry entry, from origin, configured string) (string, error) {
	if from.plugin.Server == "" && entry.publisher != "pulumi" {
		return "", skipped("only Pulumi's registry knows where its plugin is; commit its SDK, or give it a pluginDownloadURL")
	}
	if repository := cmp.Or(configured, plugin.Repository(from.plugin.Name, from.plugin.Server)); repository != "" {
		return repository, nil
	}
	return "", skipped("its download server lists no versions; set upstream.github for it in " + config.FileName)
}
